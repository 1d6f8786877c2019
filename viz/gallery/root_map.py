"""The space of a system's unknowns: where each equation holds, and the paths of descents."""

from collections.abc import Sequence
from typing import Any

import numpy as np
lazy import contourpy

from mpbil.core import Floats
from mpbil.inputs import Equations
from viz.charts.curves import padded
from viz.charts.marks import RELIEF
from viz.charts.palette import BLUE, GREEN, GREY, INK, ORANGE, PAPER, PINK, RED, SLATE
from viz.charts.panel import Axis, Columns, Layer, Marks, Panel
from viz.gallery import shapes
from viz.gallery.shapes import Shape
from viz.runs.cache import shared
from viz.runs.gallery import RootRun, System
from viz.scenes.plane import Plane
from viz.settings import Settings
from viz.text import Phrase

CURVE_COLORS = BLUE, ORANGE, GREEN, PINK
_GRID = 260
_LAYERS = (
    *shapes.layers("zeros"),
    Layer("paths", "line", SLATE, size=1.2, opacity=0.45),
    Layer("starts", "point", SLATE, size=5, opacity=0.7),
    Layer("path", "line", RED, size=3),
    Layer("skipped", "segment", RED, size=2, dashed=True),
    Layer("walker", "point", RED, size=11),
    Layer("samples", "point", INK, size=6),
    Layer("roots", "point", INK, size=12),
    Layer("reached", "ring", RED, size=34),
    Layer("names", "text", PAPER, size=14, bold=True, halo=False),
)


class RootMap:
    """One unknown is drawn against the residuals, and two with their equations' zero curves.

    A fit, or a larger system, lies on the landscape of its sum of squares.
    """

    def __init__(self, system: System, run: RootRun) -> None:
        self.equations = equations = run.equations
        spans = [pair if pair[0] < pair[1] else padded(pair) for pair in run.bounds]
        self.view = spans[0], spans[min(1, len(spans) - 1)]
        self._plane, self.curves = None, list[Shape]()
        if system.is_fit or equations.dims > 2:
            own = {"formula": equations.squares, "bounds": system.bounds}
            self._plane = Plane(Settings(function="own", **own))
            self.view = self._plane.xspan, self._plane.yspan
        elif equations.dims == 1:
            self.curves, self.view = _graphs(equations, spans[0])
        else:
            self.curves = zero_curves(equations, self.view)

    def place(self, points: Floats) -> dict[str, Any]:
        points = np.reshape(points, (-1, self.equations.dims))
        if self._plane:
            return self._plane.place(points)
        if self.equations.dims == 2:
            return {"x": points[:, 0], "y": points[:, 1]}
        return {"x": points[:, 0], "y": self.equations(points.T)[0].clip(*self.view[1])}

    def lines(self, paths: Sequence[Floats], first: int) -> Columns:
        if not paths:
            return {}
        series = np.repeat(first + np.arange(len(paths)), [len(path) for path in paths])
        return {**self.place(np.vstack(paths)), "series": series}

    def panel(self, name: str) -> Panel:
        names, dims = self.equations.variables, self.equations.dims
        title = Phrase(f"gallery.{name}.map", {"unknowns": list(names[:2]), "count": dims})
        if dims > 2:
            title = Phrase("charts.projected", {"title": title, "dims": dims})
        axes = Axis(f"gallery.{name}.across"), Axis(f"gallery.{name}.up" if dims > 1 else None)
        if self._plane:
            ground = RELIEF if dims > 1 else (Layer("ground", "line", SLATE),)
            marks: Marks = {layer.name: self._plane.ground[layer.name] for layer in ground}
            return Panel(
                "map", title, *axes, *self.view, (*ground, *_LAYERS), marks, equal=dims > 1
            )
        count = len(self.equations.latex_lines)
        keys = tuple(
            ("━", color, f"gallery.{name}.curve{number}")
            for number, color in enumerate(CURVE_COLORS[:count], 1)
        )
        marks = shapes.marks("zeros", [self.curves])
        equal = dims > 1 and bool(1 / 3 < np.ptp(self.view[0]) / np.ptp(self.view[1]) < 3)
        return Panel(
            "map", title, *axes, *self.view, _LAYERS, marks, keys, None, None, 22, equal=equal
        )


@shared
def zero_curves(equations: Equations, view: shapes.View) -> list[Shape]:
    x, y = (np.linspace(*span, _GRID) for span in view)
    curves = []
    for values, color in zip(equations(np.meshgrid(x, y)), CURVE_COLORS, strict=False):
        heights = np.ma.masked_array(values, ~np.isfinite(values) | _at_poles(values))
        lines = contourpy.contour_generator(x, y, heights, line_type="Separate").lines(0)
        curves += [shapes.stroke(np.asarray(line), color, 3) for line in lines[:200]]
    return curves


def _graphs(equations: Equations, xspan: tuple[float, float]) -> tuple[list[Shape], shapes.View]:
    x = np.linspace(*xspan, 3 * _GRID)
    rows = equations(x[None])[: len(CURVE_COLORS)]
    sizes = np.abs(rows[np.isfinite(rows)])
    tall = 1.5 * float(np.percentile(sizes, 80)) if sizes.any() else 1
    curves = [shapes.stroke([(xspan[0], 0), (xspan[1], 0)], GREY, 1)]
    for values, color in zip(rows, CURVE_COLORS, strict=False):
        drawn = np.ma.masked_array(values, ~np.isfinite(values) | _at_poles(values))
        points = np.column_stack([x, values.clip(-3 * tall, 3 * tall)])
        curves += [shapes.stroke(points[part], color, 3) for part in np.ma.clump_unmasked(drawn)]
    return curves, (xspan, (-tall or -1, tall or 1))


@np.errstate(all="ignore")
def _at_poles(values: Floats) -> np.ndarray:
    """Where the sign changes between two values that each grow toward the change."""
    found = np.zeros(values.shape, dtype=bool)
    for axis in range(values.ndim):
        line, marked = np.moveaxis(values, axis, 0), np.moveaxis(found, axis, 0)
        size = np.abs(line)
        grows = (size[1:-2] > size[:-3]) & (size[2:-1] > size[3:])
        marked[1:-2] |= grows & (line[1:-2] * line[2:-1] < 0)
    return found
