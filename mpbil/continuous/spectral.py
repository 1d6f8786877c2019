"""Spectral clustering: map the points by the Laplacian's eigenvectors, then run k-means there."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial

import numpy as np

from mpbil.continuous._support.cloud import BlurredPoints
from mpbil.continuous._support.eigen import TIE, Spectrum
from mpbil.continuous._support.large_graphs import Graph, link
from mpbil.continuous._support.limits import MAX_GROUPS
from mpbil.continuous._support.points import check_distinct, check_points
from mpbil.continuous._support.units import shows_more, uneven_spreads
from mpbil.continuous.cluster_settings import SpectralSettings
from mpbil.continuous.cluster_steps import Clustering, ClusterStep, Embedding
from mpbil.continuous.graph import check_sigma, checked_kernel, degrees, laplacian
from mpbil.continuous.kmeans import cluster, settle_k
from mpbil.core import Floats, Ints, Seed, drain, make_rng
from mpbil.settings import override

_GAP_SEARCH = 40  # the eigengap is sought among this many eigenvalues
_LARGE_RATIO = 5.0  # along a chain of points, successive eigenvalues grow 4 times at most
_FEW_PLACES, _PILE = 12, 3  # so few places, each with so many copies of a point, are the groups
_MAP_BLUR = 1e-9  # of the map's size: places this close differ only by the solver's rounding


def spectral_clustering(
    points: object,
    k: int | None = None,
    *,
    sigma: float | None = None,
    rng: Seed = None,
    **settings: object,
) -> Clustering:
    """Group points by who is near whom. The keywords are those of `SpectralSettings`.

    Without `k` the eigengap decides. Without `sigma` each point's neighbours set its kernel width.

    >>> spectral_clustering([0, 1, 2, 50, 51, 52], rng=0).k
    2
    """
    return drain(spectral_clustering_steps(points, k, sigma=sigma, rng=rng, **settings))


def spectral_clustering_steps(
    points: object,
    k: int | None = None,
    *,
    sigma: float | None = None,
    rng: Seed = None,
    **settings: object,
) -> Generator[ClusterStep, None, Clustering]:
    """`spectral_clustering`, as one `Embedding` and then the steps of k-means."""
    rows = check_points(points)
    chosen = settle_k(override(SpectralSettings(), {"k": k, **settings}), len(rows))
    check_distinct(rows, chosen.k or 1)
    if sigma is None:
        return _tune_and_cluster(rows, chosen, make_rng(rng))
    return map_and_cluster(rows, np.ones(rows.shape[1]), check_sigma(sigma), chosen, make_rng(rng))


def map_and_cluster(
    points: Floats,
    scale: Floats,
    sigma: float | None,
    settings: SpectralSettings,
    rng: np.random.Generator,
) -> Generator[ClusterStep, None, Clustering]:
    return (yield from cluster_map(embed(points, scale, sigma, settings), settings, rng))


def _tune_and_cluster(
    points: Floats, settings: SpectralSettings, rng: np.random.Generator
) -> Generator[ClusterStep, None, Clustering]:
    if (spreads := uneven_spreads(points)) is None:
        return map_and_cluster(points, np.ones(points.shape[1]), None, settings, rng)
    # The eigenvalue after the k-th tells how clear the groups are.
    settings = replace(settings, extra_eigenvalues=max(settings.extra_eigenvalues, 1))
    as_given = embed(points, np.ones(points.shape[1]), None, settings)
    evened = embed(points, spreads, None, settings)
    return cluster_map(evened if shows_more(evened, as_given) else as_given, settings, rng)


def cluster_map(
    embedding: Embedding, settings: SpectralSettings, rng: np.random.Generator
) -> Generator[ClusterStep, None, Clustering]:
    yield embedding
    places = embedding.coordinates
    blur = _MAP_BLUR * float(np.median(np.linalg.norm(places, axis=1)))
    return (yield from cluster(BlurredPoints(places, blur), embedding.k, settings, rng))


def embed(
    points: Floats, scale: Floats, sigma: float | None, settings: SpectralSettings
) -> Embedding:
    """Map each point to its row of the lowest eigenvectors (Ng, Jordan and Weiss, 2001)."""
    kernel = checked_kernel(settings.kernel)
    normalised = settings.laplacian == "normalised"
    places = (points - points.min(axis=0)) / scale  # line: points
    graph = link(places, sigma, kernel)  # line: weights
    degree = degrees(graph.weights)  # line: degrees
    plain = laplacian(graph.weights, normalised=False)  # line: laplacian
    # L v = λ D v has the normalised L's eigenvalues.
    mass = degree if normalised else graph.sizes
    spectrum = Spectrum(plain, mass, *_wanted(settings, sigma))  # line: spectrum
    find_gap = eigengap if sigma else partial(_last_large_ratio, graph.sizes)
    k = settings.k or find_gap(spectrum.shares)  # line: gap
    vectors = spectrum.vectors(max(k + 1, 3), places[graph.nodes])
    rows = vectors[:, :k]  # line: map
    if normalised:
        rows = _unit_length(rows)
    return _record(points, scale, sigma, settings, graph, spectrum, vectors, rows)


def _wanted(settings: SpectralSettings, sigma: float | None) -> tuple[int, int]:
    """How many eigenvalues to find, and how many at most if they all turn out to be 0."""
    if settings.k is None:
        return _GAP_SEARCH + 1, 0 if sigma else MAX_GROUPS
    fewest = 3 if settings.cluster_on == "fiedler" else 1
    return max(settings.k + settings.extra_eigenvalues, fewest), 0


def _unit_length(rows: Floats) -> Floats:
    units: Floats = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-300)
    return units


def _record(
    points: Floats,
    scale: Floats,
    sigma: float | None,
    settings: SpectralSettings,
    graph: Graph,
    spectrum: Spectrum,
    vectors: Floats,
    rows: Floats,
) -> Embedding:
    degree = degrees(graph.weights)
    picture = _readable(np.pad(vectors, ((0, 0), (0, 2)))[:, 1:3], degree)
    return Embedding(
        points=points,
        scale=scale,
        sigma=float(np.median(graph.sigma)),
        widths=np.broadcast_to(graph.sigma, len(graph.nodes)),
        self_tuning=sigma is None,
        nodes=graph.nodes,
        node_of=graph.node_of,
        weights=graph.weights,
        degrees=degree,
        eigenvalues=spectrum.values,
        eigenvectors=vectors[graph.node_of],
        k=rows.shape[1],
        k_from_gap=settings.k is None,
        coordinates=(picture if settings.cluster_on == "fiedler" else rows)[graph.node_of],
        picture=picture[graph.node_of],
    )


def _readable(fiedler: Floats, degree: Floats) -> Floats:
    """Scale to [-1, 1]. Nearly unlinked points magnify rounding, so they do not set the scale."""
    reach = np.abs(fiedler[degree >= 1e-16 * degree.max()]).max() or 1.0
    return np.clip(fiedler / reach, -1, 1)


def eigengap(eigenvalues: Floats) -> int:
    """The number of eigenvalues before the largest gap; all of them, if all are zero.

    >>> eigengap(np.array([0, 0, 0.1, 0.9, 1]))
    3
    """
    if eigenvalues[-1] <= TIE:
        return len(eigenvalues)
    return int(np.diff(eigenvalues).argmax()) + 1


def _last_large_ratio(copies: Ints, eigenvalues: Floats) -> int:
    """The eigengap of a neighbour graph, whose spectrum keeps rising inside a long, thin group."""
    if len(copies) <= _FEW_PLACES and copies.min() >= _PILE:
        return len(copies)  # A pile is one node, so the graph cannot see how tight it is.
    jumps = np.flatnonzero(eigenvalues[1:] > _LARGE_RATIO * np.maximum(eigenvalues[:-1], TIE))
    return int(jumps[-1]) + 1 if len(jumps) else len(eigenvalues)
