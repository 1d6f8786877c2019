"""The distinct minima found so far, and which of them are global."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.spatial import KDTree

from mpbil.continuous._support.problem import Problem
from mpbil.continuous.adaptive.hill_valley import same_valley
from mpbil.continuous.adaptive.near import nearest, squared_distances
from mpbil.continuous.adaptive.steps import RoundEnd
from mpbil.core import Bits, Floats, Ints

_MAX_LOCAL = 5000
_VALLEY_SAMPLES = 5
_FLAT_WIDTH = 0.02  # a level stretch shorter than this is one minimum, blurred by rounding


@dataclass(frozen=True)
class Ends:
    """Where a batch of local searches ended."""

    points: Floats
    values: Floats
    doubts: Floats  # how much lower each minimum may really be; inf if it reached no new minimum
    iterations: int
    stop: str


class Archive:
    """Minima: the global ones, then the local ones, each best first."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.points: Floats = np.empty((0, problem.dims))
        self.values: Floats = np.empty(0)
        self.doubts: Floats = np.empty(0)
        self.n_global = 0
        self.spread = 0.0  # how far ordinary good points lie above the best: the scale of f
        self.widest_flat: Floats | None = None  # two distant global minima with no hill between

    def note_spread(self, values: Floats) -> None:
        """Take the scale of f from a round's best values, which come in order."""
        above = values[values > self.problem.best_value]
        if len(above):
            self.spread = max(self.spread, float(above[len(above) // 2]) - self.problem.best_value)

    @np.errstate(over="ignore")
    def add(self, points: Floats, values: Floats, doubts: Floats, radius: float) -> None:
        """Take in finished searches. Of minima within `radius` in the unit box, the best stays."""

        usable = np.isfinite(values) & np.isfinite(doubts)
        self.points = np.concatenate([self.points, points[usable]])
        self.values = np.concatenate([self.values, values[usable]])
        rounding = np.abs(values[usable]) * 1e-15
        self.doubts = np.concatenate([self.doubts, doubts[usable] + rounding])
        self._merge(KDTree(self.unit).query_pairs(radius, output_type="ndarray"))

    @np.errstate(over="ignore")
    def add_by_valley(self, ends: Ends) -> None:
        """Take in searches, and merge each with its nearest minimum if no hill lies between."""
        usable = np.isfinite(ends.doubts)
        newcomers = ends.points[usable]
        # The cap is for a staircase, where the last relief seen is a whole stair.
        doubts = np.minimum(ends.doubts[usable], 1e-6 * self.spread)
        self.add(newcomers, ends.values[usable], doubts, 1e-7)
        while len(self.points) > 1 and len(newcomers) and not self.problem.exhausted:
            _, near = nearest(self.problem.to_unit(newcomers), self.unit, 2)
            pairs = np.unique(np.sort(near, axis=1), axis=0)
            ceilings = (self.values + self.doubts)[pairs].max(axis=1)
            these, those = self.points[pairs.T]
            joined = pairs[same_valley(self.problem, these, those, ceilings, _VALLEY_SAMPLES)]
            gaps = np.abs(np.diff(self.unit[joined], axis=1)).max(axis=(1, 2))
            gaps[joined[:, 1] >= self.n_global] = 0
            if gaps.max(initial=0) > _FLAT_WIDTH:
                self.widest_flat = self.points[joined[gaps.argmax()]]
            newcomers = self.points[joined[:, 0]]
            self._merge(joined)

    def _merge(self, pairs: Ints) -> None:
        """Drop the worse of each pair, and sort."""
        order = self.values.argsort(kind="stable")
        worse = order.argsort()[pairs].max(axis=1)
        order = np.delete(order, worse)
        # A minimum is global if, at the precision reached, it cannot be told from the best.
        is_global = (self.values - self.doubts)[order] <= self.values.min(initial=np.inf)
        order = np.concatenate([order[is_global], order[~is_global][:_MAX_LOCAL]])
        self.n_global = int(is_global.sum())
        self.points, self.values = self.points[order], self.values[order]
        self.doubts = self.doubts[order]

    @property
    def unit(self) -> Floats:
        return self.problem.to_unit(self.points)

    @np.errstate(over="ignore")
    def shares_valley(self, points: Floats, values: Floats) -> Bits:
        """Whether each point lies in the valley of the nearest minimum, and no lower than it."""
        if len(self.points) == 0:
            return np.zeros(len(points), dtype=bool)
        near = nearest(self.problem.to_unit(points), self.unit, 1)[1][:, 0]
        ceilings = values + self.doubts[near]
        known = ceilings >= self.values[near]
        ends = points[known], self.points[near[known]]
        known[known] = same_valley(self.problem, *ends, ceilings[known], _VALLEY_SAMPLES)
        return known

    def leads_to_known(self, points: Floats, values: Floats, radius: float) -> Bits:
        """Whether each point is within `radius` of a global minimum that is lower than it."""
        if self.n_global == 0:
            return np.zeros(len(points), dtype=bool)
        known, levels = self.best()
        squared = squared_distances(self.problem.to_unit(points), self.problem.to_unit(known))
        leads: Bits = (squared.min(axis=1) < radius**2) & (values > levels[squared.argmin(axis=1)])
        return leads

    def beats(self, value: float) -> bool:
        """Whether the best minimum is clearly lower than `value`."""
        return self.n_global > 0 and bool(self.values[0] + self.doubts[0] < value)

    def holds(self, value: float) -> bool:
        """Whether the best minimum is as low as `value`, at the precision reached."""
        return self.n_global > 0 and bool(self.values[0] - self.doubts[0] <= value)

    def best(self) -> tuple[Floats, Floats]:
        return self.points[: self.n_global], self.values[: self.n_global]

    def lesser(self) -> tuple[Floats, Floats]:
        return self.points[self.n_global :], self.values[self.n_global :]

    def take_lesser(self, count: int) -> tuple[Floats, Floats]:
        """Remove the lowest local minima, and return them."""
        rows = np.arange(len(self.points))[self.n_global :][:count]
        taken = self.points[rows], self.values[rows]
        self.points, self.values, self.doubts = (
            np.delete(column, rows, axis=0) for column in (self.points, self.values, self.doubts)
        )
        return taken

    def round_end(self, number: int, ends: Ends) -> RoundEnd:
        minima = *self.best(), *self.lesser()
        return RoundEnd(number, ends.points, ends.values, *minima, self.problem.nfev)
