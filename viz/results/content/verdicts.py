"""Whether each published table reproduces: its figure beside ours, over the same cells."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from mpbil.experiments import Cell, Summary, published
from mpbil.experiments.plans import changes
from mpbil.experiments.subsets import READINGS
from viz.results import ByCell, of_method, say
from viz.results.content.thesis import PRESETS, Z_GAP, measured_z, recomputed_z, target_sets
from viz.results.table import Tabular, given, ours, theirs
from viz.text import Phrase

POINTS = 2  # the gap allowed between two percentages
PERCENT = 10  # and between other figures, of the published one
_NO_PERCENTAGES = ("targets", "models", "time")
_LITERAL = ("as_printed", "formula", "literal")  # The GA as printed departs, in its distance.

type Figures = tuple[float | None, float | None]  # published and measured


class Finding(NamedTuple):
    reading: Phrase
    departs: bool
    published: float
    measured: float


def verdict(claim: str, findings: Sequence[Finding]) -> tuple[str, Finding]:
    """By the first reading that comes close enough, or else by the closest."""
    for finding in findings:
        allowed = PERCENT / 100 * finding.published if claim in _NO_PERCENTAGES else POINTS
        if abs(finding.measured - finding.published) <= allowed:
            return "departs" if finding.departs else "reproduces", finding
    return "fails", min(findings, key=lambda finding: abs(finding.measured - finding.published))


def verdict_table(grid: ByCell, minima: Sequence[Summary]) -> Tabular:
    rows = []
    for claim, findings in _claims(grid, minima):
        outcome, best = verdict(claim, findings)
        form, under = "count" if claim in _NO_PERCENTAGES else "percent", say("verdicts.mean")
        others = (say("verdicts.other", **f._asdict()) for f in findings if f is not best)
        rows.append([
            given("source", say(f"verdicts.sources.{claim}")),
            given("verdict", say(f"verdicts.{outcome}")),
            given("figure", say(f"verdicts.figures.{claim}")),
            theirs("value", best.published, form, under=under),
            ours("value", best.measured, form, under=under),
            given("reading", best.reading, note=next(others, None)),
        ])  # fmt: skip
    note = say("verdicts.note", points=POINTS, percent=PERCENT)
    return Tabular("verdicts", say("verdicts.table"), rows, note)


def _claims(grid: ByCell, minima: Sequence[Summary]) -> Iterator[tuple[str, list[Finding]]]:
    def by_method(pair: Callable[[Cell, Summary], Figures], *methods: str) -> list[Finding]:
        return [_mean(m, (pair(*item) for item in of_method(grid, m).items())) for m in methods]

    thesis, tests = PRESETS[::-1], published.z_tests()
    yield "success", by_method(_success, *thesis)
    ones = [
        (source.Med, fmean(row.mean_ones or 0 for row in target_sets(grid, cell)))
        for cell in {cell for _, cell in grid}
        if (source := published.target_figures(cell))
    ]
    yield "targets", [_mean("ones", ones)]
    yield "models", by_method(_models, *thesis)
    yield "time", [_growth(of_method(grid, "as_printed"))]
    yield "eliminations", by_method(_early_eliminations, *thesis)
    yield "ga", by_method(_success, "ga_as_printed", "ga_tuned")
    again = [(100, 100 * (abs(recomputed_z(cell) - tests[cell].z) <= Z_GAP)) for cell in tests]
    yield "z_formula", [_mean("formula", again)]
    accepted = [
        (_accepted([test.z]), _accepted(map(measured_z, target_sets(grid, cell))))
        for cell, test in tests.items()
    ]
    yield "z_outcome", [_mean("ones", accepted)]
    for function in published.PAPER_RUNS:
        yield function, [_minima(minima, function, reading) for reading in ("literal", "as_read")]


def _mean(reading: str, pairs: Iterable[Figures]) -> Finding:
    known = [(a, b) for a, b in pairs if a is not None and b is not None]
    means = fmean(a for a, _ in known), fmean(b for _, b in known)
    return Finding(say(f"verdicts.readings.{reading}"), reading not in _LITERAL, *means)


def _success(cell: Cell, summary: Summary) -> Figures:
    return published.success(summary.trial.method, cell), summary.success.mean


def _models(cell: Cell, summary: Summary) -> Figures:
    return published.MODELS[cell.n_bits], summary.models and summary.models.mean


def _early_eliminations(cell: Cell, summary: Summary) -> Figures:
    source, measured = published.eliminated_percent(cell), summary.eliminated_percent
    return sum(source[:2]) if source else None, sum(measured[:2]) if measured else None


def _growth(cells: dict[Cell, Summary]) -> Finding:
    """Computers differ, so the time in the largest cell is taken over that in the smallest."""
    ends = min(cells), max(cells)
    then, now = (
        [published.seconds_per_model(cell) or math.nan for cell in ends],
        [cells[cell].seconds_per_model or math.nan for cell in ends],
    )
    return _mean("as_printed", [(then[1] / then[0], now[1] / now[0])])


def _accepted(scores: Iterable[float]) -> float:
    return 100 * fmean(z >= published.Z_LIMIT for z in scores)


def _minima(summaries: Iterable[Summary], function: str, reading: str) -> Finding:
    """The percent of the minima found, with an error of no higher order than the table's worst."""
    worst = 10 * max(solution.error for solution in published.solutions(function))
    pairs = [
        (
            100,
            100
            * sum(error <= worst for error in sorted(row.errors or ())[: row.found])
            / row.total,
        )
        for summary in summaries
        if (summary.trial.method, summary.trial.problem) == ("minima_paper", function)
        and changes(summary.trial) == READINGS[reading]
        for row in summary.rows
    ]
    return _mean(reading, pairs)
