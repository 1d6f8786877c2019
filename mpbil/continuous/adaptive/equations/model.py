"""The residuals near one point, as a linear function, and the step that it recommends."""

import math

import numpy as np

from mpbil.continuous.adaptive.equations.residuals import Residuals
from mpbil.core import Floats

NEGLIGIBLE_SLOPE = 1e-13  # singular values below this share of the largest are rounding
MAX_SLOPE_ERROR = 1e-5
RADIUS_SLACK = 1.1
SMALLEST_DIVISOR = 1e-300


class LinearModel:
    """A root is the same in any units, so each equation is weighed by its slope. A fit is not."""

    def __init__(self, system: Residuals, point: Floats, residuals: Floats) -> None:
        self.system, self.point, self.residuals = system, point, residuals
        self.measure()

    def measure(self) -> None:
        self.adopt(self.system.slopes(self.point, self.residuals))

    def adopt(self, slopes: Floats) -> None:
        self.slopes, self.is_measured = slopes, True
        steepest = np.abs(slopes).max(axis=1, initial=0)
        self.is_flat = not steepest.any()
        if self.system.is_fit:
            self.weights = np.ones_like(steepest)
            self.slopes = _without_noise(slopes, self.system.epsilon)
        else:
            largest = np.where(steepest > 0, steepest, np.abs(self.residuals))
            self.weights = 1 / np.where(largest > SMALLEST_DIVISOR, largest, 1)

    def value(self, residuals: Floats) -> float:
        weighed = self.weights * residuals
        value = float(weighed @ weighed)
        return value if value < math.inf else math.inf

    def gain(self, change: Floats) -> float:
        """The fall in value if the residuals change so much. A large constant part cancels."""
        weighed = self.weights * change
        gain = -float(weighed @ (2 * self.weights * self.residuals + weighed))
        return gain if gain > -math.inf else -math.inf

    @property
    def is_zero(self) -> bool:
        level = self.system.zero_level(self.point, self.slopes)
        return bool((np.abs(self.residuals) <= level).all())

    def move(self, point: Floats, residuals: Floats) -> None:
        """Broyden's update: the least change of the slopes that explains the step."""
        step = (point - self.point) / self.system.width
        surprise = residuals - self.residuals - self.slopes @ step
        self.slopes = self.slopes + surprise[:, None] * (step / (step @ step))
        self.point, self.residuals, self.is_measured = point, residuals, False

    def propose(self, radius: float) -> Floats:
        """The model's lowest point within `radius`. Variables that meet a bound stay on it."""
        system, point = self.system, self.point
        slopes, residuals = self.slopes * self.weights[:, None], self.residuals * self.weights
        trial = point + system.width * damped_step(slopes, residuals, radius)
        inside = system.clip(trial)
        if (inside == trial).all():
            return trial
        uphill = residuals @ slopes
        pinned = ((point == system.low) & (uphill > 0)) | ((point == system.high) & (uphill < 0))
        inside, pinned = (point, pinned) if pinned.any() else (inside, inside != trial)
        while not pinned.all():
            shifted = residuals + slopes @ ((inside - point) / system.width * pinned)
            step = damped_step(slopes * ~pinned, shifted, radius)
            trial = np.where(pinned, inside, point + system.width * step)
            inside = system.clip(trial)
            if not (crossed := (inside != trial) & ~pinned).any():
                break
            pinned |= crossed
        return inside


def _without_noise(slopes: Floats, epsilon: float) -> Floats:
    """With redundant parameters, the slopes' errors would drag a fit along its valley."""
    columns = np.abs(slopes).max(axis=0) + SMALLEST_DIVISOR
    left, singular, right = np.linalg.svd(slopes / columns, full_matrices=False)
    kept = singular >= min(10 * math.sqrt(epsilon), MAX_SLOPE_ERROR) * singular.max(initial=0)
    return slopes if kept.all() else (left * (singular * kept)) @ right * columns


def damped_step(slopes: Floats, residuals: Floats, radius: float) -> Floats:
    """The Gauss-Newton step, damped until it fits the radius (Moré, 1978, equation 5.4)."""
    try:
        left, singular, right = np.linalg.svd(slopes, full_matrices=False)
    except np.linalg.LinAlgError:  # the slopes overflowed
        return np.zeros(slopes.shape[1])
    if not singular.any():
        return np.zeros(slopes.shape[1])
    singular, along = singular / singular[0], residuals @ left / -singular[0]
    kept = singular > NEGLIGIBLE_SLOPE
    squares, pulls = (singular * singular)[kept], (singular * along)[kept]
    damping, step = 0.0, pulls / squares
    while RADIUS_SLACK * radius < (length := math.hypot(*step.tolist())) < math.inf:
        direction = step / length
        damping += (length / radius - 1) / (direction @ (direction / (squares + damping)))
        step = pulls / (squares + damping)
    return step @ right[kept] if length < math.inf else np.zeros(slopes.shape[1])
