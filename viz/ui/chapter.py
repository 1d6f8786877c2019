"""A chapter's page."""

from functools import partial

import streamlit as st

from viz.chapters import passages
from viz.export import lecture_file
from viz.player.component import mount_figure, mount_vega
from viz.player.prose import mount_prose
from viz.ui.visit import Visit


def show(visit: Visit, lecture: str) -> None:
    text = visit.text
    mount_vega()
    with st.container(horizontal_alignment="center"), st.container(width=828, gap="xsmall"):
        for index, (markup, figure) in enumerate(passages(lecture, text.lang)):
            mount_prose(markup, f"{lecture}_prose_{index}")
            if figure:
                mount_figure(figure, f"{lecture}_figure_{index}")
        whole = partial(lecture_file, lecture, text.lang)
        st.download_button(text("chapters.offline"), whole, f"{lecture}.html", on_click="ignore")
