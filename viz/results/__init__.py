"""Published figures beside measured ones, as tables and plots for the page and for print."""

from collections.abc import Iterable

from mpbil.experiments import Cell, Summary
from viz.text import Phrase

type ByCell = dict[tuple[str, Cell], Summary]  # of the binary methods, by method and cell


def by_cell(summaries: Iterable[Summary]) -> ByCell:
    return {(s.trial.method, cell): s for s in summaries if type(cell := s.trial.problem) is Cell}


def of_method(grid: ByCell, method: str, layout: str = "spread") -> dict[Cell, Summary]:
    return {cell: s for (m, cell), s in grid.items() if (m, cell.layout) == (method, layout)}


def say(key: str, /, **facts: object) -> Phrase:
    return Phrase(f"results.{key}", facts)


def method_name(method: str) -> Phrase:
    return Phrase(f"knobs.algorithm.options.{method}")


def problem_name(problem: Cell | str) -> Phrase:
    if isinstance(problem, str):
        return Phrase(f"knobs.function.options.{problem}")
    return say("cell", **{**vars(problem), "layout": say(f"layouts.{problem.layout}")})
