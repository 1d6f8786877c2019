"""Spectral clustering: map the points by the Laplacian's eigenvectors, then run k-means there."""

from collections.abc import Generator

import numpy as np

from mpbil.continuous._support.eigen import TIE, fix_basis, smallest_eigenpairs
from mpbil.continuous.cluster_settings import SpectralSettings
from mpbil.continuous.cluster_steps import Clustering, ClusterStep, Embedding
from mpbil.continuous.graph import (
    balanced,
    build_graph,
    check_points,
    check_sigma,
    degrees,
    laplacian,
    root_mass,
)
from mpbil.continuous.kmeans import check_distinct, cluster, settle_k
from mpbil.core import Floats, Seed, drain, make_rng
from mpbil.settings import override

_OTHER_UNITS = 50
_GAP_SEARCH = 40  # the eigengap is sought among this many eigenvalues
_LARGE_RATIO = 5.0  # along a chain of points, successive eigenvalues grow 4 times at most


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
    width = None if sigma is None else check_sigma(sigma)
    scale = _axis_scales(rows) if sigma is None else np.ones(rows.shape[1])
    return map_and_cluster(rows, scale, width, chosen, make_rng(rng))


def map_and_cluster(
    points: Floats,
    scale: Floats,
    sigma: float | None,
    settings: SpectralSettings,
    rng: np.random.Generator,
) -> Generator[ClusterStep, None, Clustering]:
    embedding = embed(points, scale, sigma, settings)
    yield embedding
    return (yield from cluster(embedding.coordinates, embedding.k, settings, rng))


def embed(
    points: Floats, scale: Floats, sigma: float | None, settings: SpectralSettings
) -> Embedding:
    """Build the graph of points / scale, and map each point to its row of the eigenvectors."""
    scaled = (points - points.min(axis=0)) / scale
    graph = build_graph(scaled, sigma)
    nodes, node_of, degree = graph.nodes, graph.node_of, degrees(graph.weights)
    # The two Laplacians differ in what a node weighs: its degree, or its number of points.
    normalised = settings.laplacian == "normalised"
    null = root_mass(degree if normalised else np.bincount(node_of))
    unit = (degree / null**2).max() or 1.0  # the width of the spectrum, roughly
    matrix = balanced(laplacian(graph.weights, normalised=False), null * np.sqrt(unit))

    wanted = settings.k + settings.extra_eigenvalues if settings.k else _GAP_SEARCH + 1
    count = min(len(nodes), max(wanted, 3 if settings.cluster_on == "fiedler" else 1))
    values, vectors = smallest_eigenpairs(matrix, null, count)
    spectrum = np.maximum(values[:count], 0)
    gap_rule = eigengap if sigma else _last_large_ratio
    k = min(settings.k or gap_rule(spectrum), len(nodes))

    spread = scaled[nodes] - scaled[nodes].mean(axis=0)
    spread = spread[:, np.argsort(-spread.std(axis=0), kind="stable")]
    guides = null[:, None] * np.column_stack([np.ones(len(nodes)), spread])
    basis = fix_basis(values, vectors, guides, min(max(k, 3), count))
    basis /= null[:, None]  # this puts the points of a separate group on one dot
    picture = _readable(np.pad(basis, ((0, 0), (0, 2)))[:, 1:3], degree)
    rows = basis[:, :k]
    if normalised:
        rows = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-300)
    return Embedding(
        points=points,
        scale=scale,
        sigma=graph.sigma,
        self_tuning=sigma is None,
        nodes=nodes,
        node_of=node_of,
        weights=graph.weights,
        degrees=degree,
        eigenvalues=spectrum * unit,
        k=k,
        k_from_gap=settings.k is None,
        coordinates=(picture if settings.cluster_on == "fiedler" else rows)[node_of],
        picture=picture[node_of],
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


def _last_large_ratio(eigenvalues: Floats) -> int:
    """The eigengap of a neighbour graph, whose spectrum keeps rising inside a long, thin group."""
    jumps = np.flatnonzero(eigenvalues[1:] > _LARGE_RATIO * np.maximum(eigenvalues[:-1], TIE))
    return int(jumps[-1]) + 1 if len(jumps) else len(eigenvalues)


def _axis_scales(points: Floats) -> Floats:
    """Ones; but columns whose spreads differ so much that some would not count are evened out."""
    spreads = points.std(axis=0)
    varied = spreads > 1e-12 * np.abs(points).max(axis=0)
    if varied.any() and spreads.max() > _OTHER_UNITS * spreads[varied].min():
        return np.asarray(np.where(varied, spreads, np.maximum(np.abs(points).max(axis=0), 1)))
    return np.ones(len(spreads))
