"""Bit problems from the literature, each with all of its optima computed without our search.

The search was tuned on `TUNING` with seeds below 100. `HELD_OUT` has other sizes and other
families, and its seeds start at 1000.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
from numpy.typing import ArrayLike

from mpbil.binary import simulate_targets
from mpbil.core import Bits, Floats, Ints
from mpbil.problems.exact import best_assignments
from mpbil.problems.pictures import Pitted
from mpbil.problems.puzzles import Colouring, Knapsack, Puzzle, Queens, SpinGlass

type Fitness = Callable[[Bits], ArrayLike]


@dataclass(frozen=True)
class Case:
    fitness: Fitness
    optima: Bits

    @property
    def n_bits(self) -> int:
        return int(self.optima.shape[1])

    @property
    def optimum(self) -> float:
        return float(np.asarray(self.fitness(self.optima)).max())


def solved(puzzle: Puzzle) -> Case:
    return Case(puzzle, puzzle.solutions())


def enumerated(fitness: Fitness, n_bits: int) -> Case:
    codes = np.arange(2**n_bits, dtype="<u4")[:, None].view(np.uint8)
    every = np.unpackbits(codes, axis=1, count=n_bits, bitorder="little").view(bool)
    values = np.concatenate([fitness(part) for part in np.array_split(every, 256)])
    return Case(fitness, every[values == values.max()])


def random_sat(n_bits: int, seed: int) -> Case:
    """Uniform 3-SAT at 4.2 clauses a variable: the first instance with 1 to 500 solutions."""
    rng = np.random.default_rng(seed)
    while True:
        variables = rng.random((round(4.2 * n_bits), n_bits)).argsort(axis=1)[:, :3]
        signs = rng.random(variables.shape) < 0.5
        if 1 <= len(solutions := _satisfying(n_bits, variables, signs)) <= 500:
            break
    return Case(lambda x: (x[:, variables.T] == signs.T).any(axis=1).sum(axis=1), solutions)


def _satisfying(n_bits: int, variables: Ints, signs: Bits) -> Bits:
    """Extend every partial assignment that breaks no clause, by the variable that decides most."""
    rows, given = np.zeros((1, n_bits), dtype=bool), np.zeros(n_bits, dtype=bool)
    for _ in range(n_bits):
        urgency = np.repeat(4.0 ** given[variables].sum(axis=1), 3)
        chosen = np.where(given, -1, np.bincount(variables.ravel(), urgency, n_bits)).argmax()
        given[chosen] = True
        rows = np.concatenate([rows, rows | (np.arange(n_bits) == chosen)])
        decided = given[variables].all(axis=1) & (variables == chosen).any(axis=1)
        rows = rows[(rows[:, variables[decided]] == signs[decided]).any(axis=2).all(axis=1)]
    return rows


def _edges(nodes: int, count: int, seed: int, reach: int = 1000) -> list[tuple[int, int]]:
    """A random graph whose edges join nodes numbered at most `reach` apart."""
    pairs = [pair for pair in combinations(range(nodes), 2) if pair[1] - pair[0] <= reach]
    return [pairs[at] for at in np.random.default_rng(seed).permutation(len(pairs))[:count]]


def colouring(regions: int, n_colours: int, borders: int, seed: int) -> Case:
    """The first random graph with at most 1,000 best colourings."""
    while True:
        puzzle = Colouring(regions, tuple(_edges(regions, borders, seed, reach=8)), n_colours)
        if len(solutions := puzzle.solutions()) <= 1000:
            return Case(puzzle, solutions)
        seed += 10**6


def spin_glass(side: int, seed: int) -> Case:
    """The first ±J glass on a torus with at most 1,000 ground states."""
    while len((case := solved(SpinGlass.random(side, seed, periodic=True))).optima) > 1000:
        seed += 10**6
    return case


def max_cut(nodes: int, edges: int, seed: int) -> Case:
    return solved(SpinGlass(nodes, tuple((*edge, -1) for edge in _edges(nodes, edges, seed, 18))))


def bisection(nodes: int, edges: int, seed: int) -> Case:
    """The fewest edges between two equal halves. Unequal halves have no value."""
    first, second = np.transpose(_edges(nodes, edges, seed))
    return enumerated(
        lambda x: np.where(
            2 * x.sum(axis=1) == nodes, -(x[:, first] ^ x[:, second]).sum(axis=1), -np.inf
        ),
        nodes,
    )


def coverage(n_sets: int, chosen: int, seed: int) -> Case:
    """The most of 40 elements that `chosen` sets cover. Each set more or fewer costs 100."""
    covers = (np.random.default_rng(seed).random((n_sets, 40)) < 0.15).astype(np.float32)

    def fitness(x: Bits) -> Ints:
        covered: Ints = (x @ covers > 0).sum(axis=1) - 100 * abs(x.sum(axis=1) - chosen)
        return covered

    choices = np.eye(n_sets, dtype=bool)[np.array([*combinations(range(n_sets), chosen)])].any(
        axis=1
    )
    values = fitness(choices)
    return Case(fitness, choices[values == values.max()])


def independent_set(nodes: int, edges: int, seed: int) -> Case:
    """The most nodes with no edge between them. Each such edge costs two nodes."""
    pairs = _edges(nodes, edges, seed, reach=14)
    first, second = np.transpose(pairs)
    terms = [((node,), np.array([0, 1])) for node in range(nodes)]
    optima = best_assignments(nodes, 2, [*terms, *((pair, np.diag([0, -2])) for pair in pairs)])
    return Case(lambda x: x.sum(axis=1) - 2 * (x[:, first] & x[:, second]).sum(axis=1), optima == 1)


def nk_landscape(n_bits: int, k: int, levels: int, seed: int) -> Case:
    """Kauffman's NK landscape on a ring, with whole values so that optima can tie."""
    tables = np.random.default_rng(seed).integers(levels, size=(n_bits, 2 ** (k + 1)))
    windows = (np.arange(n_bits)[:, None] + np.arange(k + 1)) % n_bits
    terms = zip(windows.tolist(), tables.reshape(n_bits, *[2] * (k + 1)), strict=True)
    places = 2 ** np.arange(k + 1, dtype=np.uint8)[::-1]
    optima = best_assignments(n_bits, 2, terms) == 1
    return Case(lambda x: tables[np.arange(n_bits), x[:, windows] @ places].sum(axis=1), optima)


def autocorrelation(n_bits: int) -> Case:
    """Golay's sequences of low autocorrelation."""

    def fitness(x: Bits) -> Ints:
        unlike = [(x[:, lag:] ^ x[:, :-lag]).sum(axis=1) for lag in range(1, n_bits)]
        energy: Ints = ((np.arange(n_bits - 1, 0, -1) - 2 * np.transpose(unlike)) ** 2).sum(axis=1)
        return -energy

    return enumerated(fitness, n_bits)


def by_blocks(values: Sequence[float], n_blocks: int, seed: int) -> Case:
    """A sum over blocks, each worth `values[its count of ones]`, which is best only at its ends.

    The blocks' bits are scattered over the string, and half of them are inverted.
    """
    size, table, rng = len(values) - 1, np.array(values), np.random.default_rng(seed)
    order, mask = rng.permutation(size * n_blocks), rng.random(size * n_blocks) < 0.5
    ends = [ones == size for ones in np.flatnonzero(table == table.max())]
    optima = np.repeat(list(product(ends, repeat=n_blocks)), size, axis=1)[:, order.argsort()]
    blocks = order.reshape(n_blocks, size)
    return Case(lambda x: table[(x ^ mask)[:, blocks].sum(axis=2)].sum(axis=1), optima ^ mask)


def hierarchical(levels: int) -> Case:
    """Watson's HIFF: each aligned block of 2, 4, 8… equal bits is worth its length."""

    def fitness(x: Bits) -> Ints:
        ones, total = x.astype(int), np.zeros(len(x), dtype=int)
        for size in 2 ** np.arange(1, levels + 1):
            ones = ones[:, ::2] + ones[:, 1::2]
            total += size * (ones % size == 0).sum(axis=1)
        return total

    return Case(fitness, np.repeat([[False], [True]], 2**levels, axis=1))


def reshaped(shape: Callable[[Floats], Floats], seed: int) -> Case:
    """20 targets of 100 bits, with the count of matching bits passed through `shape`."""
    targets = simulate_targets(20, 100, 5, rng=seed)
    return Case(lambda x: shape(targets(x)), targets.bits)


def unequal(seed: int) -> Case:
    """50 peaks, of which 5 are the highest."""
    targets = simulate_targets(50, 100, 10, rng=seed)
    heights = np.append(np.ones(5), np.random.default_rng(seed).uniform(0.9, 0.999, 45))
    return Case(lambda x: (targets.matches(x) * heights).max(axis=1), targets.bits[:5])


def weighted(seed: int) -> Case:
    bits = simulate_targets(20, 100, 5, rng=seed).bits
    weights = np.random.default_rng(seed).lognormal(size=100)
    return Case(lambda x: -((x[:, None] != bits) @ weights).min(axis=1), bits)


def pitted(n_bits: int, depth: int, seed: int) -> Case:
    targets = simulate_targets(5, n_bits, n_bits // 5, "uniform", rng=seed)
    return Case(Pitted(targets, depth), targets.bits)


_BIPOLAR = (1, 0, 0.36, 0.64, 0.36, 0, 1)  # Goldberg, Deb and Horn's deceptive block

type Family = Callable[[int], Case]

TUNING: dict[str, Family] = {
    "3-SAT, 40 variables": lambda seed: random_sat(40, seed),
    "8 queens": lambda _: solved(Queens(8)),
    "spin glass, 6 × 6": lambda seed: spin_glass(6, seed),
    "spin glass, 10 × 10": lambda seed: spin_glass(10, seed),
    "3-colouring, 20 nodes": lambda seed: colouring(20, 3, 42, seed),
    "bipolar traps, 5 × 6": lambda seed: by_blocks(_BIPOLAR, 5, seed),
    "traps, 10 × 4": lambda seed: by_blocks([3, 2, 1, 0, 4], 10, seed),
    "correlated knapsack, 30": lambda seed: solved(Knapsack.random(30, 0.5, seed, bonus=10)),
    "tight knapsack, 100": lambda seed: solved(Knapsack.random(100, 0.1, seed)),
    "bisection, 20 nodes": lambda seed: bisection(20, 45, seed),
    "pitted targets, 64 bits": lambda seed: pitted(64, 6, seed),
}
HELD_OUT: dict[str, Family] = {
    "3-SAT, 50 variables": lambda seed: random_sat(50, seed),
    "7 queens": lambda _: solved(Queens(7)),
    "spin glass, 8 × 8": lambda seed: spin_glass(8, seed),
    "4-colouring, 16 nodes": lambda seed: colouring(16, 4, 50, seed),
    "max-cut, 50 nodes": lambda seed: max_cut(50, 150, seed),
    "independent set, 50 nodes": lambda seed: independent_set(50, 120, seed),
    "coverage, 5 sets of 32": lambda seed: coverage(32, 5, seed),
    "NK landscape, 48 bits": lambda seed: nk_landscape(48, 3, 10, seed),
    "autocorrelation, 19 bits": lambda _: autocorrelation(19),
    "HIFF, 64 bits": lambda _: hierarchical(6),
    "traps, 10 × 5": lambda seed: by_blocks([4, 3, 2, 1, 0, 5], 10, seed),
    "bipolar traps, 7 × 6": lambda seed: by_blocks(_BIPOLAR, 7, seed),
    "knapsack, 50": lambda seed: solved(Knapsack.random(50, 0.5, seed)),
}
SHAPES: dict[str, Family] = {
    "targets": lambda seed: reshaped(np.asarray, seed),
    "targets, squared": lambda seed: reshaped(np.square, seed),
    "targets, 1 / (1 + distance)": lambda seed: reshaped(lambda f: 1 / (101 - f), seed),
    "targets, terraces of 3 bits": lambda seed: reshaped(lambda f: (f - 100) // 3, seed),
    "unequal peaks": unequal,
    "weighted bits": weighted,
    "pitted targets, 100 bits": lambda seed: pitted(100, 4, seed),
    "OneMax, 200 bits": lambda seed: by_blocks([0, 1], 200, seed),
    "TwoMax, 100 bits": lambda seed: by_blocks([abs(ones - 50) for ones in range(101)], 1, seed),
    "LeadingOnes, 100 bits": lambda _: Case(
        lambda x: x.cumprod(axis=1).sum(axis=1), np.ones((1, 100), dtype=bool)
    ),
    "8 bits of 40 ignored": lambda _: Case(
        lambda x: x[:, 8:].sum(axis=1),
        np.array([[*free, *[True] * 32] for free in product([False, True], repeat=8)]),
    ),
    "Royal Road, 8 × 8": lambda seed: by_blocks([0] * 8 + [8], 8, seed),
}
