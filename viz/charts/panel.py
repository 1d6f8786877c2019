"""What a chart is made of: a panel with two axes, and layers of marks that frames fill."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from viz.charts.palette import INK
from viz.text import Phrase

# The rows of one layer, by column. A single value stands for the whole column.
type Columns = Mapping[str, Any]
type Marks = Mapping[str, Columns]
type Span = tuple[float, float]
type Key = tuple[str, str, str]  # of a legend: glyph, colour, text key


@dataclass(frozen=True)
class Layer:
    """One kind of mark.

    Every row has x and y. Images, rects, boxes and segments add x2 and y2; text adds `label`;
    lines add `series`. A photo is an image that keeps its shape.
    Rows of a `timed` layer add `born` and may add `died`: they are sent once
    and show while born <= the frame's `now` < died.
    """

    name: str
    mark: Literal[
        "image", "photo", "rect", "box", "segment", "line", "steps", "point", "ring", "text"
    ]
    color: str = INK
    legend: str | None = None
    size: float = 2  # line width, or a point's width or the font size, in fifteenths of an em
    shape: str = "circle"
    opacity: float = 1
    dashed: bool = False
    smooth: bool = False  # of an image: blend its pixels
    align: Literal["left", "center", "right"] = "center"
    indent: float = 0  # of text, in ems
    timed: bool = False
    grouped: bool = False  # colour and shape follow the column `group`; below 0 is grey
    linked: bool = False  # dims unless the columns u and v lie in the brush of the scene
    cells: tuple[str, ...] = ()  # columns that hold a list for each row: one mark for each bit
    tooltip: str | None = None  # a text key whose placeholders are columns


@dataclass(frozen=True)
class Axis:
    title: str | None = None  # a text key
    kind: Literal["number", "whole", "log", "hidden"] = "number"
    prefix: str | None = None  # a text key: the T of T1


HIDDEN = Axis(kind="hidden")


@dataclass(frozen=True)
class Panel:
    name: str  # also its area in the scene's grid
    title: Phrase
    x: Axis
    y: Axis
    xspan: Span
    yspan: Span
    layers: tuple[Layer, ...]
    marks: Marks = field(default_factory=dict)  # shown unless a frame has its own
    keys: tuple[Key, ...] = ()  # legend entries beyond the layers' own
    margin: tuple[float, float] | None = None  # left and right in ems, to align with a neighbour
    touch: Literal["click", "brush"] | None = None
    phone_height: float = 15  # in ems, where panels stack
