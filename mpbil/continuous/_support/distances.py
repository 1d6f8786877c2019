"""Distances between points, and each point's nearest neighbours."""

import math

import numpy as np
lazy from scipy.spatial import KDTree
lazy from scipy.spatial.distance import cdist

from mpbil.core import Floats, Ints

_TREE_DIMS = 12  # above this a k-d tree is slower than trying all pairs
_BLOCK = 128  # points whose neighbours are sought at once
_SLICE = 512  # candidates scored at once, so that their scores stay in the cache


def squared_distances(these: Floats, those: Floats) -> Floats:
    return cdist(these, those, "sqeuclidean")


def nearest(points: Floats, among: Floats, count: int) -> tuple[Floats, Ints]:
    """For each point, the distances and indices of the `count` nearest rows of `among`."""
    if points.shape[1] <= _TREE_DIMS:
        distances, indices = KDTree(among).query(points, range(1, count + 1))
        return np.asarray(distances), np.asarray(indices)
    blocks = np.array_split(points, 1 + len(points) // _BLOCK)
    if len(among) <= 2 * max(_SLICE, count):
        squared = [squared_distances(block, among) for block in blocks]
        found = [np.argpartition(part, count - 1, axis=1)[:, :count] for part in squared]
    else:
        sieve = _Sieve(among, max(_SLICE, count))
        found = [sieve.nearest(block, count) for block in blocks]
    exact = np.concatenate(
        [
            np.linalg.norm(among[near] - block[:, None], axis=2)
            for block, near in zip(blocks, found, strict=True)
        ]
    )
    indices = np.concatenate(found)
    order = np.lexsort((indices, exact))
    return np.take_along_axis(exact, order, 1), np.take_along_axis(indices, order, 1)


class _Sieve:
    """Rows dealt into piles. The n nearest rows lie in the n piles whose nearest row is nearest."""

    def __init__(self, among: Floats, fewest_piles: int) -> None:
        size, dims = among.shape
        self.centre = np.median(among, axis=0)
        centred = among - self.centre
        self.piles = fewest_piles * math.ceil(math.sqrt(200 * size) / fewest_piles)
        self.piles = min(self.piles, size)
        # A product with (x, 1) gives half the squared distance from x, less a constant.
        self.rows = np.zeros((math.ceil(size / self.piles) * self.piles, dims + 1))
        self.rows[:size] = np.column_stack([-centred, (centred**2).sum(axis=1) / 2])
        self.rows[size:, -1] = np.finfo(float).max
        self.layers = self.rows.reshape(-1, self.piles, dims + 1)
        self.by_pile = self.layers.transpose(1, 0, 2).copy()

    def nearest(self, points: Floats, count: int) -> Ints:
        lifted = np.column_stack([points - self.centre, np.ones(len(points))])
        least = np.full((self.piles, len(points)), np.inf)
        columns = lifted.T.copy()
        for first in range(0, self.piles, _SLICE):
            part = least[first : first + _SLICE]
            for layer in self.layers[:, first : first + _SLICE]:
                np.minimum(part, layer @ columns, out=part)
        piles = np.argpartition(least.T.copy(), count - 1, axis=1)[:, :count]
        held = self.by_pile[piles].reshape(len(points), -1, lifted.shape[1])
        best = np.argpartition(np.matvec(held, lifted), count - 1, axis=1)[:, :count]
        pile, layer = np.divmod(best, len(self.layers))
        indices: Ints = layer * self.piles + np.take_along_axis(piles, pile, 1)
        return indices
