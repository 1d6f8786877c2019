"""Time each page as a visitor meets it, in headless Chromium: python -m benchmarks.app_speed."""

import argparse
import shutil
import time
from statistics import median
from typing import Any
from urllib.parse import urlencode

import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.serving import CHROMIUM_FLAGS, serving
from viz.lessons import lesson
from viz.settings import KNOBS, changed
from viz.stages import STAGES

DRAWN = "[data-testid=player][data-step]"
FINISHED = "[data-test-script-state=notRunning] [class*=st-key-page_]"
OTHER_PAGES = [
    "lab",
    "your_problem?formula=cos(x)^2%2Bsin(y)^2",
    *(f"results?section={section}" for section in KNOBS["section"].options),
]
FIFTY = "+".join(f"(x{axis}^2-1)^2" if axis < 3 else f"x{axis}^2" for axis in range(1, 51))
LARGEST: dict[str, dict[str, Any]] = {
    **{scenario.page: changed(scenario.settings) for scenario in lesson("thesis")},
    "harmony_search": {"memory_size": 5000, "improvisations": 20_000},
    "eigenvector_map": {"memory_size": 5000, "improvisations": 20_000},
    "kmeans": {"memory_size": 5000, "improvisations": 20_000, "k": 100, "restarts": 30},
    "hooke_jeeves": {"function": "own", "formula": FIFTY, "method": "adaptive"},
    "pipeline": {"function": "own", "formula": FIFTY, "method": "adaptive"},
}
# From the key press until the frame is drawn and `data-step` says so.
STEPS = """async (root) => {
    const times = [], { player } = root;
    for (let press = 0; press < 40; press++) {
        const key = player.step === player.scene.steps - 1 ? "Home" : "ArrowRight";
        await new Promise((done) => setTimeout(done, 30));
        const drawn = new Promise((done) =>
            new MutationObserver(done).observe(root, { attributeFilter: ["data-step"] }));
        const start = performance.now();
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key }));
        await drawn;
        times.push(performance.now() - start);
    }
    return times;
}"""
PLAY = """async (root) => {
    const { player } = root, frames = Math.min(90, player.scene.steps - 1);
    await player.move(0);
    const start = performance.now();
    player.slots.speed.value = 60;
    await player.play(frames);
    return frames / (performance.now() - start) * 1000;
}"""
KNOB = """async (root) => {
    const { run } = root.dataset;
    const start = await new Promise((done) =>
        addEventListener("keydown", () => done(performance.now()), { once: true, capture: true }));
    while (root.dataset.run === run) await new Promise((done) => setTimeout(done, 2));
    return performance.now() - start;
}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--largest", action="store_true", help="each page at its largest size")
    parser.add_argument("pages", nargs="*", default=list(STAGES))
    arguments = parser.parse_args()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS
        )
        tab = browser.new_page(viewport={"width": 1280, "height": 720})
        tab.set_default_timeout(600_000)
        if not arguments.largest:
            for page, sign in (("", "h1"), ("evolution", DRAWN)):
                print(f"cold start to /{page}: {_cold_start(tab, page, sign):.2f} s")
        print("page             open s  knob ms  step ms  play fps  server MB")
        with serving() as server:
            for page in arguments.pages:
                query = urlencode(LARGEST[page] if arguments.largest else {})
                opened = _open(tab, f"{server.url}/{page}?{query}", DRAWN)
                player = tab.locator(DRAWN)
                step, play = median(player.evaluate(STEPS)), player.evaluate(PLAY)
                knob = "-" if arguments.largest else f"{_turn_the_seed(tab):.0f}"
                memory = psutil.Process(server.pid).memory_info().rss / 1e6
                print(f"{page:16}{opened:7.2f}{knob:>9}{step:9.1f}{play:10.0f}{memory:11.0f}")
            for address in () if arguments.largest else OTHER_PAGES:
                print(f"{address:32}{_open(tab, f'{server.url}/{address}', FINISHED):7.2f}")


def _open(tab: Page, url: str, sign: str) -> float:
    start = time.perf_counter()
    tab.goto(url)
    tab.locator(sign).wait_for()
    return time.perf_counter() - start


def _cold_start(tab: Page, page: str, sign: str) -> float:
    """From starting the server's process until the page shows."""
    start = time.perf_counter()
    with serving() as server:
        _open(tab, f"{server.url}/{page}", sign)
        return time.perf_counter() - start


def _turn_the_seed(tab: Page) -> float:
    """A new seed is the dearest knob: nothing of the last run can be used again."""
    times = []
    for _ in range(7):
        tab.get_by_label("Seed", exact=True).fill(str(time.perf_counter_ns() % 10**6))
        tab.locator(DRAWN).evaluate(f"(root) => {{ root.timing = ({KNOB})(root); }}")
        tab.keyboard.press("Enter")
        times.append(tab.locator(DRAWN).evaluate("(root) => root.timing"))
    return float(median(times))


if __name__ == "__main__":
    main()
