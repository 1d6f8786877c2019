"""scipy's constraints, met by moving each point to a near one that satisfies them all."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
lazy from scipy.optimize import Bounds, LinearConstraint, NonlinearConstraint
lazy from scipy.sparse import csr_array

from mpbil.continuous._support.problem import BoxProblem
from mpbil.core import Bits, Floats
from mpbil.errors import InputError
from mpbil.user_function import UserFunction

_ITERATIONS = 30
_NUDGE = 1e-7  # of the box, for the slopes of the constraints
_MOST_NUMBERS = 2_000_000  # in the nudged points that are held at once

type Measure = Callable[[Floats], Floats]  # points, one a row, to a row of quantities for each


class Constraints:
    """lower ≤ measure(x) ≤ upper. Calls of their functions do not count as evaluations."""

    TOLERANCE = 1e-13  # of the box: how far a point may be from the surface of an equality

    def __init__(self, measure: Measure, lower: Floats, upper: Floats) -> None:
        self.measure, self.lower, self.upper = measure, lower, upper

    @classmethod
    def read(cls, given: object, problem: BoxProblem, to_points: Measure) -> Self | None:
        """`to_points` turns the search's coordinates into the user's."""
        listed = given if isinstance(given, list | tuple) else [] if given is None else [given]
        if not listed:
            return None
        measures, lowers, uppers = zip(*(_read_one(one, problem) for one in listed), strict=True)

        def measure(places: Floats) -> Floats:
            points = to_points(places)
            return np.hstack([one(points) for one in measures])

        return cls(measure, np.concatenate(lowers), np.concatenate(uppers))

    def project(self, places: Floats, low: Floats, high: Floats) -> tuple[Floats, Bits]:
        """The moved places, and which of them now satisfy every constraint."""
        dims = places.shape[1]
        parts = 1 + len(places) * dims * max(dims, len(self.lower)) // _MOST_NUMBERS
        done = [self._project(part, low, high) for part in np.array_split(places, parts)]
        return np.concatenate([one[0] for one in done]), np.concatenate([one[1] for one in done])

    @np.errstate(all="ignore")
    def _project(self, places: Floats, low: Floats, high: Floats) -> tuple[Floats, Bits]:
        """Gauss-Newton steps onto the broken constraints and bounds, each kept once it is met."""
        places, allowed = places.copy(), np.zeros(len(places), dtype=bool)
        rows, equality = np.arange(len(places)), self.lower == self.upper
        targets = np.full((len(rows), len(self.lower)), np.nan)
        slack, pinned = np.zeros_like(targets), np.zeros(places.shape, dtype=bool)
        for _ in range(_ITERATIONS):
            if not len(rows):
                break
            levels = self.measure(places[rows])
            excess = levels - levels.clip(self.lower, self.upper)
            allowed[rows] = (np.abs(excess) <= slack[rows] * equality).all(axis=1)
            going = ~allowed[rows] & np.isfinite(excess).all(axis=1)
            rows, levels, excess = rows[going], levels[going], excess[going]
            if not len(rows):
                break
            slopes = self._slopes(places[rows], levels, high)
            norms = np.linalg.norm(slopes, axis=2)
            slack[rows] = norms * self.TOLERANCE + 4 * np.spacing(np.abs(levels))
            # Aim just inside an inequality, so that rounding cannot leave the point outside.
            inside = (
                levels.clip(self.lower, self.upper) - np.sign(excess) * ~equality * slack[rows] / 4
            )
            targets[rows] = np.where((excess != 0) | equality, inside, targets[rows])
            active = np.isfinite(targets[rows]) & (norms > 0)
            needs = np.where(active, (targets[rows] - levels) / norms, 0)
            normals = np.where(active[..., None], slopes / norms[..., None], 0)
            normals *= ~pinned[rows, None]
            moves = np.matvec(np.linalg.pinv(normals, rcond=1e-6), needs)
            # More edges than can meet in one point: start again from those still broken.
            torn = (
                np.abs(np.matvec(normals, moves) - needs).max(axis=1)
                > np.abs(needs).max(axis=1) / 10
            )
            moved = places[rows] + moves
            pinned[rows] |= (moved < low) | (moved > high)
            pinned[rows[torn]], targets[rows[torn]] = False, np.nan
            places[rows] = moved.clip(low, high)
        return places, allowed

    def _slopes(self, places: Floats, levels: Floats, high: Floats) -> Floats:
        """(place, constraint, axis), by forward differences that stay in the box."""
        count, dims = places.shape
        nudges = np.maximum(_NUDGE, 1e4 * np.spacing(np.abs(places)))
        nudges = np.where(places + nudges > high, -nudges, nudges)
        nudged = places[:, None] + nudges[:, None] * np.eye(dims)
        rises = self.measure(nudged.reshape(-1, dims)).reshape(count, dims, -1) - levels[:, None]
        return np.nan_to_num(rises.mT / nudges[:, None], posinf=0, neginf=0)


def _dense(matrix: Any) -> Floats:
    return np.asarray(csr_array(matrix).toarray(), dtype=float)


def _read_one(constraint: Any, problem: BoxProblem) -> tuple[Measure, Floats, Floats]:
    measure: Measure
    match constraint:
        case LinearConstraint() if (matrix := _dense(constraint.A)).shape[1] == problem.dims:
            measure = partial(np.matvec, matrix)
        case NonlinearConstraint():
            measure = UserFunction(constraint.fun, "point", vector=True)
        case Bounds():
            measure = np.asarray
        case _:
            raise InputError(
                "constraint_kind",
                "Each of constraints must be scipy's NonlinearConstraint, or a LinearConstraint "
                "with a column for each of the {dims} variables, not this {value}.",
                dims=problem.dims,
                value=type(constraint).__name__,
            )
    count = measure((problem.low + problem.width / 2)[None]).shape[1]
    try:
        lower, upper = (np.full(count, limit, float) for limit in (constraint.lb, constraint.ub))
        if (lower <= upper).all():
            return measure, lower, upper
    except TypeError, ValueError:
        pass
    raise InputError(
        "constraint_limits",
        "A constraint gives {count} values, so its lb and ub must each be one number or {count}, "
        "with lb no greater than ub.",
        count=count,
    )
