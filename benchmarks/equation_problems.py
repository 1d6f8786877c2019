"""Systems and fits with all their answers. Run it to compute the answers again, with scipy alone.

Sources: F is Floudas et al., Handbook of Test Problems in Local and Global Optimization (1999),
chapter 14; MGH is Moré, Garbow and Hillstrom, ACM TOMS 7 (1981). The formulas were written without
the books at hand, and the fits' data are simulated. A function takes a point or (dims, samples).
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np
from numpy import cos, e, exp, pi, sin
from scipy.optimize import brentq, least_squares
from scipy.stats import qmc

ANSWERS = Path(__file__).with_name("equation_answers.json")
SAME = 1e-4  # of the box's width
RESTARTS = 600


@dataclass(frozen=True)
class System:
    residuals: Callable[[Any], Any]
    bounds: list[tuple[float, float]]
    is_fit: bool = False
    terms: int = 1  # equal blocks of variables that can swap

    def __call__(self, x: Any) -> Any:
        return np.array(self.residuals(x))

    @property
    def width(self) -> Any:
        return np.ptp(self.bounds, axis=1)


def himmelblau(v: Any) -> Any:
    x, y = v
    return [
        4 * x**3 + 4 * x * y + 2 * y**2 - 42 * x - 14,
        4 * y**3 + 2 * x**2 + 4 * x * y - 26 * y - 22,
    ]


def reactors(v: Any, recycle: float) -> Any:
    x, y = v
    first, second = (1 - recycle) * exp(10 * v / (1 + v / 100))
    return [(22 / 30 - x) * first - x, x - 3 * y + (2.2 - 2 * x - 3 * y) * second]


def robot(v: Any) -> Any:
    a, b, c, d, _, f, g, h = v
    return [
        0.004731 * a * c - 0.3578 * b * c - 0.1238 * a + g - 0.001637 * b - 0.9338 * d - 0.3571,
        0.2238 * a * c + 0.7623 * b * c + 0.2638 * a - g - 0.07745 * b - 0.6734 * d - 0.6022,
        f * h + 0.3578 * a + 0.004731 * b,
        -0.7623 * a + 0.2238 * b + 0.3461,
        *(v[::2] ** 2 + v[1::2] ** 2 - 1),
    ]


def brown(v: Any) -> Any:
    return [*(v[:-1] + v.sum(axis=0) - len(v) - 1), v.prod(axis=0) - 1]


def powell_scaled(v: Any) -> Any:
    return [1e4 * v[0] * v[1] - 1, exp(-v[0]) + exp(-v[1]) - 1.0001]


def powell_singular(v: Any) -> Any:
    a, b, c, d = v
    return [a + 10 * b, 5**0.5 * (c - d), (b - 2 * c) ** 2, 10**0.5 * (a - d) ** 2]


def ferraris(v: Any) -> Any:
    x, y = v
    return [
        0.5 * sin(x * y) - 0.25 * y / pi - 0.5 * x,
        (1 - 0.25 / pi) * (exp(2 * x) - e) + e * y / pi - 2 * e * x,
    ]


def effati(v: Any) -> Any:
    x, y = v
    return [cos(2 * x) - cos(2 * y) - 0.4, 2 * (y - x) + sin(2 * y) - sin(2 * x) - 1.2]


def merlet(v: Any) -> Any:
    x, y = v
    return [sin(x) * cos(y) + 2 * cos(x) * sin(y), cos(x) * sin(y) + 2 * sin(x) * cos(y)]


def combustion(v: Any) -> Any:
    a, b, c, d, f = v
    r5, r6, r7, r8, r9, r10 = 0.193, 4.10622e-4, 5.45177e-4, 4.4975e-7, 3.40735e-5, 9.615e-7
    shared = a * b + b * c**2 + r7 * b * c + r8 * b + r9 * b * d
    return [
        a * b + a - 3 * f,
        shared + a * b + a + 3 * r10 * b**2 - 10 * f,
        2 * b * c**2 + r7 * b * c + 2 * r5 * c**2 + r6 * c - 8 * f,
        r9 * b * d + 2 * d**2 - 40 * f,
        shared + a + r10 * b**2 + r5 * c**2 + r6 * c + d**2 - 1,
    ]


def chebyquad(v: Any) -> Any:
    return [
        np.polynomial.Chebyshev.basis(n)(2 * v - 1).mean(axis=0) + (n % 2 == 0) / max(n * n - 1, 1)
        for n in range(1, len(v) + 1)
    ]


def katsura(v: Any) -> Any:
    n = len(v) - 1
    sums = [
        sum(v[abs(i)] * v[abs(m - i)] for i in range(-n, n + 1) if abs(m - i) <= n) - v[m]
        for m in range(n)
    ]
    return [*sums, 2 * v.sum(axis=0) - v[0] - 1]


def _neighbours(v: Any) -> Any:
    padded = np.concatenate([0 * v[:1], v, 0 * v[:1]])
    return padded[:-2], padded[2:]


def broyden(v: Any) -> Any:
    before, after = _neighbours(v)
    return (3 - 2 * v) * v - before - 2 * after + 1


def bratu(v: Any) -> Any:
    before, after = _neighbours(v)
    return before - 2 * v + after + 2 * exp(v) / (len(v) + 1) ** 2


def thomas(v: Any) -> Any:
    return sin(np.roll(v, -1, axis=0)) - v / 9


def trigonometric(v: Any) -> Any:
    total = len(v) - cos(v).sum(axis=0)
    return [total + place * (1 - cos(x)) - sin(x) for place, x in enumerate(v, 1)]


def wilkinson(v: Any) -> Any:
    return [np.prod([v[0] - root for root in range(1, 21)], axis=0)]


def jennrich(v: Any) -> Any:
    return [2 + 2 * i - exp(i * v[0]) - exp(i * v[1]) for i in range(1, 11)]


def brown_dennis(v: Any) -> Any:
    a, b, c, d = v
    times = np.arange(1, 21) / 5
    return [(a + t * b - exp(t)) ** 2 + (c + d * sin(t) - cos(t)) ** 2 for t in times]


def decay(t: Any, height: Any, rate: Any) -> Any:
    return height * exp(-rate * t)


def peak(t: Any, height: Any, centre: Any, width: Any) -> Any:
    return height * exp(-0.5 * ((t - centre) / width) ** 2)


def wave(t: Any, height: Any, frequency: Any, phase: Any) -> Any:
    return height * sin(frequency * t + phase)


def saturation(t: Any, height: Any, half: Any) -> Any:
    return height * t / (half + t)


def fit(term: Any, truth: list[list[float]], end: float, noise: float, bounds: Any) -> System:
    times = np.linspace(0, end, 40)
    data = sum(term(times, *row) for row in truth) + np.random.default_rng(1).normal(0, noise, 40)

    def residuals(v: Any) -> Any:
        rows = v.reshape(len(truth), -1, *v.shape[1:], 1)
        return (sum(term(times, *row) for row in rows) - data).T

    return System(residuals, bounds * len(truth), True, len(truth))


PEAK_BOX = [(0, 5), (0, 10), (0.1, 3)]
TUNING = {
    "Himmelblau's stationary points (F)": System(himmelblau, [(-5, 5)] * 2),
    "Two reactors, R = 0.96 (F)": System(partial(reactors, recycle=0.96), [(0, 1)] * 2),
    "Robot kinematics (F)": System(robot, [(-1, 1)] * 8),
    "Brown, almost linear (F)": System(brown, [(-2, 2)] * 5),
    "Powell, badly scaled (MGH)": System(powell_scaled, [(0, 20)] * 2),
    "Powell, singular (MGH)": System(powell_singular, [(-4, 5)] * 4),
    "Effati and Nazemi": System(effati, [(-10, 10)] * 2),
    "Katsura 4": System(katsura, [(-1, 1)] * 5),
    "Trigonometric (MGH)": System(trigonometric, [(-pi, pi)] * 3),
    "Brown and Dennis (MGH)": System(brown_dennis, [(-25, 25)] * 4, True),
    "Two decays": fit(decay, [[3, 0.4], [2, 3]], 6, 0.02, [(0, 10), (0, 10)]),
    "Two peaks": fit(peak, [[3, 3, 0.7], [2, 6, 1.2]], 10, 0.1, PEAK_BOX),
}
HELD_OUT = {
    "Two reactors, R = 0.945 (F)": System(partial(reactors, recycle=0.945), [(0, 1)] * 2),
    "Ferraris and Tronconi (F)": System(ferraris, [(0.25, 1), (1.5, 2 * pi)]),
    "Combustion of propane (F)": System(combustion, [(1e-4, 100)] * 5),
    "Merlet, roots on the boundary": System(merlet, [(0, 2 * pi)] * 2),
    "Chebyquad (MGH)": System(chebyquad, [(0, 1)] * 5, terms=5),
    "Broyden, tridiagonal (MGH)": System(broyden, [(-2, 2)] * 6),
    "Bratu, 9 nodes": System(bratu, [(0, 6)] * 9),
    "Thomas's attractor, equilibria": System(thomas, [(-10, 10)] * 3),
    "Wilkinson's polynomial": System(wilkinson, [(0, 25)]),
    "Jennrich and Sampson (MGH)": System(jennrich, [(-1, 1)] * 2, True),
    "Three peaks": fit(peak, [[3, 2, 0.6], [2, 5, 0.9], [4, 8, 0.5]], 10, 0.1, PEAK_BOX),
    "A sine wave": fit(wave, [[2, 3, 1]], 10, 0.3, [(-5, 5), (0, 6), (-pi, pi)]),
    "Two binding sites": fit(saturation, [[2, 0.5], [5, 20]], 40, 0.01, [(0, 20), (0.01, 100)]),
}
SYSTEMS = TUNING | HELD_OUT


@cache
def answers(name: str) -> Any:
    return np.array(json.loads(ANSWERS.read_text())[name])


def solve(system: System) -> list[list[float]]:
    """The best ends of many tight searches by scipy, with the orders of terms that can swap."""
    low, high = np.transpose(system.bounds)
    margin = 0 if system.is_fit else system.width / 100  # so that a root on a bound is reached
    box = low - margin, high + margin
    tight: dict[str, Any] = {"ftol": 1e-15, "xtol": 1e-15, "gtol": None}
    tight["max_nfev"] = 40 * len(low)
    count = RESTARTS // (10 if system.is_fit or system.terms > 1 else 1)
    shares = qmc.Halton(len(low), rng=0).random(count)
    ends = [least_squares(system, low + u * system.width, bounds=box, **tight) for u in shares]
    level = min(end.cost for end in ends) * (1 + 1e-9) if system.is_fit else 1e-24
    found: list[Any] = []
    for end in sorted(ends, key=lambda end: end.cost):
        if end.cost <= level and np.allclose(end.x, end.x.clip(low, high), rtol=0, atol=1e-9):
            for order in permutations(end.x.reshape(system.terms, -1)):
                point = np.concatenate(order)
                if all(np.max(np.abs(point - other) / system.width) > SAME for other in found):
                    found.append(point)
    return sorted(point.round(10).tolist() for point in found)


def shoot(unroll: Callable[[Any], list[Any]], low: float, high: float) -> list[list[float]]:
    """For a chain that its first variable decides: `unroll` gives them all, then what is left."""
    grid = np.linspace(low, high, 200_000)
    crossings = np.flatnonzero(np.diff(np.sign(unroll(grid)[-1])))
    firsts = [brentq(lambda x: unroll(x)[-1], grid[i], grid[i + 1], xtol=1e-15) for i in crossings]
    return [np.round(unroll(first)[:-1], 10).tolist() for first in firsts]


def unroll_thomas(x: Any) -> list[Any]:
    z = 9 * sin(x)
    y = 9 * sin(z)
    return [x, y, z, 9 * sin(y) - x]


def unroll_bratu(first: Any) -> list[Any]:
    nodes = [0, first]
    for _ in range(9):
        nodes.append(2 * nodes[-1] - nodes[-2] - 0.02 * exp(nodes[-1]))
    return nodes[1:]


def reduced() -> dict[str, list[list[float]]]:
    return {
        "Wilkinson's polynomial": [[float(root)] for root in range(1, 21)],
        "Thomas's attractor, equilibria": shoot(unroll_thomas, -10, 10),
        "Bratu, 9 nodes": shoot(unroll_bratu, 0, 2),
    }


if __name__ == "__main__":
    exact = reduced()
    with np.errstate(all="ignore"):
        solved = {name: exact.get(name) or solve(system) for name, system in SYSTEMS.items()}
    lines = [f"{json.dumps(name)}: {json.dumps(rows)}" for name, rows in solved.items()]
    ANSWERS.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    print({name: len(rows) for name, rows in solved.items()})
