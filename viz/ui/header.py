"""The links at the top of every page."""

from copy import replace
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from viz.lessons import lesson
from viz.links import Link, write_link
from viz.player.component import mount_header
from viz.stages import CHAINS, STAGES
from viz.text import LANGUAGES
from viz.ui.visit import Visit
lazy from viz.walkthrough import active_scenario

PAGES_FOLDER = Path(__file__).parents[2] / "pages"
_ADAPTIVE = ("bit_search", "minima_search")
_ORDER = ("chapter1", "chapter2", "gallery", "lab", "results", "your_problem", "glossary")


@cache
def page_names() -> list[str]:
    return sorted(file.stem for file in PAGES_FOLDER.glob("*.py"))


def show_header(visit: Visit) -> None:
    data = {
        "lang": visit.text.lang,
        "more": visit.text("player.more"),
        "groups": {} if visit.link.lecture else _groups(visit),
        "hidden": visit.link.lecture,
    }
    mount_header(data, partial(_go, visit))


def _groups(visit: Visit) -> dict[str, list[dict[str, Any]]]:
    text, here = visit.text, visit.page
    plain = urlencode(write_link(replace(visit.link, scenario=None, pin=None)))
    lecture = STAGES[here].lecture if here in STAGES else ""
    # An adaptive search stands in for all the stages, so it is shown under the name of none.
    current = None if lecture and STAGES[here].scene_name(visit.settings) in _ADAPTIVE else here

    def link(label: str, page: str, to: Link | None = None, **go: str) -> dict[str, Any]:
        href = f"{'./' if page == 'home' else page}?{urlencode(write_link(to)) if to else plain}"
        lit = page == current and not go
        return {"label": label, "href": href, "go": {"page": page, **go}, "current": lit}

    chains = [name for name in CHAINS if name != lecture and name not in _ORDER]
    others = [link(text(f"pages.{name}"), CHAINS[name][0]) for name in chains]
    pages = [link(text(f"pages.{page}"), page) for page in _ORDER if page in page_names()]
    languages = [
        link(text(f"app.languages.{lang}"), here, replace(visit.link, lang=lang), lang=lang)
        for lang in LANGUAGES
        if lang != text.lang
    ]
    home = [link("mpbil", "home")]
    if not lecture:
        return {"home": home, "others": others + pages + languages}
    scenario = active_scenario(here, visit.link)
    if not scenario or scenario.lesson in ("lab", "thesis"):
        scenario = next((each for each in lesson(lecture) if each.page == here), None)
    if scenario:
        shown = Link(scenario.settings, text.lang, scenario.id, lecture=True)
        others.append(link(text("app.present"), here, shown, present=scenario.id))
    return {
        "home": home,
        "chain": [link(text(f"pages.{page}"), page) for page in CHAINS[lecture]],
        "others": others + languages,
        "more": pages,
    }


def _go(visit: Visit, go: dict[str, Any]) -> None:
    visit.cursors |= {name: int(step) for name, step in go["cursors"].items()}
    if go.get("lang") in LANGUAGES:
        visit.update(lang=go["lang"], step=visit.cursor_on(visit.page))
    elif "present" in go:
        visit.present(go["present"])
    elif go["page"] in page_names():
        if go["page"] == "gallery":
            visit.turn(exhibit="cards")
        visit.go(go["page"])
