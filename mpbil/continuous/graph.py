"""The similarity graph of a cloud of points: W, the degrees and the Laplacian."""

from typing import Any

import numpy as np
lazy from scipy import sparse

from mpbil.continuous._support.eigen import Matrix, balanced, root_mass
from mpbil.continuous._support.large_graphs import Kernel, all_weights
from mpbil.continuous._support.points import check_points
from mpbil.core import Floats
from mpbil.errors import check_number, check_whole
from mpbil.rules import Rule, apply_rule

MAX_DENSE = 5000


@np.errstate(over="ignore", under="ignore")
def gaussian(distance: Floats, sigma: float | Floats) -> Floats:
    """exp(-d² / 2σ²), cut off near 1e-100: products of smaller weights underflow."""
    exponent = np.maximum((distance / sigma) ** 2 / -2, -230)
    weights: Floats = np.exp(exponent) * (exponent > -230)
    return weights


def checked_kernel(kernel: str | Rule) -> Kernel:
    """The Gaussian by its name, or a caller's function with each of its answers checked."""
    if isinstance(kernel, str):
        return gaussian

    def checked(distance: Floats, sigma: float | Floats) -> Floats:
        return apply_rule("kernel", lambda: kernel(distance, sigma), distance.shape, 0, 1e100)

    return checked


def similarity(points: object, sigma: float) -> Floats:
    """W, with W[i, j] = exp(-‖xi - xj‖² / 2σ²) and a zero diagonal.

    >>> similarity([0, 1], sigma=1).round(3).tolist()
    [[0.0, 0.607], [0.607, 0.0]]
    """
    rows = check_points(points)
    check_whole("len(points)", len(rows), 1, MAX_DENSE)
    return all_weights(rows, check_sigma(sigma), gaussian)


def check_sigma(sigma: object) -> float:
    return check_number("sigma", sigma, 1e-150, 1e150)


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
