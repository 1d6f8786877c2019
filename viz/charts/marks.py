"""Rows for the marks that need preparing: tiles, signed colours, trails and landscapes."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
lazy import contourpy

from mpbil.core import Floats
from viz.charts.images import DEPTH, LEVELS, heat_image
from viz.charts.palette import SLATE
from viz.charts.panel import Columns, Layer, Span
from viz.charts.spec import CONTOUR_UNITS

TILE_SHADES = 40  # a pixel is one character, from "0" up; a space is see-through
RELIEF = (
    Layer("ground", "image", smooth=True),
    Layer("contours", "contour", SLATE, size=0.8, opacity=0.4),
)


def tiles(values: ArrayLike, across: int | None = None, **columns: Any) -> Columns:
    """A small picture for each row of `values`, which run from 0 to 1, with NaN see-through.

    It is square unless `across` says how many pixels go in a line. The columns `x` and `y` give
    its centre and `size` its width, in the units of the x axis.
    """
    shares = np.atleast_2d(np.asarray(values, dtype=float))
    if not shares.size:
        return {}
    codes = np.where(np.isnan(shares), 32, 48.5 + TILE_SHADES * shares.clip(0, 1)).astype(np.uint8)
    count, letters = shares.shape[1], codes.tobytes().decode()
    pixels = [letters[start : start + count] for start in range(0, len(letters), count)]
    return {"pixels": pixels, "across": across or math.isqrt(count - 1) + 1, **columns}


def signed(values: ArrayLike) -> Floats:
    """A `value` column for the diverging colours, with zero in their middle."""
    numbers = np.asarray(values, dtype=float)
    return np.asarray(np.round(0.5 + 0.5 * numbers / (np.abs(numbers).max(initial=0) or 1), 2))


def trails(paths: Floats, born: ArrayLike | None = None, **columns: Any) -> Columns:
    """For a timed line layer. `paths` is (series, times, 2); other columns go by series."""
    count, times, _ = paths.shape
    return {
        "x": paths[..., 0].ravel(),
        "y": paths[..., 1].ravel(),
        "series": np.arange(count).repeat(times),
        "born": np.tile(np.arange(times) if born is None else np.asarray(born), count),
        **{name: np.repeat(column, times) for name, column in columns.items()},
    }


def relief(values: Floats, xspan: Span, yspan: Span) -> dict[str, Columns]:
    """For the `RELIEF` layers: heights at the centres of a grid's cells, lowest y first.

    Levels go by rank, closer toward the bottom, so that any scale shows its valleys.
    """
    finite = np.sort(values[np.isfinite(values)])
    if not len(finite):
        return {"ground": {}, "contours": {}}
    edges = finite[(np.linspace(0, 1, LEVELS + 1)[1:-1] ** 1.6 * len(finite)).astype(int)]
    bands = np.where(np.isfinite(values), edges.searchsorted(values) / (LEVELS - 1), np.nan)
    return {
        "ground": heat_image(bands[::-1], DEPTH, xspan, yspan[::-1]),
        "contours": contours(values, np.unique(edges[1::2]), xspan, yspan),
    }


def contours(values: Floats, levels: ArrayLike, xspan: Span, yspan: Span) -> Columns:
    """A row for each level, for a contour layer."""
    y, x = ((np.arange(count) + 0.5) / count * CONTOUR_UNITS for count in values.shape)
    skip = max(1, len(values) // 130)  # finer lines only cost time in each frame of a motion
    heights = np.ma.masked_invalid(values[::skip, ::skip])
    tracer = contourpy.contour_generator(x[::skip], y[::skip], heights, line_type="Separate")
    paths = ["".join(map(_path, tracer.lines(level))) for level in np.asarray(levels, dtype=float)]
    box = {"x": xspan[0], "x2": xspan[1], "y": yspan[0], "y2": yspan[1]}
    return {"path": [path for path in paths if path], **box}


def _path(line: Any) -> str:
    vertices = np.rint(line).astype(int).ravel().tolist()
    return ("M%d,%d" + "L%d,%d" * (len(line) - 1)) % tuple(vertices)
