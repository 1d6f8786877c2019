"""When an engine changes what a seed gives, these fail. docs/results.md says how to remake rows."""

from collections import Counter

import numpy as np
import pytest

from mpbil.experiments import METHODS, grid, run_trial, shipped_rows, subsets
from mpbil.experiments.store import check_resumable


def portable(row):
    """Processors round sin and exp differently, which changes a search's last digits and moves."""
    if row.answers is None:
        return row
    return row.trial, row.found, row.extra, row.stop, np.round(row.answers, 3).tolist()


@pytest.mark.parametrize("method", METHODS)
def test_the_rows_are_those_of_the_shipped_subset_with_today_s_preset(method):
    planned = {trial for trial in subsets.shipped() if trial.method == method}
    rows = check_resumable(subsets.MEASURED, method, planned)
    assert len(rows) == len(planned) > 0


@pytest.mark.parametrize("method", METHODS)
def test_rows_recompute(method):
    """The quickest, and then others from all over the file until 0.2 s are spent."""
    rows = shipped_rows(method)
    sample = [min(rows, key=lambda row: row.seconds)]
    for row in rows[::-37]:
        if sum(kept.seconds for kept in sample) + row.seconds < 0.2:
            sample.append(row)
    assert [portable(run_trial(row.trial)) for row in sample] == [*map(portable, sample)]


def test_adaptive_covers_every_cell_of_the_thesis_at_least_three_times():
    runs = Counter(row.trial.problem for row in shipped_rows("adaptive"))
    assert min(runs[trial.problem] for trial in grid("adaptive", runs=1)) >= 3


def test_table_4_finds_no_target_as_the_page_says():
    assert {row.found for row in shipped_rows("as_printed")} == {0}
