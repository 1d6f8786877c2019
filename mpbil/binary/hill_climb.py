"""The baseline: flip one bit, keep the change if it helps, and start again at the top."""

import itertools
from collections.abc import Generator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mpbil.binary._support.objective import Fitness, Objective
from mpbil.binary.creation import first_population, read_starts
from mpbil.binary.settings import ClimbSettings, hill_climb_settings
from mpbil.binary.steps import ClimbStep
from mpbil.core import Bits, Floats, Result, Seed, drain, make_rng
from mpbil.progress import Callback
from mpbil.user_function import Workers


def climb(
    objective: Objective, starts: Bits, rng: np.random.Generator
) -> tuple[Bits, Floats, bool]:
    """A climb from each start. Returns the ends, their fitness, and whether all are tops."""
    count, n_bits = starts.shape
    orders = rng.permuted(np.tile(np.arange(n_bits), (count, 1)), axis=1)
    strings, fitness = starts.copy(), objective(starts)  # line: start
    failures = np.zeros(count, dtype=int)
    for bits in itertools.cycle(orders.T):  # line: repeat
        climbing = (failures < n_bits) & ~objective.is_optimal(fitness)  # line: top
        rows = np.flatnonzero(climbing)[: objective.remaining]
        if not len(rows):
            break
        trials = strings[rows]
        trials[np.arange(len(rows)), bits[rows]] ^= True  # line: flip
        values = objective(trials)  # line: evaluate
        better = values > fitness[rows]
        strings[rows[better]] = trials[better]  # line: keep
        fitness[rows[better]] = values[better]
        failures[rows] = np.where(better, 1, failures[rows] + 1)  # undoing a gain is no gain
    return strings, fitness, not climbing.any()


def restart_climbs(
    objective: Objective, settings: ClimbSettings, x0: Bits | None, rng: np.random.Generator
) -> Generator[ClimbStep, None, Result]:
    climbs = rounds = 0
    finished = True
    while climbs < settings.restarts:
        if stop := objective.halt(1):
            return objective.result(rounds, stop)
        count = _side_by_side(objective, climbs, settings.restarts)
        given = None if x0 is None else x0[climbs : climbs + count]
        starts = first_population("fair", count, objective.n_bits, rng, given)
        ends, fitness, finished = climb(objective, starts, rng)
        objective.arrive(ends)
        climbs, rounds = climbs + count, rounds + 1
        yield ClimbStep(rounds, starts, ends, fitness, objective.found, objective.nfev)
    return objective.result(rounds, "restarts" if finished else "maxfev")


def _side_by_side(objective: Objective, climbs: int, restarts: int) -> int:
    """How many climbs the next round makes at once, for speed.

    Never so many that a find is delayed by more than an eighth, or that `maxfev` cuts most short.
    """
    affordable = objective.remaining // (2 * objective.n_bits)
    return max(1, min(climbs // 8, 256, affordable, restarts - climbs))


def hill_climb(
    fitness: Fitness,
    n_bits: int,
    *,
    optimum: float | None = None,
    maximise: bool = True,
    args: tuple[Any, ...] = (),
    x0: ArrayLike | None = None,
    maxfev: int | None = None,
    rng: Seed = None,
    callback: Callback | None = None,
    workers: Workers = 1,
    disp: bool = False,
    **overrides: Any,
) -> Result:
    """Maximise `fitness` from many random strings: until `maxfev`, or else 1000 `restarts`.

    >>> twomax = lambda strings: abs(strings.sum(axis=1) - 8)
    >>> len(hill_climb(twomax, 16, restarts=20, rng=0).xl)
    2
    """
    return drain(
        hill_climb_steps(
            fitness,
            n_bits,
            optimum=optimum,
            maximise=maximise,
            args=args,
            x0=x0,
            maxfev=maxfev,
            rng=rng,
            callback=callback,
            workers=workers,
            disp=disp,
            **overrides,
        )
    )


def hill_climb_steps(
    fitness: Fitness,
    n_bits: int,
    *,
    optimum: float | None = None,
    maximise: bool = True,
    args: tuple[Any, ...] = (),
    x0: ArrayLike | None = None,
    maxfev: int | None = None,
    rng: Seed = None,
    callback: Callback | None = None,
    workers: Workers = 1,
    disp: bool = False,
    **overrides: Any,
) -> Generator[ClimbStep, None, Result]:
    """`hill_climb`, one round of climbs at a time."""
    settings = hill_climb_settings(n_bits, maxfev, **overrides)
    planned = settings.restarts * 2 * int(n_bits)
    objective = Objective(fitness, n_bits, optimum, maxfev, planned, args, workers, maximise)
    starts = read_starts(x0, objective.n_bits, "restarts", settings.restarts)
    steps = restart_climbs(objective, settings, starts, make_rng(rng))
    return objective.followed(steps, callback, disp)
