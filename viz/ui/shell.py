"""What surrounds every page: navigation, the address bar, the header and the language."""

import gc
import sys
import threading
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from viz.lessons import lesson
from viz.links import Link, write_link
from viz.player.component import mount_header, mount_vega
from viz.settings import KNOBS
from viz.stages import STAGES, chain
from viz.text import LANGUAGES
from viz.ui.keeping import keep
from viz.ui.notices import show_notices
from viz.ui.visit import Visit, current
from viz.walkthrough import active_scenario

ROOT = Path(__file__).parents[2]
LECTURES = ("lecture1", "lecture2")
OTHER_PAGES = ("lab", "results", "your_problem", "glossary")


def run() -> None:
    _warm_up()
    visit = current()
    pages = {
        name: st.Page(ROOT / "pages" / f"{name}.py", url_path=name, default=name == "home")
        for name in ("home", *STAGES, *OTHER_PAGES)
    }
    page = st.navigation(list(pages.values()), position="hidden")
    destination, visit.destination = visit.destination, None
    if destination:
        visit.address = write_link(visit.link)
        st.switch_page(pages[destination], query_params=visit.address)
    visit.follow_address(page.url_path or "home")
    title = visit.text(f"pages.{visit.page}")
    st.set_page_config(f"{title} · mpbil", str(Path(__file__).with_name("icon.svg")), layout="wide")
    st.html(Path(__file__).with_name("shell.css"))
    mount_header(_header(visit), partial(_go, visit))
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
    if visit.page in STAGES:
        mount_vega()


_inside = threading.local()


def guard() -> Visit:
    """Every page starts here. A deep link to a cold server runs its page without `app.py`."""
    if not getattr(_inside, "shell", False):
        run()
        st.stop()
    return current()


@cache
def _warm_up() -> None:
    gc.freeze()  # Collections then pass over all that the imports made.
    sys.setswitchinterval(0.001)  # A long run hands the interpreter to other visitors sooner.


def _header(visit: Visit) -> dict[str, Any]:
    text, here = visit.text, visit.page
    plain = replace(visit.link, scenario=None, pin=None)

    def link(label: str, page: str, to: Link = plain, **go: Any) -> dict[str, Any]:
        href = f"{'./' if page == 'home' else page}?{urlencode(write_link(to))}"
        return {
            "label": label,
            "href": href,
            "go": {"page": page, **go},
            "current": page == here and not go,
        }

    lecture = STAGES[here].lecture if here in STAGES else None
    others = [
        link(text(f"pages.{name}"), chain(name)[0].page) for name in LECTURES if name != lecture
    ]
    others += [link(text(f"pages.{page}"), page) for page in OTHER_PAGES]
    if lecture:
        scenario = active_scenario(here, visit.link)
        if not scenario or scenario.lesson != lecture:
            scenario = next(scenario for scenario in lesson(lecture) if scenario.page == here)
        shown = Link(scenario.settings, text.lang, scenario.id, lecture=True)
        others.append(link(text("app.present"), here, shown, present=scenario.id))
    others += [
        link(text(f"app.languages.{lang}"), here, replace(visit.link, lang=lang), lang=lang)
        for lang in LANGUAGES
        if lang != text.lang
    ]
    stages = [link(text(f"pages.{stage.page}"), stage.page) for stage in chain(lecture or "")]
    return {
        "lang": text.lang,
        "groups": {"home": [link("mpbil", "home")], "chain": stages, "others": others},
    }


def _go(visit: Visit, go: dict[str, Any]) -> None:
    visit.cursors |= {name: int(step) for name, step in go["cursors"].items()}
    carried = {key: KNOBS[key].parse(str(value)) for key, value in go["carry"].items()}
    visit.turn(**{key: value for key, value in carried.items() if value is not None})
    if go.get("lang") in LANGUAGES:
        visit.update(lang=go["lang"], step=visit.cursor_on(visit.page))
    elif "present" in go:
        visit.present(go["present"])
    elif go["page"] in ("home", *STAGES, *OTHER_PAGES):
        visit.go(go["page"])
