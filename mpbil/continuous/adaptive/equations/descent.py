"""One Levenberg-Marquardt descent, which ends as soon as its outcome is clear."""

import math
from collections.abc import Callable

import numpy as np

from mpbil.continuous.adaptive.equations.model import LinearModel
from mpbil.core import Floats

STEPS_PER_PATIENCE, MAX_STEPS = 60, 600
TIMID_STEP, GOOD_STEP, POOR_STEP = 1.6, 0.75, 0.1  # times the promised gain
MAX_STRETCH = 30
NO_GAIN = 1e-15  # of the value
WORTHWHILE = 0.1  # of the gap to the target: after a smaller gain, the slopes are measured again
SLOW = 0.8  # of the gap, if so much is left from one measurement of the slopes to the next
CLOSE_TO_TARGET = 1e-3  # of the value: a fit this near the best is finished, however slowly
CUSP_REACH, CUSP_STEPS = 1e4, 50  # zero levels, and crosses of probes


class Descent:
    """Moves `model` downhill. It gives up after `patience` slow stretches above `target`."""

    def __init__(self, model: LinearModel, target: float, patience: float, radius: float = 1):
        self.model, self.target, self.patience = model, target, patience
        self.radius = radius  # in widths of the box
        self.path = [model.point]
        self.has_settled = False
        self._checkpoint = model.residuals
        self._failures = 0

    def run[Known](self, destination: Callable[[LinearModel, Floats], Known]) -> Known | None:
        """Ends early, with what `destination` returns, if that knows where a step is heading."""
        model = self.model
        for _ in range(int(min(STEPS_PER_PATIENCE * (1 + self.patience), MAX_STEPS))):
            if model.is_zero:
                self.has_settled = model.is_measured
            else:
                trial = model.propose(self.radius)
                if known := destination(model, trial):
                    return known
                if self._try(trial):
                    continue
                if not model.is_measured and self._has_lost_patience():
                    break
            if self.has_settled:
                break
            if not model.is_measured:
                model.measure()
        return None

    def finish(self) -> None:
        """Go on to the last digit. A multiple root is still far when its residuals look zero."""
        for _ in range(STEPS_PER_PATIENCE):
            self.model.measure()
            if not self._try(self.model.propose(self.radius)):
                return

    def close_in_on_cusp(self) -> None:
        """Slopes stall a few difference steps from a root like that of √|x|, so do without them."""
        model, system = self.model, self.model.system
        reach = CUSP_REACH * system.zero_level(model.point, model.slopes)
        if model.is_zero or not (np.abs(model.residuals) <= reach).all():
            return
        steps = np.diag(math.sqrt(system.epsilon) * system.size(model.point))
        for _ in range(CUSP_STEPS):
            trials = system.clip(model.point + np.vstack([steps, -steps]))
            rows = system.at_each(trials)
            best = np.argmin([*map(model.value, rows)])
            if model.value(rows[best]) < model.value(model.residuals):
                model.point, model.residuals = trials[best], rows[best]
                steps *= 2
            else:
                steps /= 4
        model.measure()

    def _try(self, trial: Floats) -> bool:
        """Step to `trial` if it is lower, and adapt the radius. Say if the model is still good."""
        model = self.model
        step = (trial - model.point) / model.system.width
        length = math.hypot(*step.tolist())
        promised, value = model.gain(model.slopes @ step), model.value(model.residuals)
        if promised < -NO_GAIN * value:  # a bound has bent the step uphill
            self.radius = min(self.radius, length) / 4
            return True
        if not promised > NO_GAIN * value:
            self.has_settled = model.is_measured
            return False
        residuals = model.system.at(trial)
        gain = model.gain(residuals - model.residuals)
        if model.system.is_fit and model.is_measured and gain > TIMID_STEP * promised:
            trial, residuals = self._stretch(trial, residuals, gain / promised)
        if gain > GOOD_STEP * promised:
            self.radius = max(self.radius, 2 * length)
        elif gain < POOR_STEP * promised and model.is_measured:
            self._failures += 1
            self.radius = length / 2**self._failures
        if gain > 0:
            self._failures = 0
            model.move(trial, residuals)
            self.path.append(trial)
        return gain > max(POOR_STEP * promised, WORTHWHILE * abs(value - self.target))

    def _stretch(self, trial: Floats, residuals: Floats, ratio: float) -> tuple[Floats, Floats]:
        """Large residuals can flatten a valley. Try the foot of the parabola along the step."""
        model = self.model
        times = 1 / max(2 - ratio, 1 / MAX_STRETCH)
        further = model.system.clip(model.point + times * (trial - model.point))
        there = model.system.at(further)
        is_lower = model.value(there) < model.value(residuals)
        return (further, there) if is_lower else (trial, residuals)

    def _has_lost_patience(self) -> bool:
        value, before = self.model.value(self.model.residuals), self.model.value(self._checkpoint)
        self._checkpoint = self.model.residuals
        gap = value - self.target
        self.patience -= gap > max(SLOW * (before - self.target), CLOSE_TO_TARGET * value)
        return self.patience <= 0
