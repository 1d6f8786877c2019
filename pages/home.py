"""The problem in one screen, and the map of the two chains of stages."""

from functools import partial

import streamlit as st

from viz.export import lecture_file
from viz.lessons import lesson
from viz.scenes.cover import cover_image
from viz.stages import chain
from viz.ui import shell

visit = shell.guard()
text = visit.text

st.title(text("pages.home"), anchor=False)
st.markdown(text("home.problem"))
for lecture, column in zip(shell.LECTURES, st.columns(2, border=True, gap="small"), strict=True):
    with column, st.container(gap="xsmall", height="stretch"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.image(cover_image(lecture), width=120, alt=text(f"home.{lecture}.picture"))
            st.markdown(
                f"#### {text(f'home.{lecture}.title')}\n{text(f'home.{lecture}.about')}",
                anchors=False,
            )
        for number, stage in enumerate(chain(lecture), start=1):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                label = f"{number} · {text(f'pages.{stage.page}')}"
                st.button(label, on_click=visit.go, args=(stage.page,), width=200)
                st.markdown(text(f"{stage.page}.blurb"))
        with st.container(horizontal=True, height="stretch", vertical_alignment="bottom"):
            st.button(
                text("home.present"),
                f"present_{lecture}",
                on_click=visit.present,
                args=(lesson(lecture)[0].id,),
                type="primary",
            )
            st.download_button(
                text("home.offline"),
                partial(lecture_file, lecture, text.lang),
                f"{lecture}.html",
                key=f"offline_{lecture}",
                on_click="ignore",
            )
st.caption(text("home.sources"))
