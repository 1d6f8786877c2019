"""A table top on which strings lie as tiles. Its y runs downward, as the rows of a picture do."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mpbil.core import Bits
from viz.charts.marks import tiles
from viz.charts.palette import BLACK, GREEN, GREY, INK, NAVY, PAPER, PINK
from viz.charts.panel import HIDDEN, Columns, Key, Layer, Panel, Span
from viz.text import Phrase

_FILL = 0.85  # of a grid's pitch, so that noisy tiles do not run together
_PLATE = 0.62  # half the width of the plate under a pixel's name
PICTURE_BITS = 144  # up to here a string is small enough to read as a picture
SHADE_KEYS: tuple[Key, ...] = (("□", GREY, "charts.p_zero"), ("■", NAVY, "charts.p_one"))

_LAYERS = (
    Layer("bars", "rect"),
    Layer("rules", "segment"),
    Layer("arrows", "arrow", size=3),
    Layer("tiles", "tile"),
    Layer("cards", "tile"),  # tiles that pass over the others
    Layer("lit", "tile", GREEN, "board.equal"),
    Layer("lines", "segment", PAPER, size=1, opacity=0.5),
    Layer("boxes", "box", size=3),
    Layer("words", "text"),
    Layer("plates", "rect", PINK),
    Layer("tags", "text", bold=True, halo=False),
    Layer("buttons", "text", touch="click"),
)


class Spot(NamedTuple):
    """Where a tile lies: its centre and its width."""

    x: float
    y: float
    size: float

    def scaled(self, factor: float) -> Spot:
        return Spot(self.x, self.y, self.size * factor)

    def sized(self, size: float) -> Spot:
        return Spot(self.x, self.y, size)


def board_panel(
    title: Phrase, width: float, height: float, name: str = "board", **more: Any
) -> Panel:
    more = {"phone_height": 2 + 22 * height / width, **more}
    return Panel(name, title, HIDDEN, HIDDEN, *extent(width, height), _LAYERS, equal=True, **more)


def extent(width: float, height: float) -> tuple[Span, Span]:
    return (0, width), (height, 0)


@cache
def across(n_bits: int) -> int:
    """The pixels in a line of a tile: a full rectangle that is nearly square, if there is one."""
    side = math.isqrt(n_bits - 1) + 1
    return next((count for count in range(side, 2 * side + 1) if n_bits % count == 0), side)


def grid(
    count: int,
    left: float,
    top: float,
    width: float,
    height: float,
    caption: float = 0,
    largest: float = math.inf,
) -> list[Spot]:
    """The largest tiles that fit in a box, in reading order, with room for a caption under each."""

    def pitch(columns: int) -> float:
        return min(width / columns, height / math.ceil(count / columns) - caption, largest / _FILL)

    if not count:
        return []
    columns = max(range(count, 0, -1), key=pitch)
    step, rows = pitch(columns), math.ceil(count / columns)
    columns = math.ceil(count / rows)
    left += (width - columns * step) / 2
    top += (height - rows * (step + caption)) / 2
    return [
        Spot(
            left + (at % columns + 0.5) * step,
            top + at // columns * (step + caption) + step / 2,
            _FILL * step,
        )
        for at in range(count)
    ]


def pixel_box(spot: Spot, n_bits: int, bit: int) -> tuple[float, float, float, float]:
    """The left, top, right and bottom of one bit of a tile."""
    columns = across(n_bits)
    side, rows = spot.size / columns, math.ceil(n_bits / columns)
    left = spot.x + side * (bit % columns - columns / 2)
    top = spot.y + side * (bit // columns - rows / 2)
    return left, top, left + side, top + side


def pixel_at(spot: Spot, n_bits: int, x: float, y: float) -> int | None:
    left, top, right, _ = pixel_box(spot, n_bits, 0)
    column, row = (math.floor(offset / (right - left)) for offset in (x - left, y - top))
    bit = row * across(n_bits) + column
    return bit if 0 <= column < across(n_bits) and 0 <= bit < n_bits else None


def spot_at(spots: Sequence[Spot], x: float, y: float) -> int | None:
    inside = (
        at
        for at, spot in enumerate(spots)
        if max(abs(x - spot.x), abs(y - spot.y)) <= spot.size / 2
    )
    return next(inside, None)


class Board:
    """The marks of one frame. A mark whose key the frame before also had travels from there."""

    def __init__(self) -> None:
        self._rows: defaultdict[str, list[Mapping[str, Any]]] = defaultdict(list)

    def tile(
        self,
        key: str,
        values: ArrayLike,
        spot: Spot,
        *,
        layer: str = "tiles",
        origin: Spot | None = None,
        **look: Any,
    ) -> None:
        """`look` holds color, edge, opacity, label or across. A new tile comes from `origin`."""
        picture = tiles(values, look.pop("across", None) or across(np.size(values)))
        row = {"pixels": picture["pixels"][0], "across": picture["across"], **spot._asdict()}
        if origin:
            row |= {f"from_{name}": value for name, value in origin._asdict().items()}
        self._add(layer, key, opacity=look.pop("opacity", 1), **row, **look)

    def light(self, key: str, equal: Bits, spot: Spot, **look: Any) -> None:
        """Light the pixels in which a tile equals another, and veil the rest."""
        self.tile(key, equal, spot, layer="lit", opacity=0.93, **look)

    def pixel(
        self, key: str, spot: Spot, n_bits: int, bit: int, thick: float = 4, color: str = PINK
    ) -> None:
        self.box(key, *pixel_box(spot, n_bits, bit), color, thick)

    def named_pixel(self, key: str, spot: Spot, n_bits: int, bit: int) -> None:
        """The bit that a sum is worked for, with its number under it."""
        left, _, right, bottom = pixel_box(spot, n_bits, bit)
        self.pixel(key, spot, n_bits, bit)
        name = Phrase("board.bit", {"bit": bit + 1})
        slack = max(0, spot.size / 2 - _PLATE)
        x = max(_PLATE, spot.x + min(max((left + right) / 2 - spot.x, -slack), slack))
        y = bottom + 0.28
        self._add("plates", key, x=x - _PLATE, x2=x + _PLATE, y=y - 0.24, y2=y + 0.24)
        self.words(key, name, x, y, BLACK, 15, "tags")

    def pixel_lines(self, spot: Spot, n_bits: int) -> None:
        """Thin lines between a tile's pixels, so that they can be counted and aimed at."""
        if n_bits <= PICTURE_BITS:
            left, top, right, _ = pixel_box(spot, n_bits, 0)
            side, bottom = right - left, pixel_box(spot, n_bits, n_bits - 1)[3]
            right = left + spot.size
            lines = [(x, top, x, bottom) for x in np.arange(left + side, right - side / 2, side)]
            lines += [(left, y, right, y) for y in np.arange(top + side, bottom - side / 2, side)]
            for at, (x, y, x2, y2) in enumerate(lines):
                self._add("lines", f"{spot.size} {at}", x=x, y=y, x2=x2, y2=y2)

    def box(
        self, key: str, x: float, y: float, x2: float, y2: float, color: str, thick: float = 3
    ) -> None:
        self._add("boxes", key, x=x, y=y, x2=x2, y2=y2, color=color, size=thick)

    def column(
        self, key: str, x: float, floor: float, height: float, color: str, thick: float
    ) -> None:
        sides = {"x": x - thick / 2, "x2": x + thick / 2}
        self._add("bars", key, **sides, y=floor, y2=floor - height, color=color, from_y2=floor)

    def bar(self, key: str, x: float, x2: float, y: float, color: str, thick: float = 0.4) -> None:
        self._add(
            "bars", key, x=x, x2=x2, y=y - thick / 2, y2=y + thick / 2, color=color, from_x2=x
        )

    def rule(self, key: str, x: float, y: float, x2: float, y2: float, color: str = INK) -> None:
        self._add("rules", key, x=x, y=y, x2=x2, y2=y2, color=color)

    def arrow(self, key: str, x: float, y: float, x2: float, y2: float, color: str = INK) -> None:
        self._add("arrows", key, x=x, y=y, x2=x2, y2=y2, color=color, from_x2=x, from_y2=y)

    def words(
        self,
        key: str,
        label: object,
        x: float,
        y: float,
        color: str = INK,
        size: float = 15,
        layer: str = "words",
    ) -> None:
        self._add(layer, key, label=label, x=x, y=y, color=color, size=size)

    def marks(self) -> dict[str, Columns]:
        return {layer: _columns(rows) for layer, rows in self._rows.items()}

    def _add(self, layer: str, key: str, **row: Any) -> None:
        rounded = {name: round(v, 3) if isinstance(v, float) else v for name, v in row.items()}
        self._rows[layer].append({"key": key, **rounded})


def _columns(rows: Sequence[Mapping[str, Any]]) -> Columns:
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name) for row in rows] for name in names}
