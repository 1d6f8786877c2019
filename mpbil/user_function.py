"""The one place that calls a user's function: with its `args`, on its `workers`."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
lazy import joblib

from mpbil.core import Floats
from mpbil.errors import InputError, check_whole
from mpbil.reals import real_numbers, to_floats

# What the function gets: one point; all of them as (dims, samples); all as (samples, dims).
type Layout = Literal["point", "columns", "rows"]
type Workers = int | Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

MAX_WORKERS = 1024


class UserFunction:
    """Takes points, one a row, and gives their values. NaN and infinities are left as they are.

    `workers` is a number of processes, -1 for every core, or a function like `map`. With
    `vector`, a point's value is a vector, and the answer is (samples, length).

    >>> UserFunction(lambda x, shift: x[0] + shift, "point", args=(1,))(np.eye(2))
    array([2., 1.])
    """

    def __init__(
        self,
        func: Callable[..., Any],
        layout: Layout,
        *,
        args: object = (),
        workers: Workers = 1,
        vector: bool = False,
    ) -> None:
        self._call = _Call(func, args if isinstance(args, tuple) else (args,), layout, vector)
        self._map = workers if callable(workers) else _map_in_processes(workers)
        self._shares = 1 if self._map is None else MAX_WORKERS
        if layout != "point" and self._map:
            self._shares = joblib.effective_n_jobs(-1 if callable(workers) else int(workers))
        self.epsilon = sys.float_info.epsilon  # of the coarsest float type that it has returned

    def __call__(self, points: NDArray[Any]) -> Floats:
        return to_floats(self.exactly(points))

    def exactly(self, points: NDArray[Any]) -> NDArray[Any]:
        """The values before they are rounded to floats."""
        if self._map is None or len(points) == 1:
            values = self._call(points)
        else:
            shares = np.array_split(points, min(self._shares, len(points)))
            values = self._call.join(list(self._map(self._call, shares)))
        if values.dtype.kind == "f" and values.dtype.itemsize < 8:
            self.epsilon = max(self.epsilon, float(np.finfo(values.dtype).eps))
        return values


@dataclass(frozen=True)
class _Call:
    """All that a worker needs."""

    func: Callable[..., Any]
    args: tuple[Any, ...]
    layout: Layout
    vector: bool

    @np.errstate(all="ignore")  # a search is bound to try points where func is undefined
    def __call__(self, points: NDArray[Any]) -> NDArray[Any]:
        # func gets a copy, because it may write on its argument.
        if self.layout == "point":
            answer = [_detached(self.func(point, *self.args)) for point in points.copy()]
        else:
            answer = self.func((points if self.layout == "rows" else points.T).copy(), *self.args)
        try:
            return self._shaped(real_numbers(answer), len(points))
        except (TypeError, ValueError) as error:
            raise self._refusal(answer, len(points)) from error

    def join(self, parts: list[NDArray[Any]]) -> NDArray[Any]:
        if len({part.shape[1:] for part in parts}) > 1:
            raise self._refusal([part.tolist() for part in parts], len(parts))
        exact = len({part.dtype.kind for part in parts}) > 1
        return np.concatenate(parts, dtype=object if exact else None)

    def _shaped(self, values: NDArray[Any], count: int) -> NDArray[Any]:
        if not self.vector:
            return values.reshape(count)
        if not values.size or (self.layout == "columns" and count not in (1, *values.shape[-1:])):
            raise ValueError("no column for each point")
        return (
            values.reshape(-1, count).T if self.layout == "columns" else values.reshape(count, -1)
        )

    def _refusal(self, answer: Any, count: int) -> InputError:
        if self.layout == "rows":
            return InputError(
                "fitness_shape",
                "fitness got {count} strings, one a row, and must return {count} real numbers. "
                "For a function f of one string, pass lambda rows: [f(row) for row in rows].",
                count=count,
            )
        shown = repr(_culprit(answer) if self.layout == "point" else answer)[:60]
        if self.vector:
            return InputError(
                "func_vector",
                "{name} must return equally many real numbers for each point, not {value}. With "
                "vectorized=True it gets (dims, samples) and returns (equations, samples).",
                name="func",
                value=shown,
            )
        return InputError(
            "func_value",
            "{name} must return one real number for each point, not {value}. "
            "With vectorized=True it gets an array of shape (dims, samples).",
            name="func",
            value=shown,
        )


def _detached(answer: Any) -> Any:
    """A function may fill and return the same buffer at every call."""
    return answer.copy() if isinstance(answer, (np.ndarray, list)) else answer


def _culprit(answers: list[Any]) -> Any:
    """The first answer that is no number, or is not shaped like the first."""
    for answer in answers:
        try:
            real_numbers([answers[0], answer])
        except TypeError, ValueError:
            return answer
    return answers[0]


def _map_in_processes(workers: int) -> Callable[[Any, Any], Any] | None:
    count = check_whole("workers", workers, -1, MAX_WORKERS)
    if count == 0:
        raise InputError(
            "no_workers", "workers is 0. Give a number of processes, or -1 for every core."
        )
    if count == 1:
        return None
    return lambda call, shares: joblib.Parallel(count)(map(joblib.delayed(call), shares))
