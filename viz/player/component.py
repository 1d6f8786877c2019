"""The player and the header as Streamlit components."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

import orjson
import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from viz.player.assets import PLAYER_JS, source, vega_bundle

Handler = Callable[[Any], None]

_player = st.components.v2.component(
    "mpbil_player", html=source("player.html"), css=source("player.css"), js=PLAYER_JS
)
_header = st.components.v2.component(
    "mpbil_header", html="<nav>\n</nav>", css=source("header.css"), js=source("dom.js", "header.js")
)


@cache
def _vega() -> ComponentRenderer:
    # Apart from the player: a component's code is sent again whenever its data changes.
    script = f"{vega_bundle()}\nexport default function () {{}}"
    return st.components.v2.component("mpbil_vega", js=script)


def mount_vega() -> None:
    _vega()(key="vega")


def mount_player(data: Mapping[str, Any], **handlers: Handler) -> None:
    _mount(_player, "player", data, handlers)


def mount_figure(data: Mapping[str, Any], key: str) -> None:
    """A page with figures must also call `mount_vega`, once."""
    _mount(_player, key, data, {})


def mount_header(data: Mapping[str, Any], go: Handler) -> None:
    _mount(_header, "header", data, {"go": go})


def _mount(
    component: ComponentRenderer, key: str, data: Mapping[str, Any], handlers: Mapping[str, Handler]
) -> None:
    def dispatch(event: str) -> None:
        value = st.session_state[key].get(event)
        if value is not None:
            handlers[event](value)

    callbacks: dict[str, Any] = {f"on_{name}_change": partial(dispatch, name) for name in handlers}
    # As bytes, or Streamlit would import pandas to look for tables in it.
    component(key=key, data=orjson.dumps(data), **callbacks)
