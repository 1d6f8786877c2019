"""k-means: assign each point to its nearest centre, move each centre to its points' mean."""

import math
from collections.abc import Generator
from dataclasses import replace

import numpy as np

from mpbil.continuous._support.limits import MAX_GROUPS
from mpbil.continuous.cluster_settings import KMeansSettings
from mpbil.continuous.cluster_steps import Clustering, ClusterStep, KMeansStep
from mpbil.continuous.graph import check_points, squared_distances
from mpbil.core import Floats, Ints, Seed, drain, make_rng
from mpbil.errors import InputError, check_whole
from mpbil.settings import override

_MAX_MOVES = 300


def kmeans(
    points: object, k: int, *, init: object = "k-means++", restarts: int = 10, rng: Seed = None
) -> Clustering:
    """Split points into k groups, keeping the restart with the least inertia.

    `init` is "k-means++", "random" or an array of centres, which makes a single start.

    >>> kmeans([0, 1, 10, 11], 2, init=[0, 1]).centres.tolist()
    [[0.5], [10.5]]
    """
    return drain(kmeans_steps(points, k, init=init, restarts=restarts, rng=rng))


def kmeans_steps(
    points: object, k: int, *, init: object = "k-means++", restarts: int = 10, rng: Seed = None
) -> Generator[ClusterStep, None, Clustering]:
    """`kmeans`, as the `KMeansStep`s of each restart in turn."""
    rows = check_points(points)
    k = check_whole("k", k, 1, MAX_GROUPS)
    check_distinct(rows, k)
    settings = override(KMeansSettings(), {"restarts": restarts})
    if isinstance(init, str):
        return cluster(rows, k, override(settings, {"init": init}), make_rng(rng))
    centres = check_points(init, "init")
    if centres.shape != (k, rows.shape[1]):
        raise InputError(
            "centres_shape",
            "{name} must hold {k} centres of {dims} coordinates each.",
            name="init",
            k=k,
            dims=rows.shape[1],
        )
    return cluster(rows, k, settings, make_rng(rng), centres)


def cluster(
    points: Floats,
    k: int,
    settings: KMeansSettings,
    rng: np.random.Generator,
    centres: Floats | None = None,
) -> Generator[ClusterStep, None, Clustering]:
    drawn = centres is None and isinstance(settings.init, str)
    inertias: list[float] = []
    best = None
    for restart in range(settings.restarts if drawn else 1):
        if centres is None:
            seeds = _seeds(points, k, settings.init, rng)
            last = yield from _lloyd(points, points[seeds], seeds, restart)
        else:
            last = yield from _lloyd(points, centres, None, restart)
        # The margin keeps rounding from choosing between restarts that found the same groups.
        if best is None or last.inertia < best.inertia * (1 - 1e-9):
            best = last
        inertias.append(last.inertia)
    assert best is not None
    return Clustering(
        best.labels, best.centres, best.inertia, len(best.centres), best.restart, np.array(inertias)
    )


def _lloyd(
    points: Floats, centres: Floats, seeds: Ints | None, restart: int
) -> Generator[ClusterStep, None, KMeansStep]:
    labels: Ints = np.full(len(points), -1)
    everyone = np.arange(len(points))
    yield KMeansStep("seed", restart, seeds, labels, 0, centres, centres, math.inf)
    squared = squared_distances(points, centres)
    for moves in range(_MAX_MOVES + 1):
        labels, before = squared.argmin(axis=1), labels
        errors = squared[everyone, labels]
        changed = int(np.count_nonzero(labels != before))
        step = KMeansStep("assign", restart, seeds, labels, changed, centres, centres, errors.sum())
        yield step
        if changed == 0 or moves == _MAX_MOVES:
            break
        centres = _means(points, labels, errors, len(centres))
        squared = squared_distances(points, centres)
        inertia = squared[everyone, labels].sum()
        yield KMeansStep("move", restart, seeds, labels, 0, step.centres, centres, inertia)
    return step


def _means(points: Floats, labels: Ints, errors: Floats, k: int) -> Floats:
    """Each group's mean. A centre with no points jumps to the point that is served worst."""
    sizes = np.bincount(labels, minlength=k)
    sums = np.column_stack([np.bincount(labels, column, k) for column in points.T])
    centres: Floats = sums / np.maximum(sizes, 1)[:, None]
    for empty in np.flatnonzero(sizes == 0):
        centres[empty] = points[errors.argmax()]
        errors = np.minimum(errors, squared_distances(centres[[empty]], points)[0])
    return centres


def _seeds(points: Floats, k: int, init: str | tuple[int, ...], rng: np.random.Generator) -> Ints:
    if not isinstance(init, str):
        return np.array(init)
    if init == "random":
        return rng.choice(len(points), k, replace=False)
    # Greedy k-means++: draw a few points by squared distance, and keep the one that helps most.
    seeds = [int(rng.integers(len(points)))]
    errors = squared_distances(points[seeds], points)[0]
    for draws in rng.random((k - 1, 2 + int(math.log(k)))):
        cumulative = errors.cumsum()
        tried = cumulative.searchsorted(draws * cumulative[-1])
        outcomes = np.minimum(errors, squared_distances(points[tried], points))
        best = outcomes.sum(axis=1).argmin()
        seeds.append(tried[best])
        errors = outcomes[best]
    return np.array(seeds)


def settle_k[Settings: KMeansSettings](settings: Settings, size: int) -> Settings:
    """Check k and any given seeds against `size` points. Given seeds set k."""
    if not isinstance(settings.init, str):
        count = check_whole(
            "len(init)", len(settings.init), settings.k or 1, settings.k or MAX_GROUPS
        )
        check_whole("init", max(settings.init), 0, size - 1)
        settings = replace(settings, k=count)
    return settings


def check_distinct(points: Floats, k: int) -> None:
    if len(np.unique(points[:, 0])) < k and (distinct := len(np.unique(points, axis=0))) < k:
        raise InputError(
            "too_few_points",
            "{name} is {k}, but there are only {distinct} distinct points. "
            "Ask for at most {distinct} groups.",
            name="k",
            k=k,
            distinct=distinct,
        )
