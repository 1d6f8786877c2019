"""The gallery's cards, and the row of knobs over one of its problems."""

from pathlib import Path

import streamlit as st

from mpbil.errors import InputError
from viz.gallery import cards, puzzles
from viz.knobs.gallery import OF_EXHIBIT
from viz.runs.gallery import PUZZLES, problem_of
from viz.settings import Settings
from viz.ui.controls import knob
from viz.ui.hand_over import as_squares, stage_buttons
from viz.ui.notices import show_notices
from viz.ui.visit import Visit

_STYLE = f"<style>{Path(__file__).with_suffix('.css').read_text(encoding='utf-8')}</style>"


def show_cards(visit: Visit) -> None:
    text = visit.text
    st.html(_STYLE)
    with st.container(key="gallery", gap="xsmall"):
        st.title(text("pages.gallery"), anchor=False)
        st.markdown(text("gallery.lead"))
        show_notices(visit, st.empty())
        with st.container(key="cards"):
            for name in OF_EXHIBIT:
                with st.container(key=f"card_{name}"):
                    st.markdown(cards.picture(name), unsafe_allow_html=True)  # our own drawing
                    title = text(f"knobs.exhibit.options.{name}")
                    st.button(title, type="tertiary", on_click=open_exhibit, args=(visit, name))
                    st.markdown(text(f"gallery.{name}.question"))


def open_exhibit(visit: Visit, name: str) -> None:
    if name == "own" and not visit.settings.equations:
        visit.turn(bring="equations")
        visit.go("your_problem")
        return
    visit.turn(exhibit=name)
    visit.good.pop("gallery", None)
    visit.go("gallery")
    visit.jump_to(0)


def toolbar(visit: Visit) -> None:
    text, settings = visit.text, visit.settings
    with st.container(horizontal=True, vertical_alignment="bottom", key="toolbar"):
        st.button(f"← {text('gallery.back')}", on_click=open_exhibit, args=(visit, "cards"))
        for key in OF_EXHIBIT[settings.exhibit]:
            knob(visit, key, settings, width=175)
        knob(visit, "seed", settings, width=78)
        st.space("stretch")
        stages = st.popover(text("gallery.stages"), key="stages", on_change="rerun")
        if stages.open and (problem := _as_formula(settings)):
            with stages, st.container(gap="xsmall", width=260):
                st.caption(text("gallery.stages_help"))
                stage_buttons(visit, problem, borrowed=True)


def _as_formula(settings: Settings) -> Settings | None:
    try:
        problem = problem_of(settings)
        if isinstance(problem, PUZZLES):
            fitness = puzzles.formula(problem)
            return Settings(layout="fitness", fitness=fitness, n_bits=problem.n_bits)
        return as_squares(problem)
    except InputError:  # The page shows why.
        return None
