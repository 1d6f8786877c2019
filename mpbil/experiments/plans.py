"""Lists of trials: any part of the thesis's grid, the paper's runs, and a sweep of one setting."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from typing import Any

from mpbil.binary import ClimbSettings
from mpbil.binary.simulator import most_targets
from mpbil.errors import InputError, check_whole
from mpbil.experiments import published
from mpbil.experiments.published import DISTANCES, LENGTHS, PAPER_RUNS, TARGET_COUNTS
from mpbil.experiments.trials import MAX_SEED, Cell, Options, Trial

MAX_RUNS = 10_000
MAX_TRIALS = 600_000  # ten times the thesis's 50 runs of 180 cells, for all six methods
_CLIMBER_BUDGET = 500_000  # evaluations, at least: as many as the tuned GA spends


def grid(
    methods: str | Iterable[str],
    *,
    n_bits: int | Iterable[int] = LENGTHS,
    n_targets: int | Iterable[int] = TARGET_COUNTS,
    min_distance: int | Iterable[int] = DISTANCES,
    layout: str = "spread",
    runs: int = 3,
    seed: int = 0,
    options: Options | None = None,
) -> list[Trial]:
    """Every combination, on the seeds from `seed` up. `options` override each preset.

    >>> len(grid("adaptive", runs=50))
    9000
    """
    sizes = _several(n_bits), _several(n_targets), _several(min_distance)
    names = _several(methods)
    _check_count(len(names) * math.prod(map(len, sizes)), runs)
    cells = [Cell(bits, count, distance, layout) for bits, count, distance in product(*sizes)]
    for cell in cells:
        check_whole("n_targets", cell.n_targets, 1, most_targets(cell.n_bits, cell.min_distance))
    trials = [
        Trial(method, cell, seed, {**_usual_options(method, cell), **dict(options or {})})
        for method, cell in product(names, cells)
    ]
    return repeated(trials, runs)


def paper_runs(
    methods: str | Iterable[str] = "minima_paper",
    *,
    functions: str | Iterable[str] = tuple(PAPER_RUNS),
    runs: int = 30,
    seed: int = 0,
    options: Options | None = None,
) -> list[Trial]:
    """On the paper's two functions, `minima_paper` gets the paper's sizes and its k."""
    trials = [
        Trial(method, function, seed, {**_usual_options(method, function), **dict(options or {})})
        for method, function in product(_several(methods), _several(functions))
    ]
    return repeated(trials, runs)


def sweep(trials: Iterable[Trial], name: str, values: Iterable[Any]) -> list[Trial]:
    """Each trial with each value of one setting.

    >>> trials = grid("repaired", n_bits=100, n_targets=10, min_distance=10, runs=5)
    >>> len(sweep(trials, "creation_factor", [50, 60, 70]))
    15
    """
    trials, values = list(trials), list(values)
    _check_count(len(trials) * len(values), 1)
    return [
        replace(trial, options={**trial.options, name: value})
        for value, trial in product(values, trials)
    ]


def repeated(trials: list[Trial], runs: int) -> list[Trial]:
    """Each trial on `runs` seeds, from its own up."""
    runs = _check_count(len(trials), runs)
    for trial in trials:
        check_whole("seed", trial.seed, 0, MAX_SEED - runs + 1)
    return [replace(trial, seed=trial.seed + run) for trial in trials for run in range(runs)]


def changes(trial: Trial) -> Options:
    """The options beyond those that `grid` and `paper_runs` give every trial of its kind."""
    usual = _usual_options(trial.method, trial.problem).items()
    return dict(option for option in trial.options.items() if option not in usual)


def _usual_options(method: str, problem: Cell | str) -> Options:
    if isinstance(problem, str):
        return PAPER_RUNS.get(problem, {}) if method == "minima_paper" else {}
    if method == "ga_as_printed" and (sigma := published.sigma(problem)):
        return {"sigma": sigma}
    if method == "hill_climb":  # it never stops by itself, and a climb costs about n_bits
        return {"restarts": max(ClimbSettings.restarts, _CLIMBER_BUDGET // problem.n_bits)}
    return {}


def _several(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _check_count(cases: int, runs: int) -> int:
    runs = check_whole("runs", runs, 1, MAX_RUNS)
    if cases * runs > MAX_TRIALS:
        raise InputError(
            "too_many_trials",
            "This experiment has {count} runs, and the limit is {limit}. Split it in parts.",
            count=cases * runs,
            limit=MAX_TRIALS,
        )
    return runs
