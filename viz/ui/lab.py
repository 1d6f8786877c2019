"""The lab's tasks: where each one leads, and the check of a cure for a broken pipeline."""

from typing import Any

import streamlit as st

from viz.lessons import Scenario, lesson, say
from viz.settings import Settings
from viz.stages import STAGES
from viz.ui.visit import Visit
from viz.walkthrough import outcome

_DOORS: dict[str, dict[str, dict[str, Any]]] = {
    "turn": {
        "model_creation": {},
        "pbil": {},
        "kmeans": {"points": "blobs", "space": "plane", "init": "random", "restarts": 1},
        "hooke_jeeves": {},
    },
    "sweep": {"results": {"section": "sweep"}},
    "race": {"sharing_ga": {}},
    "own": {"your_problem": {"bring": "formula"}},
}


def task(visit: Visit, name: str) -> None:
    _heading(visit, name)
    with st.container(horizontal=True, gap="xsmall"):
        for page in _DOORS[name]:
            st.button(
                visit.text(f"lab.{name}.doors.{page}"), on_click=_enter, args=(visit, name, page)
            )


def _heading(visit: Visit, name: str) -> None:
    st.markdown(f"**{visit.text(f'lab.{name}.title')}**  \n{visit.text(f'lab.{name}.task')}")


def _enter(visit: Visit, name: str, page: str) -> None:
    if page in STAGES:
        fresh = Settings(seed=visit.settings.seed)
        visit.update(settings=STAGES[page].transplant(fresh, visit.settings))
    for key, value in _DOORS[name][page].items():
        visit.turn(**{key: value})
    visit.go(page)
    visit.jump_to(0, "turn" if name == "turn" else None)


def broken_pipelines(visit: Visit) -> None:
    _heading(visit, "broken")
    broken = lesson("lab")
    for column, scenario in zip(st.columns(len(broken)), broken, strict=True):
        with column:
            _diagnose(visit, scenario)


def _diagnose(visit: Visit, scenario: Scenario) -> None:
    """A cure is judged by running it on the pair's seed."""
    text, name = visit.text, say(scenario.title, visit.text.lang)
    st.button(text("lab.broken.inspect", name=name), on_click=visit.open, args=(scenario,))
    chosen = st.radio(
        text("lab.broken.cure", name=name),
        range(len(scenario.cures)),
        index=None,
        format_func=lambda index: say(scenario.cures[index].label, text.lang),
        key=f"cure_{scenario.id}",
        persist_state="session",
    )
    if chosen is not None:
        before, after = (
            outcome(scenario.page, settings.with_seed(visit.settings.seed))
            for settings in (scenario.settings, scenario.cures[chosen].settings)
        )
        verdict = (
            "cured"
            if not after["missed"]
            else "better"
            if after["found"] > 2 * before["found"]
            else "still"
        )
        told = text(f"lab.broken.{verdict}", before=before["found"], **after)
        (st.warning if after["missed"] else st.success)(told)
