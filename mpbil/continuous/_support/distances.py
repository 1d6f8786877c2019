"""Distances between points, and each point's nearest neighbours."""

import math

import numpy as np
lazy from scipy.spatial import KDTree
lazy from scipy.spatial.distance import cdist

from mpbil.core import Floats, Ints

_TREE_DIMS = 12  # above this a k-d tree is slower than trying all pairs
_BLOCK = 64  # points whose neighbours are sought at once, so that their scores stay in the cache
_FEW = 1000  # rows; up to this many it is fastest to take every distance


def squared_distances(these: Floats, those: Floats) -> Floats:
    return cdist(these, those, "sqeuclidean")


def nearest(points: Floats, among: Floats, count: int) -> tuple[Floats, Ints]:
    """For each point, the distances and indices of the `count` nearest rows of `among`."""
    if points.shape[1] <= _TREE_DIMS:
        distances, indices = KDTree(among).query(points, range(1, count + 1))
        return np.asarray(distances), np.asarray(indices)
    blocks = np.array_split(points, 1 + len(points) // _BLOCK)
    found: list[Ints]
    if len(among) <= max(_FEW, 4 * count):
        squared = [squared_distances(block, among) for block in blocks]
        found = [np.argpartition(part, count - 1, axis=1)[:, :count] for part in squared]
    else:
        sieve = _Sieve(among, count)
        found = [sieve.nearest(block) for block in blocks]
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

    def __init__(self, among: Floats, count: int) -> None:
        size, dims = among.shape
        self.count, self.piles = count, max(8 * math.isqrt(size), 2 * count + 4)
        self.centre = np.median(among, axis=0)
        self.unit = float(np.abs(among - self.centre).max()) or 1.0
        centred = (among - self.centre) / self.unit
        # A product with (x, 1) gives half the squared distance from x, less a constant: a score.
        rows = np.zeros((math.ceil(size / self.piles), self.piles, dims + 1))
        rows[..., -1] = 1e30  # the last layer's empty places
        rows.reshape(-1, dims + 1)[:size] = np.column_stack([-centred, (centred**2).sum(1) / 2])
        self.by_pile = rows.transpose(1, 0, 2).copy()
        self.double = rows.transpose(0, 2, 1).copy()
        self.single = self.double.astype(np.float32)

    @np.errstate(over="ignore", invalid="ignore")
    def nearest(self, points: Floats) -> Ints:
        """In single precision, and again in double for the points that it leaves in doubt."""
        centred = (points - self.centre) / self.unit
        lifted = np.column_stack([centred, np.ones(len(points))])
        indices, worst, rival = self._search(lifted, self.single)
        norms = (centred**2).sum(axis=1)
        rounding = (lifted.shape[1] + 2) * 2.0**-21 * (norms + np.abs(worst)) + 1e-30
        if len(doubtful := np.flatnonzero(~(rival - worst > rounding))):
            indices[doubtful] = self._search(lifted[doubtful], self.double)[0]
        return indices

    def _search(self, lifted: Floats, layers: Floats) -> tuple[Ints, Floats, Floats]:
        """The nearest rows, the worst of their scores, and the best in the piles left unopened."""
        rough = lifted.astype(layers.dtype)
        least = rough @ layers[0]
        scores = np.empty_like(least)
        for layer in layers[1:]:
            np.minimum(least, np.matmul(rough, layer, out=scores), out=least)
        opened = self.count + 3  # the spare ones leave few points in doubt
        piles = np.argpartition(least, opened, axis=1)
        held = self.by_pile[piles[:, :opened]].reshape(len(lifted), -1, lifted.shape[1])
        exact = np.matvec(held, lifted)
        best = np.argpartition(exact, self.count - 1, axis=1)[:, : self.count]
        pile, layer = np.divmod(best, len(layers))
        each = np.arange(len(lifted))
        indices = layer * self.piles + piles[each[:, None], pile]
        return indices, exact[each, best[:, -1]], least[each, piles[:, opened]]
