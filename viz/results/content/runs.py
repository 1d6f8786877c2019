"""Single runs, with links that play them: those of one cell, and those of a sweep."""

from collections.abc import Sequence

from mpbil.experiments import Estimate, Row, Summary, published
from mpbil.experiments.trials import Cell
from viz.results import problem_name, say
from viz.results.plot import Plot, Ruler, Series, nth_style
from viz.results.reopen import address_of
from viz.results.table import Tabular, given, ours, part_of, theirs
from viz.text import Phrase, Text


def _link(row: Row, label: str | Phrase, lang: str) -> list[tuple[str | Phrase, str]]:
    address = address_of(row.trial, lang)
    return [(label, address)] if address else []


def run_table(kind: str, summary: Summary, cell: Cell, lang: str, saved: Sequence[Row]) -> Tabular:
    """With `saved`, it also says whether each run repeats the saved one."""
    earlier, method, rows = {row.trial for row in saved}, summary.trial.method, []
    claimed = published.success(method, cell)
    for row in summary.rows:
        verdict = "new" if row.trial not in earlier else "same" if row in saved else "different"
        rows.append([
            given("seed", row.trial.seed, "d"),
            ours("found", part_of(row.found, row.total)),
            ours("best", row.best),
            ours("evaluations", row.nfev, ","),
            *[ours("models", row.models)] * bool(summary.models),
            *[ours("saved", say(f"rerun.{verdict}"))] * bool(saved),
            *[theirs("mean_success", claimed)] * bool(claimed),
            given("player", None, links=_link(row, say("rerun.play"), lang)),
        ])  # fmt: skip
    share, ends = ours("success", summary.success, "percent").worded(Text(lang))
    climber = say("rerun.climber") if method == "hill_climb" else ""
    note = say("rerun.note", share=share, interval=ends, more=climber)
    return Tabular(f"{kind}_runs", say(f"rerun.{kind}", problem=problem_name(cell)), rows, note)


def sweep_table(summaries: Sequence[Summary], option: str, label: Phrase, lang: str) -> Tabular:
    rows = []
    for summary in summaries:
        links = [link for row in summary.rows for link in _link(row, str(row.found), lang)]
        rows.append([
            given("value", summary.trial.options[option]),
            ours("success", summary.success, "percent"),
            ours("complete", part_of(summary.complete, summary.runs)),
            ours("evaluations", summary.nfev, "count"),
            *[ours("models", summary.models, "count")] * any(s.models for s in summaries),
            ours("each_seed", None, links=links),
        ])  # fmt: skip
    first, last = summaries[0].rows[0].trial, summaries[0].rows[-1].trial
    seeds = {"first": str(first.seed), "last": str(last.seed)}
    title = say("sweep.table", parameter=label, problem=problem_name(first.problem), **seeds)
    return Tabular(f"sweep_{option}", title, rows, say("sweep.note"))


def sweep_plots(summaries: Sequence[Summary], option: str, label: Phrase) -> list[Plot]:
    values, plots = [summary.trial.options[option] for summary in summaries], []
    x = Ruler(label, ticks=values, log=True) if 0 < 50 * values[0] < values[-1] else Ruler(label)
    for name, field in {"success": "success", "evaluations": "nfev", "models": "models"}.items():
        figures: list[Estimate | None] = [getattr(summary, field) for summary in summaries]
        if tops := [figure.high or figure.mean for figure in figures if figure]:
            span = (-4, 104) if name == "success" else (0, 1.06 * max(tops))
            series = Series(say("measured"), nth_style(0), [*zip(values, figures, strict=True)])
            y = Ruler(say(f"columns.{name}"), span)
            plots.append(Plot(say(f"sweep.plots.{name}"), (x, y), [series]))
    return plots
