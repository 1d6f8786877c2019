"""Arrays as small palette PNGs. Neutral values are see-through, so both themes share them."""

import base64
import io
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from mpbil.core import Floats
from viz.charts.palette import BLUE, GREEN, GREY, ORANGE, PINK
from viz.charts.panel import Columns, Span

SCREEN_ROWS, SCREEN_COLUMNS = 250, 500  # what a panel can show; larger arrays are sampled
LEVELS = 15  # odd, so that 0.5 is a level; with `blank` they fill a 4-bit PNG


def _ramp(low: str, high: str, opacity: Floats) -> bytes:
    colors = [low if level < LEVELS // 2 else high for level in range(LEVELS)]
    entries = [
        (*ImageColor.getrgb(color), round(255 * alpha)) if alpha else (138, 147, 158, 40)
        for color, alpha in zip(colors, opacity, strict=True)
    ]
    return bytes(channel for entry in [*entries, (0, 0, 0, 0)] for channel in entry)


_DIVERGING = np.abs(np.linspace(-1, 1, LEVELS)).round(3)
PROBABILITY = _ramp(BLUE, ORANGE, _DIVERGING)
AGREEMENT = _ramp(PINK, GREEN, _DIVERGING)
WEIGHT = _ramp(BLUE, BLUE, np.linspace(0, 1, LEVELS))
HEIGHT = _ramp(GREY, GREY, np.linspace(0.01, 0.6, LEVELS))
DEPTH = _ramp("#2f9bb3", "#2f9bb3", np.linspace(0.9, 0.12, LEVELS) ** 2 * 0.62)


def at_screen_size(values: NDArray[Any]) -> NDArray[Any]:
    rows, columns = values.shape
    if rows <= SCREEN_ROWS and columns <= SCREEN_COLUMNS:
        return values
    return values.take(spaced(rows, SCREEN_ROWS), 0).take(spaced(columns, SCREEN_COLUMNS), 1)


def spaced(length: int, most: int) -> NDArray[np.intp]:
    """Up to `most` evenly spaced indices, the first and the last among them."""
    return np.linspace(0, length - 1, min(length, most)).round().astype(np.intp)


def heat_image(values: NDArray[Any], palette: bytes, xspan: Span, yspan: Span) -> Columns:
    """Values from 0 to 1, NaN for blank, stretched over two spans with the first row on top."""
    levels = np.fmin(np.rint(values * np.float32(LEVELS - 1)), LEVELS).astype(np.uint8)
    image = Image.fromarray(levels)
    image.putpalette(palette, "RGBA")
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=3)
    return placed_png(png.getvalue(), xspan, yspan)


def placed_png(png: bytes, xspan: Span, yspan: Span) -> Columns:
    url = "data:image/png;base64," + base64.b64encode(png).decode()
    return {"image": url, "x": xspan[0], "x2": xspan[1], "y": yspan[0], "y2": yspan[1]}
