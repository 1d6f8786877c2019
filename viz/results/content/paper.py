"""The paper's Tables 1 and 2 and Figures 2 to 4, and how often its pipeline succeeds."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from mpbil.continuous import FUNCTIONS
from mpbil.continuous.cluster_steps import Embedding
from mpbil.continuous.steps import Groups
from mpbil.core import Floats
from mpbil.experiments import Estimate, Row, Summary, Trial, paper_runs, published
from mpbil.experiments.measure import minima_steps
from mpbil.experiments.statistics import percent_of
from mpbil.experiments.subsets import READINGS
from viz.charts.curves import padded
from viz.results.plot import Plot, Series, Style, nth_style
from viz.results.table import Entry, Table
from viz.results.wording import Words


def solution_table(row: Row, words: Words) -> Table:
    """The paper's minima, in its order, with its answer and this run's."""
    function, rows = str(row.trial.problem), []
    answers, errors = row.answers or (), row.errors or ()
    found = FUNCTIONS[function].score(np.array(answers)).found
    for source in published.table("pipeline_solutions"):
        if source["function"] != function:
            continue
        reference = source["ref_x1"], source["ref_x2"]
        index = np.linalg.norm(FUNCTIONS[function].minima - reference, axis=1).argmin()
        ours: list[Entry | str] = [Entry(words("paper.missed"), absent=True), "–"]
        if found[index]:
            ours = [_point(answers[index], words), words.number(errors[index], ".2e")]
        theirs = _point((source["found_x1"], source["found_x2"]), words)
        error = words.number(source["relative_error"], ".2e")
        rows.append([str(source["solution"]), _point(reference, words), theirs, error, *ours])
    columns = [
        *words.plain("solution", "reference"),
        *words.published("answer", "error"),
        *words.measured("answer", "error"),
    ]
    return Table(words(f"paper.table.{function}", seed=str(row.trial.seed)), columns, rows)


def _point(point: Sequence[float], words: Words) -> str:
    return words.text.format_field(tuple(point), "z.6f")


def rate_table(summaries: Iterable[Summary], words: Words) -> Table:
    rows: list[list[Entry | str]] = []
    for summary in summaries:
        rows.append(
            [
                _reading(summary.trial, words),
                words.problem(summary.trial.problem),
                words("part_of", part=summary.complete, whole=summary.runs),
                words.interval(percent_of(summary.complete, summary.runs)),
                words.number(summary.median_error, ".1e"),
                words.count(summary.nfev.mean),
            ]
        )
    columns = words.plain("reading", "function")
    columns += words.measured("complete", "interval", "median_error", "evaluations")
    return Table(words("paper.rate_table"), columns, rows, words("paper.rate_note"))


def _reading(trial: Trial, words: Words) -> str:
    for name, options in READINGS.items():
        if name != "as_read" and [trial] == paper_runs(
            functions=str(trial.problem), runs=1, options=options
        ):
            return words(f"paper.readings.{name}")
    return words.method(trial.method)


def paper_plots(trial: Trial, words: Words) -> list[Plot]:
    """The swarm on the contours, its map, and its groups."""
    steps = {type(step): step for step in minima_steps(trial)}
    embedding, groups, function = steps[Embedding], steps[Groups], str(trial.problem)
    assert isinstance(embedding, Embedding) and isinstance(groups, Groups)
    across, up = FUNCTIONS[function].bounds
    plane: dict[str, Any] = {"x_span": across, "y_span": up, "terrain": function}
    picture = embedding.picture
    mapped: dict[str, Any] = {"x_span": padded(picture[:, 0]), "y_span": padded(picture[:, 1])}

    def plot(name: str, axes: Sequence[str], series: list[Series], spans: dict[str, Any]) -> Plot:
        title = words(f"paper.plots.{function}.{name}")
        return Plot(title, axes[0], axes[1], series, "scatter", legend=False, **spans)

    def dots(label: str, style: Style, points: Floats) -> Series:
        return Series(label, style, points[:, 0].tolist(), [*map(Estimate, points[:, 1].tolist())])

    swarm, variables = words("paper.swarm"), ("x₁", "x₂")
    fiedler = words("axes.first_fiedler"), words("axes.second_fiedler")
    members = [groups.points[groups.labels == label] for label in np.unique(groups.labels)]
    members.sort(key=lambda points: points[:, 0].mean())  # so that a colour returns far away
    grouped = [
        dots(words("paper.group", n=n + 1), nth_style(n), points)
        for n, points in enumerate(members)
    ]
    return [
        plot("swarm", variables, [dots(swarm, nth_style(0), groups.points)], plane),
        plot("map", fiedler, [dots(swarm, nth_style(0), picture)], mapped),
        plot("groups", variables, grouped, plane),
    ]
