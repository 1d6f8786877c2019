"""A stage's page: the toolbar, the run with its messages, and the player."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mpbil.errors import InputError
from viz.lessons import lesson
from viz.player.component import mount_player
from viz.stages import STAGES
from viz.ui.notices import as_plain_text, show_notices
from viz.ui.progress import show_stopped, showing_progress
from viz.ui.toolbar import toolbar
from viz.ui.visit import Visit
from viz.walkthrough import active_scenario, player_data

_LAST_STEP = 10**9


def show(visit: Visit) -> None:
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
                data = player_data(visit.page, visit.link, visit.text)
                visit.good[visit.page] = visit.settings
            except InputError as error:
                _show_refusal(visit, error, notice)
        if data is None and visit.page not in visit.good:
            return
        if data is None:
            last_good = replace(visit.link, settings=visit.last_good, pin=None)
            data = player_data(visit.page, last_good, visit.text)
    mount_player(
        {**data, "jump": visit.jump},
        want=lambda step: visit.update(step=max(0, int(step))),
        click=partial(_click, visit),
        pin=partial(_pin, visit),
        lesson=partial(_next_scenario, visit),
    )


def _show_refusal(visit: Visit, error: InputError, slot: DeltaGenerator) -> None:
    text = visit.text
    cause = text("app.needs_file") if visit.link.missing else text.error(error)
    kept = f" {text('app.last_good')}" if visit.page in visit.good else ""
    with slot.container(horizontal=True, vertical_alignment="center"):
        st.error(as_plain_text(cause + kept))
        if visit.link.missing:
            st.button(text("pages.your_problem"), on_click=visit.go, args=("your_problem",))


def _click(visit: Visit, place: dict[str, Any]) -> None:
    scene = STAGES[visit.page].scene(visit.last_good)
    if scene.click:
        click = scene.click(place["panel"], float(place["x"]), float(place["y"]))
        visit.turn(**click.changes)
        if click.step is not None:
            visit.jump_to(click.step)


def _pin(visit: Visit, pinned: bool) -> None:
    pin = STAGES[visit.page].relevant(visit.last_good) if pinned else None
    visit.pins[visit.page] = pin
    visit.update(pin=pin)


def _next_scenario(visit: Visit, direction: int) -> None:
    """Forward or back in the lesson. Standing still, or going past either end, leaves it."""
    scenario = active_scenario(visit.page, visit.link)
    others = lesson(scenario.lesson) if scenario else []
    index = others.index(scenario) + direction if scenario else -1
    if direction and 0 <= index < len(others):
        visit.present(others[index].id, 0 if direction > 0 else _LAST_STEP)
    elif direction < 0:
        visit.jump_to(0)
    else:
        visit.update(lecture=False)
