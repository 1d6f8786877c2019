"""The settings of the preset `adaptive`."""

from dataclasses import dataclass

from mpbil.continuous._support.limits import MAX_POINTS
from mpbil.settings import whole


@dataclass(frozen=True)
class MinimaSearchSettings:
    # The points of the first round; later rounds double it. None: 16 a variable, 32 to 512.
    sample_size: int | None = whole(None, 8, MAX_POINTS)
    arrivals: int = whole(3, 1, 1000)  # that each global minimum needs before the run may stop
    # Rounds with no new global minimum before it stops, even short of maxfev. None: it decides.
    patience: int | None = whole(None, 1, 1000)
