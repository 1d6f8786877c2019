"""The similarity graph of a cloud of points: W, the degrees and the Laplacian."""

from dataclasses import dataclass
from typing import Any

import numpy as np
lazy from scipy import sparse
lazy from scipy.spatial.distance import pdist, squareform

from mpbil.continuous._support.distances import nearest as nearest
from mpbil.continuous._support.distances import squared_distances as squared_distances
from mpbil.continuous._support.limits import MAX_POINTS, check_size
from mpbil.continuous._support.problem import as_floats
from mpbil.core import Floats, Ints
from mpbil.errors import InputError, check_number, check_whole

type Matrix = Any  # a numpy array or a scipy.sparse.csr_array; scipy is slow to import

MAX_DENSE = 5000
_TREE_DIMS = 12  # above this a k-d tree is slower than trying all pairs
_FULL_GRAPH = 1000  # nodes
_NEIGHBOURS = 12
_FAINT = 1e-4


@dataclass(frozen=True)
class Graph:
    nodes: Ints  # the point that each row of W stands for
    node_of: Ints  # each point's row
    weights: Matrix
    sigma: float


def check_points(points: object, name: str = "points") -> Floats:
    """`points` as rows of floats. A flat list is a list of points on a line."""
    rows = as_floats(name, points)
    if rows.ndim == 1:
        rows = rows[:, None]
    if rows.ndim != 2 or rows.size == 0 or len(rows) > MAX_POINTS:
        raise InputError(
            "points_shape",
            "{name} must be a table of 1 to {limit} points, one in each row.",
            name=name,
            limit=MAX_POINTS,
        )
    check_size(name, *rows.shape)
    usable = (np.abs(rows) <= 1e150).all(axis=1)  # squared distances must not overflow
    if not usable.all():
        raise InputError(
            "points_not_finite",
            "Row {row} of {name} has a value that is missing, infinite or beyond 1e150. "
            "Correct or remove it.",
            name=name,
            row=int(usable.argmin()) + 1,
        )
    return rows


def similarity(points: object, sigma: float) -> Floats:
    """W, with W[i, j] = exp(-‖xi - xj‖² / 2σ²) and a zero diagonal.

    >>> similarity([0, 1], sigma=1).round(3).tolist()
    [[0.0, 0.607], [0.607, 0.0]]
    """

    rows = check_points(points)
    check_whole("len(points)", len(rows), 1, MAX_DENSE)
    weights: Floats = squareform(gaussian(pdist(rows, "sqeuclidean"), check_sigma(sigma) ** 2))
    return weights


def check_sigma(sigma: object) -> float:
    return check_number("sigma", sigma, 1e-150, 1e150)


@np.errstate(over="ignore", under="ignore")
def gaussian(squared: Floats, variance: float | Floats) -> Floats:
    # Cut off near 1e-100: products of smaller weights underflow, which is slow and inexact.
    exponent = np.maximum(squared / (-2 * variance), -230)
    weights: Floats = np.exp(exponent) * (exponent > -230)
    return weights


def degrees(weights: Matrix) -> Floats:
    """The diagonal of D: each point's total similarity to the others."""
    return np.asarray(weights.sum(axis=1), dtype=float)


def laplacian(weights: Matrix, *, normalised: bool = True) -> Matrix:
    """D - W, or D^-½ (D - W) D^-½. A point with no link gets a row of zeros.

    >>> laplacian(np.array([[0, 2], [2, 0]]), normalised=False).tolist()
    [[2.0, -2.0], [-2.0, 2.0]]
    """

    degree = degrees(weights)
    diagonal: Any = sparse.diags_array if sparse.issparse(weights) else np.diag
    plain = diagonal(degree) - weights
    return balanced(plain, root_mass(degree)) if normalised else plain


def root_mass(mass: Floats | Ints) -> Floats:
    return np.sqrt(np.where(mass > 0, mass, 1.0))


def balanced(matrix: Matrix, roots: Floats) -> Matrix:
    """`matrix` with each row and each column divided by its entry of `roots`."""
    return matrix * (1 / roots[:, None]) * (1 / roots)


def build_graph(points: Floats, sigma: float | None) -> Graph:
    """The full W for few points; for many, one that stands in for it in bounded memory."""
    everyone = np.arange(len(points))
    if sigma is None:
        # Repeats would be each other's only neighbours, so they make one node.
        _, firsts, copy_of = np.unique(points, axis=0, return_index=True, return_inverse=True)
        nodes = np.sort(firsts)
        node_of = firsts.argsort().argsort()[copy_of]
        return Graph(nodes, node_of, *_neighbour_weights(points[nodes], None))
    if len(points) <= _FULL_GRAPH:
        return Graph(everyone, everyone, similarity(points, sigma), sigma)
    if (cover := _cover(points, sigma / 2)) is None:
        return Graph(everyone, everyone, *_neighbour_weights(points, sigma))
    # Points much nearer than σ look alike to the kernel. A link sums those of the merged points.
    centres, centre_of = cover
    sizes = np.bincount(centre_of)
    weights = similarity(points[centres], sigma) * sizes[:, None] * sizes
    return Graph(centres, centre_of, weights + np.diag(sizes * (sizes - 1)), sigma)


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


def _neighbour_weights(points: Floats, sigma: float | None) -> tuple[Matrix, float]:
    """A sparse W that links each point to its nearest neighbours, and the typical kernel width.

    Without `sigma` each point's own neighbours set its width (Zelnik-Manor and Perona's idea).
    """

    size = len(points)
    neighbours = min(_NEIGHBOURS, size - 1)
    if neighbours == 0:
        return sparse.csr_array((1, 1)), 1.0
    distances, indices = nearest(points, points, neighbours + 1)
    distances, indices = distances[:, 1:], indices[:, 1:]
    # Fainter links than _FAINT would give eigenvalues that an iterative solver cannot part.
    if sigma is None:
        widths = np.maximum(0.7 * distances[:, neighbours // 3], 1e-150)
        weights = np.maximum(gaussian(distances**2, widths[:, None] * widths[indices]), _FAINT)
        sigma = float(np.median(widths))
    else:
        weights = gaussian(distances**2, sigma**2)
        weights[weights < _FAINT] = 0
    rows = np.arange(0, weights.size + 1, neighbours)
    one_way: Matrix = sparse.csr_array((weights.ravel(), indices.ravel(), rows), shape=(size, size))
    # A link that only one end chose counts for little: stray points make such links across gaps.
    return 0.9 * one_way.minimum(one_way.T) + 0.1 * one_way.maximum(one_way.T), sigma
