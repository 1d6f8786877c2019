"""Distances between points."""

import numpy as np
lazy from scipy.spatial import KDTree
lazy from scipy.spatial.distance import cdist

from mpbil.core import Floats, Ints


def squared_distances(these: Floats, those: Floats) -> Floats:
    return cdist(these, those, "sqeuclidean")


def nearest(points: Floats, among: Floats, count: int) -> tuple[Floats, Ints]:
    distances, indices = KDTree(among).query(points, range(1, count + 1))
    return np.asarray(distances), np.asarray(indices)
