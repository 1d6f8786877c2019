"""The words and numbers that tables and plots share, in one language."""

from collections.abc import Iterable
from typing import Any

from mpbil.experiments import Cell, Estimate, Summary
from viz.results.table import Column, Entry
from viz.text import Text


class Words:
    """A `Text` whose keys are those of results.toml."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self.unmeasured = Entry(self("unmeasured"), absent=True)

    def __call__(self, key: str, /, **facts: Any) -> str:
        return self.text(f"results.{key}", **facts)

    def number(self, value: float | None, form: str = "g") -> str:
        return "–" if value is None else self.text.format_field(value, form)

    def count(self, value: float | None) -> str:
        """To three significant digits, which is as far as runs agree."""
        return self.number(value and float(f"{value:.3g}"), ",.12g")

    def percent(self, value: float | None) -> str:
        """Never rounded up to 100, which means all."""
        return self.number(value and (100 if value >= 100 else min(round(value, 1), 99.9)))

    def interval(self, percent: Estimate) -> str:
        if percent.low is None or percent.high is None:
            return self("one_run")
        return f"{self.percent(percent.low)}–{self.number(round(percent.high, 1))}"

    def success(self, percent: Estimate) -> Entry:
        return Entry(self.percent(percent.mean), self.interval(percent))

    def counted(self, estimate: Estimate | None) -> Entry:
        if estimate is None:
            return self.unmeasured
        ends = f"{self.count(estimate.low)}–{self.count(estimate.high)}"
        return Entry(self.count(estimate.mean), self("one_run") if estimate.low is None else ends)

    def method(self, name: str) -> str:
        return self(f"methods.{name}")

    def problem(self, problem: Cell | str) -> str:
        if isinstance(problem, str):
            return self.text(f"knobs.function.options.{problem}")
        layout = self.text(f"knobs.layout.options.{problem.layout}").lower()
        return self("cell", **{**vars(problem), "layout": layout})

    def plain(self, *keys: str) -> list[Column]:
        return [Column(self(f"columns.{key}")) for key in keys]

    def published(self, *keys: str) -> list[Column]:
        return [Column(self(f"columns.{key}"), self("published"), True) for key in keys]

    def measured(self, *keys: str) -> list[Column]:
        return [Column(self(f"columns.{key}"), self("measured")) for key in keys]

    def side_by_side(self, group: str) -> list[Column]:
        return [
            Column(self("columns.published"), group, published=True),
            Column(self("columns.measured"), group),
        ]


Grid = dict[tuple[str, Cell], Summary]


def by_cell(summaries: Iterable[Summary]) -> Grid:
    """The summaries of binary methods, by method and cell."""
    return {
        (summary.trial.method, cell): summary
        for summary in summaries
        if isinstance(cell := summary.trial.problem, Cell)
    }
