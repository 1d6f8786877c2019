"""The fair comparison: targets found against evaluations, on the same problems."""

from statistics import median

import numpy as np

from mpbil.experiments import Cell, Estimate, Summary, found_within, paired_test
from mpbil.experiments.statistics import percent_found
from mpbil.experiments.trials import BINARY_METHODS
from viz.results.plot import Plot, Series, method_style
from viz.results.table import Entry, Table
from viz.results.wording import Grid, Words


def entrants(grid: Grid, cell: Cell) -> dict[str, Summary]:
    return {method: grid[method, cell] for method in BINARY_METHODS if (method, cell) in grid}


def race_plot(grid: Grid, cell: Cell, budget: int, words: Words) -> Plot:
    """The median run, within the worst and the best. A curve ends where its last run stopped."""
    summaries = entrants(grid, cell)
    rows = [row for summary in summaries.values() for row in summary.rows]
    first = min(budget, *(row.found_at[0] if row.found_at else row.nfev for row in rows))
    last = max(budget, *(row.nfev for row in rows))
    lowest, highest = np.floor(np.log10(first)), np.log10(last) + 0.15
    budgets = np.logspace(lowest, highest, 240)
    series = []
    for method, summary in summaries.items():
        end = max(row.nfev for row in summary.rows)
        x = [*budgets[budgets < end].tolist(), end]
        counts = [[found_within(row, spent) for row in summary.rows] for spent in x]
        y = [Estimate(median(found), min(found), max(found)) for found in counts]
        series.append(Series(words.method(method), method_style(method), x, y))
    return Plot(
        words("comparison.plot", problem=words.problem(cell)),
        words("axes.evaluations"),
        words("axes.found"),
        series,
        "bands",
        x_ticks=[10**power for power in range(int(lowest), int(highest) + 1)],
        x_span=(float(budgets[0]), float(budgets[-1])),
        y_span=(-0.05 * cell.n_targets, 1.05 * cell.n_targets),
        log_x=True,
        rule=budget,
    )


def race_table(grid: Grid, cell: Cell, budget: int, reference: str, words: Words) -> Table:
    summaries, rows = entrants(grid, cell), []
    for method, summary in summaries.items():
        found = [found_within(row, budget) for row in summary.rows]
        early = sum(row.nfev < budget and row.found < row.total for row in summary.rows)
        complete = [
            row.found_at[-1] for row in summary.rows if row.found_at and row.found == row.total
        ]
        row: list[Entry | str] = [
            words.method(method),
            words.success(percent_found(found, cell.n_targets)),
            *_against(summary, summaries.get(reference), budget, words),
            words("part_of", part=early, whole=summary.runs),
            Entry(
                words.count(median(complete) if complete else None),
                words("part_of", part=len(complete), whole=summary.runs),
            ),
        ]
        rows.append(row)
    columns = words.plain("method") + words.measured("within", "difference", "p", "early", "to_all")
    title = words("comparison.table", budget=budget, problem=words.problem(cell))
    return Table(title, columns, rows, words("comparison.note", reference=words.method(reference)))


def _against(
    summary: Summary, reference: Summary | None, budget: int, words: Words
) -> list[Entry | str]:
    if summary is reference:
        return [words("comparison.reference"), "–"]
    test = paired_test(summary.rows, reference.rows, budget) if reference else None
    if test is None:
        return ["–", "–"]
    mean, low, high = (words.number(value, "+.1f") for value in test.difference)
    return [
        Entry(mean, words("comparison.between", low=low, high=high)),
        Entry(words.number(test.p_value, ".2g"), words("comparison.pairs", pairs=test.pairs)),
    ]
