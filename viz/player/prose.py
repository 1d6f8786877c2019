"""Typeset text as a Streamlit component, since Streamlit's own HTML element drops MathML."""

import streamlit as st

from viz.player.assets import source

_prose = st.components.v2.component(
    "mpbil_prose",
    html="<article>\n</article>",
    css=source("prose.css"),
    js=source("dom.js", "prose.js"),
)


def mount_prose(markup: str, key: str) -> None:
    _prose(key=key, data=markup.encode())
