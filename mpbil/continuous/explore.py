"""The two moves of Hooke-Jeeves. All the searches make them together, to share calls of func."""

from dataclasses import dataclass
from itertools import repeat

import numpy as np

from mpbil.continuous._support.problem import BoxProblem
from mpbil.continuous._support.searches import Excursion, PatternSearch
from mpbil.continuous.steps import HookeJeevesStep
from mpbil.core import Floats, Ints


@dataclass(frozen=True)
class Exploration:
    """Each array has a row for each search."""

    points: Floats  # where it ended
    values: Floats
    probes: Floats  # (searches, axes, 2, dims)
    probe_values: Floats  # (searches, axes, 2); NaN if not tried
    kept: Ints  # (searches, axes): the side kept, or -1


def explore(problem: BoxProblem, points: Floats, values: Floats, steps: Floats) -> Exploration:
    """Along each axis in turn, step forward, or else backward, if that is better."""
    points, values, (count, dims) = points.copy(), values.copy(), points.shape
    probes = np.empty((count, dims, 2, dims))
    tried, kept = np.full((count, dims, 2), np.nan), np.full((count, dims), -1)
    # Moving along one axis leaves the other coordinates alone, so all the tips are known already.
    tips = problem.clip(np.array([points + steps, points - steps]))
    worth_trying = tips != points  # not so at a bound
    for axis in range(dims):
        probes[:, axis] = points[:, None]
        probes[:, axis, :, axis] = tips[:, :, axis].T
        here, choice = points[:, axis], kept[:, axis]
        for side in (0, 1):
            rows, found = worth_trying[side, :, axis] & (choice < 0), tried[:, axis, side]
            found[rows] = problem.evaluate(probes[:, axis, side].compress(rows, axis=0))
            better = found < values
            np.putmask(here, better, tips[side, :, axis])
            np.putmask(values, better, found)
            choice[better] = side
    return Exploration(points, values, probes, tried, kept)


class Iteration:
    """The searches that are still going, as arrays with a row for each."""

    def __init__(self, problem: BoxProblem, searches: list[PatternSearch]) -> None:
        self._problem, self._searches, self._spent = problem, searches, problem.nfev
        self.cut_short = False  # whether the budget left some probe unevaluated
        self._bases, self._values, self.steps = self._gathered()
        self._number = max([search.iterations for search in searches])
        for search in searches:
            search.iterations = self._number + 1

    def leap(self, pattern_moves: bool) -> tuple[Floats, Floats]:
        """The points that repeat each search's last move, and their values."""
        moves = self._bases - np.array([search.previous for search in self._searches])
        self._origins = self._problem.clip(self._bases + moves * pattern_moves)
        self._leaped = (self._origins != self._bases).any(axis=1)
        self._origin_values = self._values.copy()
        self._origin_values[self._leaped] = self._problem.evaluate(self._origins[self._leaped])
        return self._origins, self._origin_values

    def excursions(self, found: Exploration) -> list[Excursion]:
        asked = self._leaped.sum() + np.count_nonzero(~np.isnan(found.probe_values))
        self.cut_short = bool(self._problem.nfev - self._spent < asked)
        # Probes that undo a leap land on the base but for rounding, which is no progress.
        went = (np.abs(found.points - self._bases) > self.steps * 1e-6).any(axis=1)
        better = (found.values < self._values) & (went | ~self._leaped)
        columns = found.values.tolist(), better.tolist(), self._leaped.tolist()
        return [
            *map(Excursion, found.points, *columns, found.probe_values, repeat(self._problem.nfev))
        ]

    def record(self, found: Exploration) -> HookeJeevesStep:
        bases, values, steps = self._gathered()
        return HookeJeevesStep(
            iteration=self._number,
            ids=np.array([search.number for search in self._searches]),
            base_before=self._bases,
            value_before=self._values,
            leaped=self._leaped,
            origin=self._origins,
            origin_value=self._origin_values,
            probes=found.probes,
            probe_values=found.probe_values,
            kept=found.kept,
            base=bases,
            value=values,
            step_before=self.steps,
            step=steps,
            actions=np.fromiter((search.action for search in self._searches), np.intp),
            nfev=self._problem.nfev,
        )

    def _gathered(self) -> tuple[Floats, Floats, Floats]:
        bases = np.array([search.base for search in self._searches])
        values = np.array([search.value for search in self._searches])
        shares = np.array([search.step for search in self._searches])
        return bases, values, shares[:, None] * self._problem.width
