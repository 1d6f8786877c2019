"""Sending a problem to the stages of a lecture, which take it as a formula."""

import streamlit as st

from mpbil.inputs import parse_equations
from viz.runs.gallery import System
from viz.settings import OWN_DATA, Settings
from viz.stages import STAGES, chain
from viz.ui.visit import Visit

# By lecture: the page, and the setting, that show our adaptive search in place of the stages.
_ADAPTIVE = {"lecture1": ("evolution", "preset"), "lecture2": ("pipeline", "method")}


def as_squares(system: System) -> Settings:
    squares = parse_equations(system.equations).squares
    return Settings(function="own", formula=squares, bounds=system.bounds)


def stage_buttons(visit: Visit, problem: Settings, *, borrowed: bool = False) -> None:
    """A `borrowed` problem stands in for the visitor's own formula until they come back to it."""
    lecture = "lecture1" if problem.layout == "fitness" else "lecture2"
    for stage in chain(lecture):
        if stage.page != "targets":
            args = visit, stage.page, problem, borrowed
            st.button(visit.text(f"pages.{stage.page}"), on_click=_open, args=args)
    page, switch = _ADAPTIVE[lecture]
    args = visit, page, problem.turned(**{switch: "adaptive"}), borrowed
    st.button(visit.text("your_problem.adaptive"), on_click=_open, args=args)


def _open(visit: Visit, page: str, problem: Settings, borrowed: bool) -> None:
    before, after = visit.settings, STAGES[page].transplant(problem, visit.settings)
    if borrowed:
        own = [key for key in OWN_DATA if problem.uses(key)]
        keys = {*own, *(OWN_DATA[key] for key in own)}
        visit.set_aside = {key: getattr(before, key) for key in keys} | visit.set_aside
    visit.update(settings=after)
    visit.go(page)
    visit.jump_to(0)
