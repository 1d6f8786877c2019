"""The distinct minima found so far, and which of them are global."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.spatial import KDTree

from mpbil.continuous._support.problem import Problem
from mpbil.continuous.steps import RoundEnd
from mpbil.core import Bits, Floats, Ints

_MAX_LOCAL = 5000


@dataclass(frozen=True)
class Ends:
    """Where a batch of local searches ended."""

    points: Floats
    values: Floats
    doubts: Floats  # how much lower each minimum may really be; inf if it reached no new minimum
    iterations: int
    stop: str


def ties_with_best(values: Floats, doubts: Floats) -> Bits:
    """Which minima cannot be told from the lowest, given how much lower each may really be."""
    return values - doubts <= values.min(initial=np.inf)


class Archive:
    """Minima: the global ones, then the local ones, each best first."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.points: Floats = np.empty((0, problem.dims))
        self.values: Floats = np.empty(0)
        self.doubts: Floats = np.empty(0)
        self.n_global = 0

    @np.errstate(over="ignore")
    def add(self, points: Floats, values: Floats, doubts: Floats, radius: float) -> None:
        """Take in finished searches. Of minima within `radius` in the unit box, the best stays."""

        usable = np.isfinite(values) & np.isfinite(doubts)
        self.points = np.concatenate([self.points, points[usable]])
        self.values = np.concatenate([self.values, values[usable]])
        rounding = np.abs(values[usable]) * 1e-15
        self.doubts = np.concatenate([self.doubts, doubts[usable] + rounding])
        self._merge(KDTree(self.unit).query_pairs(radius, output_type="ndarray"))

    def _merge(self, pairs: Ints) -> None:
        """Drop the worse of each pair, and sort."""
        order = self.values.argsort(kind="stable")
        worse = order.argsort()[pairs].max(axis=1)
        order = np.delete(order, worse)
        is_global = ties_with_best(self.values, self.doubts)[order]
        order = np.concatenate([order[is_global], order[~is_global][:_MAX_LOCAL]])
        self.n_global = int(is_global.sum())
        self.points, self.values = self.points[order], self.values[order]
        self.doubts = self.doubts[order]

    @property
    def unit(self) -> Floats:
        return self.problem.to_unit(self.points)

    def best(self) -> tuple[Floats, Floats]:
        return self.points[: self.n_global], self.values[: self.n_global]

    def lesser(self) -> tuple[Floats, Floats]:
        return self.points[self.n_global :], self.values[self.n_global :]

    def round_end(self, number: int, ends: Ends) -> RoundEnd:
        minima = *self.best(), *self.lesser()
        return RoundEnd(number, ends.points, ends.values, *minima, self.problem.nfev)
