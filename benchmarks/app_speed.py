"""Time the app as a visitor meets it, in headless Chromium: python -m benchmarks.app_speed."""

import argparse
import shutil
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

import numpy as np
import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.serving import CHROMIUM_FLAGS, serving
from viz.charts.marks import RELIEF, relief
from viz.charts.panel import Axis, Layer, Panel
from viz.lessons import lesson
from viz.player.offline import offline_page
from viz.player.screen import whole
from viz.scenes.model import Cue, Frame, Scene
from viz.stages import CHAINS, STAGES
from viz.text import Phrase, Text

DRAWN = "[data-testid=player][data-step]"
FIFTY = "+".join(f"(x{axis}^2-1)^2" if axis < 3 else f"x{axis}^2" for axis in range(1, 51))
LARGEST = {
    **{scenario.page: dict(scenario.settings.changed) for scenario in lesson("thesis")},
    "harmony_search": {"memory_size": 5000, "improvisations": 20_000},
    "eigenvector_map": {"memory_size": 5000, "improvisations": 20_000},
    "kmeans": {"memory_size": 5000, "improvisations": 20_000, "k": 100, "restarts": 30},
    "hooke_jeeves": {"function": "own", "formula": FIFTY, "method": "adaptive"},
    "pipeline": {"function": "own", "formula": FIFTY, "method": "adaptive"},
}
# For each press: the time until its first frame is drawn, and the frames a second of its motion.
PRESSES = """async (root, count) => {
    const first = [], rates = [], { player } = root;
    for (let press = 0; press < count; press++) {
        if (player.step === player.scene.steps - 1) await player.go(0);
        await new Promise((done) => setTimeout(done, 120));
        const drawn = new Promise((done) =>
            new MutationObserver(done).observe(root, { attributeFilter: ["data-step"] }));
        const start = performance.now();
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
        await drawn;
        first.push(performance.now() - start);
        const frames = [];
        do frames.push(await new Promise(requestAnimationFrame));
        while (root.querySelector("[data-moving]") || frames.length < 2);
        rates.push(1000 * (frames.length - 1) / (frames.at(-1) - frames[0]));
    }
    return [first, rates];
}"""
KNOB = """async (root) => {
    const { run } = root.dataset;
    const start = await new Promise((done) =>
        addEventListener("keydown", () => done(performance.now()), { once: true, capture: true }));
    while (root.dataset.run === run) await new Promise((done) => setTimeout(done, 2));
    return performance.now() - start;
}"""


def main() -> None:
    parts = {"motion": _motion, "cold": _cold_starts, "pages": _pages}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--largest", action="store_true", help="each page at its largest size")
    parser.add_argument("pages", nargs="*", default=[*CHAINS["lecture1"], *CHAINS["lecture2"]])
    arguments = parser.parse_args()
    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        tab = browser.new_page(viewport={"width": 1280, "height": 720}, locale="en")
        tab.set_default_timeout(600_000 if arguments.largest else 60_000)
        for name in [arguments.only] if arguments.only else parts:
            parts[name](tab, arguments)


def _motion(tab: Page, _: argparse.Namespace) -> None:
    print("points  first frame ms  frames a second")
    with tempfile.TemporaryDirectory() as folder:
        for count in (100, 1000, 5000):
            file = Path(folder, f"{count}.html")
            page = offline_page("", "en", [whole(_swarm(count), Text("en"))])
            file.write_text(page, encoding="utf-8")
            tab.goto(file.as_uri())
            first, rate = map(median, tab.locator(DRAWN).evaluate(PRESSES, 9))
            print(f"{count:6}{first:16.1f}{rate:17.0f}")


def _swarm(count: int) -> Scene:
    """The hardest motion: every point crosses a landscape and changes its colour."""
    x, y = np.meshgrid(*[np.linspace(-5, 5, 400)] * 2)
    ground = relief((x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2, (-5, 5), (-5, 5))
    layers = (*RELIEF, Layer("points", "point", size=8 if count <= 1000 else 4))
    title = Phrase("player.play")
    panel = Panel("plane", title, Axis(), Axis(), (-5, 5), (-5, 5), layers, ground, equal=True)
    words = STAGES["pbil"].scene(lesson("lecture1")[0].settings).cues[0].draw()

    def frame(seed: int) -> Frame:
        rng = np.random.default_rng(seed)
        x, y = rng.uniform(-5, 5, (2, count))
        marks = {"plane": {"points": {"x": x, "y": y, "group": rng.integers(4, size=count)}}}
        return Frame(words.kind, words.line, words.facts, words.counters, marks, show=("plane",))

    return Scene("pbil", [panel], [Cue(partial(frame, seed)) for seed in range(10)], {})


def _cold_starts(tab: Page, _: argparse.Namespace) -> None:
    """From starting the server's process, by turns with an app of one line."""
    empty, text, animation = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "empty.py")
        script.write_text("import streamlit as st\nst.title('Empty')\n", encoding="utf-8")
        for _round in range(3):
            start = time.perf_counter()
            with serving(script) as server:
                empty.append(_shown(tab, server.url, "h1") - start)
            start = time.perf_counter()
            with serving() as server:
                text.append(_shown(tab, server.url, "h1") - start)
                tab.locator(DRAWN).first.wait_for()
                animation.append(time.perf_counter() - start)
    for name, times in (("an empty app", empty), ("home's text", text), ("its run", animation)):
        print(f"cold start to {name}: {median(times):.2f} s")


def _pages(tab: Page, arguments: argparse.Namespace) -> None:
    print("page             open s  knob ms  first frame ms  frames a second  server MB")
    with serving() as server:
        for page in arguments.pages:
            query = urlencode(LARGEST.get(page, {}) if arguments.largest else {})
            start = time.perf_counter()
            opened = _shown(tab, f"{server.url}/{page}?{query}", DRAWN) - start
            first, rate = map(median, tab.locator(DRAWN).evaluate(PRESSES, 9))
            knob = "-" if arguments.largest else f"{_turn_the_seed(tab):.0f}"
            memory = psutil.Process(server.pid).memory_info().rss / 1e6
            print(f"{page:16}{opened:7.2f}{knob:>9}{first:16.1f}{rate:17.0f}{memory:11.0f}")


def _shown(tab: Page, url: str, sign: str) -> float:
    tab.goto(url)
    tab.wait_for_function(
        "(sign) => document.querySelector(sign) || [...document.querySelectorAll('div')]"
        ".some((host) => host.shadowRoot?.querySelector(sign))",
        arg=sign,
        polling=20,
    )
    return time.perf_counter()


def _turn_the_seed(tab: Page) -> float:
    """A new seed is the dearest knob: nothing of the last run can be used again."""
    times = []
    for seed in range(101, 106):
        tab.get_by_label("Seed", exact=True).fill(str(seed))
        tab.locator(DRAWN).evaluate(f"(root) => {{ root.timing = ({KNOB})(root); }}")
        tab.keyboard.press("Enter")
        times.append(tab.locator(DRAWN).evaluate("(root) => root.timing"))
        tab.wait_for_timeout(400)
    return float(median(times))


if __name__ == "__main__":
    main()
