"""What every section of the results page does: knobs in a row, tables, plots, and live runs."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mpbil.errors import InputError
from mpbil.experiments import Row, Trial
from viz.export import as_csv
from viz.results.live import live_rows
from viz.results.plot import Plot, for_page
from viz.results.reopen import runs_csv
from viz.results.table import Tabular, as_html
from viz.ui.controls import knob
from viz.ui.notices import as_plain_text
from viz.ui.progress import show_stopped, showing_progress
from viz.ui.visit import Visit


def knobs(visit: Visit, **widths: int) -> DeltaGenerator:
    with (row := st.container(horizontal=True, vertical_alignment="bottom")):
        for key, width in widths.items():
            knob(visit, key, visit.settings, width)
    return row


def table(
    visit: Visit, shown: Tabular, runs: Sequence[Row] = (), flat: Tabular | None = None
) -> None:
    """With its downloads: itself, or its `flat` form, and the `runs` behind it."""
    text = visit.text
    files = {"table": lambda: as_csv((flat or shown).sheet(), text)}
    files |= {"runs": partial(runs_csv, runs)} if runs else {}
    with st.container(gap=None):
        st.html(as_html(shown, text))
        with st.container(horizontal=True):
            for kind, csv in files.items():
                label, name = text(f"results.download.{kind}"), f"{shown.name}_{kind}.csv"
                st.download_button(
                    label, csv, name, "text/csv", name, on_click="ignore", type="tertiary",
                    icon=":material/download:",
                )  # fmt: skip


def plots(visit: Visit, shown: Sequence[Plot], height: int = 250) -> None:
    for plot, column in zip(shown, st.columns(len(shown), gap="small"), strict=True):
        with column, st.container(gap="xsmall"):
            st.markdown(f"**{as_plain_text(visit.text.format_field(plot.title, ''))}**")
            st.vega_lite_chart(spec=for_page(plot, visit.text, height), width="stretch")


def live(visit: Visit, plan: Callable[[], list[Trial]]) -> list[Row]:
    """Run what `plan` returns, with progress. No rows if it is refused or stopped."""
    text, slot = visit.text, st.empty()
    if visit.stopped == visit.settings:
        show_stopped(visit, slot, "results.stopped")
        return []
    try:
        with showing_progress(slot, text, partial(setattr, visit, "stopped", visit.settings)):
            return live_rows(plan())
    except InputError as error:
        slot.error(as_plain_text(text.error(error)))
        return []


def asked(visit: Visit, row: DeltaGenerator, request: object) -> bool:
    """A button for work that a link must not start. True while its request stands."""
    if row.button(visit.text("results.rerun.button"), "rerun", type="primary"):
        st.session_state["results_asked"], visit.stopped = request, None
    return bool(st.session_state.get("results_asked") == request)
