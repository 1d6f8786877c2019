"""The paper's Tables 1 and 2 and Figures 1 to 4, and how often its pipeline succeeds."""

from collections.abc import Iterable, Sequence

import numpy as np

from mpbil.continuous import FUNCTIONS
from mpbil.continuous.cluster_steps import Embedding
from mpbil.continuous.steps import Groups
from mpbil.experiments import Row, Summary, Trial, published
from mpbil.experiments.measure import minima_steps
from mpbil.experiments.plans import changes
from mpbil.experiments.statistics import percent_of
from mpbil.experiments.subsets import READINGS
from viz.charts.curves import padded
from viz.charts.terrain import contour_image, sampled, surface_image
from viz.results import problem_name, say
from viz.results.plot import Plot, Ruler, Series, nth_style
from viz.results.table import Joined, Tabular, given, interval, ours, part_of, theirs
from viz.text import Phrase


def solution_table(row: Row) -> Tabular:
    """The paper's minima, in its order, with its answer and this run's."""
    function, rows = str(row.trial.problem), []
    answers, errors, known = row.answers or (), row.errors or (), FUNCTIONS[function]
    found = known.score(np.array(answers)).found
    for number, source in enumerate(published.solutions(function), start=1):
        index = np.linalg.norm(known.minima - source.reference, axis=1).argmin()
        missed = None if found[index] else say("paper.missed")
        rows.append([
            given("solution", number),
            given("reference", _point(source.reference), "z.6f"),
            theirs("answer", _point(source.answer), "z.6f"),
            theirs("error", source.error, ".2e"),
            ours("answer", None if missed else _point(answers[index]), "z.6f", note=missed),
            ours("error", None if missed else errors[index], ".2e"),
        ])  # fmt: skip
    return Tabular(
        f"paper_{function}", say(f"paper.table.{function}", seed=str(row.trial.seed)), rows
    )


def _point(point: Sequence[float]) -> Joined:
    return Joined("point", {"x1": point[0], "x2": point[1]})


def rate_table(summaries: Iterable[Summary]) -> Tabular:
    rows = [
        [
            given("reading", _reading(summary.trial)),
            given("function", problem_name(summary.trial.problem)),
            ours("complete", part_of(summary.complete, summary.runs)),
            ours("interval", interval(percent_of(summary.complete, summary.runs)), "percent"),
            ours("median_error", summary.median_error, ".1e"),
            ours("evaluations", summary.nfev.mean, "count"),
        ]
        for summary in summaries
    ]
    return Tabular("paper_rates", say("paper.rate_table"), rows, say("paper.rate_note"))


def _reading(trial: Trial) -> Phrase:
    named = [name for name in READINGS if READINGS[name] == changes(trial)] + ["as_read"]
    return say(f"paper.readings.{'adaptive' if trial.is_adaptive else named[0]}")


def surface_plot(function: str) -> Plot:
    known = FUNCTIONS[function]
    across, up = known.bounds
    image = surface_image(sampled(known.func, across, up, 70), across, up)
    return Plot(say(f"paper.plots.{function}.surface"), None, ground=image)


def paper_plots(trial: Trial) -> list[Plot]:
    """The swarm on the contours, its map, and its groups."""
    steps, known = list(minima_steps(trial)), FUNCTIONS[str(trial.problem)]
    picture = next(step.picture for step in steps if isinstance(step, Embedding))
    groups = next(step for step in steps if isinstance(step, Groups))
    members = [groups.points[groups.labels == label] for label in np.unique(groups.labels)]
    members.sort(key=lambda points: points[:, 0].mean())  # so that a colour returns far away
    across, up = known.bounds
    ground = contour_image(sampled(known.func, across, up, 240), across, up)
    plane = Ruler(say("axes.x1"), across), Ruler(say("axes.x2"), up)
    first, second = (Ruler(say(f"axes.fiedler{n + 1}"), padded(picture[:, n])) for n in (0, 1))
    return [
        Plot(
            say(f"paper.plots.{trial.problem}.{name}"),
            (first, second) if name == "map" else plane,
            [
                Series(say(f"paper.dots.{name}", n=n + 1), nth_style(n), cloud.tolist())
                for n, cloud in enumerate(clouds)
            ],
            "dots",
            ground=None if name == "map" else ground,
        )
        for name, clouds in {"swarm": [groups.points], "map": [picture], "groups": members}.items()
    ]
