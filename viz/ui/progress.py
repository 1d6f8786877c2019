"""A progress bar and a Stop button, which appear only when a run turns out to be long."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from viz.runs.cache import watcher
from viz.text import Text
from viz.ui.visit import Visit

_WOBBLE = 0.2  # an estimate that falls by less is still of the same run


class Odometer:
    """The share on the bar, which never goes back: a run that starts anew fills what is left."""

    def __init__(self) -> None:
        self.shown = self._reported = 0.0

    def advance(self, share: float) -> None:
        if share > self._reported:
            self.shown = 1 - (1 - self.shown) * (1 - share) / (1 - self._reported)
        if not 0 < self._reported - share < _WOBBLE:
            self._reported = share


@contextmanager
def showing_progress(
    slot: DeltaGenerator, text: Text, on_stop: Callable[[], None]
) -> Iterator[None]:
    """Each report gives Streamlit a chance to end this script: for Stop, a knob or a closed tab."""
    bars: list[DeltaGenerator] = []
    odometer = Odometer()

    def report(share: float | None) -> None:
        if not bars:
            with slot.container(horizontal=True, vertical_alignment="center", key="running"):
                bars.append(st.empty())
                st.button(text("app.stop"), on_click=on_stop, type="primary")
        if share is not None:
            odometer.advance(share)
        running = text("app.running", percent=100 * odometer.shown)
        bars[0].progress(odometer.shown, text("app.queueing") if share is None else running)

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
