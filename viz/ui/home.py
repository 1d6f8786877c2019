"""The home page: a run that plays by itself, one way in, and below it the rest."""

from functools import partial

import streamlit as st

from viz.lessons import lesson, lesson_title, own_lessons
from viz.player.component import mount_figure, mount_vega
from viz.stages import CHAINS
from viz.ui.notices import as_plain_text
from viz.ui.visit import Visit
lazy from viz.export import lecture_file
lazy from viz.scenes.cover import cover

HEIGHT = 430  # pixels that are kept free for the run, so that nothing jumps when it comes
LECTURES = {"lecture1": "chapter1", "lecture2": "chapter2"}


def show(visit: Visit) -> None:
    text = visit.text
    words, picture = st.columns([4, 7], gap="medium", vertical_alignment="center")
    with words:
        st.title(text("pages.home"), anchor=False)
        st.markdown(text("home.problem"))
        first = CHAINS["lecture1"][0]
        st.button(
            text("home.start"), type="primary", size="large", on_click=visit.go, args=(first,)
        )
    stage = picture.container(height=HEIGHT, border=False)
    for lecture, column in zip(LECTURES, st.columns(2, border=True), strict=True):
        with column:
            _lecture(visit, lecture)
    shelf = own_lessons()
    for error in shelf.mistakes:
        st.error(as_plain_text(text.error(error)))
    for name in shelf.titles:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{as_plain_text(lesson_title(name, text))}**", width="stretch")
            _for_the_lecturer(visit, name)
    st.caption(text("home.sources"))
    with stage:  # Last, so that the words do not wait for the run.
        mount_vega()
        mount_figure(cover(text.lang), "cover")


def _lecture(visit: Visit, lecture: str) -> None:
    text = visit.text
    st.subheader(text(f"home.{lecture}.title"), anchor=False)
    st.markdown(text(f"home.{lecture}.about"))
    with st.container(horizontal=True, gap="xsmall"):
        for page in CHAINS[lecture]:
            st.button(
                text(f"pages.{page}"), help=text(f"{page}.blurb"), on_click=visit.go, args=(page,)
            )
    with st.container(horizontal=True):
        chapter = LECTURES[lecture]
        st.button(text("home.read"), chapter, type="tertiary", on_click=visit.go, args=(chapter,))
        _for_the_lecturer(visit, lecture)


def _for_the_lecturer(visit: Visit, name: str) -> None:
    text = visit.text
    opening = partial(visit.present, lesson(name)[0].id)
    st.button(text("home.present"), f"present_{name}", type="tertiary", on_click=opening)
    st.download_button(
        text("home.offline"),
        lambda: lecture_file(name, text.lang),
        f"{name.rpartition(':')[2]}.html",
        key=f"offline_{name}",
        type="tertiary",
        on_click="ignore",
    )
