"""Curves that grow as a run plays, and the pinned run's curve beside them."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from viz.charts.palette import BLUE, GREY, INK
from viz.charts.panel import Axis, Columns, Layer, Panel, Span
from viz.text import Phrase

PROGRESS = "progress"  # the panel that shows a scene's `curve`


def curve(x: ArrayLike, y: ArrayLike, born: ArrayLike | None = None) -> Columns:
    """Each vertex appears when the frame's time reaches `born`, which is its x unless given."""
    xs = np.asarray(x)
    return {"x": xs, "y": np.asarray(y), "born": xs if born is None else np.asarray(born)}


def padded(values: ArrayLike, share: float = 0.06) -> Span:
    """A span that holds the finite values, with some air."""
    numbers = np.asarray(values, dtype=float)
    finite = np.clip(numbers[np.isfinite(numbers)], -1e300, 1e300)
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    air = share * (high - low) or 0.1 * abs(high) or 1.0
    return low - air, high + air


def progress_panel(
    title: Phrase, x: Axis, y: Axis, rows: Columns, yspan: Span, mark: Any = "steps"
) -> Panel:
    layers = Layer("curve", mark, BLUE, size=2.5, timed=True), Layer("head", "point", INK, size=8)
    xspan = 0, max(1, float(np.max(rows["x"], initial=0))) * 1.03
    return Panel(PROGRESS, title, x, y, xspan, yspan, layers, {"curve": rows}, phone_height=11)


def head(x: float, y: float) -> dict[str, Columns]:
    """The dot that shows where on its curve a run is."""
    return {"head": {"x": x, "y": y}}


def with_pinned(panel: Panel, pinned: Columns) -> Panel:
    if panel.name != PROGRESS or not len(pinned["x"]):
        return panel
    layer = Layer("pinned", panel.layers[0].mark, GREY, "app.pinned_run", size=2.5, dashed=True)
    low, high = padded(pinned["y"]) if panel.y.kind != "log" else panel.yspan
    return replace(
        panel,
        layers=(*panel.layers, layer),
        marks={**panel.marks, "pinned": pinned},
        xspan=(panel.xspan[0], max(panel.xspan[1], float(np.max(pinned["x"])) * 1.03)),
        yspan=(min(panel.yspan[0], low), max(panel.yspan[1], high)),
    )
