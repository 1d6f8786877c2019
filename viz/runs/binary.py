"""The targets, and recorded runs of PBIL and the sharing GA on them."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

import mpbil
from mpbil.binary import BinaryStep, GaStep, PbilStep, TargetSet, sharing_ga_settings
from mpbil.core import Bits, Floats, Ints
from mpbil.errors import InputError, check_whole
from viz.charts.images import at_screen_size
from viz.knobs.binary import ga_options, multi_pbil_options, pbil_options
from viz.limits import MAX_BITS, MAX_TARGETS
from viz.runs.cache import shared, watch
from viz.runs.thinning import Thinner
from viz.settings import Settings

SHOWN_SAMPLES = 50


def targets_of(settings: Settings) -> TargetSet:
    return _targets(settings.only("seed", "targets"))


@shared
def _targets(settings: Settings) -> TargetSet:
    if settings.layout != "own":
        size = settings.n_targets, settings.n_bits, settings.min_distance
        return mpbil.simulate_targets(*size, settings.layout, rng=settings.seed)
    if not settings.own_targets:
        raise InputError("no_own_targets", "Give your targets on the page “Your problem” first.")
    targets = TargetSet(settings.own_targets.split("_"))
    check_whole("n_targets", targets.n_targets, 1, MAX_TARGETS)
    check_whole("n_bits", targets.n_bits, 2, MAX_BITS)
    return targets


@shared
def pbil_run(settings: Settings) -> list[PbilStep]:
    targets = targets_of(settings)
    steps = mpbil.pbil_steps(
        targets, targets.n_bits, optimum=targets.n_bits, rng=settings.seed, **pbil_options(settings)
    )
    kept = Thinner(_with_few_samples, most=150, budget=8_000_000)
    watch(steps, kept.add, lambda step: step.generation / settings.resolved("pbil_generations"))
    return kept.finish()


def _with_few_samples(step: PbilStep) -> PbilStep:
    """The first samples only, with the winner among them."""
    rows = np.arange(min(len(step.samples), SHOWN_SAMPLES))
    winner = min(step.winner, len(rows) - 1)
    rows[winner] = step.winner
    return replace(step, samples=step.samples[rows], fitness=step.fitness[rows], winner=winner)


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


@shared
def ga_run(settings: Settings) -> list[GaSnapshot]:
    targets, options = targets_of(settings), ga_options(settings)
    generations = sharing_ga_settings(targets.n_bits, **options).generations
    steps = mpbil.sharing_ga_steps(
        targets, targets.n_bits, optimum=targets.n_bits, rng=settings.seed, **options
    )
    kept = Thinner(partial(_ga_snapshot, targets), most=125, budget=10_000_000)
    watch(steps, kept.add, lambda step: step.generation / generations)
    return kept.finish()


def _ga_snapshot(targets: TargetSet, step: GaStep) -> GaSnapshot:
    niches = targets.nearest(step.population)
    return GaSnapshot(
        step.generation,
        step.nfev,
        targets.score(step.found).found,
        at_screen_size(step.population[np.lexsort((-step.fitness, niches))]),
        niches,
        step.fitness,
        step.merit,
        step.niche_counts,
        step.shared_fitness,
        np.bincount(niches[step.parents], minlength=len(targets)),
        int(step.crossed.sum()),
        int((step.crossed & (niches[step.parents] != niches[step.mates])).sum()),
    )


@shared
def race(rival: str, settings: Settings, budget: int) -> tuple[list[int], list[int]]:
    """Evaluations spent and targets found, wherever the count changes, within `budget`."""
    targets = targets_of(settings)
    start = mpbil.multi_pbil_steps if rival == "multi_pbil" else mpbil.hill_climb_steps
    options = multi_pbil_options(settings) if rival == "multi_pbil" else {}
    steps = start(
        targets, targets.n_bits, optimum=targets.n_bits, maxfev=budget, rng=settings.seed, **options
    )
    spent, found = [0], [0]

    def until_all_are_found() -> Generator[BinaryStep]:
        for step in steps:
            yield step
            if len(step.found) == len(targets):
                return

    def keep(step: BinaryStep) -> None:
        if len(step.found) != found[-1]:
            spent.append(step.nfev)
            found.append(len(step.found))

    watch(until_all_are_found(), keep, lambda step: step.nfev / budget)
    return spent, found
