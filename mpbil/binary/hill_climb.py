"""The baseline: flip one bit, keep the change if it helps, and start again at the top."""

from collections.abc import Generator
from typing import Any

import numpy as np

from mpbil.binary._support.objective import Fitness, Objective
from mpbil.binary.creation import first_population
from mpbil.binary.settings import ClimbSettings, hill_climb_settings
from mpbil.binary.steps import ClimbStep
from mpbil.core import Bits, Floats, Result, Seed, drain, make_rng


def hill_climb(
    fitness: Fitness,
    n_bits: int,
    *,
    optimum: float | None = None,
    maxfev: int | None = None,
    rng: Seed = None,
    **overrides: Any,
) -> Result:
    """Maximise `fitness` from many random strings: until `maxfev`, or else 1000 `restarts`.

    >>> twomax = lambda strings: abs(strings.sum(axis=1) - 8)
    >>> len(hill_climb(twomax, 16, restarts=20, rng=0).xl)
    2
    """
    return drain(
        hill_climb_steps(fitness, n_bits, optimum=optimum, maxfev=maxfev, rng=rng, **overrides)
    )


def hill_climb_steps(
    fitness: Fitness,
    n_bits: int,
    *,
    optimum: float | None = None,
    maxfev: int | None = None,
    rng: Seed = None,
    **overrides: Any,
) -> Generator[ClimbStep, None, Result]:
    """`hill_climb`, one round of climbs at a time."""
    settings = hill_climb_settings(n_bits, maxfev, **overrides)
    planned = settings.restarts * 2 * int(n_bits)
    return _run(Objective(fitness, n_bits, optimum, maxfev, planned), settings, make_rng(rng))


def _run(
    objective: Objective, settings: ClimbSettings, rng: np.random.Generator
) -> Generator[ClimbStep, None, Result]:
    climbs = rounds = 0
    while climbs < settings.restarts:
        if stop := objective.halt(1):
            return objective.result(rounds, stop)
        # Climbs run side by side for speed, but never so many that one round delays a find by
        # more than an eighth, or leaves most of them unfinished at `maxfev`.
        affordable = objective.remaining // (2 * objective.n_bits)
        count = max(1, min(climbs // 8, 256, affordable, settings.restarts - climbs))
        starts = first_population("fair", count, objective.n_bits, rng)
        ends, fitness = _climb(objective, starts, rng)
        climbs, rounds = climbs + count, rounds + 1
        yield ClimbStep(rounds, starts, ends, fitness, objective.found, objective.nfev)
    return objective.result(rounds, "restarts")


def _climb(objective: Objective, starts: Bits, rng: np.random.Generator) -> tuple[Bits, Floats]:
    """Go round the bits in a random order, until a whole lap brings no gain."""
    count, n_bits = starts.shape
    orders = rng.permuted(np.tile(np.arange(n_bits), (count, 1)), axis=1)
    strings, fitness = starts.copy(), objective(starts)
    failures = np.zeros(count, dtype=int)
    turn = 0
    while True:
        climbing = (failures < n_bits) & ~objective.is_optimal(fitness)
        rows = np.flatnonzero(climbing)[: objective.remaining]
        if not len(rows):
            return strings, fitness
        trials = strings[rows]
        trials[np.arange(len(rows)), orders[rows, turn % n_bits]] ^= True
        values = objective(trials)
        better = values > fitness[rows]
        strings[rows[better]], fitness[rows[better]] = trials[better], values[better]
        failures[rows] = np.where(better, 1, failures[rows] + 1)  # undoing a gain is no gain
        turn += 1
