"""Spectral clustering of a sample cloud or of a visitor's points, and k-means without the map."""

from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np

import mpbil
from mpbil.continuous import Clustering, PaperSettings
from mpbil.continuous._support.distances import squared_distances
from mpbil.continuous.cluster_steps import ClusterStep, Embedding, KMeansStep
from mpbil.core import Floats, Ints
from mpbil.errors import InputError
from viz.knobs.clustering import clustering_options
from viz.limits import MAX_DIMS, MAX_NUMBERS, MAX_POINTS
from viz.runs.cache import shared, watch
from viz.runs.clouds import sample_cloud
from viz.runs.landscape import read_rows
from viz.settings import Options, Settings

SIX_POINTS = np.array([[0.0, 0], [5, 4], [1, 0], [4, 4], [0, 1], [5, 3]])  # two triangles, shuffled


@dataclass(frozen=True)
class Grouping:
    """How some points were mapped and grouped."""

    embedding: Embedding
    kmeans: list[KMeansStep]  # the restart that won
    clustering: Clustering
    truth: Ints | None = None  # the answer key: each point's true group, or -1


def cloud_run(settings: Settings) -> Grouping:
    return _run(settings.only("seed", "points", "map", "kmeans"))


@shared
def _run(settings: Settings) -> Grouping:
    points, truth = cloud_of(settings)
    steps = mpbil.spectral_clustering_steps(points, **cloud_options(settings, points))
    kept, clustering = _record(steps, settings.resolved("restarts"))
    assert isinstance(kept[0], Embedding)
    return Grouping(kept[0], _winning(kept, clustering), clustering, truth)


def cloud_options(settings: Settings, points: Floats) -> Options:
    options = clustering_options(settings)
    options.pop("kernel_width", None)
    options["restarts"] = settings.resolved("restarts")
    options["extra_eigenvalues"] = PaperSettings.extra_eigenvalues
    if width := settings.resolved("kernel_width"):
        options["sigma"] = width * float(np.ptp(points, axis=0).max() or 1)
    return {**options, "rng": settings.seed}


def plane_kmeans(settings: Settings, grouping: Grouping) -> Grouping:
    """k-means on the points themselves, to see what the map adds."""
    points, k = grouping.embedding.points, grouping.clustering.k
    steps = mpbil.kmeans_steps(points, k, **plane_options(settings, points, k))
    kept, clustering = _record(steps, settings.resolved("restarts"))
    return replace(grouping, kmeans=_winning(kept, clustering), clustering=clustering)


def plane_options(settings: Settings, points: Floats, k: int) -> Options:
    given = clustering_options(settings)
    options: Options = {name: given[name] for name in ("init", "restarts") if name in given}
    if isinstance(options.get("init"), tuple):
        options["init"] = points[list(options["init"])].tolist()
    elif starts_crowded(settings):
        options["init"] = _at_one_edge(points, k).tolist()
    return {**options, "rng": settings.seed}


def starts_crowded(settings: Settings) -> bool:
    """A good start leaves the centres nothing to do, so the first showing has a poor one."""
    return settings.space == "both" and "init" not in clustering_options(settings)


def _at_one_edge(points: Floats, k: int) -> Floats:
    """Points from the bottom fifth of the picture, apart from each other, from left to right."""
    distinct = np.unique(points, axis=0)
    heights = distinct[:, min(1, points.shape[1] - 1)]
    lowest = distinct[np.sort(heights.argsort(kind="stable")[: max(k, len(distinct) // 5)])]
    chosen = [0]
    for _ in range(min(k, len(lowest)) - 1):
        chosen.append(int(squared_distances(lowest, lowest[chosen]).min(axis=1).argmax()))
    return lowest[sorted(chosen)]


def _record(
    steps: Generator[ClusterStep, None, Clustering], restarts: int
) -> tuple[list[ClusterStep], Clustering]:
    kept: list[ClusterStep] = []
    return kept, watch(steps, kept.append, lambda step: getattr(step, "restart", 0) / restarts)


def _winning(steps: list[ClusterStep], clustering: Clustering) -> list[KMeansStep]:
    turns = [step for step in steps if isinstance(step, KMeansStep)]
    return [step for step in turns if step.restart == clustering.restart]


def check_cloud(points: Floats) -> None:
    count, dims = points.shape
    if not 2 <= count <= min(MAX_POINTS, MAX_NUMBERS // dims) or dims > MAX_DIMS:
        raise InputError(
            "cloud_size",
            "There are {count} points of {dims} coordinates. The app takes 2 to {points} points of "
            "up to {most_dims} coordinates, and {numbers} numbers in all; Python takes more.",
            count=count,
            dims=dims,
            points=MAX_POINTS,
            most_dims=MAX_DIMS,
            numbers=MAX_NUMBERS,
        )


def cloud_of(settings: Settings) -> tuple[Floats, Ints | None]:
    if settings.points == "six":
        return SIX_POINTS, np.tile([0, 1], 3)
    if settings.points == "own":
        if not settings.own_points.strip(" _"):
            raise InputError("no_own_points", "Give your points on the page “Your problem” first.")
        points = np.atleast_2d(read_rows(settings.own_points))
        check_cloud(points)
        return points, None
    return sample_cloud(settings.points, settings.seed)
