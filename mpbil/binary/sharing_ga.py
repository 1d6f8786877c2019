"""A genetic algorithm with fitness sharing (thesis 2.1.6): crowding divides the reward."""

from collections.abc import Generator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mpbil.binary._support.kernels import pack, pairwise
from mpbil.binary._support.merit import merit_scale
from mpbil.binary._support.objective import Fitness, Objective
from mpbil.binary.creation import first_population, read_starts
from mpbil.binary.ga_operators import (
    Crowding,
    choose_mates,
    crossover,
    crowding_rule,
    flip_bits,
    select_parents,
    shared_fitness,
)
from mpbil.binary.settings import GaSettings, sharing_ga_settings
from mpbil.binary.steps import GaStep
from mpbil.core import Bits, Result, Seed, drain, make_rng
from mpbil.progress import Callback
from mpbil.rules import Rule
from mpbil.user_function import Workers


def evolve_population(
    objective: Objective,
    settings: GaSettings,
    crowding: Crowding,
    x0: Bits | None,
    rng: np.random.Generator,
) -> Generator[GaStep, None, Result]:
    size = min(settings.population, objective.remaining)
    mutation = settings.mutation_probability, settings.flip_probability
    population = first_population("fair", size, objective.n_bits, rng, x0)  # line: start
    merit_of = merit_scale(settings.scaling, objective, population)
    for generation in range(1, settings.generations + 1):  # line: repeat
        if stop := objective.halt(size):
            return objective.result(generation - 1, stop)
        fitness = objective(population)  # line: evaluate
        merit, distances = merit_of(fitness), pairwise(pack(population))
        crowds = crowding(distances)  # line: crowd
        shared = shared_fitness(merit, crowds, settings.beta)  # line: share

        parents = select_parents(shared, settings, rng)  # line: select
        mates = choose_mates(parents, distances, settings.mate_candidates, rng)
        crossed = rng.random(size) < settings.crossover_probability
        facts = fitness, merit, crowds, shared, parents, mates, crossed
        yield GaStep(generation, population, *facts, objective.found, objective.nfev)

        children = crossover(population[parents], population[mates], crossed, rng)  # line: cross
        population = flip_bits(children, *mutation, rng)  # line: mutate
    stop = "generations" if size == settings.population else "maxfev"
    return objective.result(settings.generations, stop)


def sharing_ga(
    fitness: Fitness,
    n_bits: int,
    *,
    preset: str = "tuned",
    sharing: Rule | None = None,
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
    """Find strings that maximise `fitness`, a function from bool (strings, n_bits) to values.

    `optimum` is the best value, if known. `sharing(distance, sigma)` replaces the triangular
    sharing function. Other keywords override the preset's `GaSettings`.

    >>> twomax = lambda strings: abs(strings.sum(axis=1) - 8)
    >>> len(sharing_ga(twomax, 16, generations=20, rng=0).xl)
    2
    """
    return drain(
        sharing_ga_steps(
            fitness,
            n_bits,
            preset=preset,
            sharing=sharing,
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


def sharing_ga_steps(
    fitness: Fitness,
    n_bits: int,
    *,
    preset: str = "tuned",
    sharing: Rule | None = None,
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
) -> Generator[GaStep, None, Result]:
    """`sharing_ga`, one generation at a time."""
    settings = sharing_ga_settings(n_bits, preset, **overrides)
    planned = settings.population * settings.generations
    objective = Objective(fitness, n_bits, optimum, maxfev, planned, args, workers, maximise)
    crowding = crowding_rule(sharing, settings.sigma, objective.n_bits)
    starts = read_starts(x0, objective.n_bits, "population", settings.population)
    steps = evolve_population(objective, settings, crowding, starts, make_rng(rng))
    return objective.followed(steps, callback, disp)
