"""The hill-valley test: two points share a valley if the line between them crosses no hill."""

import numpy as np

from mpbil.continuous._support.problem import Problem
from mpbil.continuous.adaptive.near import squared_distances
from mpbil.core import Bits, Floats, Ints

_TRIES = 3  # better neighbours that a point may test


def same_valley(
    problem: Problem, these: Floats, those: Floats, ceilings: Floats, samples: int
) -> Bits:
    """For each pair, whether `samples` points between them all stay under the pair's ceiling."""
    same = np.ones(len(these), dtype=bool)
    # Golden-ratio shares spread evenly, and do not fall on a lattice of minima as halves would.
    for share in (np.arange(samples) * 0.618034 + 0.447214) % 1:
        between = problem.clip(these[same] + share * (those[same] - these[same]))
        same[same] = problem.evaluate(between) <= ceilings[same]
    return same


def link_downhill(problem: Problem, points: Floats, values: Floats) -> Ints:
    """Link each point to a better near neighbour in its valley, or -1. Points come best first."""
    size = len(points)
    unit = problem.to_unit(points)
    near = squared_distances(unit, unit).argsort(axis=1, kind="stable")[:, : 2 * problem.dims + 5]
    better = near < np.arange(size)[:, None]
    rank = better.cumsum(axis=1)
    links = np.full(size, -1)
    for attempt in range(1, _TRIES + 1):
        rows, columns = np.nonzero(better & (rank == attempt) & (links < 0)[:, None])
        others = near[rows, columns]
        same = same_valley(problem, points[rows], points[others], values[rows], samples=1)
        links[rows[same]] = others[same]
    return links


def label_trees(links: Ints) -> Ints:
    """Number the groups that the links form, in the order of their best members."""
    labels = np.cumsum(links < 0) - 1
    for point in np.flatnonzero(links >= 0):
        labels[point] = labels[links[point]]
    return labels
