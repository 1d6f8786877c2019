"""Five tasks for a pair of students, all on the pair's own seed."""

from urllib.parse import urlencode

import streamlit as st

from viz.links import Link, write_link
from viz.settings import Settings
from viz.ui import lab, shell
from viz.ui.controls import knob

PAIRS = 30

visit = shell.guard()
text = visit.text

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title(text("pages.lab"), anchor=False, width="content")
    st.markdown(text("lab.about"), width="stretch")
    knob(visit, "seed", visit.settings, width=130)
    with st.popover(text("lab.links")):
        links = (write_link(Link(Settings(seed=pair), text.lang)) for pair in range(1, PAIRS + 1))
        st.code(
            "\n".join(f"{st.context.url}?{urlencode(link)}" for link in links), None, height=300
        )

for column, task in zip(st.columns(3, border=True), ("turn", "sweep", "race"), strict=True):
    with column:
        lab.task(visit, task)
broken, own = st.columns([3, 1], border=True)
with broken:
    lab.broken_pipelines(visit)
with own:
    lab.task(visit, "own")
