"""Single runs, with links that play them: those of one cell, and those of a sweep."""

from collections.abc import Sequence

from mpbil.experiments import Estimate, Row, Summary
from viz.results.plot import Plot, Series, nth_style
from viz.results.reopen import address_of
from viz.results.table import Column, Entry, Table
from viz.results.wording import Words


def _link(row: Row, label: str, words: Words) -> tuple[tuple[str, str], ...]:
    address = address_of(row.trial, words.text.lang)
    return ((label, address),) if address else ()


def run_table(title: str, summary: Summary, words: Words, saved: Sequence[Row] = ()) -> Table:
    """With `saved`, it also says whether each run repeats the saved one."""
    earlier = {row.trial: row for row in saved}
    has_models = summary.models is not None
    rows = []
    for row in summary.rows:
        verdict = "new" if row.trial not in earlier else "same" if row in saved else "different"
        entries: list[Entry | str] = [
            str(row.trial.seed),
            words("part_of", part=row.found, whole=row.total),
            words.number(row.best),
            words.number(row.nfev, ","),
            *[words.number(row.models)] * has_models,
            *[words(f"rerun.{verdict}")] * bool(saved),
            Entry("", links=_link(row, words("rerun.play"), words)),
        ]
        rows.append(entries)
    measures = ("found", "best", "evaluations", *["models"] * has_models, *["saved"] * bool(saved))
    columns = words.plain("seed") + words.measured(*measures) + words.plain("player")
    share = words.percent(summary.success.mean)
    note = words("rerun.note", share=share, interval=words.interval(summary.success))
    notes = [note] * (summary.runs > 1)
    notes += [words("rerun.climber")] * (summary.trial.method == "hill_climb")
    return Table(title, columns, rows, " ".join(notes))


def sweep_table(summaries: Sequence[Summary], option: str, label: str, words: Words) -> Table:
    has_models = summaries[0].models is not None
    rows = []
    for summary in summaries:
        links = [link for row in summary.rows for link in _link(row, str(row.found), words)]
        entries: list[Entry | str] = [
            words.number(summary.trial.options[option]),
            words.success(summary.success),
            words("part_of", part=summary.complete, whole=summary.runs),
            words.counted(summary.nfev),
            *[words.counted(summary.models)] * has_models,
            Entry("", links=tuple(links)),
        ]
        rows.append(entries)
    measures = ("success", "complete", "evaluations", *["models"] * has_models, "each_seed")
    first, last = summaries[0].rows[0].trial, summaries[0].rows[-1].trial
    problem = words.problem(first.problem)
    title = words("sweep.table", problem=problem, first=str(first.seed), last=str(last.seed))
    return Table(title, [Column(label), *words.measured(*measures)], rows, words("sweep.note"))


def sweep_plots(summaries: Sequence[Summary], option: str, label: str, words: Words) -> list[Plot]:
    values = [summary.trial.options[option] for summary in summaries]
    log = 0 < 50 * values[0] < values[-1]

    def plot(name: str, points: list[Estimate | None], span: tuple[float, float]) -> Plot:
        series = [Series(words("measured"), nth_style(0), values, points)]
        title, y_label = words(f"sweep.plots.{name}"), words(f"axes.{name}")
        ticks = values if log else None
        return Plot(
            title, label, y_label, series, x_ticks=ticks, y_span=span, log_x=log, legend=False
        )

    plots = [plot("success", [summary.success for summary in summaries], (-4, 104))]
    costs: dict[str, list[Estimate | None]] = {
        "evaluations": [summary.nfev for summary in summaries],
        "models": [summary.models for summary in summaries],
    }
    for name, points in costs.items():
        if tops := [point.high or point.mean for point in points if point]:
            plots.append(plot(name, points, (0, 1.06 * max(tops))))
    return plots
