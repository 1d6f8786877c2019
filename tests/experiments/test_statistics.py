from dataclasses import replace
from itertools import product
from statistics import fmean

import numpy as np
import pytest
from scipy import stats

from mpbil import InputError
from mpbil.experiments import Cell, Row, Trial, found_within, paired_test, published, summarise
from mpbil.experiments.statistics import mean_estimate, percent_found, percent_of, z_score


def row(seed, found, method="repaired", **more):
    found_at = tuple(range(100, 100 * found + 1, 100))
    trial = Trial(method, Cell(100, 10, 5), seed)
    return Row(trial, found, 10, 1000 * (seed + 1), 8, 100.0, "", 2.0, found_at, **more)


def test_intervals_agree_with_scipy():
    values = [3.0, 9.0, 4.0, 7.0]
    assert mean_estimate(values)[1:] == pytest.approx(
        stats.ttest_1samp(values, 0).confidence_interval()
    )
    for part in (0, 7, 30):
        exact = stats.binomtest(part, 30).proportion_ci()
        assert percent_of(part, 30)[1:] == pytest.approx([100 * end for end in exact])


def test_runs_that_agree_still_leave_doubt_and_one_run_gives_no_interval():
    assert percent_found([10, 10, 10], 10) == pytest.approx((100, 100 * 0.025 ** (1 / 30), 100))
    assert percent_found([7], 10) == (70, None, None)
    steady, erratic = percent_found([5, 5, 5, 5], 10), percent_found([0, 10, 1, 9], 10)
    assert 0 <= erratic.low < steady.low < steady.high < erratic.high <= 100


@pytest.mark.parametrize(("runs", "shape"), [(3, (8, 2)), (5, (2, 2)), (10, (20, 1))])
def test_the_interval_covers_the_truth_when_runs_differ_in_luck(runs, shape):
    rng, truth = np.random.default_rng(0), 100 * shape[0] / sum(shape)
    counts = rng.binomial(50, rng.beta(*shape, size=(1000, runs)))
    intervals = [percent_found(sample.tolist(), 50) for sample in counts]
    assert 0.93 <= fmean(low <= truth <= high for _, low, high in intervals) < 0.995


def test_a_summary_by_hand():
    rows = [
        row(1, 6, models=20, eliminated=(10, 0, 0, 2)),
        row(0, 3, "hill_climb"),
        row(0, 10, models=10, eliminated=(1, 2, 0, 0)),
    ]
    summary, climber = summarise(rows)
    assert (summary.runs, summary.complete, summary.success.mean) == (2, 1, 80)
    assert (summary.nfev.mean, summary.last_find.mean, summary.models.mean) == (1500, 800, 15)
    assert summary.seconds_per_model == 4 / 30
    assert summary.eliminated_percent == pytest.approx((30, 10, 0, 5))
    assert climber.models is None and climber.success.low is None


def test_the_paired_test_matches_seeds_and_counts_sign_flips():
    ours, theirs = [9, 8, 10, 7, 6, 9], [5, 8, 4, 8, 3, 7]
    first = [row(seed, found) for seed, found in enumerate(ours)]
    second = [row(seed, found, "hill_climb") for seed, found in enumerate([*theirs, 1])][::-1]
    gaps = np.subtract(ours, theirs)
    as_large = [abs(gaps @ signs) >= gaps.sum() for signs in product((1, -1), repeat=6)]
    test = paired_test(first, second, budget=10**6)
    assert (test.pairs, test.p_value) == (6, fmean(as_large))
    assert test.difference[1:] == pytest.approx(stats.ttest_rel(ours, theirs).confidence_interval())
    assert paired_test(first, second, budget=300).p_value == 1
    assert paired_test(first[:1], second, budget=300) is None
    with pytest.raises(InputError, match="two rows"):
        paired_test(first + second, second, budget=300)


def test_a_target_counts_from_the_evaluation_that_met_it():
    assert [found_within(row(0, 3), budget) for budget in (99, 100, 299, 10**9)] == [0, 1, 2, 3]
    with pytest.raises(InputError, match="binary method"):
        found_within(replace(row(0, 3), found_at=None), 1)


def test_the_z_formula_gives_the_published_values_but_one():
    again = {
        cell: z_score(test.sample_mean, test.Med, test.DP, cell.n_targets)
        for cell, test in published.z_tests().items()
    }
    apart = {c: round(z, 2) for c, z in again.items() if abs(z - published.z_tests()[c].z) > 0.1}
    assert len(again) == 60 and apart == {Cell(1000, 60, 10): -2.49}


def test_the_published_tables_hold_what_the_thesis_says_in_words():
    hardest = Cell(100, 100, 5)
    assert [published.success(m, hardest) for m in ("repaired", "ga_tuned")] == [89, 82]
    assert published.success("hill_climb", hardest) is None
    assert published.success("repaired", replace(hardest, layout="uniform")) is None
    assert published.seconds_per_model(Cell(1000, 100, 5)) == 6 * 60 + 47
    assert published.eliminated_percent(Cell(100, 10, 5)) == (37, 21, 12, 7)
    assert published.evaluations("as_printed", hardest) == 32_700_000
