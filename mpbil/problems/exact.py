"""Every best assignment of a sum of small terms, by dynamic programming (bucket elimination)."""

from collections.abc import Iterable, Sequence

import numpy as np

from mpbil.core import Ints

type Term = tuple[Sequence[int], Ints]  # distinct variables, and a table with an axis for each


def best_assignments(n_variables: int, n_values: int, terms: Iterable[Term]) -> Ints:
    """All the rows of values that maximise the sum of `terms`.

    The last variable is eliminated first. Memory grows as `n_values` to the power of the most
    earlier variables that are tied to later ones, so number neighbours close together.

    >>> best_assignments(3, 2, [((0, 1), np.eye(2, dtype=int)), ((2,), np.array([0, 5]))]).tolist()
    [[0, 0, 1], [1, 1, 1]]
    """
    buckets: list[list[Term]] = [[] for _ in range(n_variables)]
    for variables, table in terms:
        in_order = table.transpose(np.argsort(variables).tolist())
        buckets[max(variables)].append((sorted(variables), in_order))
    for last in reversed(range(n_variables)):
        scope = sorted({last}.union(*(variables for variables, _ in buckets[last])))
        total = np.zeros([n_values] * len(scope), dtype=np.int16)
        for variables, table in buckets[last]:
            total = total + table.reshape([n_values if v in variables else 1 for v in scope])
        if rest := scope[:-1]:
            buckets[rest[-1]].append((rest, np.maximum.reduce([*np.moveaxis(total, -1, 0)])))

    rows = np.zeros((1, 0), dtype=int)
    for bucket in buckets:
        worth = np.zeros((len(rows), n_values), dtype=int)
        for variables, table in bucket:
            worth += table[tuple(rows[:, variables[:-1]].T)]
        row, value = np.nonzero(worth == worth.max(axis=1, keepdims=True))
        rows = np.column_stack([rows[row], value])
    return rows
