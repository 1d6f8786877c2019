"""The settings of the preset `adaptive`."""

from dataclasses import dataclass
from typing import Any

from mpbil.binary._support.limits import MAX_GENERATIONS, MAX_STRINGS, check_bits, check_cells
from mpbil.settings import number, override, share, whole


@dataclass(frozen=True)
class BitSearchSettings:
    """The preset `adaptive`. One set of values serves every length and number of optima."""

    learning_rate: float = share(0.3)
    samples: int = whole(12, 1, MAX_STRINGS)
    population: int = whole(500, 1, MAX_STRINGS)  # scouts in a wave
    creation_factor: float = number(80.0, 0, 100)
    max_models: int = whole(8, 1, MAX_STRINGS)  # alive at once
    initial_blend: float = share(0.5)  # a model starts this far from its founder toward 0.5
    # the mean certainty at which a model climbs the rest by single flips
    settled: float = number(0.98, 0.5, 1)
    # generations without progress after which it does so anyway
    patience: int = whole(30, 1, MAX_GENERATIONS)
    # for each known peak: the explained scouts in a row that end the run
    quiet_scouts: int = whole(350, 1, MAX_GENERATIONS)
    # the most models that may climb to a lesser peak or a known optimum
    restarts: int = whole(10_000, 1, MAX_GENERATIONS)


def bit_search_settings(n_bits: int, **overrides: Any) -> BitSearchSettings:
    n_bits = check_bits(n_bits)
    settings = override(BitSearchSettings(), overrides)
    check_cells("population", settings.population, n_bits)
    check_cells("max_models × samples", settings.max_models * settings.samples, n_bits)
    return settings
