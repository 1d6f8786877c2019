"""The strings that tie for the best value yet: those that only rounding tells apart."""

import math
import numbers
import sys
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mpbil.binary._support.limits import MAX_CELLS, MAX_OPTIMA
from mpbil.core import Bits, Floats

_LEADERS = 128  # the highest distinct values, from which the precision is judged
_FEW_LEADERS = 8
_ROUNDINGS = 8  # units in the last place that a sum may be off by
_CANCELLATION = 2.0**-42  # of the spread of the leaders: rounding in terms larger than their sum
_FINEST_MEANT = 1e-9  # a relative difference above this is never put down to cancellation
_GAP = 16  # values tie only if the next one down is this many times farther away


class Record(NamedTuple):
    value: float
    exact: Any  # as the function returned it
    found_at: int


class Best:
    """`strings` are in the order met. They start afresh when `resets` goes up."""

    def __init__(self, n_bits: int, optimum: float | None) -> None:
        self.value = -math.inf
        self.tolerance = 0.0  # values this close to the best differ by rounding only
        self.resets = 0
        self.rows: dict[bytes, int] = {}
        self.records: list[Record] = []
        self.capacity = min(MAX_OPTIMA, 2 * MAX_CELLS // n_bits)
        self._store = np.zeros((0, n_bits), dtype=bool)
        self._optimum = optimum
        self._leaders: set[float] = set()
        self._near = -math.inf  # no lower value can turn out to tie, or show that others do not
        self._close: dict[bytes, Record] = {}  # every string that is near
        self._top: Any = -math.inf  # the best value, exactly

    @property
    def strings(self) -> Bits:
        return self._store[: len(self.records)]

    @property
    def level(self) -> float:
        """The least value that ties with the best."""
        return max(self.value - self.tolerance, -sys.float_info.max)

    def note(
        self, strings: Bits, values: Floats, exact: NDArray[Any], nfev: int, epsilon: float
    ) -> None:
        """Take in a batch, which came after `nfev` evaluations."""
        top = float(values[values.argmax()])
        if top == -math.inf or (top < self._near and len(self._leaders) >= _FEW_LEADERS):
            return
        before = self.level, self._top
        self.value = max(self.value, top)
        if not self._leaders.issuperset(high := self._high(values)):
            self._leaders = set(sorted(self._leaders.union(high))[-_LEADERS:])
            self._judge_precision(epsilon)

        rows = np.flatnonzero(values >= self._near)
        keys = strings[rows].view(f"V{strings.shape[1]}").ravel().tolist()
        facts = values[rows].tolist(), exact[rows].tolist(), (nfev + 1 + rows).tolist()
        new: dict[bytes, Record] = {}
        for key, value, returned, found_at in zip(keys, *facts, strict=True):
            if key in self._close and value <= self._close[key].value:
                continue
            if not self._is_exactly_less(record := Record(value, returned, found_at)):
                new.setdefault(key, record)
                self._top = max(self._top, record.exact)
        if (self.level, self._top) != before:
            self._close = {
                key: record
                for key, record in (self._close | new).items()
                if record.value >= self._near and not self._is_exactly_less(record)
            }
            self._relist()
        elif len(self.records) < self.capacity:
            self._close |= new
            self._append(new)

    def _high(self, values: Floats) -> list[float]:
        floor = min(self._leaders) if len(self._leaders) == _LEADERS else -math.inf
        high: list[float] = values[values > floor].tolist()
        return high

    def _judge_precision(self, epsilon: float) -> None:
        leaders = np.array(sorted(self._leaders))
        reach = rounding_reach(leaders, epsilon) if math.isfinite(self.value) else 0.0
        self.tolerance, self._near = 0.0, max(self.value - _GAP * reach, -sys.float_info.max)
        if reach:
            near = leaders[leaders >= self._near]
            given = [] if self._optimum is None else [abs(self._optimum - self.value)]
            behind = np.unique([*(self.value - near), *given])
            apart = np.append(behind[1:] / _GAP >= behind[:-1], True)
            self.tolerance = float(behind[apart & (behind <= reach)].max())

    def _is_exactly_less(self, record: Record) -> bool:
        """Whole numbers and fractions are never rounded, even where floats cannot hold them."""
        pair = record.exact, self._top
        return record.exact < self._top and all(isinstance(v, numbers.Rational) for v in pair)

    def _ties(self, record: Record) -> bool:
        return record.value >= self.level and not self._is_exactly_less(record)

    def _relist(self) -> None:
        if not all(key in self._close and self._ties(self._close[key]) for key in self.rows):
            self.rows, self.records, self._store = {}, [], self._store[:0].copy()
            self.resets += 1
        self._append(self._close)

    def _append(self, records: dict[bytes, Record]) -> None:
        start, n_bits = len(self.records), self._store.shape[1]
        keys = [key for key in records if key not in self.rows and self._ties(records[key])]
        keys = keys[: self.capacity - start]
        end = start + len(keys)
        if end > len(self._store):  # rows already handed out are never written again
            self._store = np.concatenate([self.strings, np.zeros((end, n_bits), dtype=bool)])
        self._store[start:end] = np.frombuffer(b"".join(keys), dtype=bool).reshape(-1, n_bits)
        self.rows.update(zip(keys, range(start, end), strict=True))
        self.records += [records[key] for key in keys]


def rounding_reach(leaders: Floats, epsilon: float) -> float:
    """The most that rounding can have moved the highest of these values, which are in order.

    >>> rounding_reach(np.array([2.0**48 - 2, 2.0**48 - 1]), sys.float_info.epsilon)
    0.0
    """
    best = float(leaders[-1])
    if np.abs(leaders[-2:]).max() < 1 / epsilon and (leaders == np.rint(leaders)).all():
        return 0.0  # sums of whole numbers are exact
    # The spread comes from good values only, so that a huge penalty cannot blur real differences.
    spread = min(best - float(leaders[len(leaders) // 2]), sys.float_info.max)
    coarseness = epsilon / sys.float_info.epsilon
    cancelled = min(_CANCELLATION * spread, _FINEST_MEANT * max(abs(best), 1))
    # A difference of large terms lies on the grid of their last place.
    grid = min(1 / value.as_integer_ratio()[1] for value in leaders.tolist())
    grid = grid if grid <= min(_FINEST_MEANT * coarseness, 2.0**-16) * spread else 0.0
    return _ROUNDINGS * max(epsilon * abs(best), grid * (grid < 1)) + cancelled
