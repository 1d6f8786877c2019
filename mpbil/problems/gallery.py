"""Real problems whose question needs all the answers. Each can find them without our searches.

A system has `equations` for `parse_equations`, and `bounds` for `parse_bounds`.

>>> len(Arm(0.42, 0.24).solutions()), len(Reactors(0.96).solutions())
(6, 7)
"""

from dataclasses import dataclass
from itertools import combinations_with_replacement, permutations
from typing import Any, ClassVar

import numpy as np
lazy from scipy.optimize import brentq, minimize

from mpbil.core import Floats
from mpbil.problems.puzzles import Colouring, Knapsack


@dataclass(frozen=True)
class Arm:
    """Three links must reach a point. The shoulder turns by x, the elbow by y, the wrist by 2y."""

    target_x: float
    target_y: float
    LINKS: ClassVar = 0.4, 0.32, 0.24
    bounds: ClassVar = "-pi pi"
    is_fit: ClassVar = False

    @property
    def equations(self) -> str:
        first, second, third = self.LINKS
        return "\n".join(
            f"{first:g}{f}(x) + {second:g}{f}(x + y) + {third:g}{f}(x + 3y) = {goal:g}"
            for f, goal in (("cos", self.target_x), ("sin", self.target_y))
        )

    def joints(self, angles: Floats) -> Floats:
        """(pose, joint, 2) for rows of angles, from the shoulder to the hand."""
        headings = angles[:, :1] + angles[:, 1:] * [0, 1, 3]
        ends = np.pad((np.exp(1j * headings) * self.LINKS).cumsum(axis=1), ((0, 0), (1, 0)))
        return np.stack([ends.real, ends.imag], axis=-1)

    @property
    def _squared_reach(self) -> np.polynomial.Chebyshev:
        """Of the hand from the shoulder, as a function of cos y."""
        a, b, c = self.LINKS
        return np.polynomial.Chebyshev([a * a + b * b + c * c, 2 * a * b, 2 * b * c, 2 * a * c])

    def folds(self) -> Floats:
        """The distances at which poses merge, nearest first."""
        turns = [-1, *self._squared_reach.deriv().roots().real, 1]
        folds: Floats = np.sort(np.sqrt(self._squared_reach(np.array(turns))))
        return folds

    def solutions(self) -> Floats:
        target = complex(self.target_x, self.target_y)
        cosines = (self._squared_reach - abs(target) ** 2).roots()
        bends = np.arccos(cosines.real[np.isreal(cosines) & (np.abs(cosines) <= 1)])
        elbows = np.unique([*bends, *-bends])
        hands = self.joints(np.column_stack([0 * elbows, elbows]))[:, -1] @ [1, 1j]
        return np.column_stack([np.angle(target / hands), elbows])


@dataclass(frozen=True)
class Reactors:
    """Two stirred tanks in series, with recycling; x and y are their scaled temperatures.

    Floudas et al., Handbook of Test Problems in Local and Global Optimization (1999), chapter 14.
    """

    recycle: float
    bounds: ClassVar = "0 1"
    is_fit: ClassVar = False

    @property
    def equations(self) -> str:
        fresh = f"{1 - self.recycle:.6g}"
        return (
            f"{fresh}(22/30 - x) exp(10x/(1 + x/100)) = x\n"
            f"{fresh}(2.2 - 2x - 3y) exp(10y/(1 + y/100)) = 3y - x"
        )

    def solutions(self) -> Floats:
        """The first tank does not depend on the second, so each takes a scan of one variable."""
        grid = np.linspace(0, 1, 4001)

        def balanced(supply: float, inflow: float) -> list[float]:
            def surplus(t: Any) -> Any:
                rate = (1 - self.recycle) * np.exp(10 * t / (1 + t / 100))
                return rate * (supply - t) + inflow - t

            crossings = np.flatnonzero(np.diff(surplus(grid) > 0))
            return [brentq(surplus, grid[at], grid[at + 1]) for at in crossings]

        firsts = balanced(22 / 30, 0)
        return np.array([(x, y) for x in firsts for y in balanced((2.2 - 2 * x) / 3, x / 3)])


@dataclass(frozen=True)
class Peaks:
    """Where are the centres of equal bells that add up to noisy, simulated readings?"""

    count: int
    noise: float
    CENTRES: ClassVar = 5.8, 6.7, 2.5
    TIMES: ClassVar = np.arange(1, 9.5, 0.5)
    bounds: ClassVar = "1 9"
    is_fit: ClassVar = True

    def bells(self, centres: Floats, times: Floats) -> Floats:
        return np.exp(-((times - centres[..., None]) ** 2))

    @property
    def readings(self) -> Floats:
        clean = self.bells(np.array(self.CENTRES[: self.count]), self.TIMES).sum(axis=0)
        errors = np.random.default_rng(3).normal(size=len(clean))
        readings: Floats = (clean + self.noise * errors).round(2) + 0.0
        return readings

    @property
    def equations(self) -> str:
        return "\n".join(
            "+".join(f"exp(-({name}-{time:g})^2)" for name in "xyz"[: self.count]) + f"={reading:g}"
            for time, reading in zip(self.TIMES, self.readings, strict=True)
        )

    def solutions(self) -> Floats:
        """The best of a grid, polished by scipy, in each distinct order."""
        readings = self.readings

        def squares(centres: Any) -> Any:
            misfits = self.bells(centres, self.TIMES).sum(axis=-2) - readings
            return np.vecdot(misfits, misfits)

        choices = combinations_with_replacement(np.linspace(1, 9, 41).tolist(), self.count)
        grid = np.array(list(choices), dtype=float)
        start: Floats = grid[int(squares(grid).argmin())]
        best = minimize(squares, start, method="Nelder-Mead", tol=1e-10).x.round(5)
        return np.unique(list(permutations(best)), axis=0)


STATES = ("WA", "NT", "SA", "Q", "NSW", "V")
_BORDERS = ((0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (2, 4), (2, 5), (3, 4), (4, 5))


def australia(n_colours: int) -> Colouring:
    """The mainland's `STATES`, with the colour of the first one given."""
    return Colouring(len(STATES), _BORDERS, n_colours, given=(0,))


def rucksack(capacity: int) -> Knapsack:
    weights = 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 9
    return Knapsack(weights, (3, 2, 5, 4, 3, 7, 5, 9, 7, 11, 9, 13, 15, 17), capacity)
