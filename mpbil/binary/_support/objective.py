"""The user's fitness function as an algorithm sees it, with the record of what it has found."""

import math
import sys
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mpbil.binary._support.limits import (
    MAX_CELLS,
    MAX_EVALUATIONS,
    MAX_OPTIMA,
    MAX_WORK,
    check_bits,
    check_work,
)
from mpbil.core import Bits, Floats, Result
from mpbil.errors import InputError, check_number, check_whole

type Fitness = Callable[[Bits], ArrayLike]

STOPS = {
    "optimum": "Reached the optimum.",
    "models_ended": "Every model has ended.",
    "all_explained": "The peaks found explain every scout of the last waves.",
    "no_new_optima": "Many models in a row have found no new optimum.",
    "no_progress": "The best value stopped improving.",
    "generations": "Ran all the generations.",
    "restarts": "Made all the restarts; more optima may remain.",
    "maxfev": "Spent the evaluations that maxfev allows.",
    "flat": "The fitness is flat: every string tried has the same value.",
    "not_finite": "The fitness was not finite for any string tried.",
    "too_many_optima": "There are more optima than a run can list: they may form a plateau.",
}
_TRIALS = 10_000  # evaluations after which a fitness that never varied is given up
_LEADERS = 128


class Objective:
    """Counts the evaluations, ranks what is not finite last, and keeps the best strings met."""

    def __init__(
        self, fitness: Fitness, n_bits: int, optimum: float | None, maxfev: int | None, planned: int
    ) -> None:
        """`planned` is the most evaluations that the algorithm's settings allow."""
        if not callable(fitness):
            raise InputError(
                "fitness_not_callable",
                "fitness must be a function from an array of strings to their values, not {value}.",
                value=type(fitness).__name__,
            )
        if optimum is not None:
            optimum = check_number("optimum", optimum, -sys.float_info.max, sys.float_info.max)
        if maxfev is not None:
            maxfev = check_whole("maxfev", maxfev, 1, MAX_EVALUATIONS)
        self.n_bits = check_bits(n_bits)
        check_work(min(planned, maxfev or planned), self.n_bits)
        self.optimum = optimum  # None when it is unknown, and once it has been beaten
        self.nfev = 0
        self.x = np.zeros(self.n_bits, dtype=bool)
        self.best = -math.inf
        self.tolerance = 0.0  # values this close differ by rounding only
        self._fitness = fitness
        self._maxfev = min(maxfev or MAX_EVALUATIONS, MAX_WORK // self.n_bits)
        self._worst = math.inf
        self._leaders: Floats = np.empty(0)  # the highest distinct values, ascending
        self._beaten = False
        self._forget()

    def __call__(self, strings: Bits) -> Floats:
        values = self._evaluate(strings)
        self.nfev += len(strings)
        values[~np.isfinite(values)] = -math.inf
        top = float(values[values.argmax()])
        self._worst = min(self._worst, float(values[values.argmin()]))
        if top > self.best or self.nfev == len(strings):
            self._leaders = np.union1d(self._leaders, values[values > -math.inf])[-_LEADERS:]
            self._improve(strings[values.argmax()], top)
        if top >= self.level:
            tied = values >= self.level
            self._keep(strings.compress(tied, axis=0), values[tied])
        return values

    @property
    def remaining(self) -> int:
        return self._maxfev - self.nfev

    @property
    def level(self) -> float:
        """The least value that counts as optimal, for all we know."""
        top = self.best if self.optimum is None else self.optimum
        return max(top - self.tolerance, -sys.float_info.max)

    @property
    def is_full(self) -> bool:
        """Whether `found` can take no more."""
        return len(self._rows) >= min(MAX_OPTIMA, 2 * MAX_CELLS // self.n_bits)

    def is_optimal(self, values: Floats | float) -> Bits:
        """Which values certainly are the optimum: none, when it is unknown."""
        return np.asarray(values >= (math.inf if self.optimum is None else self.level))

    def row_of(self, string: Bits) -> int | None:
        """Where `string` stands in `found`."""
        return self._rows.get(string.tobytes())

    def halt(self, needed: int) -> str | None:
        """Why no algorithm should go on to `needed` more evaluations, if there is a reason."""
        if self.nfev >= _TRIALS and (verdict := self._degenerate()):
            return verdict
        if self.optimum is not None and self.is_full:
            return "too_many_optima"
        return "maxfev" if needed > self.remaining else None

    def result(self, nit: int, stop: str) -> Result:
        verdict = self._degenerate()
        values = np.array([] if verdict else self._values)
        order = np.argsort(-values, kind="stable")[: (values >= self.level).sum()]
        stop = verdict or ("too_many_optima" if self.is_full else stop)
        message = STOPS[stop]
        if self._beaten:
            message += " Some strings scored above the given optimum, so it was ignored."
        elif not verdict and not len(order):
            message += " No string reached the given optimum."
        fun = self.best if math.isfinite(self.best) else math.nan
        xl, funl = self.found[order], values[order]
        return Result(self.x.copy(), fun, xl, funl, self.nfev, nit, len(xl) > 0, stop, message)

    def _evaluate(self, strings: Bits) -> Floats:
        answer = self._fitness(strings.copy())  # the user's function may write on its argument
        try:
            values = np.asarray(answer).astype(float, casting="same_kind")
        except TypeError, ValueError:
            values = np.empty(0)
        if values.shape not in ((len(strings),), (len(strings), 1)):
            raise InputError(
                "fitness_shape",
                "fitness got {count} strings, one a row, and must return {count} real numbers. "
                "For a function f of one string, pass lambda rows: [f(row) for row in rows].",
                count=len(strings),
            )
        return values.ravel()

    def _improve(self, string: Bits, value: float) -> None:
        previous, self.best, self.x = self.best, value, string.copy()
        if math.isfinite(value):
            # The scale comes from good values only, so a huge penalty cannot blur real differences.
            span = value - float(self._leaders[len(self._leaders) // 2])
            self.tolerance = 16 * sys.float_info.epsilon * abs(value) + 1e-12 * span
        if self.optimum is not None and value > self.optimum + self.tolerance:
            self.optimum, self._beaten = None, True
        if previous < self.level:
            self._forget()

    def _forget(self) -> None:
        self.found: Bits = np.zeros((0, self.n_bits), dtype=bool)
        self._values: list[float] = []
        self._rows: dict[bytes, int] = {}

    def _keep(self, strings: Bits, values: Floats) -> None:
        new = []
        for row, key in enumerate(strings.view(f"V{self.n_bits}").ravel().tolist()):
            if key not in self._rows and not self.is_full:
                self._rows[key] = len(self._rows)
                self._values.append(float(values[row]))
                new.append(row)
        if new:
            self.found = np.concatenate([self.found, strings[new]])

    def _degenerate(self) -> str | None:
        if self.best == -math.inf:
            return "not_finite"
        tried_enough = len(self.found) > 1 or self.nfev >= _TRIALS
        return "flat" if tried_enough and self._worst >= self.best - self.tolerance else None
