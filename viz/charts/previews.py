"""Plain pictures for pages without a player: of targets, and of points."""

import io

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from mpbil.core import Bits, Floats
from viz.charts.curves import padded
from viz.charts.palette import BLUE, GREY, ORANGE

_PREVIEW = (700, 260)


def barcodes(bits: Bits) -> bytes:
    width, height = _PREVIEW[0], min(_PREVIEW[1], 48 * len(bits))
    picture = _two_tone(bits).resize((width, height), Image.Resampling.NEAREST)
    pitch, pen = height / len(bits), ImageDraw.Draw(picture)
    for row in range(1, len(bits) if pitch >= 8 else 0):
        pen.line([(0, row * pitch), (width, row * pitch)], (0, 0, 0, 0), round(pitch / 8))
    return _png(picture)


def scatter(points: Floats) -> bytes:
    """The first two coordinates."""
    picture = Image.new("RGBA", _PREVIEW)
    pen = ImageDraw.Draw(picture)
    pen.rectangle([0, 0, _PREVIEW[0] - 1, _PREVIEW[1] - 1], outline=GREY)
    x, y = np.pad(points, ((0, 0), (0, 1))).T[:2]
    across, up = (
        np.interp(x, padded(x), (0, _PREVIEW[0])),
        np.interp(y, padded(y), (_PREVIEW[1], 0)),
    )
    for centre in zip(across, up, strict=True):
        pen.circle(centre, 4 if len(points) < 500 else 2, BLUE)
    return _png(picture)


def _two_tone(shares: Floats | Bits) -> Image.Image:
    low, high = (np.array(ImageColor.getrgb(color)) for color in (BLUE, ORANGE))
    return Image.fromarray((low + shares[..., None] * (high - low)).astype(np.uint8)).convert(
        "RGBA"
    )


def _png(picture: Image.Image) -> bytes:
    png = io.BytesIO()
    picture.save(png, "PNG")
    return png.getvalue()
