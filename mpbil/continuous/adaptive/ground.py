"""The problem as the adaptive search sees it: no fixed variables, and a box one unit wide."""

import numpy as np

from mpbil.continuous._support.problem import BoxProblem
from mpbil.continuous.adaptive.constraints import Constraints
from mpbil.core import Floats, Ints

_FINEST = 1e-20  # of the box; near zero, floats alone would allow hundreds of decades more


class Ground:
    """A *place* is a point over the box's widths. With no shift, it keeps every digit near zero."""

    def __init__(self, problem: BoxProblem, constraints: object = ()) -> None:
        self.problem = problem
        self.axes = np.flatnonzero(problem.width) if problem.width.any() else np.arange(1)
        self.dims = len(self.axes)
        self.low, self.high = self.to_places(problem.low), self.to_places(problem.high)
        self.constraints = Constraints.read(constraints, problem, self.to_points)

    @property
    def epsilon(self) -> float:
        """The relative rounding error of the function's values."""
        return self.problem.function.epsilon

    def to_places(self, points: Floats) -> Floats:
        return (points / self.problem.scale)[..., self.axes]

    def to_points(self, places: Floats) -> Floats:
        problem, axes = self.problem, self.axes
        low, high = problem.low[axes], problem.high[axes]
        free = np.minimum(np.maximum(places * problem.scale[axes], low), high)
        # Dividing and multiplying again may round a bound to its neighbour.
        free = np.where(places <= self.low, low, np.where(places >= self.high, high, free))
        if self.dims == problem.dims:
            return free
        points = np.tile(problem.low, (len(places), 1))
        points[:, axes] = free
        return points

    def clip(self, places: Floats) -> Floats:
        return np.minimum(np.maximum(places, self.low), self.high)

    def grain(self, places: Floats) -> Floats:
        """The smallest move that means anything, along each axis."""
        finest = self.constraints.TOLERANCE if self.constraints else _FINEST
        return np.asarray(np.maximum(2 * np.spacing(np.abs(places)), finest))

    def evaluate(self, places: Floats) -> tuple[Floats, Floats, Ints]:
        """Move each row to an allowed place. Returns those, their values and their turns.

        A row that cannot be moved there is not evaluated, and gets inf.
        """
        places, before = self.clip(places), self.problem.nfev
        if not self.constraints:
            values = self.problem.evaluate(self.to_points(places))
            return places, values, np.arange(before + 1, before + len(places) + 1)
        places, allowed = self.constraints.project(places, self.low, self.high)
        values = np.full(len(places), np.inf)
        values[allowed] = self.problem.evaluate(self.to_points(places[allowed]))
        return places, values, before + allowed.cumsum()

    def values(self, places: Floats) -> Floats:
        """The values of places that are arranged in any shape."""
        return self.evaluate(places.reshape(-1, self.dims))[1].reshape(places.shape[:-1])
