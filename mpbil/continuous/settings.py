"""The settings of the paper's searches. Lengths are shares of the box's width along each axis."""

from dataclasses import dataclass

from mpbil.continuous._support.limits import MAX_IMPROVISATIONS, MAX_POINTS
from mpbil.continuous._support.searches import DEFAULT_TOLERANCE
from mpbil.continuous.cluster_settings import SpectralSettings
from mpbil.settings import number, share, switch, whole


@dataclass(frozen=True)
class HarmonySettings:
    memory_size: int = whole(400, 2, MAX_POINTS)
    improvisations: int = whole(1000, 0, MAX_IMPROVISATIONS)
    memory_rate: float = share(0.95)  # the chance that a coordinate comes from the memory
    adjust_rate: float = share(0.7)  # the chance that such a coordinate is then nudged
    bandwidth: float = share(0.005)  # the largest nudge


@dataclass(frozen=True)
class HookeJeevesSettings:
    step: float = number(0.05, 1e-15, 1)
    # a search ends when a step this small finds nothing better
    tolerance: float = number(DEFAULT_TOLERANCE, 1e-15, 1)
    pattern_moves: bool = switch(True)


@dataclass(frozen=True)
class PaperSettings(HarmonySettings, SpectralSettings, HookeJeevesSettings):
    kernel_width: float = number(0.1, 1e-6, 100)  # σ
    restarts: int = 10
    extra_eigenvalues: int = 4
