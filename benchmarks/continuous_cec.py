"""Peak ratio on the CEC 2013 niching benchmark, at accuracy 1e-4.

python -m benchmarks.continuous_cec adaptive --seeds 1000 1001 1002
python -m benchmarks.continuous_cec adaptive --last 10 --budget-share 0.5
"""

import argparse
import time
from typing import Any

import ioh
import numpy as np

from benchmarks.continuous_peers import METHODS, SHGO_DIMS, Counted, Method
from mpbil.core import Floats

ACCURACY = 1e-4
DIMS = (1, 1, 1, 2, 2, 2, 2, 3, 3, 2, 2, 2, 2, 3, 3, 5, 5, 10, 10, 20)
BUDGETS = (50_000,) * 5 + (200_000,) * 2 + (400_000,) * 2 + (200_000,) * 4 + (400_000,) * 7
# The competition's own constants, where those of ioh differ.
RADII = {7: 0.2, 9: 0.2}
BOXES = {5: [(-1.9, 1.9), (-1.1, 1.1)]}


def count_peaks(points: Floats, gaps: Floats, radius: float) -> int:
    """The competition's count: good points, best first, each outside the others' niches."""
    seeds: list[Floats] = []
    for index in gaps.argsort():
        if gaps[index] > ACCURACY:
            break
        if not seeds or np.linalg.norm(np.array(seeds) - points[index], axis=1).min() > radius:
            seeds.append(points[index])
    return len(seeds)


def peak_ratio(number: int, method: Method, budget: int, seed: int) -> tuple[float, int]:
    """The share of the global optima found, and the number of answers that are not counted."""
    cec: Any = ioh.get_problem(1100 + number, 1, DIMS[number - 1], ioh.ProblemClass.CEC2013)
    bounds = BOXES.get(number, list(zip(cec.bounds.lb, cec.bounds.ub, strict=True)))
    problem = Counted(lambda points: -np.array(cec(points.T.tolist())), bounds)
    answers = method(problem, budget, seed)
    gaps = cec.optimum.y + problem.func(answers.T)
    peaks = min(count_peaks(answers, gaps, RADII.get(number, cec.rho)), cec.n_optima)
    return peaks / cec.n_optima, len(answers) - peaks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("method", choices=METHODS)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1000])
    parser.add_argument("--first", type=int, default=1, choices=range(1, 21), metavar="1-20")
    parser.add_argument("--last", type=int, default=20, choices=range(1, 21), metavar="1-20")
    parser.add_argument("--budget-share", type=float, default=1)
    options = parser.parse_args()

    means = []
    for number in range(options.first, options.last + 1):
        if options.method == "shgo" and DIMS[number - 1] > SHGO_DIMS:
            continue
        start, budget = time.process_time(), int(BUDGETS[number - 1] * options.budget_share)
        runs = [peak_ratio(number, METHODS[options.method], budget, s) for s in options.seeds]
        ratio, others = np.mean(runs, axis=0)
        seconds = (time.process_time() - start) / len(runs)
        print(f"F{number}: {ratio:.3f}, {others:.1f} other answers, {seconds:.1f} s", flush=True)
        means.append(ratio)
    print(f"Mean of {len(means)} problems: {np.mean(means):.3f}")


if __name__ == "__main__":
    main()
