"""Points of many dimensions as lines across parallel axes."""

import numpy as np

from mpbil.core import Floats
from viz.charts.images import spaced
from viz.charts.palette import GREY
from viz.charts.panel import Axis, Columns, Layer, Panel
from viz.text import Phrase

_MOST_LINES = 60


def parallel_panel(dims: int) -> Panel:
    axes = {"x": np.arange(dims) + 1, "x2": np.arange(dims) + 1, "y": 0, "y2": 1}
    return Panel(
        "parallel",
        Phrase("charts.parallel"),
        Axis(kind="whole", prefix="charts.variable_prefix"),
        Axis("charts.share_of_box"),
        (0.8, dims + 0.2),
        (-0.03, 1.03),
        (
            Layer("rails", "segment", GREY, size=0.7),
            Layer("lines", "line", GREY, "charts.one_solution", 2, opacity=0.85, grouped=True),
        ),
        {"rails": axes},
    )


def parallel_lines(points: Floats, bounds: tuple[tuple[float, float], ...]) -> dict[str, Columns]:
    low, high = np.transpose(bounds)
    shown = spaced(len(points), _MOST_LINES)
    shares = (points[shown] - low) / np.where(high > low, high - low, 1)
    series = np.repeat(shown, len(low))
    x = np.tile(np.arange(len(low)) + 1, len(shown))
    return {"lines": {"x": x, "y": shares.ravel().round(3), "series": series, "group": series}}
