"""Plots as matplotlib figures, for print."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from mpbil.continuous import FUNCTIONS
from viz.charts.palette import GREY
from viz.charts.terrain import sampled
from viz.results.plot import Plot, Series
from viz.results.wording import Words

_MARKERS = {
    "circle": "o",
    "square": "s",
    "diamond": "D",
    "cross": "P",
    "triangle-up": "^",
    "triangle-down": "v",
    "triangle-left": "<",
    "triangle-right": ">",
}


def figure_of(plots: Sequence[Plot], title: str, words: Words) -> Figure:
    """The plots side by side."""
    figure = Figure(figsize=(max(7.5, 5.4 * len(plots)), 5.2), layout="constrained")
    figure.suptitle(title, wrap=True)
    for axes, plot in zip(figure.subplots(1, len(plots), squeeze=False)[0], plots, strict=True):
        _frame(axes, plot, words)
        for index, series in enumerate(plot.series):
            _draw(axes, plot, series, plot.shift(index))
        if plot.legend:
            columns = 2 if max(len(series.label) for series in plot.series) > 12 else 3
            place: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.17)}
            axes.legend(ncols=columns, frameon=False, fontsize=9, **place)
    return figure


def surfaces(functions: Sequence[str], title: str, words: Words) -> Figure:
    figure = Figure(figsize=(max(7.5, 5.4 * len(functions)), 4.8), layout="constrained")
    figure.suptitle(title, wrap=True)
    for place, function in enumerate(functions, start=1):
        axes = figure.add_subplot(1, len(functions), place, projection="3d")
        axes.plot_surface(
            *_heights(function), cmap="cividis", rcount=80, ccount=80, rasterized=True
        )
        axes.set(title=words.problem(function), xlabel="$x_1$", ylabel="$x_2$")
        axes.zaxis.set_major_formatter(_numbers(words))
        axes.view_init(elev=40, azim=-62)
    return figure


def _frame(axes: Axes, plot: Plot, words: Words) -> None:
    axes.set_title(plot.title, fontsize=10, wrap=True)
    axes.set(xlabel=plot.x_label, ylabel=plot.y_label)
    axes.set(xscale="log" if plot.log_x else "linear", yscale="log" if plot.log_y else "linear")
    if plot.x_ticks is not None:
        axes.set_xticks(plot.x_ticks)
    if plot.x_span:
        axes.set_xlim(plot.x_span)
    if plot.y_span:
        axes.set_ylim(plot.y_span)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(_numbers(words))
        axis.set_minor_formatter(NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    if plot.terrain:
        axes.contour(*_heights(plot.terrain), levels=9, colors=GREY, linewidths=0.5, linestyles="-")
        axes.set_aspect("equal")
    else:
        axes.grid(axis="y", alpha=0.3)
    if plot.rule:
        axes.axvline(plot.rule, color=GREY, linestyle=":")


def _draw(axes: Axes, plot: Plot, series: Series, shift: float) -> None:
    x = np.add(series.x, shift)
    y, low, high = np.array([point or (None,) * 3 for point in series.y], dtype=float).T
    color, shape, dashed = series.style
    axes.plot(
        x,
        y,
        color=color,
        marker=_MARKERS[shape],
        markersize={"scatter": 4, "points": 5, "bands": 8}[plot.kind],
        markevery=[-1] if plot.kind == "bands" else None,
        linestyle="none" if plot.kind == "scatter" else "--" if dashed else "-",
        linewidth=1.3,
        label=series.label,
    )
    if plot.kind == "bands":
        axes.fill_between(x, low, high, color=color, alpha=0.2, linewidth=0)
    elif plot.kind == "points":
        axes.vlines(x, low, high, color=color, alpha=0.55, linewidth=1)


def _heights(function: str) -> tuple[Any, Any, Any]:
    known = FUNCTIONS[function]
    across, up = known.bounds
    x, y = (sampled(lambda point, axis=axis: point[axis], across, up, 160) for axis in (0, 1))  # type: ignore[misc]
    return x, y, sampled(known.func, across, up, 160)


def _numbers(words: Words) -> FuncFormatter:
    return FuncFormatter(lambda value, _: words.number(round(value, 9) + 0.0, ",.9g"))
