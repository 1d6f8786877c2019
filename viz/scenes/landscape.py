"""One local search, one answer: the landscape, and searches from wherever one clicks."""

import math
from functools import partial
from typing import Any

import numpy as np

import mpbil
from mpbil.continuous import HookeJeevesResult, HookeJeevesSettings
from mpbil.continuous.hooke_jeeves import descend
from mpbil.continuous.steps import HookeJeevesStep, Step
from mpbil.core import Floats, Ints
from mpbil.errors import check_whole
from viz.charts.curves import padded
from viz.charts.images import spaced
from viz.charts.palette import GREY, group_color
from viz.charts.panel import HIDDEN, Axis, Columns, Layer, Marks, Panel
from viz.charts.terrain import sampled, surface_image
from viz.limits import MAX_CLICKS
from viz.runs.cache import shared, watch
from viz.runs.landscape import landscape_of, read_rows, write_rows
from viz.scenes.model import Click, Cue, Frame, Scene, Sheet, Touch
from viz.scenes.plane import Plane
from viz.scenes.searches_script import script_of, search_call
from viz.settings import Options, Settings
from viz.text import Phrase

IN_VIEW = ("function", "view")
# Small steps and no leaps, so that a search stays in the basin where it starts.
SEARCH_OPTIONS: Options = {"maxfev": 200_000, "step": 0.01, "pattern_moves": False}
_SAME_PLACE = 0.01  # of the box


def scene(settings: Settings) -> Scene:
    story = _Story(settings)
    landscape, starts = story.plane.landscape, story.starts

    def start_here(touch: Touch) -> Click:
        point = np.mean(landscape.bounds, axis=1)
        point[:2] = [float(f"{value:.5g}") for value in (touch.x, touch.y)][: landscape.dims]
        clicked = starts if settings.starts else starts[:0]
        kept = np.vstack([clicked, point])[-MAX_CLICKS:, :2]
        return Click({"starts": write_rows(kept)}, len(kept))

    def lines() -> list[str]:
        call = search_call(settings, "hooke_jeeves", "starts", **SEARCH_OPTIONS)
        return [f"starts = {starts.tolist()!r}", f"result = {call}", "print(result.ends)"]

    cues = [
        Cue(partial(story.frame, step), opens=True, event=step > 0, stop=step <= 5)
        for step in range(len(starts) + 2)
    ]
    return Scene(
        "landscape",
        story.panels(),
        cues,
        story.facts,
        sources=(descend,),
        about=story.plane.formula,
        touch=start_here,
        sheet=partial(searches_sheet, story.plane, starts, story.result.ends),
        script=script_of(settings, lines),
    )


class _Story:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.plane, self.starts = settings, Plane(settings), starts_of(settings)
        landscape = self.plane.landscape
        self.paths, self.costs, self.result = _searches(
            settings.only("seed", "function", "landscape")
        )
        self.values = [self.plane.shown(landscape(path.T)) for path in self.paths]
        ends = self.result.ends / landscape.width
        together = np.abs(ends[:, None] - ends).max(axis=2) < _SAME_PLACE
        self.facts: dict[str, Any] = {
            "starts": len(ends),
            "distinct": len(np.unique(together.argmax(axis=1))),
            "evaluations": self.result.nfev,
            "dims": landscape.dims,
            "stop": Phrase(f"stops.{self.result.stop}"),
        }
        if landscape.known:
            self.facts["n_minima"] = len(landscape.known.minima)
            self.facts["found"] = int(landscape.known.score(self.result.ends).found.sum())

    def panels(self) -> list[Panel]:
        lengths = [len(path) for path in self.paths]
        series = np.arange(len(lengths)).repeat(lengths)
        # Each line has its first vertex a moment early, and grows from there.
        born = series + np.concatenate([np.arange(length) > 0 for length in lengths])
        lines = {"series": series, "group": series, "born": born}
        plane = self.plane.panel(
            "landscape.plane",
            Layer("paths", "line", size=3.5, timed=True),
            Layer("starts", "ring", GREY, "landscape.start", 12),
            Layer("ends", "point", GREY, "landscape.end", 18, grouped=True),
            marks={"paths": {**self.plane.place(np.concatenate(self.paths)), **lines}},
            touch="click",
            invite=Phrase("landscape.invite"),
        )
        moves, values = np.concatenate([*map(np.arange, lengths)]), np.concatenate(self.values)
        descent = Panel(
            "descent",
            Phrase("landscape.descent"),
            Axis("landscape.moves", "whole"),
            Axis(),
            (0, max(lengths)),
            padded(values),
            (Layer("lines", "line", size=2.5, timed=True),),
            {"lines": {"x": moves, "y": values, **lines}},
            phone_height=10,
        )
        if self.plane.landscape.dims != 2:
            return [plane, descent]
        photo = {"photo": _surface(self.settings.only("function"))}
        title, layers = Phrase("landscape.surface"), (Layer("photo", "photo", smooth=True),)
        return [
            plane,
            descent,
            Panel("surface", title, HIDDEN, HIDDEN, (0, 1), (0, 1), layers, photo),
        ]

    def frame(self, step: int) -> Frame:
        done = min(step, len(self.starts))
        search, ended = max(0, done - 1), step > done
        told = {
            **self.facts,
            "search": search + 1,
            "color": group_color(search),
            "start": tuple(self.starts[search, :3]),
            "end": tuple(self.result.ends[search, :3]),
            "first": self.values[search][0],
            "last": self.values[search][-1],
        }
        starts, groups = self.plane.place(self.starts[:done]), {"group": np.arange(done)}
        ends = self.plane.place(self.result.ends[:done])
        ends |= {"from_x": starts["x"], "from_y": starts["y"]}
        plane: dict[str, Columns] = {"starts": starts | groups, "ends": ends | groups}
        if not ended:
            plane["minima"] = {}  # The answer key comes last.
        kind, line = ("search", "move") if step else ("look", "")
        if ended:
            kind, line = "end" if self.result.success else "failed", "stop"
        counters = {"searches": done, "dimensions": self.facts["dims"]}
        counters["evaluations"] = min(int(self.costs[:done].sum()), self.result.nfev)
        companion = ("descent",) if step else ("surface",) * (self.facts["dims"] == 2)
        marks: dict[str, Marks] = {"plane": plane}
        waiting, shown = () if step else ("descent",), ("plane", *companion)
        return Frame(
            kind, line, told, counters, marks, step, waiting=waiting, show=shown, seconds=0.9
        )


def searches_sheet(plane: Plane, starts: Floats, ends: Floats) -> Sheet:
    axes = range(1, plane.landscape.dims + 1)
    names = [f"{which}_x{axis}" for which in ("start", "end") for axis in axes]
    rows = np.column_stack([starts, ends, plane.shown(plane.landscape(ends.T))]).tolist()
    return Sheet("searches", ["search", *names, "f"], [[n + 1, *row] for n, row in enumerate(rows)])


def starts_of(settings: Settings) -> Floats:
    """The clicked points, with any further variables at mid-range; or else three random ones."""
    low, high = np.transpose(landscape_of(settings).bounds)
    if not settings.starts.strip(" _"):
        return np.random.default_rng(settings.seed).uniform(low, high, (3, len(low)))
    clicked = read_rows(settings.starts)[:, : len(low)]
    check_whole("starts", len(clicked), 1, MAX_CLICKS)
    starts = np.tile(low / 2 + high / 2, (len(clicked), 1))
    starts[:, : clicked.shape[1]] = clicked
    return np.asarray(starts.clip(low, high))


@shared
def _searches(settings: Settings) -> tuple[list[Floats], Ints, HookeJeevesResult]:
    landscape, starts = landscape_of(settings), starts_of(settings)
    paths, costs = [[start] for start in starts], np.ones(len(starts), dtype=int)
    first, last = SEARCH_OPTIONS["step"], HookeJeevesSettings.tolerance

    def keep(step: Step) -> None:
        assert isinstance(step, HookeJeevesStep)
        costs[step.ids] += (~np.isnan(step.probe_values)).sum(axis=(1, 2))
        moved = step.value < step.value_before
        for search, base in zip(step.ids[moved], step.base[moved], strict=True):
            paths[search].append(base)

    def share_done(step: Step) -> float:
        assert isinstance(step, HookeJeevesStep)
        halved = math.log(((step.step / landscape.width).max() or last) / first, last / first)
        return float(max(halved, step.nfev / SEARCH_OPTIONS["maxfev"]))

    steps = mpbil.hooke_jeeves_steps(
        landscape, starts, landscape.bounds, vectorized=True, **SEARCH_OPTIONS
    )
    result = watch(steps, keep, share_done)
    return [np.array(path)[spaced(len(path), 200)] for path in paths], costs, result


@shared
def _surface(settings: Settings) -> Columns:
    plane = Plane(settings)
    low, high = np.transpose(plane.landscape.bounds)[:, :, None]
    heights = sampled(lambda x: plane.landscape(x.clip(low, high)), plane.xspan, plane.yspan, 70)
    return surface_image(plane.shown(heights), plane.xspan, plane.yspan)
