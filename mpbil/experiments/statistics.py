"""From rows to figures, with how sure each is. Every interval is at 95%."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, final

import numpy as np
import scipy  # Its parts load when first used.
from numpy.typing import ArrayLike

from mpbil.errors import InputError
from mpbil.experiments.rows import Row
from mpbil.experiments.trials import Trial

_TAIL = 0.025


class Estimate(NamedTuple):
    """One run gives no interval."""

    mean: float
    low: float | None = None
    high: float | None = None


@final
@dataclass(frozen=True)
class Summary:
    """The repeats of one trial."""

    trial: Trial  # with seed 0
    rows: tuple[Row, ...]
    success: Estimate  # percent of the optima found
    complete: int  # runs that found them all
    nfev: Estimate
    last_find: Estimate | None  # the evaluations up to the last target that a run found
    models: Estimate | None
    seconds_per_model: float | None
    eliminated_percent: tuple[float, ...] | None  # of the models, in each quarter of the run
    median_error: float | None  # relative, over the minima found

    @property
    def runs(self) -> int:
        return len(self.rows)


def summarise(rows: Iterable[Row]) -> list[Summary]:
    """Group the rows that differ only in their seed."""
    groups: dict[Trial, list[Row]] = {}
    for row in rows:
        groups.setdefault(row.trial.unseeded, []).append(row)
    return [
        _summary(trial, sorted(group, key=lambda row: row.trial.seed))
        for trial, group in groups.items()
    ]


def _summary(trial: Trial, rows: list[Row]) -> Summary:
    models = [row.models for row in rows if row.models]
    eliminated = [
        np.divide(row.eliminated, row.models) for row in rows if row.eliminated and row.models
    ]
    last_finds = [row.found_at[-1] for row in rows if row.found_at]
    errors = [error for row in rows for error in sorted(row.errors or ())[: row.found]]
    return Summary(
        trial,
        tuple(rows),
        percent_found([row.found for row in rows], rows[0].total),
        sum(row.found == row.total for row in rows),
        mean_estimate([row.nfev for row in rows], least=0),
        mean_estimate(last_finds, least=0) if last_finds else None,
        mean_estimate(models, least=0) if models else None,
        sum(row.seconds for row in rows) / sum(models) if models else None,
        tuple((100 * np.mean(eliminated, axis=0)).tolist()) if eliminated else None,
        float(np.median(errors)) if errors else None,
    )


def mean_estimate(values: ArrayLike, least: float = -math.inf) -> Estimate:
    """Student's interval for the mean, cut off at the `least` value that makes sense."""
    sample = np.asarray(values, dtype=float)
    mean, count = float(sample.mean()), len(sample)
    if count < 2:
        return Estimate(mean)
    half = float(
        scipy.special.stdtrit(count - 1, 1 - _TAIL) * sample.std(ddof=1) / math.sqrt(count)
    )
    return Estimate(mean, max(mean - half, least), mean + half)


def percent_of(successes: float, tries: float) -> Estimate:
    """Clopper and Pearson's interval for independent tries.

    >>> [round(percent, 1) for percent in percent_of(30, 30)]
    [100.0, 88.4, 100.0]
    """
    failures = tries - successes
    low = scipy.special.betaincinv(successes, failures + 1, _TAIL) if successes > 0 else 0
    high = scipy.special.betaincinv(successes + 1, failures, 1 - _TAIL) if failures > 0 else 1
    return Estimate(100 * successes / tries, 100 * float(low), 100 * float(high))


def percent_found(counts: Sequence[int], total: int) -> Estimate:
    """The share of `total` optima that each run found, with Korn and Graubard's interval.

    The optima of one run are not independent tries. So the interval is that of `percent_of` for as
    many tries as the spread between runs is worth, and never for more than there were. Unlike
    Student's, it stays within 0 to 100, and does not shrink to a point when all runs agree.
    """
    share, runs = sum(counts) / (total * len(counts)), len(counts)
    if runs < 2:
        return Estimate(100 * share)
    tries = float(runs * total)
    if variance := float(np.var(counts, ddof=1)) / total**2 / runs:
        few_runs = (
            scipy.special.stdtrit(tries - 1, _TAIL) / scipy.special.stdtrit(runs - 1, _TAIL)
        ) ** 2
        tries = min(tries, share * (1 - share) / variance * float(few_runs))
    return percent_of(share * tries, tries)._replace(mean=100 * share)


def found_within(row: Row, budget: float) -> int:
    """The targets that a run had met after so many evaluations."""
    if row.found_at is None:
        raise InputError(
            "no_curve",
            "Rows of {method} do not record when each optimum was found. Use a binary method.",
            method=row.trial.method,
        )
    return bisect_right(row.found_at, budget)


class Paired(NamedTuple):
    pairs: int
    difference: Estimate  # in targets found: the first method's less the second's
    p_value: float


def paired_test(first: Iterable[Row], second: Iterable[Row], budget: float) -> Paired | None:
    """Compare the targets found within `budget`, on the problems and seeds that both have run.

    The test is two-sided and flips the signs of the differences: in every way for up to 13 pairs,
    and in 9,999 seeded ways beyond. With fewer than two pairs there is none.
    """
    ours, theirs = (_found_by_problem(rows, budget) for rows in (first, second))
    differences = [found - theirs[key] for key, found in ours.items() if key in theirs]
    if len(differences) < 2:
        return None
    test = scipy.stats.permutation_test(
        (np.array(differences, dtype=float),), np.mean, permutation_type="samples", rng=0
    )
    return Paired(len(differences), mean_estimate(differences), float(test.pvalue))


def _found_by_problem(rows: Iterable[Row], budget: float) -> dict[object, int]:
    found: dict[object, int] = {}
    for row in rows:
        if (key := (row.trial.problem, row.trial.seed)) in found:
            raise InputError(
                "unpaired_rows",
                "One side has two rows for a problem with seed {seed}. Give each side the rows of "
                "one method with one set of options.",
                seed=row.trial.seed,
            )
        found[key] = found_within(row, budget)
    return found


def z_score(sample_mean: float, mean: float, deviation: float, count: int) -> float:
    """The thesis's Zc (section 5.3). This is the first row of its Table 22:

    >>> round(z_score(64, 66, 8.63, 10), 2)
    -0.73
    """
    return (sample_mean - mean) / (deviation / math.sqrt(count)) if deviation else 0.0
