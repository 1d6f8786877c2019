"""What every section does with Streamlit: knobs in a row, tables, plots, and live runs."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mpbil.errors import InputError
from mpbil.experiments import Row, Trial, shipped_rows, summarise
from mpbil.experiments.trials import BINARY_METHODS
from viz.results.charts import chart_spec
from viz.results.live import live_rows
from viz.results.plot import Plot
from viz.results.reopen import runs_csv
from viz.results.table import Table, as_html
from viz.results.wording import Grid, Words, by_cell
from viz.ui.controls import knob
from viz.ui.notices import as_plain_text
from viz.ui.progress import showing_progress
from viz.ui.visit import Visit

_ASKED, _STOPPED = "results_asked", "results_stopped"


@cache
def shipped_grid() -> Grid:
    return by_cell(summarise(row for method in BINARY_METHODS for row in shipped_rows(method)))


class Screen:
    def __init__(self, visit: Visit) -> None:
        self.visit, self.settings, self.words = visit, visit.settings, Words(visit.text)

    def say(self, key: str) -> None:
        st.markdown(self.words(key), anchors=False)

    def knobs(self, **widths: int) -> DeltaGenerator:
        with (row := st.container(horizontal=True, vertical_alignment="bottom")):
            for key, width in widths.items():
                knob(self.visit, key, self.settings, width)
        return row

    def table(self, table: Table) -> None:
        st.html(as_html(table))

    def plots(self, plots: Sequence[Plot], height: int = 250) -> None:
        for plot, column in zip(plots, st.columns(len(plots)), strict=True):
            with column:
                self.plot(plot, height)

    def plot(self, plot: Plot, height: int) -> None:
        with st.container(gap="xsmall"):
            st.markdown(f"**{as_plain_text(plot.title)}**")
            st.vega_lite_chart(spec=chart_spec(plot, self.visit.text.lang, height), width="stretch")

    def asked(self, row: DeltaGenerator, label: str, request: object) -> bool:
        """A button for work that a link must not start. True while its request stands."""
        ask = partial(st.session_state.update, {_ASKED: request, _STOPPED: None})
        row.button(self.words(label), "rerun", on_click=ask, type="primary")
        return bool(st.session_state.get(_ASKED) == request)

    def download(self, label: str, rows: Sequence[Row], name: str) -> None:
        csv = partial(runs_csv, rows)
        st.download_button(self.words(label), csv, f"{name}.csv", "text/csv", on_click="ignore")

    def live(self, plan: Callable[[], list[Trial]]) -> list[Row]:
        """Run what `plan` returns, with progress. No rows if it is refused or stopped."""
        text, slot = self.visit.text, st.empty()
        try:
            trials = plan()
            if st.session_state.get(_STOPPED) == trials:
                with slot.container(horizontal=True, vertical_alignment="center"):
                    st.info(self.words("stopped"))
                    st.button(text("app.run_again"), on_click=partial(_note_stop, None))
                return []
            with showing_progress(slot, text, partial(_note_stop, trials)):
                return live_rows(trials)
        except InputError as error:
            slot.error(as_plain_text(text.error(error)))
            return []


def _note_stop(trials: list[Trial] | None) -> None:
    st.session_state[_STOPPED] = trials
