"""Success by targets, distance and length: Tables 6 to 14 and 19 to 21, Figures 7 to 15."""

from collections.abc import Callable, Iterable, Sequence
from copy import replace
from functools import partial
from itertools import groupby, pairwise
from statistics import fmean, median

from mpbil.experiments import METHODS, Cell, Estimate, published
from mpbil.experiments.trials import BINARY_METHODS
from viz.results import ByCell, method_name, of_method, say
from viz.results.plot import PUBLISHED, PUBLISHED_GA, Plot, Ruler, Series, method_style, nth_style
from viz.results.table import Tabular, given, if_measured, interval, ours, theirs, three_digits


def overview_table(grid: ByCell, layout: str = "spread") -> Tabular:
    """Each cell counts once, and the published figure is of the same cells as the measured."""
    rows = []
    for method in BINARY_METHODS:
        if not (cells := of_method(grid, method, layout)):
            continue
        shares = [summary.success.mean for summary in cells.values()]
        spent = [summary.nfev.mean for summary in cells.values()]
        last_finds = [s.last_find.mean for s in cells.values() if s.last_find]
        claimed = _all(published.success(method, cell) for cell in cells)
        allowed = _all(published.evaluations(method, cell) for cell in cells)
        row = [given("method", method_name(method))]
        for name, reduce, source, measured, form in (
            ("mean_success", fmean, claimed, shares, "percent"),
            ("worst_success", min, claimed, shares, "percent"),
            ("evaluations", median, allowed, spent, "count"),
        ):
            under = say(f"columns.{name}")
            row.append(theirs(name, reduce(source) if source else None, form, under=under))
            row.append(ours(name, reduce(measured), form, under=under))
        row.append(ours("last_find", median(last_finds) if last_finds else None, "count"))
        row += [ours("cells", len(cells)), ours("runs", sum(s.runs for s in cells.values()))]
        rows.append(row)
    return Tabular("overview", say("overview.table"), rows, say("overview.note"))


def _all(values: Iterable[float | None]) -> list[float]:
    """Nothing, if any is missing."""
    listed = list(values)
    return [] if None in listed else [value or 0 for value in listed]


def success_list(grid: ByCell, method: str, cells: Sequence[Cell]) -> Tabular:
    """A row for each cell, for print and for CSV."""
    rows = []
    for cell in cells:
        summary = grid.get((method, cell))
        rows.append([
            given("targets", cell.n_targets),
            given("distance", cell.min_distance),
            *[theirs("sigma", published.sigma(cell))] * (method == "ga_as_printed"),
            theirs("success", published.success(method, cell)),
            theirs("allowed", published.evaluations(method, cell), "count"),
            if_measured("success", summary and summary.success.mean, "percent"),
            ours("interval", summary and interval(summary.success), "percent"),
            ours("evaluations", summary and summary.nfev.mean, "count"),
            ours("runs", summary.runs if summary else 0),
        ])  # fmt: skip
    source, n_bits = say(f"success.sources.{METHODS[method].optimiser}"), cells[0].n_bits
    title = say("success.table", method=method_name(method), n_bits=n_bits, source=source)
    return Tabular(f"success_{method}_{n_bits}", title, rows)


def success_grid(grid: ByCell, method: str, cells: Sequence[Cell]) -> Tabular:
    """The same in the thesis's layout: a row for each count, two columns for each distance."""
    rows = []
    for count, same in groupby(sorted(cells), lambda cell: cell.n_targets):
        sigma = theirs("sigma", published.sigma(replace(cells[0], n_targets=count)))
        row = [given("targets", count), *[sigma] * (method == "ga_as_printed")]
        for cell in same:
            under, summary = say("distance", distance=cell.min_distance), grid.get((method, cell))
            if claimed := published.success(method, cell):
                row.append(theirs("success", claimed, under=under))
            entry = if_measured("success", summary and summary.success, "percent")
            cost = summary and say(
                "success.cost", nfev=three_digits(summary.nfev.mean), runs=summary.runs
            )
            row.append(replace(entry, note=cost or entry.note, under=under))
        rows.append(row)
    return success_list(grid, method, cells)._replace(rows=rows, note=say("success.grid_note"))


def success_plots(grid: ByCell, method: str, cells: Sequence[Cell]) -> list[Plot]:
    """Figures 7 to 12, with a line for each distance: published, if there is any, and measured."""
    counts = sorted({cell.n_targets for cell in cells})

    def lines(figure: Callable[[Cell], Estimate | float | None], dashed: bool) -> list[Series]:
        return [
            Series(
                say("distance", distance=distance),
                nth_style(index, dashed),
                [
                    (n, figure(replace(cells[0], n_targets=n, min_distance=distance)))
                    for n in counts
                ],
            )
            for index, distance in enumerate(sorted({cell.min_distance for cell in cells}))
        ]

    claimed = lines(partial(published.success, method), True)
    measured = lines(lambda cell: (s := grid.get((method, cell))) and s.success, False)
    percent = _percent_ruler(claimed + measured)
    plot = _by_targets("success.measured_plot", percent, measured, method=method_name(method))
    if any(published.success(method, cell) for cell in cells):
        key = f"success.published_plot.{METHODS[method].optimiser}"
        return [_by_targets(key, percent, claimed), plot]
    spent = lines(
        lambda c: (s := grid.get((method, c))) and s.last_find and s.last_find.mean, False
    )
    return [plot, _by_targets("success.cost_plot", Ruler(say("columns.evaluations")), spent)]


def method_plots(grid: ByCell, cells: Sequence[Cell]) -> list[Plot]:
    """Figures 13 to 15, for cells that differ only in their targets: success, and its cost."""
    shares, costs = [], []
    for like, style in (("as_printed", PUBLISHED), ("ga_as_printed", PUBLISHED_GA)):
        if any(published.success(like, cell) for cell in cells):
            line = partial(Series, say(f"overview.published.{like}"), style)
            shares.append(line([(c.n_targets, published.success(like, c)) for c in cells]))
            costs.append(line([(c.n_targets, published.evaluations(like, c)) for c in cells]))
    for method in BINARY_METHODS:
        if any((found := {c.n_targets: grid.get((method, c)) for c in cells}).values()):
            line = partial(Series, method_name(method), method_style(method))
            shares.append(line([(n, s and s.success) for n, s in found.items()]))
            costs.append(line([(n, s and s.nfev.mean) for n, s in found.items()]))
    return [
        _by_targets("overview.success_plot", _percent_ruler(shares), shares),
        _by_targets("overview.cost_plot", Ruler(say("columns.evaluations"), log=True), costs),
    ]


def _by_targets(title: str, y: Ruler, series: list[Series], **facts: object) -> Plot:
    counts = [count for count, _ in series[0].points]
    gap = min((b - a for a, b in pairwise(counts)), default=10)
    x = Ruler(say("columns.targets"), (counts[0] - gap / 2, counts[-1] + gap / 2), counts)
    dodge = 0.5 * min(gap, (counts[-1] - counts[0]) / 9 or gap) / len(series)
    return Plot(say(title, **facts), (x, y), series, dodge=dodge)


def _percent_ruler(series: Iterable[Series]) -> Ruler:
    ends = [y if isinstance(y, Estimate) else [y] for line in series for _, y in line.points]
    lowest = min((end for each in ends for end in each if end is not None), default=0)
    margin = 0.04 * (105 - lowest)
    return Ruler(say("columns.success"), (min(lowest, 95) - margin, 100 + margin))
