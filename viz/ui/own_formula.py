"""A typed formula: shown back as mathematics, solved, and handed to the stages."""

from functools import partial

import numpy as np
import streamlit as st

from mpbil.continuous import FUNCTIONS, MinimaResult
from mpbil.errors import InputError
from mpbil.inputs import Formula
from viz.runs.landscape import landscape_of
from viz.runs.pipeline import pipeline_run
from viz.settings import Settings
from viz.stages import chain
from viz.ui.controls import knob
from viz.ui.notices import as_plain_text
from viz.ui.progress import show_stopped, showing_progress
from viz.ui.visit import Visit


def show(visit: Visit) -> None:
    text = visit.text
    with st.container(horizontal=True, vertical_alignment="bottom"):
        knob(visit, "formula", visit.settings)
        knob(visit, "bounds", visit.settings, width=240)
        knob(visit, "goal", visit.settings, width=150)
    if not visit.settings.formula.strip():
        st.markdown(text("your_problem.formula_hint"))
        example = {"formula": FUNCTIONS["himmelblau"].formula, "bounds": "-6 6"}
        st.button(text("your_problem.example"), on_click=partial(visit.turn, **example))
        return
    wanted = _as_solved(visit.settings)
    try:
        landscape = landscape_of(wanted)
        assert isinstance(landscape.source, Formula)
        st.latex(f"f({', '.join(landscape.source.latex_variables)}) = {landscape.source.latex}")
        if landscape.source.has_plain_log:
            st.caption(text("your_problem.plain_log"))
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(text("your_problem.step_through"), width="content")
            for stage in chain("lecture2"):
                st.button(text(f"pages.{stage.page}"), on_click=_open, args=(visit, stage.page))
        if visit.stopped == wanted:
            show_stopped(visit, st.empty(), "your_problem.stopped")
            return
        with showing_progress(st.empty(), text, partial(setattr, visit, "stopped", wanted)):
            result = pipeline_run(wanted).result
    except InputError as error:
        st.error(as_plain_text(text.error(error)))
        return
    _answers(visit, result, landscape.source, landscape.sign)


def _as_solved(settings: Settings) -> Settings:
    own = {key: getattr(settings, key) for key in ("seed", "formula", "bounds", "goal")}
    return Settings(function="own", method="adaptive", **own)


def _open(visit: Visit, page: str) -> None:
    solved = _as_solved(visit.settings)
    visit.update(settings=chain("lecture2")[0].transplant(solved, visit.settings))
    visit.go(page)
    visit.jump_to(0)


def _answers(visit: Visit, result: MinimaResult, formula: Formula, sign: int) -> None:
    text = visit.text
    facts = {"count": len(result.xl), "local": len(result.xl_local), "evaluations": result.nfev}
    summary = text(f"your_problem.found.{visit.settings.goal}", **facts)
    (st.success if result.success else st.warning)(f"{summary} {text(f'stops.{result.stop}')}")
    if len(result.xl):
        columns = np.column_stack([result.xl, sign * result.funl]).T
        names = [*formula.variables, "f(…)"]
        table = {
            name: [text.format_field(value, ".8g") for value in column]
            for name, column in zip(names, columns, strict=True)
        }
        st.dataframe(table, height=min(260, 38 + 35 * len(result.xl)))
