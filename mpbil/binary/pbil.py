"""Population-based incremental learning (thesis 3.1): one vector, which finds one optimum."""

from collections.abc import Generator
from typing import Any

import numpy as np

from mpbil.binary._support.kernels import sample
from mpbil.binary._support.objective import Fitness, Objective
from mpbil.binary.operators import Update, mutate, tournament, update_rule
from mpbil.binary.settings import PbilSettings, pbil_settings
from mpbil.binary.steps import PbilStep
from mpbil.core import Result, Seed, drain, make_rng
from mpbil.progress import Callback
from mpbil.rules import Rule
from mpbil.user_function import Workers


def evolve_vector(
    objective: Objective, settings: PbilSettings, update: Update, rng: np.random.Generator
) -> Generator[PbilStep, None, Result]:
    count, alpha = min(settings.samples, objective.remaining), settings.learning_rate
    mutation = settings.mutation_probability, settings.mutation_shift
    record, idle = -np.inf, 0
    p = np.full(objective.n_bits, 0.5)  # line: start
    for generation in range(1, settings.generations + 1):  # line: repeat
        samples = sample(p, count, rng)  # line: sample
        fitness = objective(samples)  # line: evaluate
        winner, loser = map(int, tournament(fitness, settings.tournament))  # line: select
        learned = update(p, samples[winner], samples[loser], alpha)  # line: update
        mutated = mutate(learned, *mutation, rng)  # line: mutate
        so_far = objective.x, objective.best, objective.found, objective.nfev
        yield PbilStep(generation, p, samples, fitness, winner, loser, learned, mutated, *so_far)
        p = mutated

        record, idle = objective.best, 0 if objective.best > record else idle + 1
        if objective.optimum is not None and len(objective.found):  # line: stop
            return objective.result(generation, "optimum")
        if objective.optimum is None and idle >= settings.patience:
            return objective.result(generation, "no_progress")
        if stop := objective.halt(count):
            return objective.result(generation, stop)
    return objective.result(settings.generations, "generations", finished=False)


def pbil(
    fitness: Fitness,
    n_bits: int,
    *,
    update: Rule | None = None,
    optimum: float | None = None,
    maximise: bool = True,
    args: tuple[Any, ...] = (),
    maxfev: int | None = None,
    rng: Seed = None,
    callback: Callback | None = None,
    workers: Workers = 1,
    disp: bool = False,
    **overrides: Any,
) -> Result:
    """Maximise `fitness`, a function from bool (strings, n_bits) to (strings,).

    `optimum` is its best value, if known. `update(p, winner, alpha)` replaces the rule of learning,
    and gets `loser` too if it names one. Other keywords override `PbilSettings`.

    >>> pbil(lambda strings: strings.sum(axis=1), 20, optimum=20, rng=0).fun
    20.0
    """
    return drain(
        pbil_steps(
            fitness,
            n_bits,
            update=update,
            optimum=optimum,
            maximise=maximise,
            args=args,
            maxfev=maxfev,
            rng=rng,
            callback=callback,
            workers=workers,
            disp=disp,
            **overrides,
        )
    )


def pbil_steps(
    fitness: Fitness,
    n_bits: int,
    *,
    update: Rule | None = None,
    optimum: float | None = None,
    maximise: bool = True,
    args: tuple[Any, ...] = (),
    maxfev: int | None = None,
    rng: Seed = None,
    callback: Callback | None = None,
    workers: Workers = 1,
    disp: bool = False,
    **overrides: Any,
) -> Generator[PbilStep, None, Result]:
    """`pbil`, one generation at a time."""
    settings = pbil_settings(n_bits, **overrides)
    planned = settings.samples * settings.generations
    objective = Objective(fitness, n_bits, optimum, maxfev, planned, args, workers, maximise)
    steps = evolve_vector(objective, settings, update_rule(update), make_rng(rng))
    return objective.followed(steps, callback, disp)
