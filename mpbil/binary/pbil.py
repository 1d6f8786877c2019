"""Population-based incremental learning (thesis 3.1): one vector, which finds one optimum."""

from collections.abc import Generator
from typing import Any

import numpy as np

from mpbil.binary._support.kernels import sample
from mpbil.binary._support.objective import Fitness, Objective
from mpbil.binary.operators import learn, mutate, select_winner
from mpbil.binary.settings import PbilSettings, pbil_settings
from mpbil.binary.steps import PbilStep
from mpbil.core import Result, Seed, drain, make_rng


def pbil(
    fitness: Fitness,
    n_bits: int,
    *,
    optimum: float | None = None,
    maxfev: int | None = None,
    rng: Seed = None,
    **overrides: Any,
) -> Result:
    """Maximise `fitness`, a function from bool (strings, n_bits) to (strings,).

    `optimum` is its best value, if known. Other keywords override `PbilSettings`.

    >>> pbil(lambda strings: strings.sum(axis=1), 20, optimum=20, rng=0).fun
    20.0
    """
    return drain(pbil_steps(fitness, n_bits, optimum=optimum, maxfev=maxfev, rng=rng, **overrides))


def pbil_steps(
    fitness: Fitness,
    n_bits: int,
    *,
    optimum: float | None = None,
    maxfev: int | None = None,
    rng: Seed = None,
    **overrides: Any,
) -> Generator[PbilStep, None, Result]:
    """`pbil`, one generation at a time."""
    settings = pbil_settings(n_bits, **overrides)
    objective = Objective(fitness, n_bits, optimum, maxfev, settings.samples * settings.generations)
    return _run(objective, settings, make_rng(rng))


def _run(
    objective: Objective, settings: PbilSettings, rng: np.random.Generator
) -> Generator[PbilStep, None, Result]:
    p = np.full(objective.n_bits, 0.5)
    count = min(settings.samples, objective.remaining)
    improved = 0
    for generation in range(1, settings.generations + 1):
        record = objective.best
        samples = sample(p, count, rng)
        fitness = objective(samples)
        winner = int(select_winner(fitness, settings.tournament))
        learned = learn(p, samples[winner], settings.learning_rate)
        mutated = mutate(learned, settings.mutation_probability, settings.mutation_shift, rng)
        so_far = objective.x, objective.best, objective.found, objective.nfev
        yield PbilStep(generation, p, samples, fitness, winner, learned, mutated, *so_far)
        p = mutated

        if objective.best > record:
            improved = generation
        if objective.optimum is not None and len(objective.found):
            return objective.result(generation, "optimum")
        if objective.optimum is None and generation - improved >= settings.patience:
            return objective.result(generation, "no_progress")
        if stop := objective.halt(count):
            return objective.result(generation, stop)
    return objective.result(settings.generations, "generations")
