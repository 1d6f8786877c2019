from dataclasses import replace
from statistics import fmean

import pytest

from mpbil.experiments import METHODS, published, shipped_rows, summarise
from viz.results import by_cell
from viz.results.content.verdicts import verdict_table


def verdicts(**changed):
    """By claim: the verdict, the published figure and the measured one."""
    rows = [changed.get(m, lambda row: row)(row) for m in METHODS for row in shipped_rows(m)]
    summaries = summarise(rows)
    table = verdict_table(by_cell(summaries), summaries)
    return {
        source.value.key.split(".")[-1]: (
            verdict.value.key.split(".")[-1],
            theirs.value,
            ours.value,
        )
        for source, verdict, _, theirs, ours, _ in table.rows
    }


def as_published(row):
    percent = published.success(row.trial.method, row.trial.problem) or 0
    return replace(row, found=round(percent / 100 * row.total))


def test_repaired_is_within_two_points_of_the_thesis():
    cells = {}
    for row in shipped_rows("repaired"):
        if row.trial.problem.layout == "spread":
            cells.setdefault(row.trial.problem, []).append(100 * row.found / row.total)
    claimed = fmean(published.success("repaired", cell) for cell in cells)
    measured = fmean(map(fmean, cells.values()))
    assert abs(measured - claimed) <= 2
    assert verdicts()["success"] == ("departs", pytest.approx(claimed), pytest.approx(measured))


def test_verdicts_follow_the_rows():
    faithful = verdicts(as_printed=as_published, ga_as_printed=as_published)
    assert faithful["success"][0] == "reproduces"
    assert faithful["ga"][0] == "departs"  # its distance is not the printed one
    poor = verdicts(
        repaired=lambda row: replace(row, found=row.found // 2),
        minima_paper=lambda row: replace(row, errors=(0.5,) * row.total),
    )
    assert {poor[claim][0] for claim in ("success", "ga", "cross_in_tray")} == {"fails"}
