"""What keeps Harmony Search quick: random choices drawn in blocks, and the worst member at hand."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mpbil.continuous._support.problem import Problem
from mpbil.core import Bits, Floats, Ints

_BLOCK = 1024  # improvisations whose random choices are drawn at once


class Dice(NamedTuple):
    """The random choices of one improvisation, with an entry for each coordinate."""

    forgets: Bits  # whether the coordinate is drawn afresh
    fresh: Floats  # what it is then
    donors: Ints  # otherwise, the slot of the member that lends it; -1 where it is fresh
    nudges: Floats  # and what is added to it, which may be 0
    cells: Ints  # where the lent coordinate lies in the flattened memory


def roll_dice(
    problem: Problem,
    rng: np.random.Generator,
    *,
    count: int,
    members: int,
    memory_rate: float,
    adjust_rate: float,
    bandwidth: float,
) -> Iterator[Dice]:
    """No choice depends on the memory, so they can be drawn ahead."""
    for first in range(0, count, _BLOCK):
        # Improvisations are the leading axis, so a short run draws the start of a long one.
        shape = min(_BLOCK, count - first), 4, problem.dims
        recall, adjust, pick, amount = rng.random(shape).swapaxes(0, 1)
        forgets = recall >= memory_rate
        donors = np.where(forgets, -1, pick * members).astype(np.intp)
        nudged = ~forgets & (adjust < adjust_rate)
        nudges = np.where(nudged, (2 * amount - 1) * bandwidth * problem.width, 0)
        cells = donors * problem.dims + np.arange(problem.dims)
        columns = forgets, problem.from_unit(amount), donors, nudges, cells
        yield from map(Dice._make, zip(*columns, strict=True))


class Memory:
    """Points and their values, each in a slot."""

    def fill(self, points: Floats, values: Floats) -> None:
        self.first = points, values
        self.points, self.values = points.copy(), values.copy()
        self._changes: list[tuple[int, int, Floats, float]] = []
        self._number = 0  # of the improvisation being made
        # Of equally bad members, the one in the last slot is the worst.
        self._heap = list(zip((-values).tolist(), range(0, -len(values), -1), strict=True))
        heapq.heapify(self._heap)

    def recall(self, dice: Dice) -> Floats:
        """The first coordinate of the first donor, the second of the second, and so on."""
        self._number += 1
        return self.points.take(dice.cells)

    def worst(self) -> tuple[int, float]:
        """The slot and the value of the worst member."""
        value, slot = self._heap[0]
        return -slot, -value

    def replace_worst(self, point: Floats, value: float) -> None:
        slot = -self._heap[0][1]
        heapq.heapreplace(self._heap, (-value, -slot))
        self.points[slot], self.values[slot] = point, value
        self._changes.append((self._number, slot, point, value))

    def after(self, improvisations: int) -> tuple[Floats, Floats]:
        """The points and values as they were after this many improvisations."""
        if not self._changes or improvisations >= self._changes[-1][0]:
            return self.points.copy(), self.values.copy()
        points, values = (part.copy() for part in self.first)
        for number, slot, point, value in self._changes:
            if number > improvisations:
                break
            points[slot], values[slot] = point, value
        return points, values
