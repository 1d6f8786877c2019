"""The storage of the visitor's browser tab, as a Streamlit component. The server keeps nothing."""

from collections.abc import Callable, Collection, Mapping

import orjson
import streamlit as st

from viz.player.assets import source

_storage = st.components.v2.component("mpbil_storage", js=source("storage.js"))


def mount_storage(
    kept: Mapping[str, str], wanted: Collection[str], found: Callable[[str, str], None]
) -> None:
    """Store `kept`. `found` later gets each wanted name with its text, empty if there is none."""

    def deliver() -> None:
        answer = st.session_state["storage"].get("found")
        for name in wanted if isinstance(answer, dict) else ():
            found(name, str(answer.get(name, "")))

    if kept or wanted:
        data = orjson.dumps([dict(kept), list(wanted)])  # For a list, Streamlit imports pandas.
        _storage(key="storage", data=data, on_found_change=deliver)
