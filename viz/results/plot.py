"""A plot as plain data. charts.py draws it for the page, and figures.py for print."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from mpbil.experiments import Estimate
from viz.charts.palette import GREY, GROUP_COLORS, GROUP_SHAPES


class Style(NamedTuple):
    color: str
    shape: str
    dashed: bool = False  # what is published always is, and nothing else


@dataclass(frozen=True)
class Series:
    """A gap in `y` is a cell with no figure: no line is drawn across it."""

    label: str
    style: Style
    x: Sequence[float]
    y: Sequence[Estimate | None]


@dataclass(frozen=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    kind: Literal["points", "bands", "scatter"] = "points"  # with whiskers, curves, or dots alone
    x_ticks: Sequence[float] | None = None
    x_span: tuple[float, float] | None = None
    y_span: tuple[float, float] | None = None
    log_x: bool = False
    log_y: bool = False
    dodge: float = 0  # along x between series, so that equal figures do not hide each other
    rule: float | None = None  # a vertical line
    terrain: str | None = None  # the function whose contours lie beneath
    legend: bool = True

    def shift(self, index: int) -> float:
        return self.dodge * (index - (len(self.series) - 1) / 2)


# The two blues go to methods whose curves lie far apart.
_BY_COLOR = ("adaptive", "repaired", "hill_climb", "ga_tuned", "as_printed", "ga_as_printed")
_SHAPES = (*GROUP_SHAPES, "triangle-down")


def nth_style(index: int, dashed: bool = False) -> Style:
    """The first six differ in both colour and shape, and the first 36 in either."""
    count = len(GROUP_COLORS)
    return Style(GROUP_COLORS[index % count], _SHAPES[(index + index // count) % count], dashed)


def method_style(method: str) -> Style:
    return nth_style(_BY_COLOR.index(method))


PUBLISHED = Style(GREY, "triangle-left", dashed=True)
PUBLISHED_GA = Style(GREY, "triangle-right", dashed=True)


def exact(value: float | None) -> Estimate | None:
    return None if value is None else Estimate(value)
