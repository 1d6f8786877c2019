"""A widget for any knob. The visit holds the value; the widget only shows it."""

import uuid
from typing import Any

import streamlit as st

from mpbil.errors import InputError
from mpbil.settings import Choice, Number, Whole
from viz.knob import Typed
from viz.rules import RULES
from viz.settings import KNOBS, Settings
from viz.ui.rules import about_rule
from viz.ui.visit import Visit


def knob(visit: Visit, key: str, settings: Settings, width: Any = "stretch") -> None:
    text, kind = visit.text, KNOBS[key]
    value = settings.resolved(key)
    name = _widget_name(visit, key, float(value) if isinstance(kind.allowed, Number) else value)
    common: dict[str, Any] = {
        "label": text(f"knobs.{key}.label"),
        "help": text.entries.get(f"knobs.{key}.help"),
        "key": name,
        "on_change": _turned,
        "args": (visit, key, name),
        "width": width,
    }
    match kind.allowed:
        case Choice(options):
            shown = [
                option
                for option in options
                if option == getattr(settings, key) or _has_its_data(visit.settings, key, option)
            ]
            labels = text.table(f"knobs.{key}.options")
            st.selectbox(options=shown, format_func=labels.__getitem__, filter_mode=None, **common)
        case Typed(longest) if key == "equations":  # one to a line
            st.text_area(max_chars=longest, height=110, **common)
        case Typed(longest):
            st.text_input(max_chars=longest, **common)
            if key in RULES:
                about_rule(visit, key, settings)
        case Whole(low, high):
            st.number_input(min_value=low, max_value=high, format="%d", **common)
        case Number(low, high):
            common |= {"min_value": float(low), "max_value": float(high), "format": "%g"}
            step = 0.005 if high <= 1 else 1.0
            if high <= 100 and not 0 < low < step:  # Other ranges span too many digits to slide.
                st.slider(step=step, **common)
            else:
                st.number_input(**common)


def _has_its_data(settings: Settings, key: str, option: str) -> bool:
    """An option that uses the visitor's own data is offered once there is some."""
    needed = [
        data.key for data in KNOBS.values() if data.own_switch == key and option in data.own_options
    ]
    return not needed or any(data in settings.changed for data in needed)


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
