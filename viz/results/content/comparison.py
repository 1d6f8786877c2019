"""The fair comparison: targets found against evaluations, on the same problems."""

from statistics import median

import numpy as np

from mpbil.experiments import Cell, Estimate, Summary, found_within, paired_test
from mpbil.experiments.statistics import percent_found
from mpbil.experiments.trials import BINARY_METHODS
from viz.results import ByCell, method_name, problem_name, say
from viz.results.plot import Plot, Ruler, Series, method_style
from viz.results.table import Tabular, given, ours, part_of


def entrants(grid: ByCell, cell: Cell) -> dict[str, Summary]:
    return {method: grid[method, cell] for method in BINARY_METHODS if (method, cell) in grid}


def race_plot(grid: ByCell, cell: Cell, budget: int) -> Plot:
    """The median run, within the worst and the best. A curve ends where its last run stopped."""
    summaries, series = entrants(grid, cell), []
    rows = [row for summary in summaries.values() for row in summary.rows]
    first = min(budget, *(row.found_at[0] if row.found_at else row.nfev for row in rows))
    last = max(budget, *(row.nfev for row in rows))
    budgets = np.logspace(np.floor(np.log10(first)), np.log10(last) + 0.15, 240).tolist()
    for method, summary in summaries.items():
        end = max(row.nfev for row in summary.rows)
        counts = {min(b, end): [found_within(row, b) for row in summary.rows] for b in budgets}
        points = [(spent, Estimate(median(n), min(n), max(n))) for spent, n in counts.items()]
        series.append(Series(method_name(method), method_style(method), points))
    x = Ruler(say("columns.evaluations"), (budgets[0], budgets[-1]), log=True)
    y = Ruler(say("columns.found"), (-0.05 * cell.n_targets, 1.05 * cell.n_targets))
    title = say("comparison.plot", problem=problem_name(cell))
    return Plot(title, (x, y), series, "bands", rule=budget)


def race_table(grid: ByCell, cell: Cell, budget: int, reference: str) -> Tabular:
    summaries, rows = entrants(grid, cell), []
    for method, summary in summaries.items():
        runs, rival = summary.rows, summaries.get(reference, summary)
        test = None if rival is summary else paired_test(runs, rival.rows, budget)
        found = percent_found([found_within(run, budget) for run in runs], cell.n_targets)
        early = sum(run.nfev < budget and run.found < run.total for run in runs)
        to_all = [run.found_at[-1] for run in runs if run.found_at and run.found == run.total]
        itself = say("comparison.reference") if method == reference else None
        pairs = test and say("comparison.pairs", pairs=test.pairs)
        rows.append([
            given("method", method_name(method)),
            ours("within", found, "percent"),
            ours("difference", test and test.difference, "+.1f", note=itself),
            ours("p", test and test.p_value, ".2g", note=pairs),
            ours("early", part_of(early, len(runs))),
            ours("complete", part_of(len(to_all), len(runs))),
            ours("to_all", median(to_all) if to_all else None, "count"),
        ])  # fmt: skip
    name = "_".join(map(str, ("comparison", *vars(cell).values())))
    title = say("comparison.table", budget=budget, problem=problem_name(cell))
    return Tabular(name, title, rows, say("comparison.note", reference=method_name(reference)))
