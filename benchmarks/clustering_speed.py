"""Time k-means and spectral clustering beside scikit-learn, in one run, on one thread.

python -m benchmarks.clustering_speed {small,large_kmeans,large_spectral}
"""

import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.cluster import KMeans, SpectralClustering
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_limits

from benchmarks.tables import print_chosen, row
from mpbil import kmeans, spectral_clustering
from mpbil.core import Floats, Ints

SIZE, DIMS = 50_000, 20


def timed[Outcome](job: Callable[[], Outcome], repeats: int = 1) -> tuple[float, Outcome]:
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        outcome = job()
        seconds.append(time.process_time() - start)
    return min(seconds), outcome


def report(job: str, ours: float, peer: str, theirs: float) -> None:
    row(job, f"{1e3 * ours:,.0f} ms", peer, f"{1e3 * theirs:,.0f} ms", f"{ours / theirs:.2f}")


def large_clouds() -> Iterator[tuple[str, Floats, int]]:
    for blobs in (50, 10):
        yield f"{blobs} blobs", make_blobs(SIZE, DIMS, centers=blobs, random_state=1)[0], blobs
    yield "no groups", np.random.default_rng(1).normal(size=(SIZE, DIMS)), 10


def large_kmeans() -> None:
    for name, points, _ in large_clouds():
        ours, found = timed(partial(kmeans, points, 50, restarts=3, rng=0))
        theirs, model = timed(partial(KMeans(50, n_init=3, random_state=0).fit, points))
        job = (
            f"k-means, k = 50, {name} (inertia {found.inertia / model.inertia_:.3f} of the peer's)"
        )
        report(job, ours, "KMeans", theirs)


def large_spectral() -> None:
    for name, points, k in large_clouds():
        search = NearestNeighbors(n_neighbors=13, algorithm="brute").fit(points)
        theirs, _ = timed(partial(search.kneighbors, points))
        for given in (k, None):
            ours, found = timed(partial(spectral_clustering, points, given, rng=0))
            job = f"Spectral, {name}, k = {found.k} {'given' if given else 'found'}"
            report(job, ours, "neighbour search alone", theirs)


def small() -> None:
    grid = [(x, y) for x in (-4.7, -1.6, 1.6, 4.7) for y in (-3.1, 0, 3.1)]
    for size in (400, 5000):
        points, truth = make_blobs(size, centers=grid, cluster_std=0.4, random_state=0)
        ours, _ = timed(partial(kmeans, points, 12, rng=0), 3)
        theirs, _ = timed(partial(KMeans(12, n_init=10, random_state=0).fit, points), 3)
        report(f"k-means, {size} points, 12 blobs", ours, "KMeans", theirs)
        compare_spectral("12 blobs", points, truth, 1.0)
        compare_spectral("12 blobs", points, truth, None)
        points, truth = make_moons(size, noise=0.06, random_state=0)
        compare_spectral("moons", points, truth, None)


def compare_spectral(name: str, points: Floats, truth: Ints, sigma: float | None) -> None:
    """Against the faster of scikit-learn's own solvers, among those that reach its best ARI."""
    k = int(truth.max()) + 1
    graph: dict[str, object] = {"affinity": "nearest_neighbors", "n_neighbors": 12}
    if sigma is not None:
        graph = {"affinity": "rbf", "gamma": 0.5 / sigma**2}
    ours, found = timed(partial(spectral_clustering, points, k, sigma=sigma, rng=0), 3)
    peers = []
    for solver in ("arpack", "lobpcg"):
        model = SpectralClustering(k, eigen_solver=solver, random_state=0, **graph)
        slow = sigma is not None and len(points) > 1000
        seconds, labels = timed(partial(model.fit_predict, points), 1 if slow else 3)
        peers.append((seconds, adjusted_rand_score(truth, labels), solver))
    top = max(score for _, score, _ in peers)
    seconds, score, solver = min(peer for peer in peers if peer[1] > top - 0.01)
    job = f"Spectral, {len(points)} points, {name}, {f'σ = {sigma}' if sigma else 'neighbours'}"
    job += f" (ARI {adjusted_rand_score(truth, found.labels):.2f})"
    report(job, ours, f"{solver} (ARI {score:.2f})", seconds)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", module="sklearn")  # of graphs in pieces
    with threadpool_limits(1):
        row("Job", "Ours", "scikit-learn's", "Its time", "Ours ÷ its")
        row("---", "--:", "---", "--:", "--:")
        print_chosen(__doc__, small, large_kmeans, large_spectral)
