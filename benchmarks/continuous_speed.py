"""Time the continuous stages beside their peers, in one run, on one thread.

python -m benchmarks.continuous_speed
"""

import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from niapy.algorithms.basic import HarmonySearch
from niapy.problems import Problem
from niapy.task import Task
from pymoo.algorithms.soo.nonconvex.pattern import PatternSearch
from pymoo.optimize import minimize
from pymoo.problems.functional import FunctionalProblem
from sklearn.cluster import SpectralClustering
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

from mpbil.continuous import harmony_search, hooke_jeeves, spectral_clustering
from mpbil.core import Floats, Ints

REPEATS = 5


def wave(x: Floats) -> float:
    """Everyone gets this same cheap function, one point at a time."""
    return float(np.cos(x) @ np.cos(x))


def timed(run: Callable[[], Any], repeats: int = REPEATS) -> tuple[float, Any]:
    """The least CPU time of several runs, and what the run returns."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        outcome = run()
        seconds.append(time.process_time() - start)
    return min(seconds), outcome


def report(job: str, unit: str, ours: float, peer: str, theirs: float) -> None:
    print(f"| {job} | {ours:.1f} {unit} | {peer} | {theirs:.1f} {unit} | {theirs / ours:.1f}× |")


def compare_per_evaluation(
    job: str, ours: Callable[[], int], peer: str, theirs: Callable[[], int]
) -> None:
    (our_time, our_count), (their_time, their_count) = timed(ours), timed(theirs)
    report(job, "µs", 1e6 * our_time / our_count, peer, 1e6 * their_time / their_count)


def compare_harmony(dims: int, size: int, improvisations: int) -> None:
    class Wave(Problem):  # type: ignore[misc]
        def _evaluate(self, x: Floats) -> float:
            return wave(x)

    def ours() -> int:
        box = [(-5, 5)] * dims
        return harmony_search(
            wave, box, memory_size=size, improvisations=improvisations, rng=0
        ).nfev

    def theirs() -> int:
        task = Task(problem=Wave(dims, -5, 5), max_evals=size + improvisations)
        HarmonySearch(population_size=size, r_accept=0.95, r_pa=0.7, b_range=0.05, seed=0).run(task)
        return int(task.evals)

    job = f"Harmony Search, {dims}-D, memory {size}, {improvisations} improvisations"
    compare_per_evaluation(job, ours, "niapy", theirs)


def compare_hooke_jeeves(dims: int) -> None:
    starts = np.random.default_rng(0).uniform(-5, 5, (12, dims))
    problem = FunctionalProblem(dims, wave, xl=np.full(dims, -5.0), xu=np.full(dims, 5.0))

    def ours() -> int:
        return hooke_jeeves(wave, starts, [(-5, 5)] * dims).nfev

    def theirs() -> int:
        searches = (PatternSearch(x0=start, init_delta=0.05) for start in starts)
        runs = (minimize(problem, search, ("n_eval", 70 * dims), seed=0) for search in searches)
        return sum(run.algorithm.evaluator.n_eval for run in runs)

    compare_per_evaluation(f"Hooke-Jeeves, {dims}-D, 12 starts", ours, "pymoo", theirs)


def compare_spectral(name: str, points: Floats, truth: Ints, sigma: float | None) -> None:
    """Against each of scikit-learn's solvers that needs no further package; the faster counts."""
    k = int(truth.max()) + 1
    graph: dict[str, object] = {"affinity": "nearest_neighbors", "n_neighbors": 12}
    if sigma is not None:
        graph = {"affinity": "rbf", "gamma": 0.5 / sigma**2}
    our_time, ours = timed(partial(spectral_clustering, points, k, sigma=sigma, rng=0))
    peers = []
    for solver in ("arpack", "lobpcg"):
        model = SpectralClustering(k, eigen_solver=solver, random_state=0, **graph)
        slow = sigma is not None and len(points) > 1000
        seconds, labels = timed(partial(model.fit_predict, points), 1 if slow else REPEATS)
        peers.append((adjusted_rand_score(truth, labels), seconds, solver))
    top = max(score for score, _, _ in peers)
    score, seconds, solver = min(
        (peer for peer in peers if peer[0] > top - 0.01), key=lambda p: p[1]
    )
    kernel = "neighbours" if sigma is None else f"σ = {sigma}"
    job = f"Spectral, {len(points)} points, {name}, {kernel}"
    job += f" (ARI {adjusted_rand_score(truth, ours.labels):.2f})"
    report(job, "ms", 1e3 * our_time, f"scikit-learn, {solver} (ARI {score:.2f})", 1e3 * seconds)


def main() -> None:
    print("| Job | Ours | Peer | Peer's time | Ratio |\n|---|---|---|---|---|")
    compare_harmony(2, 400, 500)
    compare_harmony(2, 100, 5000)
    compare_harmony(10, 100, 5000)
    compare_hooke_jeeves(2)
    compare_hooke_jeeves(10)
    grid = [(x, y) for x in (-4.7, -1.6, 1.6, 4.7) for y in (-3.1, 0, 3.1)]
    for size in (400, 5000):
        blobs = make_blobs(size, centers=grid, cluster_std=0.4, random_state=0)
        compare_spectral("12 blobs", blobs[0], blobs[1], 1.0)
        compare_spectral("12 blobs", blobs[0], blobs[1], None)
        moons = make_moons(size, noise=0.06, random_state=0)
        compare_spectral("moons", moons[0], moons[1], None)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", module="sklearn")  # of graphs in pieces
    with threadpool_limits(1):
        main()
