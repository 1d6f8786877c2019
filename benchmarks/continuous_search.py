"""How often `find_minima` finds every minimum when it stops by itself, and what that costs.

python -m benchmarks.continuous_search built_in   # both presets and shgo, on the built-in functions
python -m benchmarks.continuous_search moved      # shifted and rotated problems, 1 to 50 dimensions
"""

import time
from typing import Any

import numpy as np

from benchmarks.continuous_peers import Counted, simplicial
from benchmarks.tables import print_chosen, row
from mpbil.continuous import FUNCTIONS, find_minima
from mpbil.core import Floats
from mpbil.problems.functions import KnownFunction

SEEDS = range(1000, 1030)


def _successes(known: KnownFunction, seeds: range, **options: Any) -> tuple[str, str, str]:
    """Runs with every minimum and nothing else, their median evaluations, and their CPU time."""
    start = time.process_time()
    results = [
        find_minima(known.func, known.bounds, vectorized=True, rng=seed, **options)
        for seed in seeds
    ]
    seconds = (time.process_time() - start) / len(seeds)
    scores = [known.score(result.xl) for result in results]
    exact = sum(score.all_found and not score.extra for score in scores)
    evaluations = np.median([result.nfev for result in results])
    return f"{exact}/{len(seeds)}", f"{evaluations:,.0f}", f"{seconds:.2f}"


def _cheapest_shgo(known: KnownFunction) -> str:
    """Its evaluations with the smallest Sobol sample, doubling from 16, that finds them all."""
    for samples in 2 ** np.arange(4, 14):
        problem = Counted(known.func, list(known.bounds))
        if known.score(simplicial(problem, 0, 0, int(samples))).all_found:
            return f"{problem.nfev:,}"
    return "missed"


def built_in() -> None:
    row("Function", "Minima", "adaptive", "Evaluations", "s", "spectral", "paper", "Its", "shgo")
    for name, known in FUNCTIONS.items():
        spectral = _successes(known, SEEDS, grouping="spectral")[0]
        paper = _successes(known, SEEDS, preset="paper", k=len(known.minima))[:2]
        peer = _cheapest_shgo(known) if known.dims == 2 else "–"
        row(f"`{name}`", len(known.minima), *_successes(known, SEEDS), spectral, *paper, peer)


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


def moved() -> None:
    rng = np.random.default_rng(SEEDS[0])
    cases = {
        f"`{name}`, turned and shifted": _turned(FUNCTIONS[name], rng)
        for name in ("parsopoulos", "himmelblau", "shubert", "vincent")
    }
    cases |= {f"{dims}-D wells": _wells(dims, 5, rng) for dims in (1, 5, 10, 20, 50)}
    row("Problem", "Minima", "All found", "Evaluations", "CPU, s")
    for name, known in cases.items():
        row(name, len(known.minima), *_successes(known, SEEDS[: 10 if known.dims < 20 else 3]))


if __name__ == "__main__":
    print_chosen(__doc__, built_in, moved)
