"""Fitness functions that are not the thesis's, each with all of its optima known."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from mpbil.binary import simulate_targets
from mpbil.core import Bits, Floats


@dataclass(frozen=True)
class Problem:
    fitness: Callable[[Bits], Floats]
    n_bits: int
    n_optima: int
    optimum: float


def reshaped(shape: Callable[[Floats], Floats], seed: int) -> Problem:
    """20 targets of 100 bits, with the count of matching bits passed through `shape`."""
    targets = simulate_targets(20, 100, 5, rng=seed)
    return Problem(lambda x: shape(targets(x)), 100, 20, float(shape(np.array(100.0))))


def unequal(seed: int) -> Problem:
    """50 peaks, of which 5 are the highest."""
    targets = simulate_targets(50, 100, 10, rng=seed)
    heights = np.append(np.ones(5), np.random.default_rng(seed).uniform(0.9, 0.999, 45))
    return Problem(lambda x: (targets.matches(x) * heights).max(axis=1), 100, 5, 100)


def weighted(seed: int) -> Problem:
    bits = simulate_targets(20, 100, 5, rng=seed).bits
    weights = np.random.default_rng(seed).lognormal(size=100)
    return Problem(lambda x: -((x[:, None] != bits) @ weights).min(axis=1), 100, 20, 0)


def rugged(seed: int) -> Problem:
    """5 targets, with a pit two or four bits deep under most other strings."""
    targets = simulate_targets(5, 100, 20, rng=seed)
    keys = np.random.default_rng(seed).integers(1000, size=100)

    def fitness(x: Bits) -> Floats:
        matches = targets(x)
        return np.where(matches == 100, matches, matches - 2 * (x @ keys % 3))

    return Problem(fitness, 100, 5, 100)


def by_blocks(values: Sequence[float], n_blocks: int) -> Problem:
    """A sum over blocks, each worth `values[its count of ones]`. The best is at an end."""
    size, table = len(values) - 1, np.array(values, dtype=float)
    n_optima = int((table == table.max()).sum()) ** n_blocks
    return Problem(
        lambda x: table[x.reshape(len(x), n_blocks, size).sum(axis=2)].sum(axis=1),
        size * n_blocks,
        n_optima,
        table.max() * n_blocks,
    )


def enumerated(fitness: Callable[[Bits], Floats], n_bits: int) -> Problem:
    values = fitness((np.arange(2**n_bits)[:, None] >> np.arange(n_bits) & 1).astype(bool))
    best = float(np.nanmax(values))
    return Problem(fitness, n_bits, int((values == best).sum()), best)


def max_cut(seed: int) -> Problem:
    first, second = np.random.default_rng(seed).integers(20, size=(2, 50))
    return enumerated(lambda x: (x[:, first] != x[:, second]).sum(axis=1), 20)


def knapsack(seed: int) -> Problem:
    """A load that is too heavy has no value at all."""
    weight, worth = np.random.default_rng(seed).integers(1, 20, size=(2, 20))
    return enumerated(lambda x: np.where(x @ weight <= weight.sum() // 3, x @ worth, np.nan), 20)


PROBLEMS: dict[str, Callable[[int], Problem]] = {
    "targets × 1e-9 − 5": lambda seed: reshaped(lambda f: f * 1e-9 - 5, seed),
    "targets × 1e12": lambda seed: reshaped(lambda f: f * 1e12, seed),
    "targets, squared": lambda seed: reshaped(np.square, seed),
    "targets, −distance²": lambda seed: reshaped(lambda f: -((100 - f) ** 2), seed),
    "targets, 1 / (1 + distance)": lambda seed: reshaped(lambda f: 1 / (101 - f), seed),
    "targets, terraces of 3 bits": lambda seed: reshaped(lambda f: (f - 100) // 3, seed),
    "unequal peaks": unequal,
    "weighted bits": weighted,
    "rugged targets": rugged,
    "OneMax, 200 bits": lambda _: by_blocks([0, 1], 200),
    "TwoMax, 100 bits": lambda _: by_blocks([abs(ones - 50) for ones in range(101)], 1),
    "LeadingOnes, 100 bits": lambda _: Problem(
        lambda x: x.cumprod(axis=1).sum(axis=1), 100, 1, 100
    ),
    "8 bits of 40 ignored": lambda _: Problem(lambda x: x[:, 8:].sum(axis=1), 40, 256, 32),
    "Royal Road, 8 × 8": lambda _: by_blocks([0] * 8 + [8], 8),
    "traps, 10 × 4": lambda _: by_blocks([3, 2, 1, 0, 4], 10),
    "bipolar traps, 5 × 6": lambda _: by_blocks([1, 0, 0.36, 0.64, 0.36, 0, 1], 5),
    "Ising ring, 64 bits": lambda _: Problem(
        lambda x: (x == np.roll(x, 1, 1)).sum(axis=1), 64, 2, 64
    ),
    "max-cut, 20 bits": max_cut,
    "knapsack, 20 bits": knapsack,
}
