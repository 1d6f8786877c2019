"""A vector function in a box: its counted calls, its slopes, and what counts as zero."""

import math

import numpy as np

from mpbil.continuous._support.problem import BoxProblem
from mpbil.continuous.adaptive.constraints import Constraints
from mpbil.core import Floats, Ints
from mpbil.errors import InputError
from mpbil.user_function import UserFunction

DEFAULT_BUDGET = 100_000  # evaluations for each variable, and as many again
MAX_DEFAULT_BUDGET = 1_000_000
NEAR_ZERO = 1e-2  # of the box's width: a smaller coordinate is differenced as if it were this large
FINE_STEP = 1e-4  # of a coordinate that the usual difference would swamp
RESOLVED = 1e3  # rounding errors in a difference that can be trusted
ROOT_DISTANCE = 0.03  # of a difference step: a point this near to a zero is a root
MAX_NOISE = 1e-4
SMALLEST_SIZE = 1e-8  # of the box's width, for the precision of a coordinate that is zero


class BudgetSpentError(Exception):
    """Ends a descent from any depth when no evaluation is left."""


class Residuals:
    """Points here hold only the variables that are free, and slopes are per width of the box."""

    def __init__(
        self,
        problem: BoxProblem,
        function: UserFunction,
        constraints: Constraints | None,
        *,
        is_fit: bool,
    ) -> None:
        self.is_fit = is_fit
        self._function, self._constraints = function, constraints
        self._corner, self._free = problem.low, problem.width > 0
        self.low, self.high = problem.low[self._free], problem.high[self._free]
        self.width = self.high - self.low
        self.dims = len(self.low)
        self.starts = problem.starts[:, self._free]
        default = min(DEFAULT_BUDGET * (self.dims + 1), MAX_DEFAULT_BUDGET)
        self.has_budget = problem.has_budget
        self.maxfev = problem.maxfev if problem.has_budget else default
        self.nfev = 0
        self.equations = 0
        self.best_point: Floats = self.low + self.width / 2
        self.best_value = math.inf  # of the sum of squares
        self.worst_value = -math.inf
        self.witnesses: dict[int, Floats] = {}  # for each equation, a point where it is not zero
        self.noise: float | None = None  # relative to the residuals

    @property
    def epsilon(self) -> float:
        return max(self._function.epsilon, self.noise or 0)

    @property
    def looks_flat(self) -> bool:
        return self.dims > 0 and self.best_value == self.worst_value

    @property
    def has_been_finite(self) -> bool:
        return self.noise is not None

    def in_full(self, points: Floats) -> Floats:
        """With the fixed variables put back."""
        if self.dims == len(self._corner):
            return points
        full = np.tile(self._corner, (*points.shape[:-1], 1))
        full[..., self._free] = points
        return full

    def clip(self, points: Floats) -> Floats:
        return np.minimum(np.maximum(points, self.low), self.high)

    def fold(self, points: Floats) -> Floats:
        """Into the box, as in a mirror."""
        return self.clip(2 * self.clip(points) - points)

    def at(self, point: Floats) -> Floats:
        residuals: Floats = self.at_each(point[None])[0]
        return residuals

    def at_each(self, points: Floats) -> Floats:
        if self.nfev + len(points) > self.maxfev:
            raise BudgetSpentError
        full = self.in_full(points)
        rows = self._function(full)
        if rows.shape[1] != self.equations:
            self._count_equations(rows.shape[1])
        if limits := self._constraints:  # each is one more equation: its violation is zero
            levels = limits.measure(full)
            rows = np.hstack([rows, levels - levels.clip(limits.lower, limits.upper)])
        self.nfev += len(points)
        if len(self.witnesses) < self.equations:
            for place, equation in np.argwhere(np.abs(rows[:, : self.equations]) > 0).tolist():
                self.witnesses[equation] = points[place]
        for place, value in enumerate(np.vecdot(rows, rows).tolist()):
            if value < self.best_value:
                self.best_point, self.best_value = points[place], value
            if self.worst_value < value < math.inf:
                self.worst_value = value
        return rows

    def _count_equations(self, count: int) -> None:
        if self.equations:
            raise InputError(
                "equations_count",
                "func returned {first} residuals at one point and {count} at another. Return "
                "equally many everywhere, with NaN where one is undefined.",
                first=self.equations,
                count=count,
            )
        self.equations = count

    def gauge_noise(self, point: Floats, residuals: Floats) -> None:
        """A simulation may answer differently each time, and then needs longer differences."""
        spread = np.abs(self.at(point) - residuals).max() / np.abs(residuals).max()
        self.noise = min(float(spread), MAX_NOISE) if spread > 0 else 0.0

    def size(self, point: Floats) -> Floats:
        """The length over which each variable is expected to matter."""
        size: Floats = np.abs(point).clip(NEAR_ZERO * self.width)
        # In a narrow box far from zero, it lies between the coordinate and the width.
        return size.clip(max=np.sqrt(size) * np.sqrt(self.width))

    def slopes(self, point: Floats, residuals: Floats, side: int = 1) -> Floats:
        """The Jacobian, by differences to one side, or to the other where that one is closed."""
        if not self.dims:
            return np.empty((len(residuals), 0))
        steps = side * math.sqrt(self.epsilon) * self.size(point)
        every = np.arange(self.dims)
        slopes = self._differences(point, residuals, every, steps)
        fine = side * FINE_STEP * np.abs(point)
        swamped = np.flatnonzero((np.abs(fine) < np.abs(steps)) & (point != 0))
        if len(swamped):  # such as a concentration of 1e-12 in [0, 1]
            finer = self._differences(point, residuals, swamped, fine[swamped])
            terms = np.abs(residuals) + np.abs(slopes) @ np.abs(point / self.width)
            change = np.abs(finer * (fine / self.width)[swamped])
            resolved = change > RESOLVED * self.epsilon * terms[:, None]
            slopes[:, swamped] = np.where(resolved, finer, slopes[:, swamped])
        return slopes

    def _differences(
        self, point: Floats, residuals: Floats, variables: Ints, steps: Floats
    ) -> Floats:
        origin, low, high = point[variables], self.low[variables], self.high[variables]
        steps = np.where((origin + steps > high) | (origin + steps < low), -steps, steps)
        slopes = self._quotients(point, residuals, variables, steps)
        if not np.isfinite(slopes).all():
            closed = ~np.isfinite(slopes).all(axis=0)
            slopes[:, closed] = self._quotients(point, residuals, variables[closed], -steps[closed])
            slopes[~np.isfinite(slopes)] = 0
        return slopes

    def _quotients(
        self, point: Floats, residuals: Floats, variables: Ints, steps: Floats
    ) -> Floats:
        moved, rows = point[None].repeat(len(variables), axis=0), np.arange(len(variables))
        moved[rows, variables] += steps
        moved = self.clip(moved)
        taken = (moved[rows, variables] - point[variables]) / self.width[variables]
        quotients: Floats = (self.at_each(moved) - residuals).T / taken
        return quotients

    def zero_level(self, point: Floats, slopes: Floats) -> Floats:
        """For each equation, the residual of a point that is a root to ten digits or so."""
        size = np.minimum(np.abs(point), self.size(point)) / self.width + SMALLEST_SIZE
        level: Floats = np.abs(slopes) @ size * (ROOT_DISTANCE * math.sqrt(self.epsilon))
        return level
