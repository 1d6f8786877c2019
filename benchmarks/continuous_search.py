"""How often `find_minima` finds every minimum, what that costs, and which of its parts pay.

python -m benchmarks.continuous_search built_in   # beside shgo, on the built-in functions
python -m benchmarks.continuous_search moved      # shifted and turned problems, 1 to 50 dimensions
python -m benchmarks.continuous_search budgets    # whether `success` tells the truth
python -m benchmarks.continuous_search ablation   # each part switched off
python -m benchmarks.continuous_search overhead   # CPU time on a cheap function
"""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
from scipy.optimize import shgo
from scipy.stats import gmean

from benchmarks.continuous_peers import Counted, simplicial
from benchmarks.tables import print_chosen, row
from mpbil import parse_formula
from mpbil.continuous import FUNCTIONS, find_minima
from mpbil.core import Floats
from mpbil.problems.functions import KnownFunction

SEEDS = range(1000, 1020)
MET = 1e-3  # of the box: a point this near a minimum has met it


class Outcome(NamedTuple):
    complete: bool  # every global minimum, and nothing else
    success: bool
    nfev: int
    last: int  # the evaluation that first met the last minimum


def _witnessed(known: KnownFunction) -> tuple[Callable[[Floats], Floats], Callable[[], int]]:
    """The function, and a way to ask when every minimum had been met."""
    asked: list[Floats] = []

    def func(x: Floats) -> Floats:
        asked.append(x.T.copy())
        return known.func(x)

    def last() -> int:
        places = np.concatenate(asked) / (width := np.ptp(known.bounds, axis=1))
        met = (np.linalg.norm(places - at / width, axis=1) < MET for at in known.minima)
        return 1 + max(int(near.argmax()) if near.any() else len(places) for near in met)

    return func, last


def _run(known: KnownFunction, seed: int, radius: float = MET, **options: Any) -> Outcome:
    func, last = _witnessed(known)
    result = find_minima(func, known.bounds, vectorized=True, rng=seed, **options)
    score = known.score(result.xl, radius)
    return Outcome(score.all_found and not score.extra, result.success, result.nfev, last())


def _summary(runs: list[Outcome]) -> tuple[str, str, str]:
    complete, _, nfev, last = np.transpose(runs)
    return f"{complete.sum()}/{len(runs)}", f"{np.median(last):,.0f}", f"{np.median(nfev):,.0f}"


def _cheapest_shgo(known: KnownFunction) -> tuple[int, int]:
    """Its last and its stop, with the smallest Sobol sample, doubling from 16, that finds all."""
    for samples in 2 ** np.arange(4, 15):
        func, last = _witnessed(known)
        problem = Counted(func, list(known.bounds))
        if known.score(simplicial(problem, 0, 0, int(samples))).all_found:
            break
    return last(), problem.nfev


def built_in() -> None:
    row("Function", "Minima", "Complete", "Last", "Stop", "Latest stop", "shgo: last", "Its stop")
    ratios = []
    for number, (name, known) in enumerate(FUNCTIONS.items()):
        runs = [_run(known, seed) for seed in SEEDS[: 20 if len(known.minima) < 18 else 6]]
        peer = _cheapest_shgo(known) if known.dims == 2 else ()
        cells = [f"{count:,}" for count in (max(run.nfev for run in runs), *peer)]
        row(f"`{name}`", len(known.minima), *_summary(runs), *[*cells, "–", "–"][:3])
        if peer and number < 6:
            ratios.append(np.median([run.last for run in runs]) / peer[0])
    print(f"Our last over shgo's, on the first six: {gmean(ratios):.2f} (geometric mean)")


def _turned(known: KnownFunction, rng: np.random.Generator) -> KnownFunction:
    """The same minima, turned about the centre and shifted, in a box wide enough to hold them."""
    low, high = np.transpose(known.bounds)
    turn, shift = np.linalg.qr(rng.normal(size=(2, 2)))[0], rng.uniform(-50, 50, 2)
    centre, reach = (low + high) / 2, np.linalg.norm(high - low) / 2

    def func(x: Floats) -> Floats:
        back = (x.T - shift) @ turn.T + centre
        inside = back.clip(low, high)
        return np.asarray(known.func(inside.T) + np.linalg.norm(back - inside, axis=-1))

    bounds = tuple((at - reach, at + reach) for at in shift)
    return KnownFunction(func, "", bounds, (known.minima - centre) @ turn + shift)


def _wells(dims: int, count: int, rng: np.random.Generator) -> KnownFunction:
    """Bowls at random places, each turned its own way and up to ten times longer than wide."""
    centres = rng.uniform(-4, 4, (count, dims))
    axes = np.linalg.qr(rng.normal(size=(count, dims, dims)))[0] * np.geomspace(1, 10, dims)

    def func(x: Floats) -> Floats:
        return np.asarray((((x.T - centres[:, None]) @ axes) ** 2).sum(axis=2).min(axis=0))

    return KnownFunction(func, "", ((-5, 5),) * dims, centres)


def _moved(*dimensions: int) -> dict[str, KnownFunction]:
    rng = np.random.default_rng(SEEDS[0])
    cases = {
        f"`{name}`, turned and shifted": _turned(FUNCTIONS[name], rng)
        for name in ("parsopoulos", "himmelblau", "shubert", "vincent")
    }
    return cases | {f"{dims}-D wells": _wells(dims, 5, rng) for dims in dimensions}


def moved() -> None:
    row("Problem", "Minima", "Complete", "Last", "Stop")
    for name, known in _moved(1, 5, 10, 20, 50).items():
        row(name, len(known.minima), *_summary([_run(known, seed) for seed in SEEDS[:3]]))


def budgets() -> None:
    cases = [*FUNCTIONS.values(), *_moved(1, 2, 3, 5, 10).values()]
    row("`maxfev`", "Runs", "Complete", "Successes", "Of those, complete")
    for maxfev in (300, 1000, 3000, 10_000, 30_000, 150_000):
        seeds = SEEDS[: 3 if maxfev < 30_000 else 1]
        runs = [_run(known, seed, maxfev=maxfev) for known in cases for seed in seeds]
        complete, success, *_ = np.transpose(runs)
        row(f"{maxfev:,}", len(runs), complete.sum(), success.sum(), (complete & success).sum())


def _typed(formula: str, low: float, high: float, minima: list[list[float]]) -> KnownFunction:
    func = parse_formula(formula)
    return KnownFunction(func, formula, ((low, high),) * func.dims, np.array(minima))


def _rastrigin(dims: int) -> KnownFunction:
    turn = np.linalg.qr(np.random.default_rng(SEEDS[0]).normal(size=(dims, dims)))[0]

    def func(x: Floats) -> Floats:
        z = turn @ (x - 1)
        return np.asarray((z**2 - 10 * np.cos(2 * np.pi * z)).sum(axis=0))

    return KnownFunction(func, "", ((-5, 5),) * dims, np.ones((1, dims)))


def _without(name: str, value: object) -> AbstractContextManager[object]:
    return patch(f"mpbil.continuous.adaptive.{name}", value)


def _giving_up(solver: Any, rows: Any, state: int) -> None:
    solver.wave.states[rows] = state


def ablation() -> None:
    cases = {name: FUNCTIONS[name] for name in ("parsopoulos", "vincent", "double_wells_3d")}
    cases |= {
        "Shubert": FUNCTIONS["shubert"],
        "five close roots": _typed(
            "((x-1)*(x-2)*(x-3)*(x-4)*(x-5))^2", -1e4, 1e4, [[1], [2], [3], [4], [5]]
        ),
        "close pair": _typed("abs((x-1)*(x-1.0001))", -5, 5, [[1], [1.0001]]),
        "ridge": _typed("abs(x - y) + 0.1*abs(x + y - 1)", -2, 2, [[0.5, 0.5]]),
        "turned Rastrigin": _rastrigin(3),
    }
    parts: dict[str, AbstractContextManager[object]] = {
        "nothing": nullcontext(),
        "quasi-Newton steps": _without("newton.Newton.advance", lambda s, r: _giving_up(s, r, 1)),
        "clouds": _without("cloud.Cloud.advance", lambda s, r: _giving_up(s, r, 3)),
        "hops": _without("search._HOP_EFFORT", 0),
        "points near known minima": _without("sample._NEARBY_SHARE", 0),
        "mixed coordinates": _without("sample._CROSSED_SHARE", 0),
        "even spreading": _without("sample._LATTICE_DIMS", 0),
        "cutting short": _without("archive._ON_COURSE", 0),
        "careful rounds": _without("search._CAREFUL_ROUNDS", ()),
        "dropping": _without(
            "archive.MinimaArchive.is_hopeless", lambda _, floors: floors != floors
        ),
    }
    row("Switched off", "Complete", "Incomplete on", "Last", "Stop")
    usual: Floats | None = None
    for name, switch in parts.items():
        with switch:
            runs = np.array([[_run(k, seed, 1e-6) for seed in SEEDS[:3]] for k in cases.values()])
        costs = gmean(runs[..., [3, 2]].reshape(-1, 2))
        usual = costs if usual is None else usual
        lost = [case for case, its in zip(cases, runs, strict=True) if not its[:, 0].all()]
        complete = f"{runs[..., 0].sum()}/{runs[..., 0].size}"
        row(name, complete, ", ".join(lost) or "–", *(f"{ratio:.2f}×" for ratio in costs / usual))


def overhead() -> None:
    def func(x: Floats) -> Floats:
        return np.asarray((x[0] ** 2 - 1) ** 2 + ((x[1:] - 0.3) ** 2).sum(axis=0))

    row("Variables", "Call", "Evaluations", "CPU, ms", "For each evaluation, µs")
    for dims in (2, 50):
        ours = partial(find_minima, func, [(-2, 2)] * dims, rng=SEEDS[0])
        calls: dict[str, Callable[[], Any]] = {
            "vectorized": partial(ours, vectorized=True),
            "one point at a time": ours,
        }
        if dims == 2:
            calls["`shgo`, 256 Sobol points"] = partial(
                shgo, func, [(-2, 2)] * 2, n=256, sampling_method="sobol"
            )
        for name, call in calls.items():
            nfev, start = call().nfev, time.process_time()
            for _ in range(3):
                call()
            seconds = (time.process_time() - start) / 3
            row(dims, name, f"{nfev:,}", f"{1e3 * seconds:.0f}", f"{1e6 * seconds / nfev:.0f}")


if __name__ == "__main__":
    print_chosen(__doc__, built_in, moved, budgets, ablation, overhead)
