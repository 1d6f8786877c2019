"""From any fitness to merit, the finite and never negative F that the GA can share out."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mpbil.binary._support.objective import Objective
from mpbil.core import Bits, Floats

BIT_TRIALS = 16  # strings that are evaluated with and without one bit flipped


def merit_scale(scaling: str, objective: Objective, population: Bits) -> Callable[[Floats], Floats]:
    unit = _worth_of_a_bit(objective, population) if scaling == "bits" else None
    return partial(_merit_in_bits, objective, unit) if unit else raw_merit


def raw_merit(fitness: Floats) -> Floats:
    """The fitness itself, or mapped to [1, 2] if any of it is negative.

    −inf gives 0, and +inf twice the best finite merit.
    """
    finite = np.isfinite(fitness)
    merit = np.where(finite, fitness, 0.0)
    if (low := merit.min()) < 0:
        above = np.where(finite, merit / 2 - low / 2, 0)  # halves cannot overflow
        merit = finite * (1 + above / (above.max() or 1.0))
    if (infinite := fitness == np.inf).any():
        merit = np.where(infinite, 2.0, merit / (merit.max() or 1.0))
    return merit


def _worth_of_a_bit(objective: Objective, population: Bits) -> float | None:
    """The median change in fitness when one bit flips, or None if the trials show no change."""
    strings = population[: min(BIT_TRIALS, (objective.remaining - len(population)) // 2)]
    if not len(strings):
        return None
    flipped = strings.copy()
    flipped[np.arange(len(strings)), np.arange(len(strings)) * objective.n_bits // BIT_TRIALS] ^= (
        True
    )
    before, after = objective(strings), objective(flipped)
    usable = np.isfinite(before) & np.isfinite(after)
    changes = np.abs(after[usable] - before[usable])
    changes = changes[changes > objective.tolerance]
    return float(np.median(changes)) if len(changes) else None


@np.errstate(over="ignore")
def _merit_in_bits(objective: Objective, unit: float, fitness: Floats) -> Floats:
    """Fitness without its units and offset: n_bits at the top, and one less for each `unit` below.

    For a `TargetSet` with its optimum given, this is the raw fitness.
    """
    top = objective.best if objective.optimum is None else objective.optimum
    if not np.isfinite(top):
        return raw_merit(fitness)
    merit: Floats = np.maximum(objective.n_bits - (top - fitness) / unit, 0).round(3)
    return merit if merit.any() else raw_merit(fitness)
