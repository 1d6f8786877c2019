"""How many optima the binary methods find, and for how many evaluations.

    python -m benchmarks.binary_search grid        # adaptive: 180 cells, 3 seeds, 3 layouts
    python -m benchmarks.binary_search cost        # adaptive and the hill climber, by size
    python -m benchmarks.binary_search presets     # the other presets
    python -m benchmarks.binary_search functions   # adaptive, on other fitness functions

Seeds start at 1000. The defaults were chosen on seeds below 200.
"""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import product

import numpy as np

from benchmarks.binary_problems import PROBLEMS
from benchmarks.tables import print_chosen, row
from mpbil import binary
from mpbil.core import Result

FIRST_SEED = 1000


def thousands(evaluations: Iterable[int]) -> str:
    return f"{np.mean(list(evaluations)) / 1000:,.0f}k"


def problem(n_targets: int, n_bits: int, distance: int, layout: str, seed: int) -> binary.TargetSet:
    """Each cell has its own targets, drawn apart from the run's random numbers."""
    rng = np.random.default_rng([seed, n_targets, n_bits, distance])
    return binary.simulate_targets(n_targets, n_bits, distance, layout, rng)


def grid() -> None:
    row("Layout", "Bits", "Runs", "Targets found", "Wrong optima", "Most evaluations")
    for layout, n_bits in product(binary.LAYOUTS, (100, 500, 1000)):
        found, wrong, spent, total = 0, 0, [], 0
        cells = product(range(10, 101, 10), (5, 10, 20, 30, 40, 50), range(3))
        for n_targets, distance, run in cells:
            targets = problem(n_targets, n_bits, distance, layout, FIRST_SEED + run)
            result = binary.multi_pbil(targets, n_bits, rng=FIRST_SEED + run)
            score = targets.score(result.xl)
            found, wrong, total = found + score.n_found, wrong + score.n_wrong, total + n_targets
            spent.append(result.nfev)
        row(f"`{layout}`", n_bits, len(spent), f"{found} of {total}", wrong, f"{max(spent):,}")


def race(steps: Iterable[binary.BinaryStep], n_targets: int, stop: bool) -> tuple[int, int, int]:
    """Targets found, the evaluations when the last came, and those spent in all."""
    found = last = spent = 0
    for step in steps:
        spent = step.nfev
        if len(step.found) > found:
            found, last = len(step.found), spent
        if stop and found == n_targets:
            break
    return found, last, spent


def cost() -> None:
    row("Layout", "Targets", "Bits", "Found", "Last at", "Stopped at", "Climber found", "Last at")
    sizes = [(100, 100), (100, 500), (100, 1000)]
    cases = [*product(binary.LAYOUTS, sizes), *(("spread", (n, 100)) for n in (10, 1000))]
    for layout, (n_targets, n_bits) in [*cases, ("spread", (1000, 1000))]:
        ours, climber = [], []
        for seed in range(FIRST_SEED, FIRST_SEED + (3 if n_targets <= 100 else 1)):
            targets = problem(n_targets, n_bits, 5, layout, seed)
            steps = binary.multi_pbil_steps(targets, n_bits, optimum=n_bits, rng=seed)
            ours.append(race(steps, n_targets, stop=False))
            climbs = binary.hill_climb_steps(
                targets, n_bits, optimum=n_bits, maxfev=3_000_000, rng=seed
            )
            climber.append(race(climbs, n_targets, stop=True))
        found, last, spent = zip(*ours, strict=True)
        climbed, climber_last, _ = zip(*climber, strict=True)
        figures = f"{np.mean(found):g}", thousands(last), thousands(spent)
        baseline = f"{np.mean(climbed):.4g}", thousands(climber_last)
        row(f"`{layout}`", n_targets, n_bits, *figures, *baseline)


def presets() -> None:
    repaired = partial(binary.multi_pbil, preset="repaired")
    fair = partial(repaired, first_population="fair")
    cases: list[tuple[str, Callable[..., Result], int, int, int, int]] = [
        (
            "Multi-PBIL `as_printed`",
            partial(binary.multi_pbil, preset="as_printed"),
            10,
            100,
            10,
            3,
        ),
        ("Multi-PBIL `repaired`", repaired, 10, 100, 10, 100),
        ("Multi-PBIL `repaired`", repaired, 100, 100, 5, 10),
        ("Multi-PBIL `repaired`", repaired, 100, 1000, 5, 1),
        ("the same, fair first population", fair, 100, 100, 5, 10),
        ("the same, fair first population", fair, 100, 1000, 5, 1),
        ("the same, `sum_ratio`", partial(repaired, elimination="sum_ratio"), 10, 100, 10, 20),
        ("GA `as_printed`", partial(binary.sharing_ga, preset="as_printed"), 10, 100, 10, 10),
        ("GA `tuned`", binary.sharing_ga, 5, 32, 8, 20),
        ("GA `tuned`", binary.sharing_ga, 10, 100, 10, 20),
    ]
    row("Method", "Targets", "Bits", "D", "Runs with all", "Found", "Best fitness", "Evaluations")
    for name, method, n_targets, n_bits, distance, runs in cases:
        results = [
            method(problem(n_targets, n_bits, distance, "spread", s), n_bits, optimum=n_bits, rng=s)
            for s in range(FIRST_SEED, FIRST_SEED + runs)
        ]
        found = f"{np.mean([len(result.xl) for result in results]):.1f}"
        best = f"{np.mean([result.fun for result in results]):.0f}"
        spent = thousands(result.nfev for result in results)
        whole = f"{sum(len(result.xl) == n_targets for result in results)}/{runs}"
        row(name, n_targets, n_bits, distance, whole, found, best, spent)


def functions() -> None:
    """`optimum` is not given. With settled=0.5 a model climbs at once, and never learns."""
    row("Function", "Optima found", "Evaluations", "Without learning", "Evaluations")
    for name, make in PROBLEMS.items():
        cases = {seed: make(seed) for seed in range(FIRST_SEED, FIRST_SEED + 5)}
        cells = []
        for settled in (binary.BitSearchSettings.settled, 0.5):
            shares, spent = [], []
            for seed, case in cases.items():
                result = binary.multi_pbil(case.fitness, case.n_bits, rng=seed, settled=settled)
                optimal = np.isclose(result.funl, case.optimum, rtol=1e-12, atol=1e-12)
                shares.append(optimal.sum() / case.n_optima)
                spent.append(result.nfev)
            cells += [f"{np.mean(shares):.0%}", thousands(spent)]
        row(name, *cells)


if __name__ == "__main__":
    print_chosen(__doc__, grid, cost, presets, functions)
