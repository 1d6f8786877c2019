"""The similarity graph of a cloud of points: W, the degrees and the Laplacian."""

from typing import Any, TypeAlias

import numpy as np

from mpbil.continuous.problem import as_floats
from mpbil.continuous.settings import MAX_POINTS, check_size
from mpbil.core import Floats, Ints
from mpbil.errors import InputError, check_number, check_whole

Matrix: TypeAlias = Any  # a numpy array or a scipy.sparse.csr_array; scipy is slow to import

MAX_DENSE = 5000
_TREE_DIMS = 12  # above this a k-d tree is slower than trying all pairs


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


def squared_distances(these: Floats, those: Floats) -> Floats:
    from scipy.spatial.distance import cdist

    return cdist(these, those, "sqeuclidean")


def similarity(points: object, sigma: float) -> Floats:
    """W, with W[i, j] = exp(-‖xi - xj‖² / 2σ²) and a zero diagonal.

    >>> similarity([0, 1], sigma=1).round(3).tolist()
    [[0.0, 0.607], [0.607, 0.0]]
    """
    rows = check_points(points)
    check_whole("len(points)", len(rows), 1, MAX_DENSE)
    weights = gaussian(squared_distances(rows, rows), check_sigma(sigma) ** 2)
    np.fill_diagonal(weights, 0)
    return weights


def check_sigma(sigma: object) -> float:
    return check_number("sigma", sigma, 1e-150, 1e150)


@np.errstate(over="ignore", under="ignore")
def gaussian(squared: Floats, variance: float | Floats) -> Floats:
    exponent = squared / (-2 * variance)
    # Cut off at 1e-100: products of smaller weights underflow, which is slow and inexact.
    weights: Floats = np.exp(exponent, where=exponent > -230, out=np.zeros_like(exponent))
    return weights


def degrees(weights: Matrix) -> Floats:
    """The diagonal of D: each point's total similarity to the others."""
    return np.asarray(weights.sum(axis=1), dtype=float)


def laplacian(weights: Matrix, *, normalised: bool = True) -> Matrix:
    """D - W, or D^-½ (D - W) D^-½. A point with no link gets a row of zeros.

    >>> laplacian(np.array([[0, 2], [2, 0]]), normalised=False).tolist()
    [[2.0, -2.0], [-2.0, 2.0]]
    """
    from scipy import sparse

    degree = degrees(weights)
    diagonal: Any = sparse.diags_array if sparse.issparse(weights) else np.diag
    plain = diagonal(degree) - weights
    if not normalised:
        return plain
    inverse_root = 1 / np.sqrt(np.where(degree > 0, degree, 1))
    return plain * inverse_root[:, None] * inverse_root


def nearest(points: Floats, among: Floats, count: int) -> tuple[Floats, Ints]:
    """For each point, the distances and indices of the `count` nearest rows of `among`."""
    from scipy.spatial import KDTree

    if points.shape[1] <= _TREE_DIMS:
        distances, indices = KDTree(among).query(points, range(1, count + 1))
        return np.asarray(distances), np.asarray(indices)
    centre = among.mean(axis=0)
    points, among = points - centre, among - centre
    half_norms = (among**2).sum(axis=1) / 2
    parts = []
    for block in np.array_split(points, 1 + len(points) * len(among) // 1_000_000):
        near = np.argpartition(half_norms - block @ among.T, count - 1, axis=1)[:, :count]
        exact = np.linalg.norm(among[near] - block[:, None], axis=2)
        order = exact.argsort(axis=1, kind="stable")
        parts.append((np.take_along_axis(exact, order, 1), np.take_along_axis(near, order, 1)))
    return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])


def neighbour_graph(points: Floats, neighbours: int, sigma: float | None) -> tuple[Matrix, float]:
    """A sparse W that links each point to its nearest neighbours, and the typical kernel width.

    Without `sigma` each point's own neighbours set its width (Zelnik-Manor and Perona's idea).
    """
    from scipy import sparse

    size = len(points)
    neighbours = min(neighbours, size - 1)
    if neighbours == 0:
        return sparse.csr_array((1, 1)), sigma or 1.0
    distances, indices = nearest(points, points, neighbours + 1)
    distances, indices = distances[:, 1:], indices[:, 1:]
    own = np.maximum(distances[:, (neighbours - 1) // 3], 1e-150)
    widths = own if sigma is None else np.full(size, sigma)
    weights = gaussian(distances**2, widths[:, None] * widths[indices])
    weights[indices == np.arange(size)[:, None]] = 0
    rows = np.arange(0, weights.size + 1, neighbours)
    one_way = sparse.csr_array((weights.ravel(), indices.ravel(), rows), shape=(size, size))
    return (one_way + one_way.T) / 2, float(np.median(widths))
