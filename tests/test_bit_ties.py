"""Two fitness values tie when only rounding tells them apart, and only then."""

from fractions import Fraction

import numpy as np
import pytest

from mpbil.binary._support.objective import Objective

EVERY = (np.arange(2**12)[:, None] >> np.arange(12) & 1).astype(bool)
WHOLE = np.array([1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 13, 17])
CENTS = np.array([1234, 2345, 3579, 1111, 4690, 5924, 2468, 7035, 9380, 8269, 3456, 6801]) * 7


def optima(fitness, strings, optimum=None):
    objective = Objective(fitness, strings.shape[1], optimum, None, 0)
    for batch in np.array_split(np.random.default_rng(0).permutation(strings), 20):
        objective(batch)
    return sorted(objective.result(0, "generations").xl.tolist())


@pytest.mark.parametrize(
    "weights",
    [
        2 ** np.arange(48),
        2 ** np.arange(62),
        2.0 ** np.arange(52),
        0.5 ** np.arange(48),
        3.0 ** np.arange(31) / 7,
        np.array([2**power for power in range(100)]),
        np.array([Fraction(1, 2**power) for power in range(80)]),
        np.array([10**15] * 20 + [1]),
        np.array([1.1] * 20 + [1e-10]),
    ],
)
def test_the_least_bit_that_the_values_can_hold_counts(weights):
    n_bits = len(weights)
    around = ~np.eye(n_bits + 1, n_bits, dtype=bool)
    assert optima(lambda x: x @ weights, around) == [[True] * n_bits]


@pytest.mark.parametrize(
    "shape", [np.abs, np.square, lambda d: abs(d) / 3, lambda d: -1 / (1 + abs(d))]
)
@pytest.mark.parametrize(
    ("whole", "unit"), [(WHOLE, 0.1), (WHOLE, 1 / 30), (WHOLE, 1e-3 / 7), (CENTS, 0.01 / 7)]
)
def test_sums_that_differ_by_rounding_tie(shape, whole, unit):
    goal = whole[[0, 1, 4, 6, 7]].sum()
    expected = sorted(EVERY[EVERY @ whole == goal].tolist())
    assert len(expected) > 1
    assert optima(lambda x: -shape(x @ (whole * unit) - goal * unit), EVERY) == expected


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("optimum", [None, 2.3])
@pytest.mark.parametrize("penalty", [1, 1e12, 1e30])
def test_ties_follow_the_type_and_ignore_penalties(dtype, optimum, penalty):
    def fitness(x):
        excess = np.maximum(x @ WHOLE - 23, 0).astype(dtype)
        return (x * (WHOLE / 10).astype(dtype)).cumsum(axis=1)[:, -1] - penalty * excess

    assert optima(fitness, EVERY, optimum) == sorted(EVERY[EVERY @ WHOLE == 23].tolist())
