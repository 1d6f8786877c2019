"""A widget for any knob. The visit holds the value; the widget only shows it."""

import uuid
from typing import Any

import streamlit as st

from mpbil.errors import InputError
from viz.runs.options import resolved
from viz.settings import KNOBS, OWN_DATA, Settings, changed
from viz.ui.visit import Visit

_SIMULATED = ("n_targets", "n_bits", "min_distance")


def applies(settings: Settings, key: str) -> bool:
    """Whether turning this knob could change anything, given the others."""
    group = KNOBS[key].group
    if key in _SIMULATED and settings.layout == "own":
        return False
    if group in ("function", "swarm", "stop", "round") and settings.points != "swarm":
        return False
    needs = {
        "wave": settings.preset == "adaptive",
        "round": settings.method == "adaptive",
        "stop": settings.method == "paper",
        "centres": settings.method == "paper" or settings.points != "swarm",
        "lit_group": resolved(settings, "grouping") != "hill_valley",
        "starts": settings.view == "landscape",
    }
    if group == "swarm" and settings.view == "landscape":
        return False
    return needs.get(key, True) and resolved(settings, key) is not None


def knob(visit: Visit, key: str, settings: Settings, width: Any = "stretch") -> None:
    text, kind = visit.text, KNOBS[key]
    name = _widget_name(visit, key, resolved(settings, key))
    common: dict[str, Any] = {
        "label": text(f"knobs.{key}.label"),
        "help": text.entries.get(f"knobs.{key}.help"),
        "key": name,
        "on_change": _turned,
        "args": (visit, key, name),
        "width": width,
    }
    if kind.options:
        has_own = key in {OWN_DATA[data] for data in changed(visit.settings) if data in OWN_DATA}
        shown = [o for o in kind.options if o != "own" or has_own or getattr(settings, key) == o]
        labels = text.table(f"knobs.{key}.options")
        st.selectbox(options=shown, format_func=labels.__getitem__, filter_mode=None, **common)
    elif kind.pattern:
        st.text_input(max_chars=int(kind.high), **common)
    elif kind.step:
        st.slider(min_value=kind.low, max_value=kind.high, step=kind.step, format="%g", **common)
    else:
        number_format = "%d" if isinstance(kind.low, int) else "%g"
        st.number_input(min_value=kind.low, max_value=kind.high, format=number_format, **common)


def _widget_name(visit: Visit, key: str, value: Any) -> str:
    """A value that the visitor did not enter here gets a new widget.

    One in a closed popover would not hear of it, and would send its old value back as a change.
    """
    shown, name = visit.widgets.get(key, (value, f"knob_{key}"))
    if shown != value:
        name = f"knob_{key}_{uuid.uuid4().hex[:8]}"
    visit.widgets[key] = value, name
    st.session_state[name] = value
    return name


def _turned(visit: Visit, key: str, name: str) -> None:
    written = str(st.session_state[name])
    value = KNOBS[key].parse(written)
    visit.widgets[key] = st.session_state[name], name
    if value is None:
        visit.refusal = InputError(
            "knob_refused",
            "{name} cannot take “{value}”, so it keeps its value. Its help shows the form.",
            name=key,
            value=written[:40],
        )
    else:
        visit.turn(**{key: value})
