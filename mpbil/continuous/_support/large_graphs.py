"""Graphs that stand in for the full W: of each point's neighbours, or of merged points."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
lazy from scipy import sparse
lazy from scipy.spatial.distance import pdist, squareform

from mpbil.continuous._support.distances import nearest, squared_distances
from mpbil.continuous._support.eigen import Matrix
from mpbil.core import Floats, Ints

type Kernel = Callable[[Floats, float | Floats], Floats]

_FULL_GRAPH = 1000  # nodes
_NEIGHBOURS = 12
_FAINT = (
    1e-4  # of the heaviest link; an iterative solver cannot part the eigenvalues of fainter ones
)


@dataclass(frozen=True)
class Graph:
    nodes: Ints  # the point that each row of W stands for
    node_of: Ints  # each point's row
    weights: Matrix
    sigma: float | Floats  # or each node's own width

    @property
    def sizes(self) -> Ints:
        """How many points each node stands for."""
        return np.bincount(self.node_of)


def link(points: Floats, sigma: float | None, kernel: Kernel) -> Graph:
    """The full W for few points; for many, or with no `sigma`, one that stands in for it."""
    everyone = np.arange(len(points))
    if sigma is None:
        # Repeats would be each other's only neighbours, so they make one node.
        _, firsts, copy_of = np.unique(points, axis=0, return_index=True, return_inverse=True)
        nodes = np.sort(firsts)
        node_of = firsts.argsort().argsort()[copy_of]
        return Graph(nodes, node_of, *_neighbour_weights(points[nodes], None, kernel))
    if len(points) <= _FULL_GRAPH:
        return Graph(everyone, everyone, all_weights(points, sigma, kernel), sigma)
    if (cover := _cover(points, sigma / 2)) is None:
        return Graph(everyone, everyone, *_neighbour_weights(points, sigma, kernel))
    # Points much nearer than σ look alike to the kernel. A link sums those of the merged points.
    centres, centre_of = cover
    sizes = np.bincount(centre_of)
    weights = all_weights(points[centres], sigma, kernel) * sizes[:, None] * sizes
    within = kernel(np.zeros(1), sigma) * sizes * (sizes - 1)
    return Graph(centres, centre_of, weights + np.diag(within), sigma)


def all_weights(points: Floats, sigma: float, kernel: Kernel) -> Floats:
    weights: Floats = squareform(kernel(pdist(points), sigma))
    return weights


def _cover(points: Floats, radius: float) -> tuple[Ints, Ints] | None:
    """A few points with every other within `radius` of one, and each point's nearest of them."""
    nodes, node_of = [0], np.zeros(len(points), dtype=np.intp)
    gaps = squared_distances(points[:1], points)[0]
    while gaps[farthest := int(gaps.argmax())] > radius**2:
        if len(nodes) == _FULL_GRAPH:
            return None
        new_gaps = squared_distances(points[[farthest]], points)[0]
        node_of[new_gaps < gaps] = len(nodes)
        gaps = np.minimum(gaps, new_gaps)
        nodes.append(farthest)
    return np.array(nodes), node_of


def _neighbour_weights(
    points: Floats, sigma: float | None, kernel: Kernel
) -> tuple[Matrix, float | Floats]:
    """A sparse W that links each point to its nearest neighbours, and the kernel's widths.

    Without `sigma` each point's own neighbours set its width (Zelnik-Manor and Perona's idea).
    """
    size = len(points)
    neighbours = min(_NEIGHBOURS, size - 1)
    if neighbours == 0:
        return sparse.csr_array((1, 1)), 1.0
    distances, indices = nearest(points, points, neighbours + 1)
    distances, indices = distances[:, 1:], indices[:, 1:]
    if sigma is None:
        widths = _own_widths(np.maximum(distances, 1e-150))
        weights = kernel(distances, np.sqrt(widths[:, None] * widths[indices]))
        weights = np.maximum(weights, _FAINT * _heaviest(weights))
    else:
        weights = kernel(distances, sigma)
        weights = weights * (weights >= _FAINT * _heaviest(weights))
    rows = np.arange(0, weights.size + 1, neighbours)
    one_way: Matrix = sparse.csr_array((weights.ravel(), indices.ravel(), rows), shape=(size, size))
    # A link that only one end chose counts for little: stray points make such links across gaps.
    return 0.9 * one_way.minimum(one_way.T) + 0.1 * one_way.maximum(one_way.T), sigma or widths


def _heaviest(weights: Floats) -> float:
    """The power of ten at or above the largest weight: 1 for a kernel like the Gaussian."""
    return float(10 ** np.ceil(np.log10(weights.max() or 1)))


def _own_widths(distances: Floats) -> Floats:
    """Most of the way to the fifth neighbour, or to the last one in a smaller group.

    A group ends where the distances jump. Among evenly scattered points, the next neighbour is r
    times as far as the j-th with a chance of r^-j at most, so a less likely jump is a real gap.
    """
    size, neighbours = distances.shape
    everyone, ranks = np.arange(size), np.arange(neighbours - 1)
    usual = neighbours // 3
    if usual == 0:
        return 0.7 * distances[:, 0]
    inner, outer = distances[:, :-1], distances[:, 1:]
    chances = (inner / outer) ** (ranks + 1)
    if np.median(chances.min(axis=1)) < 0.03:  # most points have one: they come in small groups
        typical = np.median(inner[everyone, chances.argmin(axis=1)])
        gaps = (chances < 0.15) & (outer > 2 * typical)
    else:  # among large groups, a small one must be far away, and as dense or beyond doubt
        typical = np.median(distances[:, usual])
        unlikely = np.where(inner < 5 * typical, 0.01, 1e-3 / size)
        gaps = (chances < unlikely) & (outer > 10 * typical)
    rank = np.where(gaps, ranks, usual).min(axis=1).clip(max=usual)
    return np.asarray(0.7 * distances[everyone, rank])
