"""Recorded runs of the sharing GA, and of the same seed with no sharing."""

from dataclasses import dataclass
from functools import partial

import numpy as np

import mpbil
from mpbil.binary import GaStep, TargetSet
from mpbil.core import Bits, Floats, Ints
from viz.charts.images import SCREEN_ROWS, at_screen_size, spaced
from viz.knobs.binary import ga_options
from viz.runs.bit_problem import problem_of
from viz.runs.cache import shared, watch
from viz.runs.thinning import Thinner
from viz.settings import Settings


@dataclass(frozen=True)
class GaSnapshot:
    generation: int
    nfev: int
    found: Bits  # by target
    picture: Bits  # the population at screen size, sorted by niche
    niches: Ints  # each individual's nearest target
    fitness: Floats
    merit: Floats
    niche_counts: Floats
    shared: Floats
    children: Ints  # by niche: how many parents come from it
    crossed: int
    hybrids: int  # crossings between two niches

    @property
    def pictured(self) -> Ints:
        """The individual in each row of `picture`."""
        return _by_niche(self.niches, self.fitness)[spaced(len(self.niches), SCREEN_ROWS)]

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.niches, minlength=len(self.found))


@dataclass(frozen=True)
class GaRun:
    shots: list[GaSnapshot]
    opening: list[GaStep]  # the first generations whole, and the one that they breed


@shared
def ga_run(settings: Settings, sharing: bool = True) -> GaRun:
    problem, generations = problem_of(settings), settings.resolved("ga_generations")
    # When all share equally with all, every fitness is divided by the same number.
    off = {} if sharing else {"sharing": lambda distance, _: np.ones_like(distance)}
    steps = problem.solver(mpbil.sharing_ga_steps, settings.seed)(**ga_options(settings) | off)
    kept = Thinner(partial(_snapshot, problem.targets), most=125, budget=10_000_000)
    opening: list[GaStep] = []

    def keep(step: GaStep) -> None:
        kept.add(step)
        if sharing and len(opening) <= Thinner.OPENING:
            opening.append(step)

    watch(steps, keep, lambda step: step.generation / generations)
    return GaRun(kept.finish(), opening)


def _by_niche(niches: Ints, fitness: Floats) -> Ints:
    return np.lexsort((-fitness, niches))


def _snapshot(targets: TargetSet, step: GaStep) -> GaSnapshot:
    niches = targets.nearest(step.population)
    return GaSnapshot(
        step.generation,
        step.nfev,
        targets.score(step.found).found,
        at_screen_size(step.population[_by_niche(niches, step.fitness)]),
        niches,
        step.fitness,
        step.merit,
        step.niche_counts,
        step.shared_fitness,
        np.bincount(niches[step.parents], minlength=len(targets)),
        int(step.crossed.sum()),
        int((step.crossed & (niches[step.parents] != niches[step.mates])).sum()),
    )
