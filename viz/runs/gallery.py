"""The problem that the gallery's knobs describe, and the search for all its answers."""

from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np

import mpbil
from mpbil.binary.adaptive.steps import BitRound
from mpbil.continuous.adaptive.equations.report import SolutionsResult
from mpbil.continuous.adaptive.equations.search import Attempt
from mpbil.core import Result
from mpbil.errors import InputError
from mpbil.inputs import BitFormula, Equations, parse_bounds, parse_equations
from mpbil.problems.gallery import Arm, Peaks, Reactors, australia, rucksack
from mpbil.problems.puzzles import Colouring, Knapsack, Queens, SpinGlass
from viz.gallery.puzzles import Puzzle
from viz.knobs.gallery import exhibit
from viz.runs.cache import shared, watch
from viz.settings import Settings

ROOT_BUDGET, BIT_BUDGET = 40_000, 2_000_000
_USUAL_BIT_COST = 100_000  # evaluations, at which the progress bar is half way
GLASS_SIDE = 5
PUZZLES = Queens, Knapsack, Colouring, SpinGlass


@dataclass(frozen=True)
class OwnSystem:
    equations: str
    bounds: str
    is_fit: bool = False


type System = Arm | Reactors | Peaks | OwnSystem


@dataclass(frozen=True)
class RootRun:
    equations: Equations
    bounds: tuple[tuple[float, float], ...]
    attempts: list[Attempt]
    result: SolutionsResult

    @property
    def width(self) -> np.ndarray:
        widths = np.ptp(self.bounds, axis=1)
        return np.where(widths > 0, widths, 1)


def problem_of(settings: Settings) -> System | Puzzle:
    match exhibit(settings):
        case "arm":
            return Arm(settings.arm_x, settings.arm_y)
        case "reactors":
            return Reactors(settings.recycle)
        case "peaks":
            return Peaks(settings.peaks, settings.peak_noise)
        case "queens":
            return Queens(settings.board)
        case "knapsack":
            return rucksack(settings.capacity)
        case "map":
            return australia(settings.colours)
        case "spins":
            return SpinGlass.random(GLASS_SIDE, settings.glass)
    if not settings.equations:
        raise InputError(
            "no_own_equations", "Type your equations on the page “Your problem” first."
        )
    return OwnSystem(settings.equations, settings.equation_bounds)


@shared
def root_run(system: System, seed: int) -> RootRun:
    equations = parse_equations(system.equations)
    bounds = parse_bounds(system.bounds, equations.dims)
    steps = mpbil.find_roots_steps(
        equations,
        bounds,
        vectorized=True,
        maxfev=ROOT_BUDGET,
        rng=seed,
        least_squares=system.is_fit,
    )
    attempts: list[Attempt] = []

    def share_done(step: Attempt) -> float:
        return max(step.nfev / ROOT_BUDGET, min(step.starts / step.starts_needed, 0.99))

    return RootRun(equations, bounds, attempts, watch(steps, attempts.append, share_done))


@shared
def puzzle_run(puzzle: Puzzle | BitFormula, seed: int) -> tuple[Result, BitRound]:
    """The result, and the last round, which holds the optima in the order met."""
    last: deque[Any] = deque(maxlen=1)
    steps = mpbil.multi_pbil_steps(puzzle, puzzle.n_bits, maxfev=BIT_BUDGET, rng=seed)
    return watch(steps, last.append, _share_of_bit_search), last[0]


def _share_of_bit_search(step: Any) -> float:
    return float(step.nfev / (step.nfev + _USUAL_BIT_COST))


@shared
def known_answers(problem: Arm | Reactors | Peaks | Puzzle) -> np.ndarray:
    return problem.solutions()
