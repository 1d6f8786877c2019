"""The settings of the preset `adaptive`."""

from dataclasses import dataclass

from mpbil.continuous._support.limits import MAX_POINTS
from mpbil.settings import choice, number, share, whole

MAX_ROUND_POINTS = 8192


@dataclass(frozen=True)
class MinimaSearchSettings:
    memory_size: int = whole(64, 2, MAX_POINTS)  # in the first round; it doubles in each later one
    max_memory_size: int = whole(1024, 2, MAX_ROUND_POINTS)
    sweeps: int = whole(1, 0, 20)  # improvisations in a round, in memories
    memory_rate: float = share(0.7)
    adjust_rate: float = share(0.7)
    bandwidth: float = share(0.02)
    archive_share: float = share(0.25)  # of the improvisations mix the coordinates of known minima
    grouping: str = choice("hill_valley", "spectral")
    tolerance: float = number(1e-13, 1e-15, 1)
    # rounds with no new global minimum; None: it decides
    patience: int | None = whole(None, 1, 1000)
