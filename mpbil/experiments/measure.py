"""Run one trial and score it. The optimiser is told the optimum's value, and nothing else."""

import time
from collections.abc import Generator
from typing import Any

import numpy as np

from mpbil import binary
from mpbil.binary import Creation, Generation, TargetSet, simulate_targets
from mpbil.continuous import FUNCTIONS, MinimaResult, find_minima_steps
from mpbil.continuous.steps import Step
from mpbil.core import Bits, Floats, Result, drain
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


def minima_steps(trial: Trial) -> Generator[Step, None, MinimaResult]:
    known = FUNCTIONS[str(trial.problem)]
    return find_minima_steps(
        known.func, known.bounds, vectorized=True, rng=trial.seed, **trial.keywords
    )


def _find_targets(trial: Trial, cell: Cell) -> Generator[object, None, Row]:
    targets = simulate_targets(
        cell.n_targets, cell.n_bits, cell.min_distance, cell.layout, rng=trial.seed
    )
    witness, started = _Witness(targets), time.thread_time()
    start = getattr(binary, f"{trial.optimiser}_steps")
    steps = start(witness, cell.n_bits, optimum=cell.n_bits, rng=trial.seed, **trial.keywords)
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
    quarters = [4 * (generation - 1) // result.nit for generation in eliminations]
    of_models: dict[str, Any] = {
        "models": models,
        "eliminated": tuple(quarters.count(quarter) for quarter in range(4)),
    }
    return Row(
        trial,
        targets.score(result.xl).n_found,
        len(targets),
        **_outcome(result, started),
        found_at=tuple(witness.first_met.values()),
        **_describe(targets, trial.seed),
        **(of_models if trial.optimiser == "multi_pbil" else {}),
    )


class _Witness:
    """The fitness, noting which evaluation first meets each target.

    Steps would do less well: they are a few evaluations long in one method and 250,000 in another.
    """

    def __init__(self, targets: TargetSet) -> None:
        self.targets, self.spent = targets, 0
        self.first_met: dict[bytes, int] = {}

    def __call__(self, strings: Bits) -> Floats:
        values = self.targets(strings)
        for row in np.flatnonzero(values == self.targets.n_bits):
            self.first_met.setdefault(strings[row].tobytes(), self.spent + int(row) + 1)
        self.spent += len(strings)
        return values


def _describe(targets: TargetSet, seed: int) -> dict[str, Any]:
    statistics = targets.statistics
    size = round(_SAMPLE_SHARE * len(targets))
    sample = np.random.default_rng(seed).choice(targets.bits.sum(axis=1), size, replace=False)
    return {
        "construction": targets.construction,
        "closest_pair": statistics.min_distance,
        "farthest_pair": statistics.max_distance,
        "mean_distance": _rounded(statistics.mean_distance),
        "mean_ones": _rounded(statistics.mean_ones),
        "ones_error": _rounded(statistics.ones_standard_error),
        "sample_ones": _rounded(sample.mean()),
    }


def _find_minima(trial: Trial, function: str) -> Generator[object, None, Row]:
    known, started = FUNCTIONS[function], time.thread_time()
    result = yield from minima_steps(trial)
    score = known.score(result.xl)
    answers = result.xl[score.nearest] if len(result.xl) else result.xl
    return Row(
        trial,
        int(score.found.sum()),
        len(known.minima),
        **_outcome(result, started),
        answers=tuple(map(tuple, answers.round(8).tolist())),
        errors=tuple(_rounded(error, 3) for error in score.relative_errors[: len(answers)]),
        extra=score.extra,
    )


def _outcome(result: Result, started: float) -> dict[str, Any]:
    return {
        "nfev": result.nfev,
        "nit": result.nit,
        "best": _rounded(result.fun),
        "stop": result.stop,
        "seconds": _rounded(time.thread_time() - started, 3),
    }


def _rounded(value: float, digits: int = 6) -> float:
    """The last digits of a float differ between processors, and would make equal rows unequal."""
    return float(f"{value:.{digits}g}")
