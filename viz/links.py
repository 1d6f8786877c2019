"""Every screen as a query string, and back. docs/links.md describes the format."""

from collections.abc import Mapping
from copy import replace
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode

from mpbil.settings import Choice, Whole
from viz.knob import Knob
from viz.lessons import scenarios
from viz.settings import KNOBS, Settings, changed
from viz.text import LANGUAGES

VERSION = "1"
LONGEST_VALUE = 1500  # characters; longer data travels as a saved file
_SCREEN = {
    key: Knob(key, "link", allowed)
    for key, allowed in {
        "v": Choice((VERSION,)),
        "lang": Choice(LANGUAGES),
        "step": Whole(0, 10**9),
        "lecture": Whole(0, 1),
        "tab": Choice(("code", "predict", "turn", "compare")),
    }.items()
}
_FOREIGN = ("embed", "utm_", "fbclid", "gclid")  # added by Streamlit and by sites that relay links


@dataclass(frozen=True)
class Link:
    settings: Settings = field(default_factory=Settings)
    lang: str | None = None
    scenario: str | None = None
    lecture: bool = False
    pin: Settings | None = None
    step: int = 0
    tab: str | None = None


def read_link(query: Mapping[str, str], held: Settings | None = None) -> tuple[Link, list[str]]:
    """The screen that a query names, and the parts of it that had to be dropped.

    Data that was too long for the link is taken from `held`, if that has it.
    """
    rest = {key: value for key, value in query.items() if not key.startswith(_FOREIGN)}
    filed = {
        key: getattr(held, key, "") for key in rest.get("needs_file", "").split(",") if key in KNOBS
    }
    if filed and all(filed.values()):
        del rest["needs_file"]
        rest |= {key: str(value) for key, value in filed.items()}
    screen, dropped = {}, []
    for key in [key for key in _SCREEN if key in rest]:
        value = _SCREEN[key].parse(written := rest.pop(key))
        if value is None:
            dropped.append(_shortened(key, written))
        else:
            screen[key] = value
    scenario = scenarios().get(rest.get("scenario", ""))
    if scenario:
        del rest["scenario"]
    pin = None
    if "pin" in rest:
        pin, lost = read_settings(dict(parse_qsl(rest.pop("pin"))), Settings())
        dropped += [f"pin: {part}" for part in lost]
    settings, lost = read_settings(rest, scenario.settings if scenario else Settings())
    link = Link(
        settings,
        screen.get("lang"),
        scenario.id if scenario else None,
        bool(screen.get("lecture")),
        pin,
        screen.get("step", 0),
        screen.get("tab"),
    )
    return link, dropped + lost


def read_settings(query: Mapping[str, str], base: Settings) -> tuple[Settings, list[str]]:
    values = {
        key: KNOBS[key].parse(value) if key in KNOBS else None for key, value in query.items()
    }
    kept = {key: value for key, value in values.items() if value is not None}
    dropped = [_shortened(key, query[key]) for key in query if key not in kept]
    return replace(base, **kept), dropped


def write_link(link: Link) -> dict[str, str]:
    """All of a link but `step`, which the player adds as it moves."""
    screen = {
        "lang": link.lang,
        "scenario": link.scenario,
        "lecture": "1" if link.lecture else None,
        "pin": link.pin and urlencode(write_settings(link.pin)),
        "tab": link.tab,
    }
    extras = {key: value for key, value in screen.items() if value}
    return {"v": VERSION, **write_settings(link.settings), **extras}


def write_settings(settings: Settings) -> dict[str, str]:
    written = {
        key: str(value) for key, value in {"seed": settings.seed, **changed(settings)}.items()
    }
    too_long = [key for key, value in written.items() if len(value) > LONGEST_VALUE]
    fitting = {key: value for key, value in written.items() if key not in too_long}
    # No setting has this key, so whoever opens the link is told that the data is missing.
    return {**fitting, "needs_file": ",".join(too_long)} if too_long else fitting


def _shortened(key: str, value: str) -> str:
    part = f"{key}={value}"
    return part if len(part) <= 40 else part[:39] + "…"
