"""Two experiments on a graph: averaging over neighbours, and carrying a point between groups."""

from dataclasses import dataclass

import numpy as np

from mpbil.continuous import SpectralSettings
from mpbil.continuous._support.distances import squared_distances
from mpbil.continuous.cluster_steps import Embedding
from mpbil.continuous.spectral import embed
from mpbil.core import Floats, Ints

COLLAPSED = 0.04  # groups that have shrunk to this share of their size look like dots
_MERGING = 0.7  # of their first distances: weakly linked groups pull each other in, slowly
_SHOWN_TIMES = (1, 2, 3, 10, 30, 100, 300, 1000, 3000)
_MOST_PRODUCTS = 10**8  # weights times rounds


@dataclass(frozen=True)
class Averaged:
    times: int
    values: Floats  # a row for each point
    left: float  # how far a group's values spread, as a share of their first spread


def average(embedding: Embedding, values: Floats) -> Floats:
    """Each node's weighted mean of its neighbours' values. One with no link keeps its own."""
    degrees = embedding.degrees[:, None]
    means: Floats = np.divide(
        embedding.weights @ values, degrees, out=values.copy(), where=degrees > 0
    )
    return means


def averagings(embedding: Embedding, values: Floats, labels: Ints, places: bool) -> list[Averaged]:
    """Some rounds of averaging, until the groups are dots, or begin to merge, or cost too much."""
    now, first = values[embedding.nodes], spread_within(values, labels) or 1.0
    shown = [Averaged(0, values, 1.0)]
    apart = _spread_between(values, labels) if places else 0.0
    for times in _SHOWN_TIMES:
        if times * embedding.weights.size > _MOST_PRODUCTS:
            break
        for _ in range(times - shown[-1].times):
            now = average(embedding, now)
        if times > 1 and _spread_between(now[embedding.node_of], labels) < _MERGING * apart:
            break
        within = spread_within(now[embedding.node_of], labels)
        shown.append(Averaged(times, now[embedding.node_of], within / first))
        whole = spread_within(now[embedding.node_of], 0 * labels) if labels.any() else first
        stuck = times >= 30 and within > 0.97 * first * shown[-2].left
        if within < COLLAPSED * min(first, 2 * whole) or within < 1e-6 * first or stuck:
            break
    return shown


def middles(values: Floats, labels: Ints) -> Floats:
    """Each group's mean."""
    sums = np.column_stack([np.bincount(labels, column) for column in values.T])
    means: Floats = sums / np.maximum(np.bincount(labels), 1)[:, None]
    return means


def spread_within(values: Floats, labels: Ints) -> float:
    """The typical distance from a point to its group's middle."""
    return float(np.sqrt(((values - middles(values, labels)[labels]) ** 2).sum(axis=1).mean()))


def _spread_between(values: Floats, labels: Ints) -> float:
    return spread_within(middles(values, labels)[labels], 0 * labels) if labels.any() else 0.0


def share_a_middle(points: Floats, labels: Ints) -> bool:
    """Whether averaging places would shrink two groups to one spot, as it does nested rings."""
    centres = middles(points, labels)[np.unique(labels)]
    apart = squared_distances(centres, centres)[np.triu_indices(len(centres), 1)]
    return bool(np.sqrt(apart.min(initial=np.inf)) < 0.3 * spread_within(points, labels))


def narrowest_gap(embedding: Embedding, labels: Ints) -> tuple[int, int]:
    """The two closest points of different groups, among points that have company."""
    places = embedding.points / embedding.scale
    degrees = embedding.degrees[embedding.node_of]
    lonely = degrees < 0.3 * np.median(degrees)
    squared = squared_distances(places, places)
    squared += squared.max() * (lonely[:, None] | lonely)
    squared[labels[:, None] == labels] = np.inf
    first, second = divmod(int(squared.round(12).argmin()), len(places))
    return first, second


def with_point_at(
    embedding: Embedding, point: int, place: Floats, sigma: float, settings: SpectralSettings
) -> Embedding:
    points = embedding.points.copy()
    points[point] = place
    return embed(points, embedding.scale, None if embedding.self_tuning else sigma, settings)
