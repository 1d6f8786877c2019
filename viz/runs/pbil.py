"""Recorded runs of PBIL."""

from dataclasses import dataclass, replace

import numpy as np

import mpbil
from mpbil.binary import PbilStep
from mpbil.core import Floats
from mpbil.errors import InputError
from viz.charts.images import spaced
from viz.knobs.binary import pbil_options
from viz.runs.bit_problem import problem_of
from viz.runs.cache import shared, watch
from viz.runs.thinning import Thinner
from viz.settings import Settings

SHOWN_SAMPLES = 50
RERUNS = 20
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


@shared
def reruns(settings: Settings) -> list[Rerun]:
    """The same problem on this seed and the next ones, but for any that break a student's rule."""
    problem, done = problem_of(settings), []
    for seed in range(settings.seed, settings.seed + RERUNS):
        try:
            steps = list(problem.solver(mpbil.pbil_steps, seed)(**pbil_options(settings)))
        except InputError:
            continue
        path = np.array([steps[0].p_before, *(step.p_mutated for step in steps)], np.float32)
        done.append(
            Rerun(seed, path[spaced(len(path), _TRAIL)], int(problem.targets.nearest(steps[-1].x)))
        )
    return done
