"""A small picture of each lecture's problem, drawn from the real thing."""

from functools import cache

import mpbil
from viz.charts.previews import barcodes, valleys
from viz.charts.terrain import sampled

_SIZE = 240


@cache
def cover_image(lecture: str) -> bytes:
    if lecture == "lecture1":
        return barcodes(mpbil.simulate_targets(5, 16, 5, "uniform", rng=0).bits, (_SIZE, _SIZE))
    function = mpbil.FUNCTIONS["parsopoulos"]
    return valleys(sampled(function.func, function.bounds[0], function.bounds[1], _SIZE))
