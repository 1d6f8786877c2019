"""The sections of the results page. Only the chosen one is drawn."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from mpbil.continuous import FUNCTIONS
from mpbil.experiments import Cell, Row, Trial, grid, paper_runs, published, shipped_rows, summarise
from mpbil.experiments.published import DISTANCES, LENGTHS, TARGET_COUNTS
from mpbil.experiments.subsets import RACES
from mpbil.experiments.trials import BINARY_METHODS, MINIMA_METHODS
from viz.charts.terrain import sampled, surface_image
from viz.knobs.results import SECTIONS
from viz.results.content import comparison, paper, runs, success, thesis
from viz.results.live import sweep_trials, swept_optimiser, swept_option
from viz.results.plot import Plot
from viz.results.reopen import address_of
from viz.results.screen import Screen, shipped_grid
from viz.results.table import Table
from viz.results.wording import Words
from viz.runs.cache import shared
from viz.text import Text
from viz.ui.visit import Visit


def show(visit: Visit) -> None:
    st.html(Path(__file__).with_name("results.css"))
    st.session_state["knob_section"] = visit.settings.section
    st.pills(
        visit.text("knobs.section.label"),
        SECTIONS,
        format_func=visit.text.table("knobs.section.options").__getitem__,
        key="knob_section",
        required=True,
        on_change=lambda: visit.turn(section=st.session_state["knob_section"]),
        label_visibility="collapsed",
    )
    screen = Screen(visit)
    with st.container(key=f"section_{visit.settings.section}", gap="small"):
        screen.say(f"{visit.settings.section}.about")
        _SECTIONS[visit.settings.section](screen)
        st.caption(screen.words("sources"))


def _cells(screen: Screen, *distances: int) -> list[Cell]:
    """Of the chosen length, and by default of the chosen distance."""
    n_bits, chosen = int(screen.settings.cell_bits), int(screen.settings.cell_distance)
    return [Cell(n_bits, count, each) for each in distances or [chosen] for count in TARGET_COUNTS]


def _overview(screen: Screen) -> None:
    screen.table(success.overview_table(shipped_grid(), screen.words))
    screen.knobs(cell_bits=150, cell_distance=170)
    screen.plots(success.method_plots(shipped_grid(), _cells(screen), screen.words))


def _success(screen: Screen) -> None:
    method, words, cells = screen.settings.algorithm, screen.words, _cells(screen, *DISTANCES)
    screen.knobs(algorithm=260, cell_bits=150)
    screen.say(f"success.readings.{method}")
    screen.plots(success.success_plots(shipped_grid(), method, cells, words))
    screen.table(success.success_grid(shipped_grid(), method, cells[0].n_bits, words))
    screen.download("success.download", shipped_rows(method), method)
    _one_cell(screen)


def _one_cell(screen: Screen) -> None:
    settings, words = screen.settings, screen.words
    cell = Cell(int(settings.cell_bits), int(settings.cell_targets), int(settings.cell_distance))
    saved = shipped_grid().get((settings.algorithm, cell))
    request = settings.algorithm, cell, settings.cell_runs, settings.seed

    def plan() -> list[Trial]:
        return grid(settings.algorithm, runs=settings.cell_runs, seed=settings.seed, **vars(cell))

    screen.say("rerun.about")
    row = screen.knobs(cell_targets=150, cell_distance=170, cell_runs=150, seed=150)
    if screen.asked(row, "rerun.button", request) and (rows := screen.live(plan)):
        title = words("rerun.live", problem=words.problem(cell))
        screen.table(runs.run_table(title, summarise(rows)[0], words, saved.rows if saved else ()))
        screen.download("rerun.download", rows, "cell")
    if saved:
        screen.table(
            runs.run_table(words("rerun.saved", problem=words.problem(cell)), saved, words)
        )
    else:
        st.caption(words("rerun.nothing_saved"))


def _target_sets(screen: Screen) -> None:
    screen.knobs(cell_bits=150, cell_distance=170)
    screen.table(thesis.target_table(shipped_grid(), _cells(screen), screen.words))


def _models(screen: Screen) -> None:
    measured, words, cells = shipped_grid(), screen.words, _cells(screen, *DISTANCES)
    listed = [cell for cell in cells if published.eliminated_percent(cell)]
    screen.knobs(cell_bits=150)
    left, right = st.columns((3, 2), gap="medium")
    with left:
        screen.table(thesis.elimination_table(measured, listed, words))
    with right:
        screen.plot(thesis.elimination_plot(measured, listed, words), 220)
    left, right = st.columns((3, 2), gap="medium")
    with left:
        screen.table(thesis.time_table(measured, cells, words))
    with right:
        screen.table(thesis.model_table(measured, [Cell(n, 1, 1) for n in LENGTHS], words))


def _z_tests(screen: Screen) -> None:
    screen.knobs(cell_bits=150)
    screen.table(thesis.z_table(shipped_grid(), _cells(screen, 5, 10), screen.words))


def _paper(screen: Screen) -> None:
    function, words = screen.settings.paper_function, screen.words
    screen.knobs(paper_function=200, seed=150)
    plan = partial(paper_runs, functions=function, runs=1, seed=screen.settings.seed)
    for row in screen.live(plan):
        surface, *columns = st.columns(4)
        with surface, st.container(gap="xsmall"):
            title = words(f"paper.plots.{function}.surface")
            st.markdown(f"**{title}**")
            st.image(_surface(function), width="stretch", alt=title)
        for column, plot in zip(columns, _paper_plots(row.trial, words.text.lang), strict=True):
            with column:
                screen.plot(plot, 210)
        screen.table(paper.solution_table(row, words))
        st.link_button(words("paper.play"), address_of(row.trial, words.text.lang) or "")
    screen.table(_rates(words.text.lang))
    screen.download("paper.download", _paper_rows(), "paper")


@shared
def _surface(function: str) -> str:
    known = FUNCTIONS[function]
    across, up = known.bounds
    return str(surface_image(sampled(known.func, across, up, 70), across, up)["image"])


@shared
def _paper_plots(trial: Trial, lang: str) -> list[Plot]:
    return paper.paper_plots(trial, Words(Text(lang)))


def _paper_rows() -> list[Row]:
    return [row for method in MINIMA_METHODS for row in shipped_rows(method)]


@shared
def _rates(lang: str) -> Table:
    return paper.rate_table(summarise(_paper_rows()), Words(Text(lang)))


def _comparison(screen: Screen) -> None:
    settings = screen.settings
    screen.knobs(race=340, budget=170, reference=260)
    plot, table = _race(
        settings.race, int(settings.budget), settings.reference, screen.words.text.lang
    )
    entrants = comparison.entrants(shipped_grid(), RACES[settings.race])
    absent = [f"“{screen.words.method(name)}”" for name in BINARY_METHODS if name not in entrants]
    screen.plot(plot, 280)
    note = screen.words("comparison.absent", methods=absent) if absent else ""
    st.caption(f"{screen.words('comparison.legend')} {note}")
    screen.table(table)
    rows = [row for summary in entrants.values() for row in summary.rows]
    screen.download("rerun.download", rows, "comparison")


@shared
def _race(name: str, budget: int, reference: str, lang: str) -> tuple[Plot, Table]:
    race, words = (shipped_grid(), RACES[name], budget), Words(Text(lang))
    return comparison.race_plot(*race, words), comparison.race_table(*race, reference, words)


def _sweep(screen: Screen) -> None:
    settings, words = screen.settings, screen.words
    targets = {"n_targets": 130, "n_bits": 130, "min_distance": 150, "layout": 170}
    problem = {
        "multi_pbil": {"preset": 190, **targets},
        "sharing_ga": {"ga_preset": 190, **targets},
        "find_minima": {"method": 190, "function": 240},
    }
    screen.knobs(swept=300, **{f"sweep_{settings.swept}": 330}, sweep_runs=130, seed=150)
    screen.knobs(**problem[swept_optimiser(settings)])
    if rows := screen.live(partial(sweep_trials, settings)):
        label = words.text(f"knobs.{settings.swept}.label")
        facts = summarise(rows), swept_option(settings), label, words
        screen.plots(runs.sweep_plots(*facts), 200)
        screen.table(runs.sweep_table(*facts))
        screen.download("rerun.download", rows, f"sweep_{settings.swept}")


def _departures(screen: Screen) -> None:
    for source, column in zip(("thesis", "paper"), st.columns(2, gap="medium"), strict=True):
        with column:
            screen.say(f"departures.{source}")


_SECTIONS: dict[str, Callable[[Screen], None]] = {
    "overview": _overview,
    "success": _success,
    "target_sets": _target_sets,
    "models": _models,
    "z_tests": _z_tests,
    "paper": _paper,
    "comparison": _comparison,
    "sweep": _sweep,
    "departures": _departures,
}
