"""The sections of the results page. Only the chosen one is drawn."""

from functools import cache, partial
from pathlib import Path

import streamlit as st

from mpbil.experiments import METHODS, Cell, grid, paper_runs, published, shipped_rows, summarise
from mpbil.experiments.published import DISTANCES, LENGTHS, TARGET_COUNTS
from mpbil.experiments.statistics import Summary
from mpbil.experiments.subsets import RACES
from mpbil.experiments.trials import BINARY_METHODS
from viz.results import ByCell, by_cell, method_name
from viz.results.content import comparison, paper, runs, success, thesis, verdicts
from viz.results.live import sweep_trials, swept_optimiser
from viz.results.plot import Plot
from viz.results.reopen import STAGE_OF, address_of
from viz.results.table import Tabular
from viz.runs.cache import shared
from viz.settings import KNOBS
from viz.text import Phrase
from viz.ui.results_screen import asked, knobs, live, plots, table
from viz.ui.visit import Visit

_surface, _paper_plots = shared(paper.surface_plot), shared(paper.paper_plots)


def show(visit: Visit) -> None:
    section = st.session_state["knob_section"] = visit.settings.section
    st.html(Path(__file__).with_name("results.css"))
    st.pills(
        visit.text("knobs.section.label"),
        KNOBS["section"].options,
        format_func=visit.text.table("knobs.section.options").__getitem__,
        key="knob_section",
        required=True,
        on_change=lambda: visit.turn(section=st.session_state["knob_section"]),
        label_visibility="collapsed",
    )
    with st.container(key=f"section_{section}", gap="small"):
        _say(visit, f"{section}.about")
        _SECTIONS[section](visit)
        st.caption(visit.text("results.sources"))


@cache
def _shipped() -> tuple[ByCell, list[Summary]]:
    """The summaries of the binary methods, and those of the methods for functions."""
    summaries = summarise(row for method in METHODS for row in shipped_rows(method))
    return by_cell(summaries), [s for s in summaries if isinstance(s.trial.problem, str)]


def _grid() -> ByCell:
    return _shipped()[0]


def _say(visit: Visit, key: str) -> None:
    st.markdown(visit.text(f"results.{key}"), anchors=False)


def _cells(visit: Visit, *distances: int) -> list[Cell]:
    """Of the chosen length, and by default of the chosen distance."""
    n_bits, chosen = int(visit.settings.cell_bits), int(visit.settings.cell_distance)
    return [Cell(n_bits, count, each) for each in distances or [chosen] for count in TARGET_COUNTS]


@cache
def _headlines() -> tuple[Tabular, Tabular]:
    return verdicts.verdict_table(*_shipped()), success.overview_table(_grid())


def _overview(visit: Visit) -> None:
    for headline in _headlines():
        table(visit, headline)
    knobs(visit, cell_bits=150, cell_distance=170)
    plots(visit, success.method_plots(_grid(), _cells(visit)))


def _success(visit: Visit) -> None:
    method = visit.settings.algorithm
    of = _grid(), method, _cells(visit, *DISTANCES)
    knobs(visit, algorithm=260, cell_bits=150)
    _say(visit, f"success.readings.{method}")
    plots(visit, success.success_plots(*of))
    table(visit, success.success_grid(*of), shipped_rows(method), success.success_list(*of))
    _one_cell(visit)


def _one_cell(visit: Visit) -> None:
    settings, text = visit.settings, visit.text
    cell = Cell(int(settings.cell_bits), int(settings.cell_targets), int(settings.cell_distance))
    saved = _grid().get((settings.algorithm, cell))
    trials = grid(settings.algorithm, runs=settings.cell_runs, seed=settings.seed, **vars(cell))
    _say(visit, "rerun.about")
    row = knobs(visit, cell_targets=150, cell_distance=170, cell_runs=150, seed=150)
    if asked(visit, row, trials) and (rows := live(visit, trials.copy)):
        earlier = saved.rows if saved else ()
        table(visit, runs.run_table("live", summarise(rows)[0], cell, text.lang, earlier), rows)
    if saved:
        table(visit, runs.run_table("saved", saved, cell, text.lang, ()))
    else:
        st.caption(text("results.rerun.nothing_saved"))


def _target_sets(visit: Visit) -> None:
    knobs(visit, cell_bits=150, cell_distance=170)
    table(visit, thesis.target_table(_grid(), _cells(visit)))


def _models(visit: Visit) -> None:
    cells = _cells(visit, *DISTANCES)
    listed = [cell for cell in cells if published.eliminated_percent(cell)]
    knobs(visit, cell_bits=150)
    left, right = st.columns((3, 2), gap="medium")
    with left:
        table(visit, thesis.elimination_table(_grid(), listed))
        table(visit, thesis.time_table(_grid(), cells))
    with right:
        plots(visit, [thesis.elimination_plot(_grid(), listed)], 220)
        table(visit, thesis.model_table(_grid(), [Cell(n_bits, 1, 1) for n_bits in LENGTHS]))


def _z_tests(visit: Visit) -> None:
    knobs(visit, cell_bits=150)
    table(visit, thesis.z_table(_grid(), _cells(visit, 5, 10)))


def _paper(visit: Visit) -> None:
    function, text, minima = visit.settings.paper_function, visit.text, _shipped()[1]
    knobs(visit, paper_function=200, seed=150)
    for row in live(
        visit, partial(paper_runs, functions=function, runs=1, seed=visit.settings.seed)
    ):
        plots(visit, [_surface(function), *_paper_plots(row.trial)], 230)
        table(visit, paper.solution_table(row))
        st.link_button(text("results.paper.play"), address_of(row.trial, text.lang) or "")
    table(visit, paper.rate_table(minima), [row for summary in minima for row in summary.rows])


def _comparison(visit: Visit) -> None:
    settings, text = visit.settings, visit.text
    knobs(visit, race=340, budget=170, reference=260)
    plot, figures = _race(RACES[settings.race], int(settings.budget), settings.reference)
    entrants = comparison.entrants(_grid(), RACES[settings.race])
    plots(visit, [plot], 280)
    absent = [method_name(method) for method in BINARY_METHODS if method not in entrants]
    notes = [text("results.comparison.absent", method=method) for method in absent]
    st.caption(" ".join([text("results.comparison.legend"), *notes]))
    table(visit, figures, [row for summary in entrants.values() for row in summary.rows])


@shared
def _race(cell: Cell, budget: int, reference: str) -> tuple[Plot, Tabular]:
    race = _grid(), cell, budget
    return comparison.race_plot(*race), comparison.race_table(*race, reference)


def _sweep(visit: Visit) -> None:
    swept, optimiser = visit.settings.swept, swept_optimiser(visit.settings)
    sizes = filter(visit.settings.applies, ("n_targets", "n_bits", "min_distance"))
    targets = {"layout": 200} | dict.fromkeys(sizes, 150)
    problem = {"function": 240} if optimiser == "find_minima" else targets
    knobs(visit, swept=300, **{f"sweep_{swept}": 330}, sweep_runs=130, seed=150)
    knobs(visit, **{STAGE_OF[optimiser][1]: 190}, **problem)
    if rows := live(visit, partial(sweep_trials, visit.settings)):
        of = summarise(rows), str(KNOBS[swept].engine_name), Phrase(f"knobs.{swept}.label")
        plots(visit, runs.sweep_plots(*of), 200)
        table(visit, runs.sweep_table(*of, visit.text.lang), rows)


def _departures(visit: Visit) -> None:
    for source, column in zip(("thesis", "paper"), st.columns(2, gap="medium"), strict=True):
        with column:
            _say(visit, f"departures.{source}")


_SECTIONS = {
    draw.__name__.lstrip("_"): draw
    for draw in (
        _overview,
        _success,
        _target_sets,
        _models,
        _z_tests,
        _paper,
        _comparison,
        _sweep,
        _departures,
    )
}
