"""Success by targets, distance and length: Tables 6 to 14 and 19 to 21, Figures 7 to 15."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean, median

from mpbil.experiments import METHODS, Cell, Estimate, Summary, published
from mpbil.experiments.published import DISTANCES, TARGET_COUNTS
from mpbil.experiments.trials import BINARY_METHODS
from viz.results.plot import PUBLISHED, PUBLISHED_GA, Plot, Series, exact, method_style, nth_style
from viz.results.table import Column, Entry, Table
from viz.results.wording import Grid, Words


def overview_table(grid: Grid, words: Words, layout: str = "spread") -> Table:
    """Each cell counts once, and the published figure is of the same cells as the measured."""
    rows: list[list[Entry | str]] = []
    for method in BINARY_METHODS:
        cells = {cell: s for (m, cell), s in grid.items() if m == method and cell.layout == layout}
        if not cells:
            continue
        shares = [summary.success.mean for summary in cells.values()]
        last_finds = [s.last_find.mean for s in cells.values() if s.last_find]
        claimed = [published.success(method, cell) for cell in cells]
        allowed = [published.evaluations(method, cell) for cell in cells]
        rows.append(
            [
                words.method(method),
                words.percent(_of_all(fmean, claimed)),
                words.percent(fmean(shares)),
                words.percent(_of_all(min, claimed)),
                words.percent(min(shares)),
                words.count(_of_all(median, allowed)),
                words.count(median(summary.nfev.mean for summary in cells.values())),
                words.count(median(last_finds) if last_finds else None),
                words.number(len(cells)),
                words.number(sum(summary.runs for summary in cells.values())),
            ]
        )
    columns = words.plain("method")
    for measure in ("mean_success", "worst_success", "evaluations"):
        columns += words.side_by_side(words(f"columns.{measure}"))
    columns.append(Column(words("columns.last_find"), words("columns.evaluations")))
    columns += words.measured("cells", "runs")
    return Table(words("overview.table"), columns, rows, words("overview.note"))


def _of_all(reduce: Callable[[list[float]], float], values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return reduce(known) if len(known) == len(values) else None


def success_grid(grid: Grid, method: str, n_bits: int, words: Words) -> Table:
    """The thesis's layout: a row for each count of targets, two columns for each distance."""
    has_source = published.success(method, Cell(n_bits, 10, 5)) is not None
    has_sigma = method == "ga_as_printed"
    columns = words.plain("targets") + has_sigma * [Column("σ", published=True)]
    for distance in DISTANCES:
        pair = words.side_by_side(words("distance", distance=distance))
        columns += pair if has_source else pair[1:]
    rows = []
    for count in TARGET_COUNTS:
        row: list[Entry | str] = [words.number(count)]
        row += has_sigma * [words.number(published.sigma(Cell(n_bits, count, 5)))]
        for cell in (Cell(n_bits, count, distance) for distance in DISTANCES):
            row += has_source * [words.number(published.success(method, cell))]
            row.append(_measured(grid.get((method, cell)), words))
        rows.append(row)
    return Table(_title(method, n_bits, words), columns, rows, words("success.grid_note"))


def _measured(summary: Summary | None, words: Words) -> Entry:
    if summary is None:
        return words.unmeasured
    main = f"{words.percent(summary.success.mean)} ({words.interval(summary.success)})"
    return Entry(
        main, words("success.cost", nfev=words.count(summary.nfev.mean), runs=summary.runs)
    )


def success_list(grid: Grid, method: str, cells: Sequence[Cell], words: Words) -> Table:
    """A row for each cell, which fits a printed page."""
    rows = []
    for cell in cells:
        summary = grid[method, cell]
        rows.append(
            [
                words.number(cell.n_targets),
                words.number(cell.min_distance),
                words.number(published.success(method, cell)),
                words.count(published.evaluations(method, cell)),
                words.percent(summary.success.mean),
                words.interval(summary.success),
                words.count(summary.nfev.mean),
                words.number(summary.runs),
            ]
        )
    columns = [
        *words.plain("targets", "distance"),
        *words.published("success", "allowed"),
        *words.measured("success", "interval", "evaluations", "runs"),
    ]
    return Table(_title(method, cells[0].n_bits, words), columns, rows)


def _title(method: str, n_bits: int, words: Words) -> str:
    source = words(f"success.sources.{METHODS[method].optimiser}")
    return words("success.table", method=words.method(method), n_bits=n_bits, source=source)


def success_plots(grid: Grid, method: str, cells: Sequence[Cell], words: Words) -> list[Plot]:
    """Figures 7 to 12, with a line for each distance: published, if there is any, and measured."""
    counts = sorted({cell.n_targets for cell in cells})

    def lines(figure: Callable[[Cell], Estimate | None], dashed: bool) -> list[Series]:
        return [
            Series(
                words("distance", distance=distance),
                nth_style(index, dashed),
                counts,
                [figure(replace(cells[0], n_targets=n, min_distance=distance)) for n in counts],
            )
            for index, distance in enumerate(sorted({cell.min_distance for cell in cells}))
        ]

    claimed = lines(lambda cell: exact(published.success(method, cell)), True)
    measured = lines(lambda cell: _success(grid.get((method, cell))), False)
    span = _percent_span(claimed + measured)
    title = words("success.measured_plot", method=words.method(method))
    plots = [_by_targets(title, "success", measured, words, span)]
    if any(point for series in claimed for point in series.y):
        title = words(f"success.published_plot.{METHODS[method].optimiser}")
        return [_by_targets(title, "success", claimed, words, span), *plots]
    spent = lines(lambda cell: _last_find(grid.get((method, cell))), False)
    return [*plots, _by_targets(words("success.cost_plot"), "evaluations", spent, words)]


def _success(summary: Summary | None) -> Estimate | None:
    return summary.success if summary else None


def _last_find(summary: Summary | None) -> Estimate | None:
    return exact(summary.last_find.mean) if summary and summary.last_find else None


def method_plots(grid: Grid, cells: Sequence[Cell], words: Words) -> list[Plot]:
    """Figures 13 to 15, for cells that differ only in their targets: success, and its cost."""
    counts = [cell.n_targets for cell in cells]
    shares, costs = [], []
    for like, style in (("as_printed", PUBLISHED), ("ga_as_printed", PUBLISHED_GA)):
        label = words(f"overview.published.{like}")
        if any(claimed := [exact(published.success(like, cell)) for cell in cells]):
            allowed = [exact(published.evaluations(like, cell)) for cell in cells]
            shares.append(Series(label, style, counts, claimed))
            costs.append(Series(label, style, counts, allowed))
    for method in BINARY_METHODS:
        if any(summaries := [grid.get((method, cell)) for cell in cells]):
            line = words.method(method), method_style(method), counts
            shares.append(Series(*line, [*map(_success, summaries)]))
            costs.append(Series(*line, [exact(s.nfev.mean) if s else None for s in summaries]))
    return [
        _by_targets(
            words("overview.success_plot"), "success", shares, words, _percent_span(shares)
        ),
        replace(_by_targets(words("overview.cost_plot"), "evaluations", costs, words), log_y=True),
    ]


def _by_targets(
    title: str, y: str, series: list[Series], words: Words, span: tuple[float, float] | None = None
) -> Plot:
    counts = series[0].x
    gap = min((b - a for a, b in pairwise(counts)), default=10)
    return Plot(
        title,
        words("columns.targets"),
        words(f"axes.{y}"),
        series,
        x_ticks=counts,
        x_span=(counts[0] - gap / 2, counts[-1] + gap / 2),
        y_span=span,
        dodge=0.5 * min(gap, (counts[-1] - counts[0]) / 9 or gap) / len(series),
    )


def _percent_span(series: Iterable[Series]) -> tuple[float, float]:
    points = [point for line in series for point in line.y if point]
    lowest = min((p.mean if p.low is None else p.low for p in points), default=0)
    margin = 0.04 * (105 - lowest)
    return min(lowest, 95) - margin, 100 + margin
