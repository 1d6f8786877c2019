"""The problem that lecture 1 works on, with the answers that its pictures are drawn from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

import mpbil
from mpbil.binary import TargetSet
from mpbil.core import Bits, Floats
from mpbil.errors import InputError, check_whole
from mpbil.inputs import parse_bit_formula
from mpbil.problems.pictures import PICTURES, pictures
from mpbil.user_function import UserFunction
from viz.knob import Python
from viz.knobs.targets import bit_count
from viz.limits import MAX_BITS, MAX_TARGETS
from viz.runs.cache import shared, watch
from viz.settings import Settings

MAX_ANSWERS = 1000
_CHARACTERS_A_BIT = 3  # of a formula, that take as long as a bit does
_PYTHON_COST = 1000  # a guess, for a function that cannot be seen into
_ANSWER_BUDGET = 300_000  # evaluations of the search that supplies a fitness's answers


@dataclass(frozen=True)
class BitProblem:
    fitness: Callable[[Bits], ArrayLike]
    optimum: float
    targets: TargetSet  # the answers, which no search is shown

    @property
    def n_bits(self) -> int:
        return self.targets.n_bits

    @property
    def by_matches(self) -> bool:
        """Whether fitness is the match with the nearest target. If not, a search found those."""
        return self.fitness is self.targets

    def values(self, strings: Bits) -> Floats:
        """The fitness as the engine ranks it, with NaN as -inf."""
        return np.fmax(UserFunction(self.fitness, "rows")(strings), -np.inf)

    def solver[Run](self, call: Callable[..., Run], seed: int) -> Callable[..., Run]:
        """One of the engine's calls, set on this problem."""
        return partial(call, self.fitness, self.n_bits, optimum=self.optimum, rng=seed)


def problem_of(settings: Settings) -> BitProblem:
    if settings.layout == "fitness":
        answers, optimum = _answers(settings.only("targets"))
        return BitProblem(_fitness(settings), optimum, answers)
    targets = _targets(settings.only("seed", "targets"))
    return BitProblem(targets, targets.n_bits, targets)


def string_cost(settings: Settings) -> int:
    """The work of one evaluation, in bits drawn and matched. It must not depend on a clock."""
    n_bits = problem_of(settings).n_bits
    if settings.layout != "fitness":
        return n_bits
    if isinstance(settings.fitness, Python):
        return n_bits + _PYTHON_COST
    return n_bits + len(settings.fitness) // _CHARACTERS_A_BIT


def targets_of(settings: Settings) -> TargetSet:
    return problem_of(settings).targets


def _fitness(settings: Settings) -> Callable[[Bits], ArrayLike]:
    if isinstance(settings.fitness, Python):
        return settings.fitness.func
    return parse_bit_formula(settings.fitness, settings.n_bits)


@shared
def _targets(settings: Settings) -> TargetSet:
    layout = settings.resolved("layout")
    if layout in PICTURES:
        return pictures(*PICTURES[layout])
    if layout != "own":
        size = map(settings.resolved, ("n_targets", "n_bits", "min_distance"))
        return mpbil.simulate_targets(*size, layout=layout, rng=settings.seed)  # type: ignore[misc]
    if not settings.own_targets:
        raise InputError("no_own_targets", "Give your targets on the page “Your problem” first.")
    targets = TargetSet(settings.own_targets.split("_"))
    check_whole("n_targets", targets.n_targets, 1, MAX_TARGETS)
    check_whole("n_bits", targets.n_bits, 2, MAX_BITS)
    return targets


@shared
def _answers(settings: Settings) -> tuple[TargetSet, float]:
    fitness, n_bits = _fitness(settings), check_whole("n_bits", bit_count(settings), 2, MAX_BITS)
    steps = mpbil.multi_pbil_steps(fitness, n_bits, maxfev=_ANSWER_BUDGET, rng=0)
    result = watch(steps, lambda _: None, lambda step: step.nfev / _ANSWER_BUDGET)
    if not 0 < len(result.xl) <= MAX_ANSWERS:
        raise InputError(
            "answers_undrawable",
            "The stages draw from 1 to {limit} optima, and a search of this fitness listed "
            "{count}. Check that it is finite, and that its best strings do not form a plateau.",
            limit=MAX_ANSWERS,
            count=len(result.xl),
        )
    return TargetSet(result.xl[np.lexsort(result.xl.T[::-1])]), result.fun
