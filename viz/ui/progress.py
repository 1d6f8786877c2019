"""A progress bar and a Stop button, which appear only when a run turns out to be long."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from viz.runs.cache import watcher
from viz.text import Text
from viz.ui.visit import Visit


@contextmanager
def showing_progress(
    slot: DeltaGenerator, text: Text, on_stop: Callable[[], None]
) -> Iterator[None]:
    """Each report gives Streamlit a chance to end this script: for Stop, a knob or a closed tab."""
    bars: list[DeltaGenerator] = []

    def report(share: float | None) -> None:
        if not bars:
            with slot.container(horizontal=True, vertical_alignment="center", key="running"):
                bars.append(st.empty())
                st.button(text("app.stop"), on_click=on_stop, type="primary")
        words = text("app.queueing") if share is None else text("app.running", percent=100 * share)
        bars[0].progress(share or 0.0, words)

    token = watcher.set(report)
    try:
        yield
    finally:
        watcher.reset(token)
    slot.empty()


def show_stopped(visit: Visit, slot: DeltaGenerator, message: str) -> None:
    with slot.container(horizontal=True, vertical_alignment="center"):
        st.info(visit.text(message))
        st.button(visit.text("app.run_again"), on_click=setattr, args=(visit, "stopped", None))
