"""The dialog that saves the screen as a scenario for a lecturer's own lesson."""

import streamlit as st

from mpbil.errors import InputError
from viz.lessons.writing import Draft, scenario_id, written_scenario
from viz.stages import STAGES
from viz.ui.notices import as_plain_text
from viz.ui.toolbar import shown_and_folded
from viz.ui.visit import Visit


def save_scenario(visit: Visit, step: int) -> None:
    settings, text = STAGES[visit.page].relevant(visit.last_good), visit.text
    shown, rest = shown_and_folded(visit, settings)

    @st.dialog(text("save_scenario.open"), width="medium")
    def dialog() -> None:
        title = st.text_input(text("save_scenario.title"), text(f"pages.{visit.page}"), 80)
        note = st.text_area(text("save_scenario.note"), max_chars=600, height=68)
        knobs = st.multiselect(
            text("save_scenario.knobs"),
            shown + rest,
            shown,
            lambda key: text(f"knobs.{key}.label"),
            max_selections=3,
        )
        ask = st.text_input(text("save_scenario.ask"), max_chars=300)
        options, right, reveal = [], None, ""
        if ask.strip():
            lines = st.text_area(text("save_scenario.options"), max_chars=600, height=68)
            options = [line.strip() for line in lines.splitlines() if line.strip()]
            numbers = range(1, len(options) + 1)
            right = st.selectbox(
                text("save_scenario.right"), numbers, None, lambda at: options[at - 1]
            )
            reveal = st.text_input(text("save_scenario.reveal"), max_chars=400)
        draft = Draft(title, note, knobs, ask, options, right, reveal)
        # Pressing this first sends all that was typed, which a download button alone would not.
        if st.button(text("save_scenario.write"), type="primary"):
            try:
                written = written_scenario(visit.page, settings, step, draft)
            except InputError as error:
                st.error(as_plain_text(text.error(error)))
                return
            name = f"{scenario_id(title)}.toml"
            st.download_button(text("save_scenario.save"), written, name, on_click="ignore")
            st.caption(text("save_scenario.how"))
            st.code(written[:5000], "toml", height=160)

    dialog()
