"""A stage's page: the toolbar, the run with its messages, and the player."""

import uuid
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mpbil.errors import InputError
from viz.export import take_away
from viz.lessons import lesson, scenarios
from viz.player.component import mount_player
from viz.scenes.model import Touch
from viz.stages import STAGES
from viz.ui.notices import as_plain_text, show_notices
from viz.ui.progress import show_stopped, showing_progress
from viz.ui.save_scenario import save_scenario
from viz.ui.toolbar import toolbar
from viz.ui.visit import Visit
from viz.walkthrough import player_data

_LAST_STEP = 10**9


def show(visit: Visit, toolbar: Callable[[Visit], None] = toolbar) -> None:
    with st.container(gap="xsmall"):  # Also when empty, so that the player keeps its place.
        if not visit.link.lecture:
            toolbar(visit)
    with st.container(key="status"):
        show_notices(visit, st.empty())
        notice, slot = st.empty(), st.empty()
    wanted = STAGES[visit.page].relevant(visit.settings)
    with showing_progress(slot, visit.text, partial(setattr, visit, "stopped", wanted)):
        data = None
        if visit.stopped == wanted:
            show_stopped(visit, notice, "app.stopped")
        else:
            try:
                glimpse = not visit.link.lecture and visit.playing != (visit.page, visit.settings)
                data = player_data(visit.page, visit.link, visit.text, glimpse=glimpse)
                visit.good[visit.page] = visit.settings
            except InputError as error:
                _show_refusal(visit, error, notice)
        if data is None and visit.page not in visit.good:
            return
        if data is None:
            last_good = replace(visit.link, settings=visit.last_good, pin=None)
            data = player_data(visit.page, last_good, visit.text)
    if "scenario_step" in st.session_state:
        save_scenario(visit, st.session_state.pop("scenario_step"))
    file, visit.file = visit.file, None
    mount_player(
        {**data, "jump": visit.jump, "file": file},
        want=partial(_want, visit),
        touch=partial(_touch, visit),
        pin=lambda pinned: visit.pin(visit.last_good if pinned else None),
        file=partial(_make_file, visit),
        scenario=lambda at: st.session_state.update(scenario_step=max(0, int(at["step"]))),
        lesson=partial(_open_scenario, visit),
        leave=lambda step: visit.update(lecture=False, step=int(step)),
    )


def _show_refusal(visit: Visit, error: InputError, slot: DeltaGenerator) -> None:
    text = visit.text
    cause = text("app.needs_file") if visit.link.missing else text.error(error)
    kept = f" {text('app.last_good')}" if visit.page in visit.good else ""
    with slot.container(horizontal=True, vertical_alignment="center"):
        st.error(as_plain_text(cause + kept))
        if visit.link.missing:
            st.button(text("pages.your_problem"), on_click=visit.go, args=("your_problem",))


def _want(visit: Visit, step: int) -> None:
    visit.update(step=max(0, int(step)))
    visit.playing = visit.page, visit.settings


def _touch(visit: Visit, told: dict[str, Any]) -> None:
    scene, touch = STAGES[visit.page].scene(visit.last_good), Touch(**told)
    if click := scene.touch and scene.touch(touch):
        visit.turn(**click.changes)
        visit.update(step=touch.step)
        if click.step is not None:
            visit.jump_to(click.step)


def _make_file(visit: Visit, kind: str) -> None:
    try:
        name, contents = take_away(kind, visit.page, replace(visit.link, settings=visit.last_good))
        visit.file = {"id": uuid.uuid4().hex, "name": name, "text": contents}
    except InputError as error:  # A scenario of a lecturer's own may ask for the impossible.
        visit.refusal = error


def _open_scenario(visit: Visit, wanted: dict[str, int]) -> None:
    if scenario := scenarios().get(visit.link.scenario or ""):
        chosen = lesson(scenario.lesson)[wanted["index"]]
        visit.present(chosen.id, _LAST_STEP if wanted["atEnd"] else None)
