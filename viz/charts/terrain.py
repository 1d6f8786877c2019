"""A function of two variables as contour bands and as a 3-D surface."""

import io
import threading
from collections.abc import Callable
from typing import Any

import numpy as np
lazy from matplotlib.figure import Figure

from mpbil.core import Floats
from viz.charts.images import HEIGHT, LEVELS, heat_image, placed_png
from viz.charts.palette import GREY
from viz.charts.panel import Columns, Span

DEEP = "#2f9bb3"  # the colour of low ground

_drawing = threading.Lock()  # matplotlib is not safe across threads


def sampled(func: Callable[[Floats], Floats], xspan: Span, yspan: Span, size: int) -> Floats:
    """Values at the centres of size × size cells, one row for each y; NaN where not finite."""
    centres = (np.arange(size) + 0.5) / size
    x, y = np.meshgrid(*(low + (high - low) * centres for low, high in (xspan, yspan)))
    with np.errstate(all="ignore"):
        values = func(np.stack([x.ravel(), y.ravel()])).reshape(size, size)
    return np.where(np.isfinite(values), values, np.nan)


def contour_image(values: Floats, xspan: Span, yspan: Span) -> Columns:
    """Bands by rank, narrower toward the bottom, so that any scale shows its valleys."""
    finite = np.sort(values[np.isfinite(values)])
    shares = np.linspace(0, 1, LEVELS + 1)[1:-1] ** 1.6
    edges = finite[(shares * len(finite)).astype(int)] if len(finite) else shares
    bands = np.where(np.isnan(values), np.nan, edges.searchsorted(values) / (LEVELS - 1))
    return heat_image(bands[::-1], HEIGHT, xspan, yspan[::-1])


def surface_image(values: Floats, xspan: Span, yspan: Span) -> Columns:

    x, y = np.meshgrid(np.linspace(*xspan, len(values)), np.linspace(*yspan, len(values)))
    finite = np.clip(values[np.isfinite(values)], -1e100, 1e100)
    low, high = np.percentile(finite, [0, 99]) if len(finite) else (0, 1)
    png = io.BytesIO()
    with _drawing:
        figure = Figure(figsize=(5.2, 4), dpi=130)
        axes: Any = figure.add_axes((0, 0, 1, 1), projection="3d", facecolor="none")
        heights = np.clip(np.nan_to_num(values, nan=high), low, high)
        axes.plot_surface(x, y, heights, cmap="GnBu_r", rcount=70, ccount=70, linewidth=0)
        axes.view_init(elev=42, azim=-62)
        axes.set_box_aspect((1, 1, 0.45), zoom=1.2)
        axes.set(xticks=[], yticks=[], zticks=[])
        for axis, name in ((axes.xaxis, "$x_1$"), (axes.yaxis, "$x_2$"), (axes.zaxis, "$f$")):
            axis.set_label_text(name, color=GREY, size=20)
            axis.labelpad = -8
            axis.line.set_color(GREY)
            axis.pane.set_visible(False)
        figure.savefig(png, format="png", transparent=True)
    return placed_png(png.getvalue(), (0, 1), (1, 0))
