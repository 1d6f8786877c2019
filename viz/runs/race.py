"""Three searches on one fitness and one budget, watched through the strings that they evaluate."""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass, field

import numpy as np

import mpbil
from mpbil.binary._support.merit import BIT_TRIALS
from mpbil.core import Bits, Floats, Ints
from mpbil.problems.pictures import Pitted
from viz.knobs.binary import ga_options, rival_options
from viz.runs.bit_problem import BitProblem, problem_of
from viz.runs.cache import shared, watch
from viz.settings import Options, Settings

RUNNERS = ("multi_pbil", "ga", "climber")
_MARKS = 16


@dataclass
class Lane:
    found_at: Floats  # by target: the evaluation that met it, or inf
    spent: int = 0  # when it ended, or was stopped with every target found
    tried: list[tuple[Bits, float]] = field(default_factory=list)  # its batch's best at each mark

    @property
    def found(self) -> int:
        return int(np.isfinite(self.found_at).sum())

    @property
    def last_find(self) -> int:
        return int(self.found_at[np.isfinite(self.found_at)].max(initial=0))


def budget_of(settings: Settings) -> int:
    """What the GA needs to finish."""
    planned = settings.resolved("ga_population") * settings.resolved("ga_generations")
    return int(planned + (2 * BIT_TRIALS if settings.ga_preset != "as_printed" else 0))


def marks_of(settings: Settings) -> Ints:
    budget = budget_of(settings)
    # The climber's finds may come a hundred times sooner than the others', so take both scales.
    marks = np.append(
        np.geomspace(min(20, budget), budget, _MARKS), np.linspace(0, budget, _MARKS)[1:]
    )
    return np.unique(np.ceil(marks.round(6)).astype(int))


def course(settings: Settings) -> Callable[[Bits], Floats]:
    problem = problem_of(settings)
    if not problem.by_matches:
        return problem.values
    return Pitted(problem.targets, settings.pits) if settings.pits else problem.targets


def entries(settings: Settings) -> dict[str, tuple[str, Options]]:
    """Each runner's call of the engine, with its keywords."""
    budget = {"maxfev": budget_of(settings)}
    return {
        "multi_pbil": ("multi_pbil", rival_options(settings) | budget),
        "ga": ("sharing_ga", ga_options(settings) | budget),
        "climber": ("hill_climb", budget),
    }


@shared
def race(settings: Settings) -> dict[str, Lane]:
    problem, budget = problem_of(settings), budget_of(settings)
    lanes = {name: Lane(np.full(len(problem.targets), math.inf)) for name in RUNNERS}

    def run() -> Generator[float]:
        for done, (name, (call, options)) in enumerate(entries(settings).items()):
            lane = lanes[name]
            watched = _watched(course(settings), problem, marks_of(settings), lane)
            start = getattr(mpbil, f"{call}_steps")
            for _ in start(
                watched, problem.n_bits, optimum=problem.optimum, rng=settings.seed, **options
            ):
                if lane.found == len(problem.targets):
                    lane.spent = lane.last_find
                    break
                yield (done + lane.spent / budget) / len(lanes)

    watch(run(), lambda _: None, lambda share: share)
    return lanes


def _watched(
    fitness: Callable[[Bits], Floats], problem: BitProblem, marks: Ints, lane: Lane
) -> Callable[[Bits], Floats]:
    ahead, level = (
        [*marks.tolist(), math.inf],
        problem.optimum - 1e-9 * min(abs(problem.optimum), 1e300),
    )

    def watched(strings: Bits) -> Floats:
        values = fitness(strings)
        for row in (values >= level).nonzero()[0]:
            met = (problem.targets.bits == strings[row]).all(axis=1)
            lane.found_at[met] = np.minimum(lane.found_at[met], lane.spent + row + 1)
        while ahead[len(lane.tried)] <= lane.spent + len(strings):
            so_far = values[: ahead[len(lane.tried)] - lane.spent]
            lane.tried.append((strings[so_far.argmax()], float(so_far.max())))
        lane.spent += len(strings)
        return values

    return watched
