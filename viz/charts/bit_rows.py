"""Strings and probability vectors as rows of coloured cells. Bits and rows count from 1."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mpbil.core import Bits, Floats
from viz.charts.images import PROBABILITY, at_screen_size, heat_image
from viz.charts.palette import BLACK, BLUE, GREY, INK, ORANGE, PAPER
from viz.charts.panel import HIDDEN, Axis, Columns, Key, Layer, Marks, Panel, Span
from viz.text import Phrase

BIT_KEYS: tuple[Key, ...] = (("■", BLUE, "charts.zero"), ("■", ORANGE, "charts.one"))
PROBABILITY_KEYS: tuple[Key, ...] = (
    ("■", BLUE, "charts.p_zero"),
    ("□", GREY, "charts.p_half"),
    ("■", ORANGE, "charts.p_one"),
)
BITS = Axis(kind="whole")
TARGETS = Axis(kind="whole", prefix="charts.target_prefix")
MODELS = Axis(kind="whole", prefix="charts.model_prefix")
MARGIN = (3.2, 3.2)  # the same for every panel of bits, so that their columns line up
_FEW_ROWS, _FEW_BITS = 12, 64  # up to here digits fit, and lines part the cells


def across(count: int) -> Span:
    return 0.5, count + 0.5


def down(count: int) -> Span:
    return count + 0.5, 0.5


def filling(count: int, total: int, n_bits: int) -> tuple[Span, Span]:
    """The spans of a panel that gains its rows one by one, and shrinks them to make room."""
    return across(n_bits), down(min(total, max(count, _FEW_ROWS)))


def rows_panel(
    name: str,
    title: Phrase,
    shape: tuple[int, int],
    *layers: Layer,
    x: Axis = HIDDEN,
    y: Axis = HIDDEN,
    marks: Marks | None = None,
    **more: Any,
) -> Panel:
    n_rows, n_bits = shape
    base = (
        Layer("image", "image"),
        Layer("gaps", "segment", PAPER, size=1),
        Layer("digits", "text", BLACK, size=14, cells=("label",)),
        Layer("faded", "text", INK, size=14, cells=("label",)),
        Layer("outline", "box", INK, size=3 if n_rows <= 40 else 1),
        Layer("notes", "text", size=13, align="left"),
    )
    all_marks = {"gaps": gaps(n_rows, n_bits), **(marks or {})}
    height = float(np.clip(1.6 * n_rows + 1, 2.6, 17))
    more = {"margin": MARGIN, "phone_height": height, **more}
    return Panel(name, title, x, y, across(n_bits), down(n_rows), base + layers, all_marks, **more)


def targets_panel(bits: Bits, **more: Any) -> Panel:
    title, shape = Phrase("charts.targets"), (len(bits), bits.shape[1])
    more = {"marks": strings(bits), **more}
    return rows_panel("targets", title, shape, y=TARGETS, keys=BIT_KEYS, **more)


def gaps(n_rows: int, n_bits: int) -> Columns:
    lines = [(0.5, n_bits + 0.5, y + 0.5, y + 0.5) for y in range(1, n_rows) if n_rows <= 50]
    lines += [
        (x + 0.5, x + 0.5, 0.5, n_rows + 0.5) for x in range(1, n_bits) if n_bits <= _FEW_BITS
    ]
    return dict(zip(("x", "x2", "y", "y2"), np.reshape(lines, (-1, 4)).T, strict=True))


def heat(values: NDArray[Any], n_bits: int | None = None, palette: bytes = PROBABILITY) -> Columns:
    """`n_bits` is the true length, where `values` holds only a sample of the columns."""
    spans = across(n_bits or values.shape[1]), across(len(values))
    return heat_image(at_screen_size(values), palette, *spans)


def strings(bits: Bits, lit: Bits | None = None) -> dict[str, Columns]:
    """Barcodes, with digits if they fit. Cells that are not `lit` fade."""
    if not len(bits):
        return {"image": {}, "digits": {}}
    values = bits if lit is None else np.where(lit, bits, 0.36 + 0.28 * bits)
    if len(bits) > _FEW_ROWS or bits.shape[1] > _FEW_BITS:
        return {"image": heat(values), "digits": {}}
    y, labels = np.arange(1, len(bits) + 1), np.where(bits, "1", "0")
    if lit is None:
        return {"image": heat(values), "digits": {"y": y, "label": bits.astype(int)}}
    # A faded cell takes on the paper's colour, so its digit needs the theme's ink.
    return {
        "image": heat(values),
        "digits": {"y": y, "label": np.where(lit, labels, "").tolist()},
        "faded": {"y": y, "label": np.where(lit, "", labels).tolist()},
    }


def outline(row: int, n_bits: int) -> Columns:
    return {"x": 0.5, "x2": n_bits + 0.5, "y": row + 0.5, "y2": row + 1.5}


def notes(rows: ArrayLike, labels: Sequence[Any] | str, n_bits: int) -> Columns:
    """Words in the right margin, beside their rows."""
    return {"y": np.asarray(rows) + 1, "x": n_bits * 1.008 + 0.5, "label": labels}


def ticks(found: Bits, n_bits: int) -> Marks:
    return {"notes": notes(np.flatnonzero(found), "✓", n_bits)}


_PROBABILITY_BARS = (
    Layer("low", "rect", BLUE, "charts.leans_zero"),
    Layer("high", "rect", ORANGE, "charts.leans_one"),
    Layer("even", "rect", GREY),
    Layer("half", "segment", INK, size=1, dashed=True),
)


def probability_panel(name: str, title: Phrase, n_bits: int) -> Panel:
    return Panel(
        name, title, BITS, Axis(), across(n_bits), (0, 1), _PROBABILITY_BARS, phone_height=8
    )


def probability_bars(p: Floats) -> dict[str, Columns]:
    """A bar for each position, in the colour of the bit that it favours."""
    bit = np.arange(1, len(p) + 1)
    reach = 0.4 if len(p) <= _FEW_BITS else 0.5
    sides = {"low": p < 0.5, "high": p > 0.5, "even": p == 0.5}
    bars: dict[str, Columns] = {
        name: {"x": bit[side] - reach, "x2": bit[side] + reach, "y": 0, "y2": p[side].round(3)}
        for name, side in sides.items()
    }
    return {**bars, "half": {"x": 0.5, "x2": len(p) + 0.5, "y": 0.5, "y2": 0.5}}
