"""The thesis's problem (section 5.2): match the nearest of several target strings."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from mpbil.binary._support.kernels import hamming, nearest_distance, pack, pairwise
from mpbil.binary._support.limits import MAX_TARGETS, check_bits, check_cells
from mpbil.core import Bits, Floats, Ints
from mpbil.errors import InputError, check_whole


@dataclass(frozen=True)
class TargetStatistics:
    """Distances are over all pairs, and 0 for a single target."""

    min_distance: int
    max_distance: int
    mean_distance: float
    mean_ones: float
    ones_standard_error: float


@dataclass(frozen=True)
class Score:
    """How a list of optima compares with the targets."""

    found: Bits  # (n_targets,): which targets are in the list, exactly
    n_found: int
    share: float  # n_found / n_targets: the thesis's "success"
    n_wrong: int  # rows of the list that are no target


class TargetSet:
    """Distinct strings of equal length. Called on strings, it gives their fitness.

    >>> targets = TargetSet(["00000000", "11111111"])
    >>> targets(["00001111", "11111101"])
    array([4., 7.])
    """

    def __init__(self, bits: ArrayLike, construction: str = "given") -> None:
        self.bits = np.atleast_2d(as_bits("bits", bits)).copy()
        self.bits.flags.writeable = False
        self.construction = construction  # "given", a layout, or "hadamard"
        self.n_targets = check_whole("n_targets", len(self.bits), 1, MAX_TARGETS)
        self.n_bits = check_bits(self.bits.shape[1])
        check_cells("n_targets", self.n_targets, self.n_bits)
        self._words = pack(self.bits)
        rows: dict[bytes, int] = {}
        for row, target in enumerate(self.bits, start=1):
            if (first := rows.setdefault(target.tobytes(), row)) != row:
                raise InputError(
                    "repeated_target",
                    "Targets {first} and {second} are the same string. Remove one of them.",
                    first=first,
                    second=row,
                )

    def __len__(self) -> int:
        return self.n_targets

    def __repr__(self) -> str:
        return f"<TargetSet: {self.n_targets} targets of {self.n_bits} bits, {self.construction}>"

    def __call__(self, strings: ArrayLike) -> Floats:
        """The number of bits that each string shares with its nearest target."""
        bits = self._strings(strings)
        unequal = nearest_distance(pack(np.atleast_2d(bits)), self._words)  # line: compare
        fitness: Floats = np.subtract(self.n_bits, unequal, dtype=float)  # line: fitness
        return fitness if bits.ndim > 1 else fitness[0]

    def matches(self, strings: ArrayLike) -> Ints:
        """Bits shared with each target: (strings, n_targets), or (n_targets,) for one string."""
        bits = self._strings(strings)
        distances = hamming(pack(np.atleast_2d(bits)), self._words).astype(np.int64)
        return (self.n_bits - distances).reshape(*bits.shape[:-1], self.n_targets)

    def nearest(self, strings: ArrayLike) -> Ints:
        """The index of each string's nearest target; the first of them in a tie."""
        indices: Ints = self.matches(strings).argmax(axis=-1)
        return indices

    def score(self, xl: ArrayLike) -> Score:
        """Compare a result's `xl`, or a step's `found`, with the targets."""
        exact = np.atleast_2d(self.matches(xl)) == self.n_bits
        found = exact.any(axis=0)
        n_wrong = int((~exact.any(axis=1)).sum())
        return Score(found, int(found.sum()), float(found.mean()), n_wrong)

    @cached_property
    def distances(self) -> Ints:
        """The Hamming distance between every two targets: (n_targets, n_targets)."""
        distances = pairwise(self._words).astype(np.int32)
        distances.flags.writeable = False
        return distances

    @cached_property
    def statistics(self) -> TargetStatistics:
        ones = self.bits.sum(axis=1)
        if self.n_targets == 1:
            return TargetStatistics(0, 0, 0.0, float(ones[0]), 0.0)
        pairs = self.distances[np.tri(self.n_targets, k=-1, dtype=bool)]
        error = float(ones.std(ddof=1) / np.sqrt(self.n_targets))
        return TargetStatistics(
            int(pairs.min()), int(pairs.max()), float(pairs.mean()), float(ones.mean()), error
        )

    def _strings(self, strings: ArrayLike) -> Bits:
        bits = as_bits("strings", strings)
        if bits.shape == (0,):
            return bits.reshape(0, self.n_bits)
        if bits.shape[-1] != self.n_bits:
            raise InputError(
                "string_length",
                "The targets have {n_bits} bits, but these strings have {length}. "
                "Use strings of {n_bits} bits.",
                n_bits=self.n_bits,
                length=bits.shape[-1],
            )
        return bits


def as_bits(name: str, value: ArrayLike) -> Bits:
    """Read one string or several, given as booleans, as 0 and 1, or as text such as "0110"."""
    try:
        array = np.asarray(value)
        if array.dtype.kind == "U" and array.ndim < 2:
            digits = [[int(digit) for digit in text] for text in array.ravel()]
            array = np.array(digits if array.ndim else digits[0])
        if array.ndim in (1, 2) and (array.dtype == bool or np.isin(array, (0, 1)).all()):
            return array.astype(bool, copy=False)
    except TypeError, ValueError:
        pass
    raise InputError(
        "not_bits", "{name} must be rows of 0 and 1, all of the same length.", name=name
    )
