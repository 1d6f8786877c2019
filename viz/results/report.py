"""What `mpbil reproduce` writes: the page's tables as LaTeX, its plots as PNG and PDF, and CSV."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from matplotlib.figure import Figure

from mpbil.experiments import Cell, Row, Summary, published, summarise, summary_record, to_csv
from mpbil.experiments.trials import BINARY_METHODS
from viz.results.content import comparison, paper, success, thesis
from viz.results.figures import figure_of, surfaces
from viz.results.reopen import runs_csv
from viz.results.table import Table, as_latex
from viz.results.wording import Grid, Words, by_cell
from viz.text import Text

MOST_RACES = 3  # cells that get a comparison: those with the most runs, then the most targets
Item = tuple[str, Table | Figure]

_PREAMBLE = r"""\documentclass{article}
\usepackage[a4paper,landscape,margin=2cm]{geometry}
\usepackage{booktabs,longtable}
\setlength{\LTcapwidth}{\textwidth}
\begin{document}
"""


def write_report(rows: Sequence[Row], folder: Path, lang: str, budget: int, remark: str) -> str:
    """Every title ends with `remark`. Returns the headline tables as plain text."""
    words, summaries = Words(Text(lang)), summarise(rows)
    _write(folder / "runs.csv", runs_csv(rows))
    _write(folder / "summary.csv", to_csv(map(summary_record, summaries)))
    tables: dict[str, Table] = {}
    for name, item in _items(summaries, budget, words):
        if isinstance(item, Table):
            tables[name] = replace(item, title=item.title + remark)
            _write(folder / "tables" / f"{name}.tex", as_latex(tables[name]))
        else:
            (folder / "figures").mkdir(exist_ok=True)
            item.suptitle(item.get_suptitle() + remark, wrap=True)
            for kind in ("png", "pdf"):
                item.savefig(folder / "figures" / f"{name}.{kind}", dpi=150)
    inputs = "".join(f"\\input{{tables/{name}}}\n" for name in tables)
    _write(folder / "tables.tex", f"{_PREAMBLE}{inputs}\\end{{document}}\n")
    return "\n".join(
        _as_text(tables[name]) for name in ("overview", "paper_rates") if name in tables
    )


def _items(summaries: list[Summary], budget: int, words: Words) -> Iterator[Item]:
    grid = by_cell(summaries)
    cells = sorted({cell for _, cell in grid})
    if cells:
        layout = "spread" if any(cell.layout == "spread" for cell in cells) else cells[0].layout
        laid_out = [cell for cell in cells if cell.layout == layout]
        lengths = [list(same) for _, same in groupby(laid_out, lambda cell: cell.n_bits)]
        yield "overview", success.overview_table(grid, words, layout)
        if any(method in thesis.PRESETS for method, _ in grid):
            yield "models", thesis.model_table(grid, [same[0] for same in lengths], words)
        for same in lengths:
            for name, item in _of_length(grid, same, words):
                yield f"{name}_{same[0].n_bits}", item
        yield from _races(grid, cells, budget, words)
    yield from _of_paper([s for s in summaries if isinstance(s.trial.problem, str)], words)


def _of_length(grid: Grid, cells: list[Cell], words: Words) -> Iterator[Item]:
    n_bits, distance = cells[0].n_bits, min(cell.min_distance for cell in cells)
    for method in BINARY_METHODS:
        if measured := [cell for cell in cells if (method, cell) in grid]:
            yield f"success_{method}", success.success_list(grid, method, measured, words)
            plots = success.success_plots(grid, method, cells, words)
            yield f"success_{method}", figure_of(plots, words("bits", n_bits=n_bits), words)
    closest = [cell for cell in cells if cell.min_distance == distance]
    title = words("overview.figure", n_bits=n_bits, distance=distance)
    yield "methods", figure_of(success.method_plots(grid, closest, words), title, words)
    yield "target_sets", thesis.target_table(grid, cells, words)
    if tested := [cell for cell in cells if cell in published.by_cell("z_tests")]:
        yield "z_tests", thesis.z_table(grid, tested, words)
    if modelled := [cell for cell in cells if any((p, cell) in grid for p in thesis.PRESETS)]:
        listed = [cell for cell in modelled if published.eliminated_percent(cell)] or modelled
        yield "time_per_model", thesis.time_table(grid, modelled, words)
        yield "eliminations", thesis.elimination_table(grid, listed, words)
        plot = thesis.elimination_plot(grid, listed, words)
        yield "eliminations", figure_of([plot], words("bits", n_bits=n_bits), words)


def _races(grid: Grid, cells: list[Cell], budget: int, words: Words) -> Iterator[Item]:
    def weight(cell: Cell) -> tuple[int, int]:
        return sum(s.runs for s in comparison.entrants(grid, cell).values()), cell.n_targets

    for cell in sorted(cells, key=weight, reverse=True)[:MOST_RACES]:
        name = "_".join(map(str, ("comparison", *vars(cell).values())))
        reference = next(iter(comparison.entrants(grid, cell)))
        yield name, comparison.race_table(grid, cell, budget, reference, words)
        plot = comparison.race_plot(grid, cell, budget, words)
        yield name, figure_of([plot], words("comparison.figure"), words)


def _of_paper(summaries: list[Summary], words: Words) -> Iterator[Item]:
    if summaries:
        yield "paper_rates", paper.rate_table(summaries, words)
    firsts: dict[str, Row] = {}
    for summary in summaries:
        if summary.trial.method == "minima_paper" and summary.trial.problem in published.PAPER_RUNS:
            firsts.setdefault(str(summary.trial.problem), summary.rows[0])
    if firsts:
        yield "paper_surfaces", surfaces(list(firsts), words("paper.surfaces"), words)
    for function, row in firsts.items():
        title = words("paper.figure", function=words.problem(function), seed=str(row.trial.seed))
        yield f"paper_{function}", paper.solution_table(row, words)
        yield f"paper_{function}", figure_of(paper.paper_plots(row.trial, words), title, words)


def _as_text(table: Table) -> str:
    starts = [label for name, span in table.groups() for label in [name] + [""] * (span - 1)]
    lines = [starts, [column.label for column in table.columns]]
    lines += [[entry.main for entry in row] for row in table.entries()]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    text = ["  ".join(map(str.ljust, line, widths, strict=False)).rstrip() for line in lines]
    return "\n".join([table.title, *text, ""])


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="")
