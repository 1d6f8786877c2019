"""A pasted or uploaded table as it was read, with the choices that change the reading."""

from copy import replace
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mpbil.errors import InputError
from mpbil.inputs.files.doubts import spans
from mpbil.inputs.files.grid import Choices
from mpbil.inputs.files.points import points_in
from mpbil.inputs.files.table import Table
from mpbil.inputs.files.targets import targets_in
from viz import own_data
from viz.file_excerpt import Excerpt, excerpt_of
from viz.settings import OWN_DATA
from viz.ui.notices import as_plain_text
from viz.ui.visit import Visit

_MOST_ROWS = 1_000_000
_LONGEST_LIST = 120  # characters of skipped numbers


@dataclass(frozen=True)
class Reading:
    kind: str  # "targets" or "points"
    source: str  # the key of the widget that gave it
    content: str | bytes
    choices: Choices = field(default_factory=Choices)
    excerpt: Excerpt | None = None
    refusal: InputError | None = None
    in_use: str = ""  # the visitor's data after this reading


def current(visit: Visit, kind: str) -> Reading | None:
    """The last reading, unless a link or a saved problem has brought other data since."""
    reading: Reading | None = st.session_state.get(f"reading_{kind}")
    return reading if reading and reading.in_use == getattr(visit.settings, f"own_{kind}") else None


def forget(kind: str) -> None:
    st.session_state.pop(f"reading_{kind}", None)


def read(visit: Visit, reading: Reading) -> None:
    """Bad data leaves the last good data in place."""
    key, table, refusal = f"own_{reading.kind}", None, None
    try:
        table = Table(reading.content, own_data.LIMITS, reading.kind == "targets", reading.choices)
        if table.bits:
            written = own_data.written_targets(targets_in(table))
        else:
            written = own_data.written_points(points_in(table))
        visit.turn(**{key: written, OWN_DATA[key]: "own"})
    except InputError as error:
        # A copy keeps no traceback, and so no table, alive in the session.
        template = error.template.replace("last_row", "last row")
        refusal = InputError(error.code, template, **error.facts)
    if table and table.rows:
        reading = replace(reading, excerpt=excerpt_of(table, refusal and refusal.facts.get("row")))
    st.session_state[f"reading_{reading.kind}"] = replace(
        reading, refusal=refusal, in_use=getattr(visit.settings, key)
    )


def show(visit: Visit, reading: Reading, verdict: DeltaGenerator) -> None:
    text, excerpt = visit.text, reading.excerpt
    if reading.refusal:
        verdict.error(as_plain_text(text.error(reading.refusal)))
    if not excerpt:
        return
    if reading.refusal and (answers := _answers(reading.refusal, excerpt)):
        with verdict.container(horizontal=True, gap="xsmall"):
            for label, (name, value) in answers.items():
                st.button(
                    text(f"your_problem.table.{label}"),
                    on_click=_choose,
                    args=(visit, reading, name, value),
                )
    st.html(Path(__file__).with_suffix(".css"))
    st.html(excerpt.html)
    skipped = {"rows": excerpt.skipped_rows, "columns": excerpt.skipped_columns}
    said = [
        text(f"your_problem.table.{name}_skipped", count=len(numbers), numbers=_listed(numbers))
        for name, numbers in skipped.items()
        if numbers
    ]
    st.caption(" ".join(said) or text("your_problem.table.nothing_skipped"))
    with st.container(horizontal=True, gap="xsmall"):
        _controls(visit, reading, excerpt)


def _listed(numbers: list[int]) -> str:
    listed = spans(numbers).replace(",", ", ")
    return (
        listed if len(listed) < _LONGEST_LIST else listed[:_LONGEST_LIST].rpartition(" ")[0] + " …"
    )


def _answers(refusal: InputError, excerpt: Excerpt) -> dict[str, tuple[str, object]]:
    """The two readings of a doubt, each with the choice that gives it."""
    facts, columns = refusal.facts, list(map(str, excerpt.columns))
    match refusal.code:
        case "ambiguous_header":
            return {"is_header": ("header", facts["row"]), "is_data": ("header", 0)}
        case "ambiguous_total":
            return {"is_total": ("last_row", facts["above"]), "is_data": ("last_row", facts["row"])}
        case "ambiguous_row_numbers":
            others = [column for column in columns if column != str(facts["column"])]
            return {"is_counter": ("columns", others), "is_coordinate": ("columns", columns)}
        case "ambiguous_cell":
            return {"point": ("decimal", "."), "comma": ("decimal", ",")}
    return {}


def _controls(visit: Visit, reading: Reading, excerpt: Excerpt) -> None:
    words = visit.text.table("your_problem.table")

    def bound(name: str, found: object = "", empty: object = None) -> dict[str, Any]:
        key = f"{name}_{reading.kind}"
        st.session_state[key] = reading.choices.get(name, empty)
        return {
            "label": words[name],
            "help": words.get(f"{name}_help"),
            "placeholder": words["found"].format(found=found)
            if found != ""
            else words["automatic"],
            "key": key,
            "on_change": lambda: _choose(visit, reading, name, st.session_state[key]),
        }

    if excerpt.sheets[1:]:
        st.selectbox(options=excerpt.sheets, index=None, width=140, **bound("sheet"))
    rows: dict[str, Any] = {"max_value": _MOST_ROWS, "value": None}
    st.number_input(min_value=0, width=150, **rows, **bound("header", excerpt.header))
    st.number_input(min_value=1, width=110, **rows, **bound("last_row", excerpt.last_row))
    names = {str(n): f"{n} {title}".strip() for n, title in enumerate(excerpt.titles, start=1)}
    st.multiselect(
        options=list(dict.fromkeys([*names, *map(str, reading.choices.get("columns") or [])])),
        format_func=lambda column: names.get(column, column),
        accept_new_options=True,
        width=230,
        **bound("columns", _listed(excerpt.columns), empty=[]),
    )
    if reading.kind == "targets":
        most = own_data.LIMITS.max_bits
        st.number_input(min_value=2, max_value=most, value=None, width=110, **bound("bits"))
    else:
        signs = {".": words["point"], ",": words["comma"]}
        st.selectbox(
            options=signs, format_func=signs.__getitem__, index=None, width=150, **bound("decimal")
        )


def _choose(visit: Visit, reading: Reading, name: str, value: object) -> None:
    reading = current(visit, reading.kind) or reading
    kept = {} if name == "sheet" else reading.choices  # another sheet has other rows and columns
    read(visit, replace(reading, choices=cast("Choices", {**kept, name: value})))
