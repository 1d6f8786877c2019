"""The row above the player: two knobs and the seed, the rest folded, scenarios and downloads."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from viz.export import lecture_file, offline_file, run_table
from viz.lessons import lesson, say, scenarios
from viz.links import Link
from viz.script import script
from viz.settings import KNOBS, Settings, in_group
from viz.stages import STAGES
from viz.ui.controls import knob
from viz.ui.visit import Visit
from viz.walkthrough import active_scenario


def toolbar(visit: Visit) -> None:
    stage, text = STAGES[visit.page], visit.text
    settings = stage.relevant(visit.settings)
    shown = [key for key in stage.in_view(settings) if settings.applies(key)][:2]
    rest = [
        key
        for key in in_group(*stage.groups)
        if key not in shown and KNOBS[key].widget and settings.applies(key)
    ]
    with st.container(horizontal=True, vertical_alignment="bottom", key="toolbar"):
        for key in shown:
            knob(visit, key, settings, width=175)
        knob(visit, "seed", settings, width=78)
        with st.popover(text("app.more")), st.container(horizontal=True, width=680):
            _size_buttons(visit)
            for key in rest:
                knob(visit, key, settings, width=200)
        _scenario_pills(visit)
        with st.popover(text("app.take_away")):
            _downloads(visit)


def _size_buttons(visit: Visit) -> None:
    with st.container(horizontal=True, width=680):
        for scenario in lesson("thesis"):
            if scenario.page == visit.page:
                st.button(
                    say(scenario.title, visit.text.lang), on_click=visit.open, args=(scenario,)
                )
        st.button(visit.text("app.reset"), on_click=_reset, args=(visit,))


def _reset(visit: Visit) -> None:
    visit.update(settings=STAGES[visit.page].transplant(Settings(), visit.settings), scenario=None)
    visit.jump_to(0)


def _scenario_pills(visit: Visit) -> None:
    titles = {
        scenario.id: say(scenario.title, visit.text.lang)
        for scenario in scenarios().values()
        if scenario.page == visit.page and scenario.lesson not in ("thesis", "lab")
    }
    active = active_scenario(visit.page, visit.link)
    st.session_state["scenario"] = active.id if active and active.id in titles else None
    st.container(key="pills").pills(
        visit.text("app.scenarios"),
        list(titles),
        format_func=titles.__getitem__,
        key="scenario",
        on_change=_choose_scenario,
        args=(visit,),
        wrap=False,
    )


def _choose_scenario(visit: Visit) -> None:
    """Pressing the scenario that is already chosen starts it again."""
    if chosen := st.session_state["scenario"] or visit.link.scenario:
        visit.open(scenarios()[chosen])


def _downloads(visit: Visit) -> None:
    """Each file is made only when its button is pressed, from the run that is on screen."""
    page, text, lecture = visit.page, visit.text, STAGES[visit.page].lecture

    def shown() -> Link:
        return replace(visit.link, settings=visit.last_good, lecture=False, pin=None)

    files: dict[str, tuple[str, Callable[[], str | bytes]]] = {
        "csv": (f"{page}.csv", lambda: run_table(STAGES[page].scene(shown().settings), text)),
        "script": (f"run_{page}.py", lambda: script(page, shown().settings)),
        "html": (
            f"{page}.html",
            lambda: offline_file(text(f"pages.{page}"), [(page, shown())], text),
        ),
        "lecture": (f"{lecture}.html", partial(lecture_file, lecture, text.lang)),
    }
    for name, (file_name, make) in files.items():
        st.download_button(
            text(f"app.downloads.{name}"), make, file_name, on_click="ignore", width="stretch"
        )
