"""A function in a box: the one place that checks it, calls it and counts the calls."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from mpbil.core import Floats
from mpbil.errors import InputError, check_whole
from mpbil.settings import Switch
from mpbil.user_function import UserFunction, Workers

type Func = Callable[..., Any]

MAX_DIMS = 500
MAX_EVALUATIONS = 10**10
FAINT = 1e-100  # a function that passes through such values on its way to 0 has underflowed there


class BoxProblem:
    """Minimise `func` in `bounds`. Whatever is not a finite number counts as inf, the worst.

    With `maximise`, every value that leaves here is that of -func; `sign` turns it back.
    """

    def __init__(
        self,
        func: Func,
        bounds: object,
        vectorized: bool,
        maxfev: int | None,
        *,
        args: object = (),
        maximise: bool = False,
        x0: object = None,
        workers: Workers = 1,
    ) -> None:
        if not callable(func):
            raise InputError(
                "func_not_callable",
                "{name} must be a function, not {value}. For a formula, use parse_formula.",
                name="func",
                value=func,
            )
        self.function = UserFunction(
            func, "columns" if vectorized else "point", args=args, workers=workers
        )
        self._func, self._args = func, args if isinstance(args, tuple) else (args,)
        self._vectorized = vectorized
        self.sign = -1 if Switch().check("maximise", maximise) else 1
        starts = None if x0 is None else np.atleast_2d(as_floats("x0", x0))
        self.low, self.high = read_bounds(bounds, 1 if starts is None else starts.shape[-1])
        self.width = self.high - self.low
        self.scale = np.where(self.width > 0, self.width, 1.0)  # a fixed variable has no width
        self.dims = len(self.low)
        self.starts = np.empty((0, self.dims)) if starts is None else self._check_starts(starts)
        self.has_budget = maxfev is not None
        self.maxfev = MAX_EVALUATIONS
        if maxfev is not None:
            self.maxfev = check_whole("maxfev", maxfev, 1, MAX_EVALUATIONS)
        self.nfev = 0
        self.best_point: Floats = self.low + self.width / 2
        self.best_value = math.inf
        self.best_at = 0  # the evaluation that met it
        self._varies = self._fades = False

    @property
    def exhausted(self) -> bool:
        return self.nfev >= self.maxfev

    @property
    def found_finite(self) -> bool:
        return self.best_value < math.inf

    @property
    def looks_flat(self) -> bool:
        return self.nfev > 1 and not self._varies and bool(self.width.any())

    @property
    def underflows(self) -> bool:
        """Whether the best value may be a zero only for want of smaller floats, as exp(-900) is."""
        return self._fades and abs(self.best_value) < FAINT

    @property
    def best_values(self) -> Floats:
        return np.array([self.best_value])

    def clip(self, points: Floats) -> Floats:
        return np.minimum(np.maximum(points, self.low), self.high)

    def to_unit(self, points: Floats) -> Floats:
        return (points - self.low) / self.scale

    def from_unit(self, shares: Floats) -> Floats:
        return self.clip(self.low + shares * self.width)

    def evaluate(self, points: Floats) -> Floats:
        """The value of each row. Rows past the budget are not evaluated, and get inf."""
        allowed = self.maxfev - self.nfev
        if len(points) > allowed:
            unpaid = np.full(len(points) - allowed, np.inf)
            return np.concatenate([self.evaluate(points[:allowed]), unpaid])
        if len(points) == 0:
            return np.empty(0)
        values = self.function(points)
        values = np.where(np.isfinite(values), self.sign * values, np.inf)
        self.nfev += len(points)
        best = values.argmin()
        if not self._fades and abs(values[best]) < FAINT:
            self._fades = bool(values[values < FAINT].any())
        if not self._varies:
            level = min(self.best_value, float(values[best]))
            self._varies = float(values.max()) > level or (
                self.nfev > len(points) and level < self.best_value
            )
        if values[best] < self.best_value:
            self.best_point, self.best_value = points[best].copy(), float(values[best])
            self.best_at = self.nfev - len(points) + int(best) + 1
        return values

    @np.errstate(all="ignore")  # a search is bound to try points where func is undefined
    def evaluate_one(self, point: Floats) -> float:
        """`evaluate` for one point, without the cost of arrays."""
        if self.nfev >= self.maxfev:
            return math.inf
        answer = self._func((point[:, None] if self._vectorized else point).copy(), *self._args)
        if type(answer) is np.ndarray and answer.size == 1 and answer.dtype.kind == "f":
            answer = answer.item()
        if not isinstance(answer, float):  # read or refuse it as one of a batch would be
            answer = UserFunction(lambda _: answer, "point")(point[None])[0]
        value = self.sign * float(answer) if math.isfinite(answer) else math.inf
        self._varies = self._varies or (self.nfev > 0 and value != self.best_value)
        self._fades = self._fades or 0 < abs(value) < FAINT
        self.nfev += 1
        if value < self.best_value:
            self.best_point, self.best_value, self.best_at = point.copy(), value, self.nfev
        return value

    def _check_starts(self, starts: Floats) -> Floats:
        if starts.ndim != 2 or starts.shape[1] != self.dims or len(starts) == 0:
            raise InputError(
                "start_shape",
                "{name} must be a point of {dims} coordinates, or rows of such points.",
                name="x0",
                dims=self.dims,
            )
        inside = ((self.low <= starts) & (starts <= self.high)).all(axis=1)
        if not inside.all():
            raise InputError(
                "start_outside",
                "{name} has the point {point}, which is outside the bounds. Move it or widen them.",
                name="x0",
                point=starts[inside.argmin()].tolist(),
            )
        return starts


def as_floats(name: str, value: object) -> Floats:
    """A fresh float array of `value`."""
    try:
        if not np.iscomplexobj(value):  # type: ignore[arg-type]
            return np.array(value, dtype=float)
    except TypeError, ValueError, OverflowError:
        pass
    raise InputError(
        "not_numbers", "{name} must hold real numbers only, in rows of equal length.", name=name
    )


def read_bounds(bounds: Any, dims: int = 1) -> tuple[Floats, Floats]:
    if hasattr(bounds, "lb") and hasattr(bounds, "ub"):  # scipy.optimize.Bounds
        bounds = np.column_stack([bounds.lb, bounds.ub])
        if len(bounds) == 1:  # as in scipy, two numbers bound every variable of x0
            bounds = bounds.repeat(dims, axis=0)
    pairs = as_floats("bounds", bounds)
    if pairs.ndim != 2 or pairs.shape[1] != 2 or not 1 <= len(pairs) <= MAX_DIMS:
        raise InputError(
            "bounds_shape",
            "{name} must be one (low, high) pair for each of 1 to {limit} variables, "
            "such as [(-5, 5), (0, 1)].",
            name="bounds",
            limit=MAX_DIMS,
        )
    for variable, (low, high) in enumerate(pairs.tolist(), start=1):
        # A pattern move may reach a few widths past the box before it is clipped.
        if not math.isfinite(8 * (abs(low) + abs(high))):
            raise InputError(
                "bounds_not_finite",
                "{name} of variable {variable} are ({low}, {high}). "
                "Give finite limits between -1e307 and 1e307.",
                name="bounds",
                variable=variable,
                low=low,
                high=high,
            )
        if low > high:
            raise InputError(
                "bounds_reversed",
                "{name} of variable {variable} are ({low}, {high}). Put the lower limit first.",
                name="bounds",
                variable=variable,
                low=low,
                high=high,
            )
    return pairs[:, 0].copy(), pairs[:, 1].copy()
