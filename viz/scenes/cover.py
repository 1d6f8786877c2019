"""A small picture of each lecture's problem, drawn from the real thing."""

import io
from functools import cache

import numpy as np
from PIL import Image, ImageColor

import mpbil
from viz.charts.palette import BLUE, ORANGE
from viz.charts.terrain import sampled

_SIZE = 240


@cache
def cover_image(lecture: str) -> bytes:
    if lecture == "lecture1":
        bits = mpbil.simulate_targets(5, 16, 5, "uniform", rng=0).bits
        shares = np.kron(bits, np.ones((_SIZE // 5, _SIZE // 16)))
        opaque = np.arange(_SIZE)[:, None] % (_SIZE // 5) >= 8
    else:
        function = mpbil.FUNCTIONS["parsopoulos"]
        shares = np.ceil((1 - sampled(function.func, *function.bounds, _SIZE) / 2) ** 4 * 6) / 6
        opaque = np.ones((_SIZE, 1), dtype=bool)
    low, high = (np.array(ImageColor.getrgb(color)) for color in (BLUE, ORANGE))
    colors = low + shares[..., None] * (high - low)
    alpha = np.broadcast_to(255 * opaque, shares.shape)
    png = io.BytesIO()
    Image.fromarray(np.dstack([colors, alpha]).astype(np.uint8)).save(png, "PNG")
    return png.getvalue()
