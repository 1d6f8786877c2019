"""The row above the player: two knobs and the seed, the rest folded, and scenarios."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from viz.lessons import lesson, say, scenarios
from viz.rules import RULES
from viz.settings import KNOBS, Settings, in_group
from viz.stages import STAGES
from viz.ui.controls import knob
from viz.ui.notices import as_plain_text
from viz.ui.visit import Visit
from viz.walkthrough import active_scenario


def toolbar(visit: Visit) -> None:
    settings, text = STAGES[visit.page].relevant(visit.settings), visit.text
    shown, rest = shown_and_folded(visit, settings)
    with st.container(horizontal=True, vertical_alignment="bottom", key="toolbar"):
        for key in shown:
            knob(visit, key, settings, width=280 if key in RULES else 175)
        knob(visit, "seed", settings, width=78)
        # Widgets are most of a rerun's cost, so these exist only while they are seen.
        more = st.popover(text("app.more"), key="more", on_change="rerun")
        if more.open:
            with more, st.container(horizontal=True, width=680):
                _buttons(visit)
                for key in rest:
                    knob(visit, key, settings, width=200)
        _scenario_menu(visit)


def shown_and_folded(visit: Visit, settings: Settings) -> tuple[list[str], list[str]]:
    offered = [key for key in in_group(*STAGES[visit.page].groups) if settings.applies(key)]
    shown = _in_view(visit, settings, offered)
    return shown, [key for key in offered if key not in shown and KNOBS[key].widget]


def _in_view(visit: Visit, settings: Settings, offered: list[str]) -> list[str]:
    """A scenario's choice of knobs stays in view while they are turned."""
    scenario = scenarios().get(visit.link.scenario or st.session_state.get("last_scenario", ""))
    if scenario and scenario.page == visit.page and scenario.knobs:
        st.session_state["last_scenario"] = scenario.id
        return [key for key in scenario.knobs if key in offered]
    st.session_state.pop("last_scenario", None)
    usual = [key for key in STAGES[visit.page].in_view(settings) if key in offered]
    rules = [key for key in usual if key in RULES]
    return [key for key in usual if key not in rules][:2] + rules


def _buttons(visit: Visit) -> None:
    text = visit.text
    with st.container(horizontal=True, width=680):
        for scenario in lesson("thesis"):
            if scenario.page == visit.page:
                _button(say(scenario.title, text.lang), partial(visit.open, scenario))
        _button(text("app.reset"), partial(_reset, visit))


def _button(label: str, act: Callable[[], None]) -> None:
    """It closes the popover too: closing it by hand would start a long run again."""

    def pressed() -> None:
        st.session_state["more"] = False
        act()

    st.button(label, on_click=pressed)


def _reset(visit: Visit) -> None:
    visit.update(settings=STAGES[visit.page].transplant(Settings(), visit.settings), scenario=None)
    visit.jump_to(0)
    st.session_state.pop("last_scenario", None)


def _scenario_menu(visit: Visit) -> None:
    """Choosing the scenario that is already open starts it again."""
    text = visit.text
    titles = {
        scenario.id: as_plain_text(say(scenario.title, text.lang))
        for scenario in scenarios().values()
        if scenario.page == visit.page and scenario.lesson not in ("thesis", "lab")
    }
    active = active_scenario(visit.page, visit.link)
    label = text("app.scenarios", count=len(titles))
    st.menu_button(
        text("app.scenario", title=titles[active.id]) if active and active.id in titles else label,
        list(titles),
        key="scenario",
        format_func=titles.__getitem__,
        on_click=lambda: visit.open(scenarios()[st.session_state["scenario"]]),
    )
