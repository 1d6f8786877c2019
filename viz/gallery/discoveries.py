"""How many answers a search has found, as it spends evaluations."""

from itertools import pairwise

import numpy as np

from mpbil.core import Ints
from viz.charts.curves import curve, progress_panel
from viz.charts.panel import Axis, Panel
from viz.text import Phrase

ONE_BY_ONE, MOST_BATCHES = 12, 14


def batches(count: int) -> list[range]:
    """The answers that each step shows: the first ones singly, and then more at a time."""
    later = np.geomspace(ONE_BY_ONE, max(count, ONE_BY_ONE), MOST_BATCHES).round().astype(int)
    ends = sorted({min(count, end) for end in (*range(ONE_BY_ONE), *later.tolist())})
    return [range(*pair) for pair in pairwise(ends)]


def discoveries(found_at: Ints, nfev: int) -> Panel:
    """The frame's time is the number of answers. The flat end is drawn from the last one on."""
    counts = np.arange(len(found_at) + 1)
    rows = curve([0, *found_at, nfev], [*counts, counts[-1]], [*counts, counts[-1] + 0.5])
    axes = Axis("charts.evaluations", "whole"), Axis(kind="whole")
    return progress_panel(
        Phrase("gallery.discoveries"), *axes, rows, (0, 1.1 * max(1, len(found_at)))
    )
