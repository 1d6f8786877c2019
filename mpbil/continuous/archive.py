"""The distinct minima found so far, and which of them are global."""

from dataclasses import dataclass

import numpy as np

from mpbil.continuous.problem import Problem
from mpbil.continuous.steps import RoundEnd
from mpbil.core import Bits, Floats


@dataclass(frozen=True)
class Ends:
    """Where a batch of local searches ended."""

    points: Floats
    values: Floats
    doubts: Floats  # how much lower each minimum may really be; inf if the search was cut short
    iterations: int
    stop: str


class Archive:
    """Minima, best first."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.points: Floats = np.empty((0, problem.dims))
        self.values: Floats = np.empty(0)
        self.doubts: Floats = np.empty(0)

    def add(self, ends: Ends, radius: float) -> None:
        """Take in the finished searches. Of minima within `radius`, the best one stays."""
        from scipy.spatial import KDTree

        usable = np.isfinite(ends.values) & np.isfinite(ends.doubts)
        points = np.concatenate([self.points, ends.points[usable]])
        values = np.concatenate([self.values, ends.values[usable]])
        doubts = np.concatenate([self.doubts, ends.doubts[usable]])
        unit = self.problem.to_unit(points)
        tree, covered, keep = KDTree(unit), np.zeros(len(points), dtype=bool), []
        for index in values.argsort(kind="stable"):
            if not covered[index]:
                keep.append(index)
                covered[tree.query_ball_point(unit[index], radius, p=np.inf)] = True
        self.points, self.values, self.doubts = points[keep], values[keep], doubts[keep]

    @property
    def is_global(self) -> Bits:
        """A minimum is global if, at the precision reached, it cannot be told from the best."""
        best = float(self.values.min(initial=np.inf))
        return self.values - self.doubts <= best + abs(best) * 1e-15

    def best(self) -> tuple[Floats, Floats]:
        return self.points[self.is_global], self.values[self.is_global]

    def lesser(self) -> tuple[Floats, Floats]:
        return self.points[~self.is_global], self.values[~self.is_global]

    def round_end(self, number: int, ends: Ends) -> RoundEnd:
        minima = *self.best(), *self.lesser()
        return RoundEnd(number, ends.points, ends.values, *minima, self.problem.nfev)
