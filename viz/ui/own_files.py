"""Targets and points that are pasted or uploaded, and the file that saves a whole problem."""

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mpbil.errors import InputError
from viz import own_data
from viz.charts.previews import barcodes, scatter
from viz.links import LONGEST_VALUE
from viz.runs.bit_problem import targets_of
from viz.runs.clustering import cloud_of
from viz.settings import OWN_DATA, Settings
from viz.ui import file_table
from viz.ui.notices import as_plain_text
from viz.ui.visit import Visit

_STAGES = {
    "targets": ("targets", "pbil", "model_creation", "evolution", "elimination", "sharing_ga"),
    "points": ("eigenvector_map", "kmeans"),
}


def show(visit: Visit) -> None:
    text, kind = visit.text, visit.settings.bring
    given, preview = st.columns([2, 3], gap="medium")
    given.text_area(
        text(f"your_problem.{kind}.paste"),
        placeholder=text(f"your_problem.{kind}.placeholder"),
        height=190,
        max_chars=own_data.LIMITS.max_bytes,
        key=f"pasted_{kind}",
        persist_state="session",
        on_change=_take,
        args=(visit, kind, f"pasted_{kind}"),
    )
    given.file_uploader(
        text("your_problem.upload"),
        key=f"uploaded_{kind}",
        on_change=_take,
        args=(visit, kind, f"uploaded_{kind}"),
    )
    written = getattr(visit.settings, f"own_{kind}")
    reading = file_table.current(visit, kind)
    is_refused = st.session_state.pop("saved_refused", False) or bool(reading and reading.refusal)
    with preview:
        if not written and not reading:
            st.info(text(f"your_problem.{kind}.hint"))
            return
        verdict = st.container()
        if reading:
            file_table.show(visit, reading, verdict)
        if not written:
            return
        try:
            if not is_refused:
                _preview(visit, kind, verdict, given if reading else preview)
        except InputError as error:
            verdict.error(as_plain_text(text.error(error)))
            return
        if len(written) > LONGEST_VALUE and not is_refused:
            st.caption(text("your_problem.too_long_for_link"))
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(text("your_problem.earlier" if is_refused else "your_problem.step_through"))
            for page in _STAGES[kind]:
                st.button(text(f"pages.{page}"), on_click=_open, args=(visit, kind, page))


def _preview(visit: Visit, kind: str, verdict: DeltaGenerator, frame: DeltaGenerator) -> None:
    text, settings = visit.text, visit.settings
    if kind == "targets":
        targets = targets_of(Settings(layout="own", own_targets=settings.own_targets))
        closest = targets.statistics.min_distance
        read = text(
            "your_problem.targets.read", count=len(targets), bits=targets.n_bits, closest=closest
        )
        picture = barcodes(targets.bits)
    else:
        points, _ = cloud_of(Settings(points="own", own_points=settings.own_points))
        first, last = tuple(points[0]), tuple(points[-1])
        read = text(
            "your_problem.points.read",
            count=len(points),
            dims=np.shape(points)[1],
            first=first,
            last=last,
        )
        picture = scatter(points)
    verdict.success(read)
    frame.image(picture, alt=read)


def _take(visit: Visit, kind: str, widget: str) -> None:
    given = st.session_state[widget]
    if given:
        content = given if isinstance(given, str) else given.getvalue()
        file_table.read(visit, file_table.Reading(kind, widget, content))
    elif (reading := file_table.current(visit, kind)) and reading.source == widget:
        file_table.forget(kind)


def _open(visit: Visit, kind: str, page: str) -> None:
    visit.turn(**{OWN_DATA[f"own_{kind}"]: "own"})
    if kind == "targets" and visit.settings.preset == "classroom":
        visit.turn(preset="adaptive")  # The classroom preset suits classroom sizes only.
    visit.go(page)
    visit.jump_to(0)


def save_and_open(visit: Visit) -> None:
    text, settings = visit.text, visit.settings
    st.download_button(
        text("your_problem.save"),
        lambda: own_data.saved_file(settings),
        "mpbil-problem.json",
        help=text("your_problem.save_help"),
        on_click="ignore",
        disabled=not own_data.can_be_saved(settings),
    )
    with st.popover(text("your_problem.open")):
        st.file_uploader(
            text("your_problem.open_help"), key="saved", on_change=_load, args=(visit,)
        )


def _load(visit: Visit) -> None:
    if file := st.session_state["saved"]:
        try:
            settings, dropped = own_data.opened_file(file.getvalue())
            visit.update(settings=settings)
            visit.dropped = dropped
            for kind in _STAGES:
                file_table.forget(kind)
        except InputError as error:
            visit.refusal, st.session_state["saved_refused"] = error, True
