"""What surrounds every page: navigation, the address bar, the header and the language."""

import gc
import sys
import threading
from base64 import b64encode
from copy import copy
from functools import cache
from pathlib import Path

import streamlit as st

from viz.links import write_link
from viz.player.component import mount_vega
from viz.stages import STAGES
from viz.ui.header import PAGES_FOLDER, page_names, show_header
from viz.ui.keeping import keep
from viz.ui.notices import show_notices
from viz.ui.visit import Visit, current

_STYLE = f"<style>{Path(__file__).with_name('shell.css').read_text(encoding='utf-8')}</style>"
_ICON = (
    "data:image/svg+xml;base64,"
    + b64encode(Path(__file__).with_name("icon.svg").read_bytes()).decode()
)
LECTURES = ("lecture1", "lecture2")


def run() -> None:
    _warm_up()
    visit = current()
    pages = {name: copy(_page(name)) for name in page_names()}
    page = st.navigation(list(pages.values()), position="hidden")
    destination, visit.destination = visit.destination, None
    if destination:
        visit.address, visit.page = write_link(visit.link), destination
        st.switch_page(
            pages[destination], query_params={**visit.address, "step": str(visit.link.step)}
        )
    visit.follow_address(page.url_path or "home")
    title = visit.text(f"pages.{visit.page}")
    st.set_page_config(f"{title} · mpbil", _ICON, layout="wide")
    st.html(_STYLE)
    show_header(visit)
    if visit.page in STAGES:
        mount_vega()  # First, so that the browser reads it while the run is made.
    if visit.page not in STAGES:
        show_notices(visit, st.empty())
    _inside.shell = True
    try:
        with st.container(
            key=f"page_{'stage' if visit.page in STAGES else visit.page}", gap="xsmall"
        ):
            page.run()
    finally:
        _inside.shell = False
    keep(visit)


_inside = threading.local()


def guard() -> Visit:
    """Every page starts here. A deep link to a cold server runs its page without `app.py`."""
    if not getattr(_inside, "shell", False):
        run()
        st.stop()
    return current()


@cache
def _page(name: str) -> st.Page:
    """Making one reads the disk. Each rerun needs a copy, since a page notes that it has run."""
    return st.Page(PAGES_FOLDER / f"{name}.py", url_path=name, default=name == "home")


@cache
def _warm_up() -> None:
    gc.freeze()  # Collections then pass over all that the imports made.
    gc.set_threshold(30_000)  # A frame makes thousands of objects, and next to no cycles.
    sys.setswitchinterval(0.001)  # A long run hands the interpreter to other visitors sooner.
