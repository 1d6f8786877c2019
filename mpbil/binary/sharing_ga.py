"""A genetic algorithm with fitness sharing (thesis 2.1.6): crowding divides the reward."""

from collections.abc import Generator
from typing import Any

import numpy as np

from mpbil.binary._support.kernels import pack, pairwise
from mpbil.binary._support.objective import Fitness, Objective
from mpbil.binary.creation import first_population
from mpbil.binary.ga_operators import (
    choose_mates,
    crossover,
    flip_bits,
    niche_counts,
    raw_merit,
    select_parents,
    shared_fitness,
)
from mpbil.binary.settings import GaSettings, sharing_ga_settings
from mpbil.binary.steps import GaStep
from mpbil.core import Bits, Floats, Result, Seed, drain, make_rng


def sharing_ga(
    fitness: Fitness,
    n_bits: int,
    *,
    preset: str = "tuned",
    optimum: float | None = None,
    maxfev: int | None = None,
    rng: Seed = None,
    **overrides: Any,
) -> Result:
    """Find strings that maximise `fitness`, a function from bool (strings, n_bits) to values.

    `optimum` is the best value, if known. Other keywords override the preset's `GaSettings`.

    >>> twomax = lambda strings: abs(strings.sum(axis=1) - 8)
    >>> len(sharing_ga(twomax, 16, generations=20, rng=0).xl)
    2
    """
    return drain(
        sharing_ga_steps(
            fitness, n_bits, preset=preset, optimum=optimum, maxfev=maxfev, rng=rng, **overrides
        )
    )


def sharing_ga_steps(
    fitness: Fitness,
    n_bits: int,
    *,
    preset: str = "tuned",
    optimum: float | None = None,
    maxfev: int | None = None,
    rng: Seed = None,
    **overrides: Any,
) -> Generator[GaStep, None, Result]:
    """`sharing_ga`, one generation at a time."""
    settings = sharing_ga_settings(n_bits, preset, **overrides)
    planned = settings.population * settings.generations
    return _run(Objective(fitness, n_bits, optimum, maxfev, planned), settings, make_rng(rng))


def _run(
    objective: Objective, settings: GaSettings, rng: np.random.Generator
) -> Generator[GaStep, None, Result]:
    size, n_bits = min(settings.population, objective.remaining), objective.n_bits
    population = first_population("fair", size, n_bits, rng)
    unit = _worth_of_a_bit(objective, population) if settings.scaling == "bits" else None
    for generation in range(1, settings.generations + 1):
        if stop := objective.halt(size):
            return objective.result(generation - 1, stop)
        fitness = objective(population)
        merit = _merit_in_bits(objective, fitness, unit) if unit else raw_merit(fitness)
        distances = pairwise(pack(population))
        counts = niche_counts(distances, settings.sigma * n_bits)
        shared = shared_fitness(merit, counts, settings.beta)

        parents = select_parents(shared, settings.selection, settings.tournament_size, rng)
        mates = choose_mates(parents, distances, settings.mate_candidates, rng)
        crossed = rng.random(size) < settings.crossover_probability
        facts = fitness, merit, counts, shared, parents, mates, crossed
        yield GaStep(generation, population, *facts, objective.found, objective.nfev)

        children = crossover(population[parents], population[mates], crossed, rng)
        population = flip_bits(
            children, settings.mutation_probability, settings.flip_probability, rng
        )
    return objective.result(settings.generations, "generations")


def _worth_of_a_bit(objective: Objective, population: Bits) -> float | None:
    """The median change in fitness when one bit flips, or None if 16 trials show no change."""
    strings = population[: min(16, (objective.remaining - len(population)) // 2)]
    if not len(strings):
        return None
    flipped = strings.copy()
    flipped[np.arange(len(strings)), np.arange(len(strings)) * objective.n_bits // 16] ^= True
    before, after = objective(strings), objective(flipped)
    usable = np.isfinite(before) & np.isfinite(after)
    changes = np.abs(after[usable] - before[usable])
    changes = changes[changes > objective.tolerance]
    return float(np.median(changes)) if len(changes) else None


@np.errstate(over="ignore")
def _merit_in_bits(objective: Objective, fitness: Floats, unit: float) -> Floats:
    """Fitness without its units and offset: n_bits at the top, and one less for each `unit` below.

    For a `TargetSet` with its optimum given, this is the raw fitness.
    """
    top = objective.best if objective.optimum is None else objective.optimum
    merit: Floats = np.maximum(objective.n_bits - (top - fitness) / unit, 0).round(3)
    return merit if merit.any() else raw_merit(fitness)
