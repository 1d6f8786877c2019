"""The solutions found so far, and how to tell that a descent is bound for one of them."""

import math
from dataclasses import replace

import numpy as np

from mpbil.continuous.adaptive.equations.model import LinearModel
from mpbil.continuous.adaptive.equations.residuals import Residuals
from mpbil.continuous.adaptive.equations.verdict import AGREEMENT, Solution, is_as_low
from mpbil.core import Floats

LANDING = 0.5  # a step bound for a solution leaves at most this share of the way to it
AT_MULTIPLE_ROOT = 1e-5  # of its size
FULL_ARRIVALS = 6
BETWEEN = (0.382, 0.707)  # no simple fractions, where evenly spaced roots would lie
RIDGE = 4  # times the zero level
TOO_FAR_TO_MERGE = 0.05  # in widths of the box
MAX_CURVE_POINTS = 100


class Archive:
    def __init__(self, system: Residuals) -> None:
        self.system = system
        self.separate: list[Solution] = []  # for a fit, only the best so far
        self.curve: list[Solution] = []
        self.points: Floats = np.empty((0, system.dims))  # of `separate`
        self.level = math.inf if system.is_fit else 0.0  # a value above this is no solution

    @property
    def is_beaten(self) -> bool:
        """Whether a fit has met a lower point than those on record."""
        best, kept = self.system.best_value, self.separate + self.curve
        return self.system.is_fit and all(solution.is_above(best) for solution in kept)

    def nearest(self, point: Floats) -> Solution | None:
        if not self.separate:
            return None
        offsets = (self.points - point) / self.system.width
        return self.separate[int(np.vecdot(offsets, offsets).argmin())]

    def destination(self, model: LinearModel, trial: Floats) -> Solution | None:
        """The solution that the next step heads for, if its own slopes explain the residuals."""
        known = self.nearest(trial)
        if known is None:
            return None
        width = self.system.width
        offset, left = (model.point - known.point) / width, (trial - known.point) / width
        distance = offset @ offset
        if left @ left > (1 if known.inverse is None else LANDING**2) * distance:
            return None
        if known.inverse is None:  # a multiple root, whose slopes say nothing
            return known if self._is_upon(known, offset) else None
        change = model.residuals - known.residuals
        error = known.inverse @ change - offset
        if not error @ error <= AGREEMENT**2 * distance:
            return None
        if self.system.is_fit:  # the value must rise as it does in that solution's valley
            expected = known.slopes @ offset
            rise = change @ (2 * known.residuals + change)
            if not rise > expected @ expected / 2:
                return None
        return known

    def _is_upon(self, known: Solution, offset: Floats) -> bool:
        """What looks like a multiple root may be a cluster, so the first arrivals finish."""
        size = self.system.size(known.point) / self.system.width
        if known.hits < FULL_ARRIVALS or (np.abs(offset) > AT_MULTIPLE_ROOT * size).any():
            return False
        gaps = np.linalg.norm((self.points - known.point) / self.system.width, axis=1)
        return bool(np.linalg.norm(offset) < gaps[gaps > 0].min(initial=np.inf) / 10)

    def twin(self, model: LinearModel) -> Solution | None:
        """The known solution that no ridge parts from the model's point. A fit keeps the lower."""
        system, known = self.system, self.nearest(model.point)
        if known is None:
            return None
        way = model.point - known.point
        if np.abs(way / system.width).max(initial=0) > TOO_FAR_TO_MERGE:
            return None
        is_lower = system.is_fit and model.value(model.residuals) < known.value
        higher = known if is_lower else replace(known, residuals=model.residuals)
        between = (system.at(known.point + share * way) for share in BETWEEN)
        if not all(is_as_low(system, higher, residuals, RIDGE) for residuals in between):
            return None
        if is_lower:
            known.point, known.residuals = model.point, model.residuals
            self._put_out_those_above(known)
        return known

    def add(self, solution: Solution) -> bool:
        """Say if it is among the best."""
        if self.system.is_fit and solution.is_above(self.level):
            return False
        if not solution.on_curve:
            self.separate.append(solution)
            self.points = np.vstack([self.points, solution.point])
        elif len(self.curve) < MAX_CURVE_POINTS or self.is_beaten:
            self.curve = [*self.curve[: MAX_CURVE_POINTS - 1], solution]
        if self.system.is_fit:
            self._put_out_those_above(solution)
        return True

    def _put_out_those_above(self, solution: Solution) -> None:
        self.level = min(self.level, solution.value + solution.slack)
        self.separate = [kept for kept in self.separate if not kept.is_above(self.level)]
        self.curve = [kept for kept in self.curve if not kept.is_above(self.level)]
        points = [kept.point for kept in self.separate]
        self.points = np.reshape(points, (len(points), self.system.dims))
