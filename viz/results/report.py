"""What `mpbil reproduce` writes: the page's tables as LaTeX, its plots as PNG and PDF, and CSV."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

lazy import vl_convert

from mpbil.experiments import Cell, Row, Summary, published, summarise, summary_record, to_csv
from mpbil.experiments.plans import changes
from mpbil.experiments.trials import BINARY_METHODS, MINIMA_METHODS
from viz.results import ByCell, by_cell, latex, problem_name, say
from viz.results.content import comparison, paper, success, thesis
from viz.results.plot import Plot, for_print
from viz.results.reopen import runs_csv
from viz.results.table import Tabular, as_text
from viz.text import Phrase, Text

MOST_RACES = 3  # cells that get a comparison: those with the most runs, then the most targets
CHECKSUMS = ".report.sha256"  # of the files written, in the format of sha256sum


class Printed(NamedTuple):
    name: str
    title: Phrase
    plots: Sequence[Plot]


def write_report(rows: Sequence[Row], folder: Path, lang: str, budget: int) -> str:
    """Returns the headline tables as plain text."""
    text, summaries, headlines = Text(lang), summarise(rows), []
    files: dict[str, str | bytes] = {"runs.csv": runs_csv(rows)}
    files["summary.csv"] = to_csv(map(summary_record, summaries))
    for item in _items(summaries, budget):
        if isinstance(item, Tabular):
            files[f"tables/{item.name}.tex"] = latex.as_latex(item, text)
            headlines += [as_text(item, text)] * (item.name in ("overview", "paper_rates"))
        else:
            svg = vl_convert.vegalite_to_svg(for_print(item.plots, item.title, text))
            files[f"figures/{item.name}.png"] = vl_convert.svg_to_png(svg, ppi=150)
            files[f"figures/{item.name}.pdf"] = vl_convert.svg_to_pdf(svg)
    files["tables.tex"] = latex.document(name[:-4] for name in files if name.endswith(".tex"))
    _replace_files(folder, files)
    return "\n".join(headlines)


def _items(summaries: list[Summary], budget: int) -> Iterator[Tabular | Printed]:
    """They show one set of options for each method, the nearest to its preset, and name it."""
    nearest_last = sorted(summaries, key=lambda summary: len(changes(summary.trial)))[::-1]
    options = {summary.trial.method: changes(summary.trial) for summary in nearest_last}
    shown = [s for s in summaries if changes(s.trial) == options[s.trial.method]]
    grid, minima = by_cell(shown), [s for s in summaries if isinstance(s.trial.problem, str)]
    layout = min((cell.layout for _, cell in grid), key="spread".__ne__, default="spread")
    for items, methods, named in (
        (
            _of_thesis(grid, layout, budget),
            BINARY_METHODS,
            [f"layout={layout}"] * (layout != "spread"),
        ),
        (_of_paper(minima, shown), MINIMA_METHODS, []),
    ):
        run = [method for method in methods if method in options]
        named += [
            f"{m}: " * (len(run) > 1) + f"{k}={v}" for m in run for k, v in options[m].items()
        ]
        for item in items:
            title = say("remarked", title=item.title, remark=", ".join(named))
            yield item._replace(title=title) if named else item


def _replace_files(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """What the last report wrote and this one lacks is deleted, unless it has been edited since."""

    def checksum(name: str) -> str:
        return f"{hashlib.sha256((folder / name).read_bytes()).hexdigest()}  {name}"

    listing = folder / CHECKSUMS
    earlier = listing.read_text("utf-8", "replace").splitlines() if listing.exists() else []
    for path in [*folder.glob("figures/*"), *folder.glob("tables/*")]:
        name = path.relative_to(folder).as_posix()
        if name not in files and path.is_file() and checksum(name) in earlier:
            path.unlink()
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    listing.write_text("".join(f"{checksum(name)}\n" for name in files), encoding="utf-8")


def _of_thesis(grid: ByCell, layout: str, budget: int) -> Iterator[Tabular | Printed]:
    def weight(cell: Cell) -> tuple[int, int]:
        return sum(s.runs for s in comparison.entrants(grid, cell).values()), cell.n_targets

    cells = sorted({cell for _, cell in grid})
    if laid_out := [cell for cell in cells if cell.layout == layout]:
        yield success.overview_table(grid, layout)
    if any(method in thesis.PRESETS for method, _ in grid):
        yield thesis.model_table(grid, laid_out)
    for _, same in groupby(laid_out, lambda cell: cell.n_bits):
        yield from _of_length(grid, list(same))
    for cell in sorted(cells, key=weight, reverse=True)[:MOST_RACES]:
        reference = next(iter(comparison.entrants(grid, cell)))
        yield (table := comparison.race_table(grid, cell, budget, reference))
        plot = comparison.race_plot(grid, cell, budget)
        yield Printed(table.name, say("comparison.figure"), [plot])


def _of_length(grid: ByCell, cells: list[Cell]) -> Iterator[Tabular | Printed]:
    n_bits, distance = cells[0].n_bits, min(cell.min_distance for cell in cells)
    bits = say("bits", n_bits=n_bits)
    for method in BINARY_METHODS:
        if measured := [cell for cell in cells if (method, cell) in grid]:
            yield (table := success.success_list(grid, method, measured))
            yield Printed(table.name, bits, success.success_plots(grid, method, cells))
    plots = success.method_plots(grid, [cell for cell in cells if cell.min_distance == distance])
    yield Printed(f"methods_{n_bits}", say("overview.figure", bits=bits, distance=distance), plots)
    yield thesis.target_table(grid, cells)
    if tested := [cell for cell in cells if cell in published.z_tests()]:
        yield thesis.z_table(grid, tested)
    if modelled := [cell for cell in cells if any((p, cell) in grid for p in thesis.PRESETS)]:
        listed = [cell for cell in modelled if published.eliminated_percent(cell)] or modelled
        yield thesis.time_table(grid, modelled)
        yield (table := thesis.elimination_table(grid, listed))
        yield Printed(table.name, bits, [thesis.elimination_plot(grid, listed)])


def _of_paper(minima: list[Summary], shown: list[Summary]) -> Iterator[Tabular | Printed]:
    if minima:
        yield paper.rate_table(minima)
    runs = {s.trial.problem: s.rows[0] for s in shown if s.trial.method == "minima_paper"}
    if functions := [function for function in published.PAPER_RUNS if function in runs]:
        yield Printed(
            "paper_surfaces", say("paper.surfaces"), [*map(paper.surface_plot, functions)]
        )
    for function in functions:
        trial = runs[function].trial
        title = say("paper.figure", function=problem_name(function), seed=str(trial.seed))
        yield (table := paper.solution_table(runs[function]))
        yield Printed(table.name, title, paper.paper_plots(trial))
