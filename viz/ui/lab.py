"""The lab's page. The visit holds the pair's work as a draft; each widget only shows a part."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from mpbil.errors import InputError
from viz.lab.questions import TASKS, formula_link, sweep_link
from viz.lab.work import MAX_TEXT, Work, draft, handed_in, read_work
from viz.limits import MAX_FORMULA
from viz.links import Link, write_link
from viz.settings import KNOBS, OWN_DATA, Settings
from viz.ui.notices import as_plain_text
from viz.ui.visit import Visit

PAIRS = 60


def show(visit: Visit) -> None:
    text, work = visit.text, _work(visit)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title(text("pages.lab"), anchor=False, width="content")
        st.markdown(text("lab.about"), width="stretch")
        _for_the_teacher(visit)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(text("lab.names"), max_chars=200, **_shows(visit, "names", work.names))
        seeds = vars(KNOBS["seed"].allowed).values()
        st.number_input(text("lab.seed"), *seeds, width=130, **_shows(visit, "seed", work.seed))
        _go_on_from_a_file(visit)
        with st.popover(
            text("lab.hand_in"), type="primary", key="hand_in", on_change="rerun"
        ) as menu:
            if menu.open:  # Opening it reruns the page, so the file has all that was typed.
                _hand_in(visit, work)
    done, boxes = work.progress()
    st.progress(done / boxes, text("lab.progress", done=done, boxes=boxes))
    for task in TASKS:
        with st.container(border=True):
            _task(visit, work, task)


def _task(visit: Visit, work: Work, task: str) -> None:
    text = visit.text
    st.subheader(text(f"lab.{task}.title"), anchor=False)
    st.markdown(text(f"lab.{task}.task"))
    if task == "sweep":
        _door(visit, "sweep", "results", sweep_link(work.seed, text.lang))
    if task == "own":
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for key in ("formula", "bounds"):
                shown = _shows(visit, key, getattr(work, key))
                st.text_input(text(f"knobs.{key}.label"), max_chars=MAX_FORMULA, **shown)
            link = formula_link(work.formula, work.bounds, work.seed, text.lang)
            _door(visit, "own", "your_problem", link)
    columns = st.columns(len(TASKS[task])) if TASKS[task] else []
    for column, (name, question) in zip(columns, TASKS[task].items(), strict=True):
        asked = question(work.seed, text)
        labels = dict(enumerate(map(as_plain_text, asked.options), start=1))
        chosen = work.choices.get(name)
        with column:
            shown = _shows(visit, f"choices.{name}", chosen if chosen in labels else None)
            st.radio(as_plain_text(asked.ask), list(labels), None, labels.__getitem__, **shown)
            _door(visit, name, asked.page, asked.link)
    shown = _shows(visit, f"explanations.{task}", work.explanations.get(task, ""))
    st.text_area(text(f"lab.{task}.explain"), max_chars=MAX_TEXT, **shown)


def _work(visit: Visit) -> Work:
    """Work in progress keeps its seed, whatever seeds the pair tries on the stages."""
    with suppress(InputError):
        return read_work((visit.lab or "").encode())
    return Work(visit.settings.seed)


def _shows(visit: Visit, part: str, value: Any) -> dict[str, Any]:
    st.session_state[f"lab_{part}"] = value
    return {"key": f"lab_{part}", "on_change": partial(_record, visit, part)}


def _record(visit: Visit, part: str) -> None:
    work, value = _work(visit), st.session_state[f"lab_{part}"]
    table, _, name = part.rpartition(".")
    if value is not None:
        (getattr(work, table) if table else vars(work))[name] = value
    _keep(visit, work)


def _keep(visit: Visit, work: Work) -> None:
    visit.lab = draft(work)
    visit.update(settings=visit.settings.with_seed(work.seed))


def _door(visit: Visit, name: str, page: str, link: Link) -> None:
    label = visit.text("lab.open", page=visit.text(f"pages.{page}"))
    st.button(label, f"door_{name}", on_click=_enter, args=(visit, page, link))


def _enter(visit: Visit, page: str, link: Link) -> None:
    """A task opens with its own settings alone. The pair's own data is kept, unused."""
    _keep(visit, _work(visit))
    own = {key: value for key, value in visit.settings.changed.items() if key in OWN_DATA}
    visit.go(page)
    settings = Settings(**own | dict(link.settings.changed))
    visit.update(settings=settings, scenario=link.scenario, pin=None)
    visit.jump_to(link.step)


def _hand_in(visit: Visit, work: Work) -> None:
    text, (done, boxes) = visit.text, work.progress()
    if not work.names.strip():
        st.warning(text("lab.no_names"))
    elif done < boxes:
        st.warning(text("lab.unfinished", left=boxes - done))
    make: Callable[[], bytes] = partial(handed_in, work, text, _home())
    st.download_button(text("lab.save"), make, f"mpbil-lab-{work.seed}.txt", on_click="ignore")


def _go_on_from_a_file(visit: Visit) -> None:
    def opened() -> None:
        if file := st.session_state["lab_file"]:
            try:
                _keep(visit, read_work(file.getvalue()))
            except InputError as error:
                visit.refusal = error

    with st.popover(visit.text("lab.go_on")):
        st.file_uploader(visit.text("lab.go_on_help"), key="lab_file", on_change=opened)


def _for_the_teacher(visit: Visit) -> None:
    with st.popover(visit.text("lab.links")):
        links = (Link(Settings(seed=pair), visit.text.lang) for pair in range(1, PAIRS + 1))
        addresses = (f"{_home()}/lab?{urlencode(write_link(link))}" for link in links)
        st.code("\n".join(addresses), None, height=300)


def _home() -> str:
    # Community Cloud serves the app's frame under /~/+/.
    return (st.context.url or "").replace("/~/+/", "/").rpartition("/")[0]
