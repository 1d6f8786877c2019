"""One local search, one answer: the landscape, and searches from wherever one clicks."""

from functools import partial
from typing import Any

import numpy as np

import mpbil
from mpbil.continuous import HookeJeevesResult
from mpbil.continuous.steps import HookeJeevesStep, Step
from mpbil.core import Floats
from mpbil.errors import check_whole
from viz.charts.curves import padded
from viz.charts.images import spaced
from viz.charts.palette import GREY
from viz.charts.panel import HIDDEN, Axis, Columns, Layer, Marks, Panel
from viz.charts.terrain import sampled, surface_image
from viz.limits import MAX_CLICKS
from viz.runs.cache import shared, watch
from viz.runs.landscape import landscape_of, read_rows, write_rows
from viz.scenes.model import Click, Cue, Frame, Scene
from viz.scenes.plane import Plane
from viz.settings import Options, Settings
from viz.text import Phrase

IN_VIEW = ("function", "view")
_MAX_EVALUATIONS = 200_000
# Small steps and no leaps, so that a search stays in the basin where it starts.
SEARCH_OPTIONS: Options = {
    "vectorized": True,
    "maxfev": _MAX_EVALUATIONS,
    "step": 0.01,
    "pattern_moves": False,
}


def scene(settings: Settings) -> Scene:
    plane = Plane(settings)
    landscape = plane.landscape
    starts = starts_of(settings)
    paths, result = _searches(settings.only("seed", "function", "landscape"))
    values = [landscape(path.T) for path in paths]
    facts: dict[str, Any] = {
        "starts": len(starts),
        "distinct": len(np.unique(np.round(result.ends / landscape.width, 2) + 0.0, axis=0)),
        "evaluations": result.nfev,
        "dims": landscape.dims,
    }
    if landscape.known:
        facts["n_minima"] = len(landscape.known.minima)
        facts["found"] = int(landscape.known.score(result.ends).found.sum())
    series = np.repeat(np.arange(len(paths)), [len(path) for path in paths])
    lines = {"series": series, "group": series, "born": series + 1}
    each = {"group": np.arange(len(paths)), "born": np.arange(len(paths)) + 1}
    panels = [
        plane.panel(
            "landscape.plane",
            Layer("paths", "line", grouped=True, timed=True, size=2.5),
            Layer("starts", "ring", GREY, "landscape.start", 9, grouped=True, timed=True),
            Layer("ends", "point", GREY, "landscape.end", 13, grouped=True, timed=True),
            marks={
                "paths": {**plane.place(np.concatenate(paths)), **lines},
                "starts": {**plane.place(starts), **each},
                "ends": {**plane.place(result.ends), **each},
            },
            touch="click",
        ),
        Panel(
            "descent",
            Phrase("landscape.descent"),
            Axis("landscape.moves", "whole"),
            Axis(),
            (0, max(len(path) for path in paths)),
            padded(np.concatenate(values)),
            (Layer("lines", "line", grouped=True, timed=True),),
            {
                "lines": {
                    "x": np.concatenate([np.arange(len(v)) for v in values]),
                    "y": np.concatenate(values),
                    **lines,
                }
            },
            phone_height=10,
        ),
    ]
    grid = '"plane descent" 1fr / 1.4fr 1fr'
    if landscape.dims == 2:
        grid = '"plane surface" 1.7fr "plane descent" 1fr / 1.4fr 1fr'
        photo = {"photo": _surface(settings.only("function"))}
        title, layers = Phrase("landscape.surface"), (Layer("photo", "photo", smooth=True),)
        panels.append(Panel("surface", title, HIDDEN, HIDDEN, (0, 1), (0, 1), layers, photo))

    def frame(step: int) -> Frame:
        done = min(step, len(starts))
        search = max(0, done - 1)
        told = {
            **facts,
            "search": search + 1,
            "start": tuple(starts[search]),
            "end": tuple(result.ends[search]),
            "first": values[search][0],
            "last": result.end_values[search],
            "box": [tuple(pair) for pair in landscape.bounds[:2]],
        }
        kind = "look" if step == 0 else "search" if step <= len(starts) else "end"
        line = {"look": 1, "search": 3, "end": 4}[kind]
        counters = {"searches": done, "dimensions": landscape.dims}
        marks: dict[str, Marks] = (
            {} if kind == "end" else {"plane": {"minima": {}}}
        )  # The answer key comes last.
        return Frame(kind, line, told, counters, marks, step, waiting=() if step else ("descent",))

    def start_here(_: str, x: float, y: float) -> Click:
        point = np.mean(landscape.bounds, axis=1)
        point[:2] = [float(f"{value:.5g}") for value in (x, y)][: landscape.dims]
        clicked = starts if settings.starts else starts[:0]
        kept = np.vstack([clicked, point])[-MAX_CLICKS:, :2]
        return Click({"starts": write_rows(kept)}, len(kept))

    cues = [
        Cue(partial(frame, step), opens=True, event=step > 0) for step in range(len(starts) + 2)
    ]
    return Scene("landscape", grid, panels, cues, facts, click=start_here)


def starts_of(settings: Settings) -> Floats:
    """The clicked points, with any further variables at mid-range; or else three random ones."""
    low, high = np.transpose(landscape_of(settings).bounds)
    if not settings.starts.strip(" _"):
        return np.random.default_rng(settings.seed).uniform(low, high, (3, len(low)))
    clicked = read_rows(settings.starts)[:, : len(low)]
    check_whole("starts", len(clicked), 1, MAX_CLICKS)
    starts = np.tile(low / 2 + high / 2, (len(clicked), 1))
    starts[:, : clicked.shape[1]] = clicked
    return starts.clip(low, high)


@shared
def _searches(settings: Settings) -> tuple[list[Floats], HookeJeevesResult]:
    landscape, starts = landscape_of(settings), starts_of(settings)
    paths = [[start] for start in starts]

    def keep(step: Step) -> None:
        assert isinstance(step, HookeJeevesStep)
        moved = step.value < step.value_before
        for search, base in zip(step.ids[moved], step.base[moved], strict=True):
            paths[search].append(base)

    steps = mpbil.hooke_jeeves_steps(landscape, starts, landscape.bounds, **SEARCH_OPTIONS)
    result = watch(steps, keep, lambda step: getattr(step, "nfev", 0) / _MAX_EVALUATIONS)
    return [np.array(path)[spaced(len(path), 200)] for path in paths], result


@shared
def _surface(settings: Settings) -> Columns:
    plane = Plane(settings)
    return surface_image(
        sampled(plane.landscape, plane.xspan, plane.yspan, 70), plane.xspan, plane.yspan
    )
