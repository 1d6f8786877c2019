"""Bring a formula, equations, a fitness, targets or points, and send them through the stages."""

import streamlit as st

from viz.ui import own_files, own_formula, shell
from viz.ui.controls import knob

visit = shell.guard()

st.title(visit.text("pages.your_problem"), anchor=False)
with st.container(horizontal=True, vertical_alignment="bottom"):
    knob(visit, "bring", visit.settings, width=260)
    knob(visit, "seed", visit.settings, width=130)
    st.space("stretch")
    own_files.save_and_open(visit)
if visit.settings.bring in own_formula.KINDS:
    own_formula.show(visit)
else:
    own_files.show(visit)
