"""The panel in which points of a landscape are shown, whatever its number of dimensions."""

from typing import Any

import numpy as np

from mpbil.continuous.graph import squared_distances
from mpbil.core import Floats, Ints
from viz.charts.curves import padded
from viz.charts.palette import GREY, INK
from viz.charts.panel import Axis, Columns, Key, Layer, Marks, Panel, Span
from viz.charts.terrain import contour_image, sampled
from viz.runs.cache import shared
from viz.runs.landscape import Landscape, landscape_of
from viz.settings import Settings
from viz.text import Phrase

FIRST, SECOND = Axis("charts.first_variable"), Axis("charts.second_variable")
_HEIGHT_KEYS: tuple[Key, ...] = (("■", GREY, "charts.high"),)
_NEAR = 0.1  # of the box: no point further than this counts as being at a minimum


class Plane:
    """Two variables are shown as they are, one against f, and more by their first two."""

    def __init__(self, settings: Settings) -> None:
        self.landscape = landscape_of(settings)
        self.xspan, self.yspan, self.background = _backdrop(settings.only("function"))

    def place(self, points: Floats) -> dict[str, Any]:
        points = np.reshape(points, (-1, self.landscape.dims))
        if self.landscape.dims > 1:
            return {"x": points[:, 0], "y": points[:, 1]}
        heights = np.nan_to_num(self.landscape(points.T), nan=np.inf)
        return {"x": points[:, 0], "y": heights.clip(*self.yspan)}

    def segments(self, starts: Floats, ends: Floats) -> Columns:
        far = self.place(ends)
        return {**self.place(starts), "x2": far["x"], "y2": far["y"]}

    def panel(self, title: str, *layers: Layer, marks: Marks | None = None, **more: Any) -> Panel:
        landscape, dims = self.landscape, self.landscape.dims
        ground = (
            Layer("ground", "line", GREY) if dims == 1 else Layer("ground", "image", smooth=True)
        )
        all_marks = {"ground": self.background, **(marks or {})}
        if landscape.known:
            ring = 22 if len(landscape.known.minima) <= 12 else 13
            layers = (
                Layer("minima", "ring", INK, "charts.true_minimum", ring, opacity=0.55),
                *layers,
            )
            all_marks["minima"] = self.place(landscape.known.minima)
        wording = (
            "charts.projected" if dims > 2 else "charts.negated" if landscape.sign < 0 else None
        )
        return Panel(
            "plane",
            Phrase(wording, {"title": Phrase(title), "dims": dims}) if wording else Phrase(title),
            FIRST,
            Axis("charts.value" if landscape.sign > 0 else "charts.minus_value")
            if dims == 1
            else SECOND,
            self.xspan,
            self.yspan,
            (ground, *layers),
            all_marks,
            keys=_HEIGHT_KEYS if dims == 2 else (),
            phone_height=22,
            **more,
        )


def cloud_panel(points: Floats, title: str, *layers: Layer, **more: Any) -> Panel:
    """The same panel for points that lie on no landscape."""
    place, dims = cloud_place(points), points.shape[1]
    name = Phrase(title)
    heading = Phrase("charts.projected", {"title": name, "dims": dims}) if dims > 2 else name
    y = SECOND if dims > 1 else Axis(kind="hidden")
    spans = padded(place["x"], 0.09), padded(place["y"], 0.09)
    return Panel("plane", heading, FIRST, y, *spans, layers, **more)


def cloud_place(points: Floats) -> dict[str, Any]:
    return {"x": points[:, 0], "y": points[:, 1] if points.shape[1] > 1 else np.zeros(len(points))}


def nearest_minimum(landscape: Landscape, points: Floats, near_only: bool = True) -> Ints:
    """For each point, the true minimum that it lies by, or -1. Only the answer key knows this."""
    assert landscape.known is not None
    minima = landscape.known.minima / landscape.width
    apart = squared_distances(minima, minima) + np.diag(np.full(len(minima), np.inf))
    reach = np.minimum(apart.min(axis=1) / 4, _NEAR**2 * landscape.dims / 2)
    squared = squared_distances(points / landscape.width, minima)
    nearest = squared.argmin(axis=1)
    return np.where((squared.min(axis=1) <= reach[nearest]) | (not near_only), nearest, -1)


def nearest_shown(place: dict[str, Any], panel: Panel, x: float, y: float) -> int:
    """The point that a click on `panel` means."""
    across, up = (place["x"] - x) / np.ptp(panel.xspan), (place["y"] - y) / np.ptp(panel.yspan)
    return int((across**2 + up**2).argmin())


@shared
def _backdrop(settings: Settings) -> tuple[Span, Span, Columns]:
    landscape = landscape_of(settings)
    spans = [(low, high) if low < high else padded([low]) for low, high in landscape.bounds]
    if landscape.dims == 1:
        x = np.linspace(*spans[0], 600)
        y = landscape(x[None])
        finite = y[np.isfinite(y)]
        yspan = padded(np.percentile(finite, [0, 98]) if len(finite) else [])
        return spans[0], yspan, {"x": x, "y": np.where(np.isfinite(y), y, np.nan)}
    xspan, yspan = spans[:2]
    if landscape.dims > 2:
        return xspan, yspan, {}
    return xspan, yspan, contour_image(sampled(landscape, xspan, yspan, 440), xspan, yspan)
