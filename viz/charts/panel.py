"""What a chart is made of: a panel with two axes, and layers of marks that frames fill."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from viz.charts.palette import DIVERGING, INK
from viz.text import Phrase

# The rows of one layer, by column. A single value stands for the whole column.
type Columns = Mapping[str, Any]
type Marks = Mapping[str, Columns]
type Span = tuple[float, float]
type Key = tuple[str, str, str]  # of a legend: glyph, colour, text key
type Mark = Literal[
    "point", "ring", "text", "tile", "line", "steps", "polygon", "voronoi", "segment", "arrow",
    "rect", "box", "image", "photo", "contour", "xticks", "yticks",
]  # fmt: skip


@dataclass(frozen=True)
class Layer:
    """One kind of mark. docs/player.md lists the columns that each kind reads."""

    name: str
    mark: Mark
    color: str = INK
    legend: str | None = None  # a text key, shown while the layer has rows
    size: float = 2  # line width, or a point's width or the font size, in fifteenths of an em
    shape: str = "circle"
    opacity: float = 1
    dashed: bool = False
    smooth: bool = False  # of an image: blend its pixels
    align: Literal["left", "center", "right"] = "center"
    indent: float = 0  # of text, in ems
    timed: bool = False  # rows are sent once, and show while born <= the frame's `now` < died
    grouped: bool = False  # the column `group` sets the shape as well as the colour
    cells: tuple[str, ...] = ()  # columns that hold a list for each row: one mark for each bit
    tooltip: str | None = None  # a text key whose placeholders are columns
    _: KW_ONLY
    lift: float = 0  # of text, in ems
    apart: bool = False  # of text: each label takes a free side of its place, or is left out
    room: float = 0  # of text: it shrinks in a plot that is narrower than this many ems
    bold: bool = False
    halo: bool = True  # of text, rings and arrows: an edge of paper keeps them clear of the ground
    ramp: tuple[str, ...] = DIVERGING  # the colours of the column `value`
    touch: Literal["click", "drag"] | None = None  # its rows can be picked, or picked and moved


@dataclass(frozen=True)
class Axis:
    title: str | None = None  # a text key
    # "labelled" leaves room for the ticks that an `xticks` or `yticks` layer writes.
    kind: Literal["number", "whole", "log", "labelled", "hidden"] = "number"
    prefix: str | None = None  # a text key: the T of T1


HIDDEN = Axis(kind="hidden")


@dataclass(frozen=True)
class Panel:
    name: str
    title: Phrase
    x: Axis
    y: Axis
    xspan: Span
    yspan: Span
    layers: tuple[Layer, ...]
    marks: Marks = field(default_factory=dict)  # shown unless a frame has its own
    keys: tuple[Key, ...] = ()  # legend entries beyond the layers' own
    margin: tuple[float, float] | None = None  # left and right in ems
    touch: Literal["click", "brush"] | None = None  # of the plot area itself
    phone_height: float = 15  # in ems, where panels stack
    _: KW_ONLY
    equal: bool = False  # a unit is as long on both axes
    wide: bool = False  # as a companion it lies under the large picture, not beside it
    invite: Phrase | None = None  # asks for a touch; left out where no server can answer
