"""`find_roots` and `find_least_squares` on the systems of equation_problems.py.

peers     the last solution and the stop, beside Sobol restarts of scipy's least_squares
squares   the same for find_minima on the sum of squares; it also runs on an older mpbil
budgets   how often a success is complete, from small budgets to ample ones
ablation  each part switched off in turn
faces     one of those parts again, on a system with a rare root on the boundary
overhead  seconds, on cheap and dear functions
"""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from unittest.mock import patch

import numpy as np
from scipy.optimize import least_squares
from scipy.stats import gmean, qmc

import mpbil
from benchmarks.equation_problems import (
    HELD_OUT,
    SAME,
    SYSTEMS,
    TUNING,
    System,
    answers,
    broyden,
    himmelblau,
)
from benchmarks.tables import print_chosen, row

SEEDS = range(100, 105)
GIVE_UP = 60_000
TURNS = "box", "box", "near", "lowest", "scales", "box", "near", "faces"
PARTS = "mpbil.continuous.adaptive.equations."
# Made to be awkward: the equations, the bounds, whether it is a fit, and the solutions' number.
AWKWARD = (
    ("x^3 = x", [(-1e7, 1e7)], False, 3),
    ("(x - 1)(x - 1.001)(x - 1.002)", [(-10, 10)], False, 3),
    ("sin(1/x)", [(0.01, 1)], False, 31),
    ("sin(10 ln(x))", [(1e-3, 10)], False, 29),
    ("exp(-(x - 3)^2 - y^2) = 0.5; y = 0.1", [(-3000, 3000)] * 2, False, 2),
    ("x; 0.51 - x^2", [(-2, 2)], True, 2),
)


class FinishedError(Exception):
    pass


class Watch:
    """The system, noting the evaluation that first comes near the last of its answers."""

    def __init__(self, name: str, *, interrupts: bool = False) -> None:
        self.system, self.missing, self.interrupts = SYSTEMS[name], answers(name), interrupts
        self.near = SAME * self.system.width
        self.nfev = self.last = 0

    def __call__(self, x: Any) -> Any:
        self.nfev += 1
        if not self.last:
            self.missing = self.missing[(np.abs(self.missing - x) > self.near).any(axis=1)]
            self.last = 0 if len(self.missing) else self.nfev
        if self.interrupts and (self.last or self.nfev >= GIVE_UP):
            raise FinishedError
        return self.system(x)


def solver(system: System) -> Callable[..., Any]:
    return mpbil.find_least_squares if system.is_fit else mpbil.find_roots


def is_complete(name: str, xl: Any) -> bool:
    """Every answer once, and nothing else."""
    near = np.abs(xl[:, None] - answers(name)) <= SAME * SYSTEMS[name].width
    return len(xl) == len(answers(name)) and bool(near.all(axis=2).any(axis=0).all())


def ours(name: str, seed: int) -> tuple[bool, int, int]:
    watch = Watch(name)
    result = solver(watch.system)(watch, watch.system.bounds, rng=seed, maxfev=GIVE_UP)
    return result.success and is_complete(name, result.xl), watch.last or GIVE_UP, result.nfev


def restarts(name: str, seed: int) -> int:
    watch = Watch(name, interrupts=True)
    low, high = np.transpose(watch.system.bounds)
    with suppress(FinishedError), np.errstate(all="ignore"):
        for shares in qmc.Sobol(len(low), rng=seed).random(2**14):
            least_squares(watch, low + shares * (high - low), bounds=(low, high))
    return watch.nfev


def peers() -> None:
    row("System", "Variables", "Solutions", "Complete", "Last", "scipy: last", "Ratio", "Stop")
    for names in TUNING, HELD_OUT:
        means = []
        for name in names:
            runs = np.array([(*ours(name, seed), restarts(name, seed)) for seed in SEEDS])
            means.append(gmean(runs[:, 1:]))
            sizes = len(SYSTEMS[name].bounds), len(answers(name))
            row(name, *sizes, f"{runs[:, 0].sum():.0f}/{len(SEEDS)}", *_costs(*means[-1]))
        row("Geometric mean", "", "", "", *_costs(*gmean(means)))


def _costs(last: float, stop: float, peer: float) -> list[str]:
    return [f"{last:,.0f}", f"{peer:,.0f}", f"{last / peer:.2f}", f"{stop:,.0f}"]


def squares() -> None:
    row("System", "Complete", "Stop")
    for names in TUNING, HELD_OUT:
        stops = []
        for name, system in names.items():
            result = mpbil.find_minima(
                lambda x, system=system: (system(x) ** 2).sum(axis=0),
                system.bounds,
                vectorized=True,
                rng=SEEDS[0],
            )
            stops.append(result.nfev)
            row(name, is_complete(name, result.xl), f"{result.nfev:,}")
        row("Geometric mean", "", f"{gmean(stops):,.0f}")


def budgets() -> None:
    row("maxfev", "Runs", "Successes", "Complete successes", "Complete, no success")
    for maxfev in 100, 300, 1_000, 3_000, 10_000, 100_000:
        runs = []
        for name, system in HELD_OUT.items():
            result = solver(system)(system, system.bounds, maxfev=maxfev, rng=maxfev)
            runs.append((result.success, is_complete(name, result.xl)))
        success, complete = np.transpose(runs)
        counts = success, success & complete, complete & ~success
        row(f"{maxfev:,}", len(runs), *(count.sum() for count in counts))


def ablation() -> None:
    changes = {
        "Nothing": ("search.MIN_HITS", 4),
        "Broyden's update": ("descent.WORTHWHILE", np.inf),
        "Ending at a known solution": ("archive.Archive.destination", lambda *_: None),
        "Giving up slow descents": ("search.PATIENCE", (np.inf,)),
        "Stretching a fit's timid steps": ("descent.TIMID_STEP", np.inf),
        "Mirror images": ("mirrors._symmetries", lambda _: []),
    } | {
        f"Starts: {origin}": ("starts.TURNS", [turn.replace(origin, "box") for turn in TURNS])
        for origin in ("near", "scales", "faces")
    }
    row("Switched off", "Complete", "Last", "Stop", "Awkward: complete")
    for label, (target, value) in changes.items():
        with patch(PARTS + target, value):
            runs = np.array([ours(name, SEEDS[0]) for name in SYSTEMS])
            awkward = [_solves(*case) for case in AWKWARD]
        costs = (f"{cost:,.0f}" for cost in gmean(runs[:, 1:]))
        row(label, f"{runs[:, 0].sum()}/{len(runs)}", *costs, f"{sum(awkward)}/{len(awkward)}")


def faces() -> None:
    row("Starts near the faces", "Complete, of 10 seeds")
    for label, turn in ("On", "faces"), ("Off", "box"):
        with patch(PARTS + "starts.TURNS", (*TURNS[:-1], turn)):
            row(label, sum(ours("Katsura 4", seed)[0] for seed in range(200, 210)))


def _solves(text: str, bounds: Any, is_fit: bool, count: int) -> bool:
    solve = mpbil.find_least_squares if is_fit else mpbil.find_roots
    result = solve(mpbil.parse_equations(text), bounds, maxfev=GIVE_UP // 3, rng=SEEDS[0])
    return result.success and len(result.xl) == count


def overhead() -> None:
    def dear(x: Any) -> Any:
        end = time.process_time() + 1e-3
        while time.process_time() < end:
            pass
        return himmelblau(x)

    row("Function", "Evaluations", "Seconds", "In the function", "scipy, as many evaluations")
    for label, func, bounds in (
        ("Himmelblau, 2 variables", himmelblau, [(-5, 5)] * 2),
        ("The same, 1 ms a call", dear, [(-5, 5)] * 2),
        ("Broyden, 30 variables", broyden, [(-2, 2)] * 30),
    ):
        low, high = np.transpose(bounds)
        began = time.process_time()
        nfev = mpbil.find_roots(func, bounds, rng=0, maxfev=20_000).nfev
        searched = time.process_time()
        for _ in range(nfev):
            func(high / 3)
        called, spent, rng = time.process_time(), 0, np.random.default_rng(0)
        while spent < nfev:
            end = least_squares(func, rng.uniform(low, high), bounds=(low, high))
            spent += end.nfev + (end.njev or 0) * len(low)
        seconds = np.diff([began, searched, called, time.process_time()])
        row(label, f"{nfev:,}", *(f"{part:.2f}" for part in seconds))


if __name__ == "__main__":
    print_chosen(__doc__, peers, squares, budgets, ablation, faces, overhead)
