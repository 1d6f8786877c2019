"""Keeping evenly spaced steps of a run whose length is not known beforehand."""

from collections.abc import Callable

from viz.runs.cache import size_of


class Thinner[Step, Kept]:
    """Keeps every step until they pass `most` or `budget` bytes, then every second, and so on.

    The first steps and the last are always kept: lessons dwell on those.
    """

    OPENING = 3

    def __init__(self, shrink: Callable[[Step], Kept], most: int, budget: int) -> None:
        self._shrink, self._most, self._budget = shrink, most, budget
        self._kept: dict[int, Kept] = {}
        self._stride, self._seen = 1, 0
        self._last: Step | None = None

    def add(self, step: Step) -> None:
        index, self._last = self._seen, step
        self._seen += 1
        if self._wanted(index):
            self._kept[index] = self._shrink(step)
            if len(self._kept) % 16 == 1:  # Measuring each would cost as much as a small step.
                self._most = max(8, min(self._most, self._budget // size_of(self._kept[index])))
            while len(self._kept) > self._most:
                self._stride *= 2
                self._kept = {at: kept for at, kept in self._kept.items() if self._wanted(at)}

    def _wanted(self, index: int) -> bool:
        return index < self.OPENING or (index + 1) % self._stride == 0

    def finish(self) -> list[Kept]:
        if self._last is not None and self._seen - 1 not in self._kept:
            self._kept[self._seen - 1] = self._shrink(self._last)
        return list(self._kept.values())
