"""Recorded runs of PBIL."""

from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np

import mpbil
from mpbil.binary import PbilStep
from mpbil.core import Floats
from mpbil.errors import InputError
from viz.charts.images import spaced
from viz.knobs.binary import pbil_options
from viz.runs.bit_problem import problem_of, string_cost
from viz.runs.cache import shared, watch
from viz.runs.thinning import Thinner
from viz.settings import Settings

SHOWN_SAMPLES = 50
RERUNS = 20
_MOST_RERUN_WORK = 10**6  # bits drawn by a run, up to which it is repeated on other seeds
_FEWEST_SAMPLES = 20  # a generation with fewer takes as long
_TRAIL = 30  # vertices


@dataclass(frozen=True)
class Rerun:
    seed: int
    path: Floats  # p at evenly spaced generations
    target: int  # the nearest to its best sample


@shared
def pbil_run(settings: Settings) -> list[PbilStep]:
    start = problem_of(settings).solver(mpbil.pbil_steps, settings.seed)
    kept = Thinner(_with_few_samples, most=150, budget=8_000_000)
    generations = settings.resolved("pbil_generations")
    watch(start(**pbil_options(settings)), kept.add, lambda step: step.generation / generations)
    return kept.finish()


def _with_few_samples(step: PbilStep) -> PbilStep:
    """The first samples only, with the winner and the loser among them."""
    if len(step.samples) <= SHOWN_SAMPLES:
        return step
    chosen = dict.fromkeys([step.winner, step.loser, *range(SHOWN_SAMPLES)])
    rows = sorted(list(chosen)[:SHOWN_SAMPLES])
    winner, loser = rows.index(step.winner), rows.index(step.loser)
    return replace(
        step, samples=step.samples[rows], fitness=step.fitness[rows], winner=winner, loser=loser
    )


def reruns_are_affordable(settings: Settings) -> bool:
    last = pbil_run(settings)[-1]
    # On any fitness but the targets', another seed may stick to the end.
    sure = problem_of(settings).by_matches
    generations = last.generation if sure else settings.resolved("pbil_generations")
    strings = generations * max(settings.resolved("pbil_samples"), _FEWEST_SAMPLES)
    return bool(strings * string_cost(settings) <= _MOST_RERUN_WORK)


@shared
def reruns(settings: Settings) -> list[Rerun]:
    """The same problem on this seed and the next ones, but for any that break a student's rule."""
    problem = problem_of(settings)

    def run() -> Generator[int, None, list[Rerun]]:
        done = []
        for seed in range(settings.seed, settings.seed + RERUNS):
            yield seed - settings.seed
            try:
                steps = list(problem.solver(mpbil.pbil_steps, seed)(**pbil_options(settings)))
            except InputError:
                continue
            path = np.array([steps[0].p_before, *(step.p_mutated for step in steps)], np.float32)
            target = int(problem.targets.nearest(steps[-1].x))
            done.append(Rerun(seed, path[spaced(len(path), _TRAIL)], target))
        return done

    return watch(run(), lambda _: None, lambda count: count / RERUNS)
