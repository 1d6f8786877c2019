"""The methods that the continuous benchmarks compare. Each returns its candidate minima."""

from collections.abc import Callable
from dataclasses import dataclass
from unittest.mock import patch

import numpy as np
from scipy.optimize import Bounds, minimize, shgo

from mpbil.continuous import find_minima
from mpbil.core import Floats

SHGO_DIMS = 3  # above this, its triangulation of a useful sample takes too long
SHGO_SAMPLES = {1: 1024, 2: 4096, 3: 4096}


@dataclass
class Counted:
    """A function of points in columns, with a box, that counts its evaluations."""

    func: Callable[[Floats], Floats]
    bounds: list[tuple[float, float]]
    nfev: int = 0

    def many(self, points: Floats) -> Floats:
        self.nfev += points.shape[1]
        return self.func(points)

    def one(self, point: Floats) -> float:
        return float(self.many(point[:, None])[0])


type Method = Callable[[Counted, int, int], Floats]


def adaptive(problem: Counted, budget: int, seed: int) -> Floats:
    return find_minima(problem.many, problem.bounds, vectorized=True, maxfev=budget, rng=seed).xl


def without_hops(problem: Counted, budget: int, seed: int) -> Floats:
    with patch("mpbil.continuous.adaptive.search._HOP_EFFORT", 0):
        return adaptive(problem, budget, seed)


def multistart(problem: Counted, budget: int, seed: int) -> Floats:
    """L-BFGS-B from uniform random points. The search that passes the budget still counts."""
    rng, ends = np.random.default_rng(seed), []
    low, high = np.transpose(problem.bounds)

    def value_and_slope(point: Floats) -> tuple[float, Floats]:
        # scipy's forward differences, in one call: the same evaluations in far less time.
        steps = np.where(point + 1e-8 > high, -1e-8, 1e-8)
        values = problem.many(np.column_stack([point, point[:, None] + np.diag(steps)]))
        return values[0], (values[1:] - values[0]) / steps

    while problem.nfev < budget:
        start = rng.uniform(low, high)
        ends.append(
            minimize(value_and_slope, start, jac=True, method="L-BFGS-B", bounds=problem.bounds).x
        )
    return np.array(ends)


def simplicial(problem: Counted, budget: int, seed: int, samples: int | None = None) -> Floats:
    """shgo on a Sobol sample. It takes no seed, and it stops far short of any budget here."""
    samples = samples or SHGO_SAMPLES[len(problem.bounds)]
    box = Bounds(*np.transpose(problem.bounds))
    return np.asarray(shgo(problem.one, box, n=samples, sampling_method="sobol").xl)


METHODS: dict[str, Method] = {
    "adaptive": adaptive,
    "without_hops": without_hops,
    "lbfgsb": multistart,
    "shgo": simplicial,
}
