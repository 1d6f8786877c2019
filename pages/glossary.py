"""Every symbol and term, by lecture."""

import streamlit as st

from viz.ui import shell

text = shell.guard().text

st.title(text("pages.glossary"), anchor=False)
for lecture, column in zip(shell.LECTURES, st.columns(2, gap="medium"), strict=True):
    rows = [f"| **{term}** | {meaning} |" for term, meaning in text.entries[f"glossary.{lecture}"]]
    column.markdown("\n".join([f"| {text(f'pages.{lecture}')} | |", "|---|---|", *rows]))
