"""How many optima the adaptive bit search finds, and for how many evaluations.

    python -m benchmarks.binary_search held_out   # real problems, beside tabu search
    python -m benchmarks.binary_search tuning     # the families that it was tuned on, on new seeds
    python -m benchmarks.binary_search knapsack   # the tight knapsack's exact optimum
    python -m benchmarks.binary_search shapes     # the thesis's targets reshaped, and classic toys
    python -m benchmarks.binary_search ablation   # each part switched off
    python -m benchmarks.binary_search grid       # a sample of the thesis's cells
    python -m benchmarks.binary_search overhead   # our own time, from 20 to 2,000 targets

Seeds start at 1000, and each draws its own instance. The search is never told the optimum.
"""

import time
from dataclasses import fields
from itertools import product
from statistics import geometric_mean
from typing import Any, NamedTuple

from benchmarks.binary_problems import HELD_OUT, SHAPES, TUNING, Case, Family
from benchmarks.binary_tabu import tabu_search
from benchmarks.tables import print_chosen, row
from mpbil import binary
from mpbil.core import Bits, Floats, Result

SEEDS = range(1000, 1003)
BUDGET = 1_000_000
BUDGETS = (10_000, 30_000, 100_000, 300_000, BUDGET)


class Outcome(NamedTuple):
    share: float  # of the optima
    last: int  # the evaluation that met the last of them, or the budget
    nfev: int
    success: bool


def run(case: Case, seed: int, maxfev: int, until_all: bool = False, **settings: Any) -> Outcome:
    optima = set(map(bytes, case.optima))

    def has_all(result: Result) -> bool:
        return len(result.xl) == len(optima) and set(map(bytes, result.xl)) == optima

    callback = has_all if until_all else None
    result = binary.multi_pbil(
        case.fitness, case.n_bits, maxfev=maxfev, rng=seed, callback=callback, **settings
    )
    share = len(optima.intersection(map(bytes, result.xl))) / len(optima)
    last = int(result.found_at.max()) if has_all(result) else maxfev
    return Outcome(share, last, result.nfev, result.success)


def thousands(evaluations: list[int]) -> str:
    return f"{geometric_mean(evaluations) / 1000:,.0f}k" if evaluations else "–"


def beside_tabu(families: dict[str, Family]) -> None:
    row("Problem", "Optima", "Complete", "Last at", "Stops at", "Tabu: complete", "Tabu: last at")
    outcomes, ratios = [], []
    for name, family in families.items():
        cases = {seed: family(seed) for seed in SEEDS}
        ours = [run(case, seed, BUDGET) for seed, case in cases.items()]
        tabu = [tabu_search(case, BUDGET, seed)[1] for seed, case in cases.items()]
        outcomes += ours
        ratios += [our.last / last for our, last in zip(ours, tabu, strict=True) if last < BUDGET]
        row(
            name,
            ", ".join(str(len(case.optima)) for case in cases.values()),
            sum(our.share == 1 for our in ours),
            thousands([our.last for our in ours if our.share == 1]),
            f"{thousands([our.nfev for our in ours if our.success])} "
            f"({sum(our.success for our in ours)})",
            sum(last < BUDGET for last in tabu),
            thousands([last for last in tabu if last < BUDGET]),
        )
    print(f"\nLast optimum, against tabu's {len(ratios)} full runs: {geometric_mean(ratios):.2f}\n")
    # A budget only cuts a run short, so the runs above tell what each smaller one would report.
    row("maxfev", "Runs", "Successes", "Complete among them")
    for budget in BUDGETS:
        successes = [our for our in outcomes if our.success and our.nfev <= budget]
        row(f"{budget:,}", len(outcomes), len(successes), sum(our.share == 1 for our in successes))


def held_out() -> None:
    beside_tabu(HELD_OUT)


def tuning() -> None:
    beside_tabu(TUNING)


def knapsack() -> None:
    seeds = range(SEEDS.start, SEEDS.start + 10)
    outcomes = [run(TUNING["tight knapsack, 100"](seed), seed, BUDGET, True) for seed in seeds]
    row("Instances", "With every exact optimum", "Last at", "At most")
    lasts = [outcome.last for outcome in outcomes]
    complete = sum(outcome.share == 1 for outcome in outcomes)
    row(len(seeds), complete, thousands(lasts), thousands([max(lasts)]))


def shapes() -> None:
    row("Function", "Optima found", "Last at", "Stops at", "Success")
    for name, family in SHAPES.items():
        our = run(family(SEEDS.start), SEEDS.start, BUDGET)
        row(name, f"{our.share:.0%}", thousands([our.last]), thousands([our.nfev]), our.success)


def ablation() -> None:
    """Evaluations to the last optimum. A run that misses one counts as its budget, 300k."""
    names: tuple[str, ...] = ("3-SAT, 40 variables", "3-colouring, 20 nodes", "spin glass, 6 × 6")
    names += ("traps, 10 × 4", "tight knapsack, 100", "bisection, 20 nodes")
    families = [*(TUNING[name] for name in names), SHAPES["targets"]]
    cases = [{seed: family(seed) for seed in SEEDS} for family in families]
    row("Switched off", *names, "20 targets")
    switches = [field.name for field in fields(binary.BitSearchSettings) if field.default is True]
    for off in (None, *switches):
        settings, cells = {off: False} if off else {}, []
        for by_seed in cases:
            ours = [run(case, seed, 300_000, True, **settings) for seed, case in by_seed.items()]
            missed = sum(our.share < 1 for our in ours)
            cells.append(
                thousands([our.last for our in ours]) + f" ({missed} missed)" * (missed > 0)
            )
        row(f"`{off}`" if off else "nothing", *cells)


def grid() -> None:
    row("Layout", "Bits", "Runs", "Targets found", "Wrong", "Stops at: 10 targets", "100 targets")
    for layout, n_bits in product(binary.LAYOUTS, (100, 500, 1000)):
        cells = list(product((10, 40, 100), (5, 20, 50)))
        found = wrong = 0
        spent: dict[int, list[int]] = {}
        for seed, (n_targets, distance) in enumerate(cells, start=SEEDS.start):
            targets = binary.simulate_targets(n_targets, n_bits, distance, layout, rng=seed)
            result = binary.multi_pbil(targets, n_bits, rng=seed)
            score = targets.score(result.xl)
            found, wrong = found + score.n_found, wrong + score.n_wrong
            spent.setdefault(n_targets, []).append(result.nfev)
        share = f"{found} of {sum(n_targets for n_targets, _ in cells)}"
        row(
            f"`{layout}`",
            n_bits,
            len(cells),
            share,
            wrong,
            *map(thousands, (spent[10], spent[100])),
        )


class Stopwatch:
    """A fitness that adds up the CPU time spent inside it."""

    def __init__(self, targets: binary.TargetSet) -> None:
        self.targets, self.seconds = targets, 0.0

    def __call__(self, strings: Bits) -> Floats:
        started = time.process_time()
        values = self.targets(strings)
        self.seconds += time.process_time() - started
        return values


def overhead() -> None:
    row("Targets", "Bits", "Found", "Evaluations", "In the fitness, s", "Our own, s", "µs each")
    for n_targets, n_bits in ((20, 100), (200, 100), (2000, 100), (100, 1000)):
        fitness = Stopwatch(binary.simulate_targets(n_targets, n_bits, 5, rng=SEEDS.start))
        started = time.process_time()
        result = binary.multi_pbil(fitness, n_bits, rng=SEEDS.start)
        own = time.process_time() - started - fitness.seconds
        times = f"{fitness.seconds:.2f}", f"{own:.2f}", f"{1e6 * own / result.nfev:.1f}"
        row(n_targets, n_bits, len(result.xl), f"{result.nfev:,}", *times)


if __name__ == "__main__":
    print_chosen(__doc__, held_out, tuning, knapsack, shapes, ablation, grid, overhead)
