"""How close a model is to a found optimum, under each reading of the thesis (4.6, 5.3)."""

import numpy as np
from numpy.typing import ArrayLike

from mpbil.binary._support.kernels import nearest_distance, overlap, pack
from mpbil.core import Bits, Floats
from mpbil.errors import check_choice


def elimination_scores(rule: str, p: ArrayLike, found: ArrayLike) -> Floats:
    """The score of each model (rows) against each found optimum t (columns).

    proximity: 1 − mean|p − t|. euclidean: 1 − ‖p − t‖/√L. sum_ratio: Σp/Σt, with Σt at least 1.

    >>> elimination_scores("proximity", [1, 1, 0, 0], [[1, 1, 0, 0], [0, 0, 1, 1]])
    array([[1., 0.]])
    >>> elimination_scores("sum_ratio", [1, 1, 0, 0], [[1, 1, 0, 0], [0, 0, 1, 1]])
    array([[1., 1.]])
    """
    check_choice("rule", rule, ("proximity", "euclidean", "sum_ratio"))
    models = np.atleast_2d(np.asarray(p, dtype=float))
    optima = np.atleast_2d(np.asarray(found, dtype=bool))
    n_bits, ones = models.shape[1], optima.sum(axis=1)
    if rule == "sum_ratio":
        scores = models.sum(axis=1, keepdims=True) / np.maximum(ones, 1)
    elif rule == "proximity":  # t is 0 or 1, so |p − t| = p + t − 2pt
        apart = models.sum(axis=1, keepdims=True) + ones - 2 * overlap(models, optima)
        scores = 1 - apart / n_bits
    else:
        apart = (models**2).sum(axis=1, keepdims=True) + ones - 2 * overlap(models, optima)
        scores = 1 - np.sqrt(np.maximum(apart, 0) / n_bits)
    return np.asarray(scores)


def is_explained(strings: Bits, fitness: Floats, found: Bits, optimum: float) -> Bits:
    """Whether each string's fitness is just its match with the nearest found optimum.

    One that scores higher must be nearer to a target that is still missing.
    """
    explained: Bits = fitness == optimum - nearest_distance(pack(strings), pack(found))
    return explained
