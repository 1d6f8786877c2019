"""Classic problems over bits. Each is a fitness to maximise, and has an exact solver.

>>> len(Queens(8).solutions()), Queens(8).n_bits
(92, 24)
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, Self

import numpy as np

from mpbil.core import Bits, Ints
from mpbil.problems.exact import Term, best_assignments


class Puzzle(Protocol):
    @property
    def n_bits(self) -> int: ...

    def __call__(self, strings: Bits) -> Ints: ...

    def solutions(self) -> Bits:
        """Every optimum, found without any search of ours."""


@dataclass(frozen=True)
class Queens:
    """One queen a row, its column in binary. The fitness is minus the pairs that attack.

    Where `size` is no power of two, a queen off the board costs `size`.
    """

    size: int

    @property
    def n_bits(self) -> int:
        return self.size * _width(self.size)

    def columns(self, strings: Bits) -> Ints:
        return _decode(strings, self.size)

    def __call__(self, strings: Bits) -> Ints:
        columns = self.columns(strings)
        upper, lower = np.nonzero(np.tri(self.size, k=-1, dtype=bool).T)
        apart = np.abs(columns[:, upper] - columns[:, lower])
        attacks: Ints = ((apart == 0) | (apart == lower - upper)).sum(axis=1)
        return -attacks - self.size * (columns >= self.size).sum(axis=1)

    def solutions(self) -> Bits:
        """None for sizes 2 and 3, where some queens must attack."""
        boards = np.zeros((1, 0), dtype=int)
        for row in range(self.size):
            apart = np.abs(boards[:, None, :] - np.arange(self.size)[:, None])
            board, column = np.nonzero(((apart != 0) & (apart != row - np.arange(row))).all(axis=2))
            boards = np.column_stack([boards[board], column])
        return _encode(boards, self.size)


@dataclass(frozen=True)
class Knapsack:
    """A bit for each item. The fitness is the value packed, or 0 for a bag that is too heavy."""

    weights: tuple[int, ...]
    values: tuple[int, ...]
    capacity: int

    @classmethod
    def random(cls, items: int, share: float, seed: int, bonus: int | None = None) -> Self:
        """Weights and values from 1 to 29, and room for `share` of the total weight.

        With `bonus`, each value is the weight plus that: Pisinger's strongly correlated kind.
        """
        weights, values = np.random.default_rng(seed).integers(1, 30, size=(2, items))
        values = values if bonus is None else weights + bonus
        return cls(tuple(weights.tolist()), tuple(values.tolist()), int(share * weights.sum()))

    @property
    def n_bits(self) -> int:
        return len(self.weights)

    def __call__(self, strings: Bits) -> Ints:
        weight, value = np.array([self.weights, self.values]) @ strings.T
        worth: Ints = np.where(weight <= self.capacity, value, 0)
        return worth

    def solutions(self) -> Bits:
        # most[i, room]: the most value that the items from i on can put in that much room
        most = np.zeros((self.n_bits + 1, self.capacity + 1), dtype=int)
        items = list(enumerate(zip(self.weights, self.values, strict=True)))
        for item, (weight, value) in reversed(items):
            most[item] = most[item + 1]
            fits = most[item, weight:]
            np.maximum(fits, most[item + 1, : len(fits)] + value, out=fits)
        bags, room = np.zeros((1, self.n_bits), dtype=bool), np.array([self.capacity])
        for item, (weight, value) in items:
            left = most[item + 1, room] == most[item, room]
            with_it = most[item + 1, np.maximum(room - weight, 0)] + value
            taken = (room >= weight) & (with_it == most[item, room])
            bags = np.concatenate([bags[left], bags[taken] | (np.arange(self.n_bits) == item)])
            room = np.concatenate([room[left], room[taken] - weight])
        return bags


@dataclass(frozen=True)
class Colouring:
    """Each region's colour in binary. The fitness is minus the borders between equal colours.

    A number that is no colour costs as many as there are regions. The first regions have the
    colours `given`, and no bits: that leaves out colourings that only rename the colours.
    """

    regions: int
    borders: tuple[tuple[int, int], ...]
    n_colours: int
    given: tuple[int, ...] = ()

    @property
    def n_bits(self) -> int:
        return (self.regions - len(self.given)) * _width(self.n_colours)

    def colours(self, strings: Bits) -> Ints:
        given = np.tile(np.array(self.given, dtype=np.int16), (len(strings), 1))
        return np.hstack([given, _decode(strings, self.n_colours)])

    def __call__(self, strings: Bits) -> Ints:
        colours, (first, second) = self.colours(strings), np.transpose(self.borders)
        clashes: Ints = (colours[:, first] == colours[:, second]).sum(axis=1)
        return -clashes - self.regions * (colours >= self.n_colours).sum(axis=1)

    def solutions(self) -> Bits:
        """The colourings with the fewest clashes."""
        same = np.eye(self.n_colours, dtype=np.int16)
        terms: list[Term] = [(border, -same) for border in self.borders]
        terms += [((at,), self.regions * same[colour]) for at, colour in enumerate(self.given)]
        colours = best_assignments(self.regions, self.n_colours, terms)
        return _encode(colours[:, len(self.given) :], self.n_colours)


@dataclass(frozen=True)
class SpinGlass:
    """A bit for each spin. A bond (i, j, J) adds J if its spins agree and −J if they differ.

    The fitness is minus the energy. With every J = −1, the optima are a graph's maximum cuts.
    """

    n_bits: int
    bonds: tuple[tuple[int, int, int], ...]

    @classmethod
    def random(cls, side: int, seed: int, periodic: bool = False) -> Self:
        """Edwards and Anderson's ±J glass on a square grid, numbered row by row."""
        sites = np.arange(side**2).reshape(side, side)
        reach = side if periodic else side - 1
        pairs = [
            (int(line[at]), int(line[(at + 1) % side]))
            for line in (*sites, *sites.T)
            for at in range(reach)
        ]
        signs = np.random.default_rng(seed).choice([-1, 1], len(pairs)).tolist()
        return cls(side**2, tuple((*pair, sign) for pair, sign in zip(pairs, signs, strict=True)))

    def __call__(self, strings: Bits) -> Ints:
        first, second, coupling = self._columns
        energy: Ints = 2 * ((strings[:, first] ^ strings[:, second]) @ coupling) - coupling.sum()
        return -energy

    @cached_property
    def _columns(self) -> Ints:
        return np.transpose(self.bonds).copy()

    def solutions(self) -> Bits:
        agree = np.array([[1, -1], [-1, 1]], dtype=np.int16)
        terms = [((first, second), coupling * agree) for first, second, coupling in self.bonds]
        return best_assignments(self.n_bits, 2, terms).astype(bool)


def _width(n_values: int) -> int:
    return max(1, (n_values - 1).bit_length())


def _decode(strings: Bits, n_values: int) -> Ints:
    """Numbers of equal width, each with its highest bit first."""
    width = _width(n_values)
    digits = strings.reshape(len(strings), strings.shape[1] // width, width)
    numbers: Ints = digits @ (1 << np.arange(width, dtype=np.int16)[::-1])
    return numbers


def _encode(numbers: Ints, n_values: int) -> Bits:
    width = _width(n_values)
    digits = numbers[:, :, None] >> np.arange(width)[::-1] & 1
    return digits.reshape(len(numbers), numbers.shape[1] * width).astype(bool)
