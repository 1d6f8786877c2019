"""k-means: assign each point to its nearest centre, move each centre to its points' mean."""

import math
from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np

from mpbil.continuous._support.cloud import BlurredPoints
from mpbil.continuous._support.limits import MAX_GROUPS
from mpbil.continuous._support.points import check_distinct, check_points
from mpbil.continuous.cluster_settings import KMeansSettings
from mpbil.continuous.cluster_steps import Clustering, ClusterStep, KMeansStep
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
        return cluster(BlurredPoints(rows), k, override(settings, {"init": init}), make_rng(rng))
    centres = check_points(init, "init")
    if centres.shape != (k, rows.shape[1]):
        raise InputError(
            "centres_shape",
            "{name} must hold {k} centres of {dims} coordinates each.",
            name="init",
            k=k,
            dims=rows.shape[1],
        )
    return cluster(BlurredPoints(rows), k, settings, make_rng(rng), centres)


def cluster(
    cloud: BlurredPoints,
    k: int,
    settings: KMeansSettings,
    rng: np.random.Generator,
    centres: Floats | None = None,
) -> Generator[ClusterStep, None, Clustering]:
    """Run k-means from each start, and keep the run with the least inertia."""
    drawn = centres is None and isinstance(settings.init, str)
    inertias: list[float] = []
    best = None
    for restart in range(settings.restarts if drawn else 1):
        seeds = choose_seeds(cloud, k, settings.init, rng) if centres is None else None
        start = cloud.points[seeds] if centres is None else centres
        end = yield from lloyd(cloud, start, partial(KMeansStep, cloud, restart, seeds))
        inertias.append(end.inertia)
        if best is None or cloud.is_less(end.inertia, best.inertia):
            best = end
    assert best is not None
    return Clustering(
        best.labels, best.centres, best.inertia, len(best.centres), best.restart, np.array(inertias)
    )


def lloyd(
    cloud: BlurredPoints, centres: Floats, step: Callable[..., KMeansStep]
) -> Generator[ClusterStep, None, KMeansStep]:
    """One run of k-means (Lloyd, 1982)."""
    labels: Ints = np.full(len(cloud), -1)  # line: seed
    yield step("seed", labels, centres, centres)
    for moves in count():
        before = labels
        labels = cloud.nearest(centres, before)  # line: assign
        changed = int((labels != before).sum())
        end = step("assign", labels, centres, centres, changed)
        yield end
        if changed == 0 or moves == _MAX_MOVES:  # line: settle
            break
        means = cloud.means(labels, len(centres))  # line: move
        fill_empty(cloud, labels, centres, means)  # line: jump
        yield step("move", labels, centres, means)
        centres = means
    return end  # line: result


def fill_empty(cloud: BlurredPoints, labels: Ints, centres: Floats, means: Floats) -> None:
    """A centre with no points has no mean. It jumps to the point that is served worst."""
    empties = np.flatnonzero(np.bincount(labels, minlength=len(centres)) == 0)
    if len(empties):
        errors = cloud.errors(centres, labels)
        for empty in empties:
            worst = cloud.greatest(errors)
            means[empty] = cloud.points[worst]
            errors = np.minimum(errors, cloud.squared_from([worst])[0])


def choose_seeds(
    cloud: BlurredPoints, k: int, init: str | tuple[int, ...], rng: np.random.Generator
) -> Ints:
    """The points on which the centres start."""
    if not isinstance(init, str):
        return np.array(init)
    if init == "random":
        return rng.choice(len(cloud), k, replace=False)
    # Greedy k-means++: draw a few points by squared distance, and keep the one that helps most.
    seeds = [int(rng.integers(len(cloud)))]
    errors = cloud.squared_from(seeds)[0]
    for draws in rng.random((k - 1, 2 + int(math.log(k)))):
        cumulative = errors.cumsum()
        tried = cumulative.searchsorted(draws * cumulative[-1])
        outcomes = cloud.squared_from(tried)
        best = cloud.least(np.minimum(outcomes, errors, out=outcomes).sum(axis=1))
        seeds.append(tried[best])
        errors = outcomes[best]
    return np.array(seeds)


def settle_k[Settings: KMeansSettings](settings: Settings, size: int) -> Settings:
    """Check k and any given seeds against `size` points. Given seeds set k."""
    if not isinstance(settings.init, str):
        given = check_whole(
            "len(init)", len(settings.init), settings.k or 1, settings.k or MAX_GROUPS
        )
        check_whole("init", max(settings.init), 0, size - 1)
        settings = replace(settings, k=given)
    return settings
