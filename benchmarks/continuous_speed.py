"""Time Harmony Search and Hooke-Jeeves beside their peers, in one run, on one thread.

python -m benchmarks.continuous_speed
"""

import time
from collections.abc import Callable

import numpy as np
from niapy.algorithms.basic import HarmonySearch
from niapy.problems import Problem
from niapy.task import Task
from pymoo.algorithms.soo.nonconvex.pattern import PatternSearch
from pymoo.optimize import minimize
from pymoo.problems.functional import FunctionalProblem
from threadpoolctl import threadpool_limits

from mpbil.continuous import harmony_search, hooke_jeeves
from mpbil.core import Floats

REPEATS = 15


def wave(x: Floats) -> float:
    """Everyone gets this same cheap function, one point at a time."""
    return float(np.cos(x) @ np.cos(x))


def per_evaluation(run: Callable[[], int]) -> float:
    start = time.process_time()
    evaluations = run()
    return 1e6 * (time.process_time() - start) / evaluations


def compare_per_evaluation(
    job: str, ours: Callable[[], int], peer: str, theirs: Callable[[], int]
) -> None:
    """The two take turns, so that a busy spell of the machine slows both. The best runs count."""
    turns = [(per_evaluation(ours), per_evaluation(theirs)) for _ in range(REPEATS)]
    our_time, their_time = np.min(turns, axis=0)
    times = f"{our_time:.1f} µs | {peer} | {their_time:.1f} µs"
    print(f"| {job} | {times} | {their_time / our_time:.1f}× |")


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


def main() -> None:
    print("| Job | Ours | Peer | Peer's time | Ratio |\n|---|---|---|---|---|")
    compare_harmony(2, 400, 500)
    compare_harmony(2, 100, 5000)
    compare_harmony(10, 100, 5000)
    compare_hooke_jeeves(2)
    compare_hooke_jeeves(10)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
