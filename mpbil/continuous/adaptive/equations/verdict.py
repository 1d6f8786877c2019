"""Whether the end of a descent is a solution, and of what kind."""

import math
from dataclasses import dataclass

import numpy as np

from mpbil.continuous.adaptive.equations.descent import Descent
from mpbil.continuous.adaptive.equations.model import LinearModel
from mpbil.continuous.adaptive.equations.residuals import Residuals
from mpbil.core import Floats

POLISH_STEPS = 2
FALLEN = 1e-4  # of a residual at the start: only below this can noise be what stops a descent
NOISE_LINE = np.arange(200, 260, 10)  # in difference steps from the point
UNDERFLOW = 1e-280
WITNESS_WAIT = 500  # evaluations before an equation is taken to be zero everywhere
HALVINGS = 20
REGULAR_PROBE = 100  # difference steps
AGREEMENT = 0.25  # the relative error below which a linear model holds
CURVE_PROBES = (1e-2, 1e-3)  # of a point's size
CURVE_DIRECTIONS = 2  # at a multiple root, the slopes may put the weakest second
CURVE_PATIENCE = 6
UNFINISHED = 1e-10  # of the part of the value that varies
ROUNDING = 100  # float spacings that a function may lose


@dataclass(eq=False)
class Solution:
    point: Floats
    residuals: Floats
    slopes: Floats
    level: Floats  # of each residual, below which it is zero
    found_at: int
    slack: float  # the uncertainty of `value`
    inverse: Floats | None  # of the slopes, if they describe the residuals nearby
    on_curve: bool = False
    hits: int = 0

    @property
    def value(self) -> float:
        return float(self.residuals @ self.residuals)

    def is_above(self, value: float) -> bool:
        return self.value - self.slack > value


def may_be_root(model: LinearModel, first: Floats) -> bool:
    """`first` are the residuals at the descent's start."""
    fallen = max(FALLEN, ROUNDING * model.system.epsilon)
    level = model.system.zero_level(model.point, model.slopes) + fallen * np.abs(first)
    return bool((np.abs(model.residuals) <= level).all())


def examine(model: LinearModel, found_at: int, rng: np.random.Generator) -> Solution | None:
    """The solution at the model's point, if it is one."""
    system = model.system
    if not model.is_measured:
        model.measure()
    level = system.zero_level(model.point, model.slopes)
    inverse = _inverse_if_simple(model) if system.dims else None
    if inverse is None and system.dims:
        if model.is_zero:
            Descent(model, 0, 1, CURVE_PROBES[-1]).finish()
        if not model.is_measured:
            model.measure()
        # A jump or a pole is steep on one side only.
        behind = system.slopes(model.point, model.residuals, side=-1)
        gentler = np.where(np.abs(behind) < np.abs(model.slopes), behind, model.slopes)
        level = system.zero_level(model.point, gentler)
        model.adopt((model.slopes + behind) / 2)
    _polish(model)
    point, residuals = model.point, model.residuals
    if inverse is None or (not system.is_fit and (np.abs(residuals) > level).any()):
        level = level + _noise(system, point, rng)
    if (not system.is_fit and (np.abs(residuals) > level).any()) or _has_underflowed(model):
        return None
    solution = Solution(
        point, residuals, model.slopes, level, found_at, _slack(model, level), inverse
    )
    if inverse is None and system.dims:
        solution.on_curve = any(
            all(_goes_on(system, solution, reach * direction) for reach in CURVE_PROBES)
            for direction in _directions(model)[::-1][:CURVE_DIRECTIONS]
        )
    return solution


def _slack(model: LinearModel, level: Floats) -> float:
    """How much lower the true minimum may be, through rounding and an unfinished descent."""
    system, sizes = model.system, np.abs(model.residuals)
    swings = np.abs(model.slopes) @ (system.size(model.point) / system.width)
    rounding = ROUNDING * system.epsilon * sizes @ (sizes + swings)
    return float(rounding + UNFINISHED * sizes @ np.minimum(sizes, swings) + level @ level)


def _polish(model: LinearModel) -> None:
    for _ in range(POLISH_STEPS):
        trial = model.propose(math.sqrt(model.system.epsilon)) if model.system.dims else model.point
        if (np.abs(trial - model.point) <= 1e-14 * np.abs(trial)).all():
            return
        residuals = model.system.at(trial)
        if not model.gain(residuals - model.residuals) > 0:
            return
        model.point, model.residuals = trial, residuals


def _noise(system: Residuals, point: Floats, rng: np.random.Generator) -> Floats:
    """Third differences along a short line, as in Moré and Wild (2011), on the calmer side."""
    step = math.sqrt(system.epsilon) * system.size(point) * rng.normal(size=system.dims)
    lines = [point + side * NOISE_LINE[:, None] * step for side in (1, -1)]
    rows = [system.at_each(system.fold(line)) for line in lines]
    return np.asarray(
        np.nan_to_num(np.fmin(*(np.abs(np.diff(r, 3, axis=0)).max(axis=0) for r in rows)))
    )


def _has_underflowed(model: LinearModel) -> bool:
    """exp(-x²) is 0.0 far out. Unlike max(0, x), it leaves zero through the smallest floats."""
    system = model.system
    sizes = np.abs(model.residuals) + np.abs(model.slopes).max(axis=1, initial=0)
    if system.is_fit and sizes.max() ** 2 >= UNDERFLOW:
        return False
    sizes = sizes[: system.equations]
    for equation in np.flatnonzero((sizes < UNDERFLOW) | system.is_fit).tolist():
        if sizes[equation]:
            return True
        if equation not in system.witnesses and system.dims and system.nfev < WITNESS_WAIT:
            return True
        if equation in system.witnesses:
            zero, other = model.point, system.witnesses[equation]
            for _ in range(HALVINGS):
                size = abs(system.at(middle := (zero + other) / 2)[equation])
                if 0 < size < UNDERFLOW:
                    return True
                zero, other = (zero, middle) if size else (middle, other)
    return False


def _directions(model: LinearModel) -> Floats:
    """Offsets of the point's own size, from the one that changes the residuals most to least."""
    size = model.system.size(model.point) / model.system.width
    weighed = model.slopes * model.weights[:, None] * size
    directions: Floats = np.linalg.svd(weighed, full_matrices=len(weighed) < len(size))[2] * size
    return directions


def _inverse_if_simple(model: LinearModel) -> Floats | None:
    """The inverse of the slopes, if they predict a probe behind and one where they are weakest."""
    system = model.system
    size = system.size(model.point) / system.width
    weighed = model.slopes * model.weights[:, None] * size
    inverse: Floats = size[:, None] * np.linalg.pinv(weighed, rtol=1e-13) * model.weights
    reach = min(REGULAR_PROBE * math.sqrt(system.epsilon), CURVE_PROBES[0])
    behind = -size * np.sqrt(np.arange(1, system.dims + 1) / system.dims)
    for direction in (_directions(model)[-1], behind) if system.dims > 1 else (behind,):
        probe = _beside(system, model.point, reach * direction)[0]
        offset = (probe - model.point) / system.width
        error = inverse @ (system.at(probe) - model.residuals) - offset
        if not np.linalg.norm(error / size) < AGREEMENT * np.linalg.norm(offset / size):
            return None
    return inverse


def _beside(system: Residuals, point: Floats, offset: Floats) -> list[Floats]:
    """The points at plus and minus `offset`, first the one that the box cuts less."""
    sides = [point + side * offset * system.width for side in (1, -1)]
    sides.sort(key=lambda side: np.abs((side - system.clip(side)) / system.width).sum())
    return [system.clip(side) for side in sides]


def _goes_on(system: Residuals, solution: Solution, offset: Floats) -> bool:
    """Whether a descent from beside the solution finds an equal one without coming back."""
    reach = float(np.linalg.norm(offset))

    def apart(one: Floats, other: Floats) -> float:
        return float(np.linalg.norm((one - other) / system.width)) / reach

    def is_back(_: LinearModel, point: Floats) -> bool:
        return apart(point, solution.point) < 1 / 3

    for start in _beside(system, solution.point, offset):
        if np.isfinite(residuals := system.at(start)).all():
            model = LinearModel(system, start, residuals)
            Descent(model, solution.value, CURVE_PATIENCE, reach).run(is_back)
            is_equal = model.is_zero or is_as_low(system, solution, model.residuals)
            if is_equal and apart(model.point, start) < 1 and not is_back(model, model.point):
                return True
    return False


def is_as_low(system: Residuals, solution: Solution, residuals: Floats, margin: float = 1) -> bool:
    if system.is_fit:
        return bool(residuals @ residuals <= solution.value + margin**2 * solution.slack)
    return bool((np.abs(residuals) <= margin * solution.level).all())
