"""The fitness with a memory, so that no string is paid for twice."""

import numpy as np

from mpbil.binary._support.objective import Objective
from mpbil.core import Bits, Floats

MAX_REMEMBERED = 2_000_000  # strings, at about 100 bytes each; then the memory starts afresh
LOOK_UPS_AN_EVALUATION = 4


class BudgetSpent(Exception):
    """The objective allows no more evaluations."""


class Memory:
    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self.asked = 0  # strings looked up, paid for or not
        self._values: dict[int, float] = {}
        self._row = np.dtype(f"V{-(-objective.n_bits // 8)}")

    def __call__(self, strings: Bits) -> Floats:
        if len(self._values) >= MAX_REMEMBERED:
            self._values.clear()
        self.asked += len(strings)
        known, keys = self._values, self.keys(strings)
        if new := {key: row for row, key in enumerate(keys) if key not in known}:
            rows = [*new.values()][: self.objective.remaining]
            if rows:
                unknown = strings if len(rows) == len(keys) else strings.take(rows, axis=0)
                known.update(zip(new, self.objective(unknown).tolist(), strict=False))
            if len(rows) < len(new):
                raise BudgetSpent
        return np.fromiter(map(known.__getitem__, keys), float, len(keys))

    @property
    def effort(self) -> int:
        """The evaluations, and a charge for the look-ups, which take time though they are free."""
        return self.objective.nfev + (self.asked - self.objective.nfev) // LOOK_UPS_AN_EVALUATION

    def keys(self, strings: Bits) -> list[int]:
        """A hash of 64 bits stands for a string, so that long strings take no more room."""
        return [*map(hash, np.packbits(strings, axis=1).view(self._row).ravel().tolist())]
