"""The exact solvers, against published counts and against trying every string."""

import numpy as np
import pytest

from mpbil.problems.puzzles import Colouring, Knapsack, Queens, SpinGlass

AUSTRALIA = ((0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (2, 4), (3, 4), (2, 5), (4, 5))


def test_queens_have_their_known_counts():
    counts = [len(Queens(size).solutions()) for size in range(1, 10)]
    assert counts == [1, 0, 0, 2, 10, 4, 40, 92, 352]


@pytest.mark.parametrize(
    "puzzle",
    [
        Queens(5),
        Knapsack.random(14, 0.4, seed=0),
        Knapsack.random(14, 0.5, seed=1, bonus=10),
        Knapsack((9, 1, 2), (5, 1, 1), 2),
        Colouring(7, AUSTRALIA, 3),
        Colouring(6, AUSTRALIA, 2),
        Colouring(7, AUSTRALIA, 4, given=(0, 1)),
        SpinGlass.random(4, seed=0),
        SpinGlass.random(4, seed=1, periodic=True),
    ],
)
def test_the_solver_gives_the_best_of_all_strings(puzzle):
    every = (np.arange(2**puzzle.n_bits)[:, None] >> np.arange(puzzle.n_bits) & 1).astype(bool)
    values = puzzle(every)
    assert sorted(puzzle.solutions().tolist()) == sorted(every[values == values.max()].tolist())
