"""What all the algorithms share: array types, the result, and draining a run of steps."""

import math
from collections.abc import Generator
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mpbil.errors import InputError
lazy from mpbil.result_view import result_html

type Bits = NDArray[np.bool_]
type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Seed = int | np.random.Generator | np.random.SeedSequence | None


@dataclass(frozen=True)
class Result:
    """What an optimiser returns, with the field names of `scipy.optimize`."""

    x: NDArray[Any]  # the best point met
    fun: float  # its value, in the user's units and sign
    xl: NDArray[Any]  # the distinct global optima found, best first
    funl: Floats
    nfev: int
    nit: int
    success: bool
    stop: str  # why it stopped, as a fixed word; `message` says it in English
    message: str
    _: KW_ONLY
    # One for each row of `xl`, or empty from a method that keeps no such record: the evaluation
    # that first met the optimum, and the number of independent arrivals at it.
    found_at: Ints = field(default_factory=lambda: np.zeros(0, dtype=int))
    hits: Ints = field(default_factory=lambda: np.zeros(0, dtype=int))
    unseen: float = math.nan  # an estimate of how many optima are still missing

    def _repr_html_(self) -> str:
        return result_html(self)


def drain[Outcome](steps: Generator[object, None, Outcome]) -> Outcome:
    """Run a generator of steps to its end, and return what it returns."""
    try:
        while True:
            next(steps)
    except StopIteration as end:
        outcome: Outcome = end.value
        return outcome


def make_rng(rng: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        raise InputError(
            "seed",
            "rng must be a whole number from 0 up, a numpy Generator or None, not {value}.",
            value=rng,
        ) from error
