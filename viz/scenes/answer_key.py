"""Which true minimum a point belongs to. Only the answer key of a built-in function knows."""

import numpy as np

from mpbil.continuous._support.distances import squared_distances
from mpbil.core import Floats, Ints
from viz.runs.landscape import Landscape

_NEAR = 0.1  # of the box: no point further than this counts as being at a minimum
_WAY_DOWN = np.linspace(0, 1, 40)[:, None, None]


def nearest_minimum(landscape: Landscape, points: Floats, near_only: bool = True) -> Ints:
    """For each point, the true minimum that it lies by, or -1."""
    assert landscape.known is not None
    minima = landscape.known.minima / landscape.width
    apart = squared_distances(minima, minima) + np.diag(np.full(len(minima), np.inf))
    reach = np.minimum(apart.min(axis=1) / 4, _NEAR**2 * landscape.dims / 2)
    squared = squared_distances(points / landscape.width, minima)
    nearest = squared.argmin(axis=1)
    return np.where((squared.min(axis=1) <= reach[nearest]) | (not near_only), nearest, -1)


def valley_of(landscape: Landscape, points: Floats) -> Ints:
    """The nearest true minimum, if the straight way to it climbs no hill; or else -1."""
    assert landscape.known is not None
    nearest = nearest_minimum(landscape, points, near_only=False)
    ways = points + _WAY_DOWN * (landscape.known.minima[nearest] - points)
    heights = landscape(ways.reshape(-1, landscape.dims).T).reshape(len(ways), len(points))
    climbs = heights - np.minimum.accumulate(heights)
    drop = heights[0] - heights[-1]
    return np.where(climbs.max(axis=0) <= 0.05 * drop + 1e-9, nearest, -1)


def reached(landscape: Landscape, ends: Floats) -> Ints:
    """The true minimum that each end is at, as closely as the scores ask; or else -1."""
    assert landscape.known is not None
    found = [landscape.known.score(end[None]).found for end in ends]
    return np.array([row.argmax() if row.any() else -1 for row in found], dtype=int)
