"""What keeps Harmony Search quick: random choices drawn in blocks, and the worst member at hand.

One point is too short for numpy to pay, so members and choices hold plain floats.
"""

from bisect import bisect, bisect_left
from collections.abc import Iterator
from functools import partial
from itertools import batched, chain
from typing import NamedTuple

import numpy as np

from mpbil.continuous._support.problem import BoxProblem
from mpbil.core import Floats

FRESH = -1  # in place of a donor
_BLOCK = 4096  # coordinates whose random choices are drawn at once


class Dice(NamedTuple):
    """The random choices of one improvisation, with an entry for each coordinate."""

    donors: tuple[int, ...]  # the slot of the member that lends it, or FRESH
    nudges: tuple[float, ...]  # what is added to a lent coordinate, which may be 0
    fresh: tuple[float, ...]  # what it is if it has no donor


_as_dice = partial(tuple.__new__, Dice)  # Dice._make, without a Python call for each


def roll_dice(
    problem: BoxProblem,
    rng: np.random.Generator,
    *,
    count: int,
    members: int,
    memory_rate: float,
    adjust_rate: float,
    bandwidth: float,
) -> Iterator[Dice]:
    """No choice depends on the memory, so they can be drawn ahead."""
    block = _BLOCK // problem.dims
    for first in range(0, count, block):
        # Improvisations are the leading axis, so a short run draws the start of a long one.
        shape = min(block, count - first), 4, problem.dims
        recall, adjust, pick, amount = rng.random(shape).swapaxes(0, 1)
        remembered = recall < memory_rate
        donors = np.where(remembered, pick * members, FRESH).astype(np.intp)
        nudged = remembered & (adjust < adjust_rate)
        nudges = np.where(nudged, (2 * amount - 1) * bandwidth * problem.width, 0)
        parts = donors, nudges, problem.from_unit(amount)
        rows = (batched(part.ravel().tolist(), problem.dims, strict=True) for part in parts)
        yield from map(_as_dice, zip(*rows, strict=True))


class HarmonyMemory:
    """Points and their values, each in a slot. It can tell what it held earlier."""

    def fill(self, points: Floats, values: Floats) -> None:
        self.first = points, values
        self.members: list[list[float]] = points.tolist()
        self.version = 0  # replacements so far
        self._changes: list[tuple[int, Floats, float]] = []
        # Best first. Of equally bad members, the one in the last slot is the worst.
        order = values.argsort(kind="stable")
        self._slots: list[int] = order.tolist()
        self._values: list[float] = values[order].tolist()

    def worst(self) -> tuple[int, float]:
        """The slot and the value of the worst member."""
        return self._slots[-1], self._values[-1]

    def replace_worst(self, point: Floats, value: float) -> None:
        slots, values = self._slots, self._values
        slot, _ = slots.pop(), values.pop()
        rank = bisect(values, value)
        if rank and values[rank - 1] == value:
            rank = bisect(slots, slot, bisect_left(values, value), rank)
        slots.insert(rank, slot)
        values.insert(rank, value)
        self.members[slot] = point.tolist()
        self._changes.append((slot, point, value))
        self.version += 1

    def contents(self, version: int | None = None) -> tuple[Floats, Floats]:
        """The points and their values, now or at an earlier version."""
        points, values = (part.copy() for part in self.first)
        if version is None or version == self.version:
            values[self._slots] = self._values
            coordinates = np.fromiter(chain.from_iterable(self.members), float)
            return coordinates.reshape(points.shape), values
        for slot, point, value in self._changes[:version]:
            points[slot], values[slot] = point, value
        return points, values
