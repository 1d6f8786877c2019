"""Run one trial and score it. The optimiser is told the optimum's value, and nothing else."""

import time
from collections.abc import Generator
from dataclasses import replace

import numpy as np

from mpbil import binary
from mpbil.binary import Creation, Generation, TargetSet
from mpbil.continuous import FUNCTIONS, MinimaResult, find_minima_steps
from mpbil.core import Result, drain
from mpbil.experiments.rows import Row
from mpbil.experiments.trials import Cell, Trial

_SAMPLE_SHARE = 0.7  # of the targets, in the thesis's Z test


def run_trial(trial: Trial) -> Row:
    """
    >>> row = run_trial(Trial("adaptive", Cell(n_bits=32, n_targets=4, min_distance=8), seed=0))
    >>> row.found, row.total
    (4, 4)
    """
    return drain(trial_steps(trial))


def trial_steps(trial: Trial) -> Generator[object, None, Row]:
    """`run_trial`, as the optimiser's own steps."""
    trial.settings()
    if isinstance(trial.problem, Cell):
        return _find_targets(trial, trial.problem)
    return _find_minima(trial, trial.problem)


def minima_steps(trial: Trial) -> Generator[object, None, MinimaResult]:
    known = FUNCTIONS[str(trial.problem)]
    return find_minima_steps(
        known.func, known.bounds, vectorized=True, rng=trial.seed, **trial.keywords
    )


def _find_targets(trial: Trial, cell: Cell) -> Generator[object, None, Row]:
    targets, started = cell.targets(trial.seed), time.thread_time()
    start = getattr(binary, f"{trial.optimiser}_steps")
    steps = start(targets, cell.n_bits, optimum=cell.n_bits, rng=trial.seed, **trial.keywords)
    models, eliminations = 0, []
    try:
        while True:
            yield (step := next(steps))
            if isinstance(step, Creation):
                models += len(step.model_ids)
            elif isinstance(step, Generation):
                eliminations += [step.generation for e in step.endings if e.state == "eliminated"]
    except StopIteration as end:
        result: Result = end.value
    row = _row(trial, targets.score(result.xl).n_found, len(targets), result, started)
    if models:
        quarters = [4 * (generation - 1) // result.nit for generation in eliminations]
        row = replace(row, models=models, eliminated=tuple(map(quarters.count, range(4))))
    found_at = np.sort(result.found_at[result.funl == cell.n_bits])
    return _described(replace(row, found_at=tuple(found_at.tolist())), targets)


def _described(row: Row, targets: TargetSet) -> Row:
    statistics, ones = targets.statistics, targets.bits.sum(axis=1)
    size = round(_SAMPLE_SHARE * len(targets))
    sample = np.random.default_rng(row.trial.seed).choice(ones, size, replace=False)
    return replace(
        row,
        construction=targets.construction,
        closest_pair=statistics.min_distance,
        farthest_pair=statistics.max_distance,
        mean_distance=_rounded(statistics.mean_distance),
        mean_ones=_rounded(statistics.mean_ones),
        ones_error=_rounded(statistics.ones_standard_error),
        sample_ones=_rounded(sample.mean()),
    )


def _find_minima(trial: Trial, function: str) -> Generator[object, None, Row]:
    known, started = FUNCTIONS[function], time.thread_time()
    result = yield from minima_steps(trial)
    score = known.score(result.xl)
    answers = result.xl[score.nearest] if len(result.xl) else result.xl
    return replace(
        _row(trial, int(score.found.sum()), len(known.minima), result, started),
        answers=tuple(map(tuple, answers.round(8).tolist())),
        errors=tuple(_rounded(error, 3) for error in score.relative_errors[: len(answers)]),
        extra=score.extra,
    )


def _row(trial: Trial, found: int, total: int, result: Result, started: float) -> Row:
    best, seconds = _rounded(result.fun), _rounded(time.thread_time() - started, 3)
    return Row(trial, found, total, result.nfev, result.nit, best, result.stop, seconds)


def _rounded(value: float, digits: int = 6) -> float:
    """The last digits of a float differ between processors, and would make equal rows unequal."""
    return float(f"{value:.{digits}g}")
