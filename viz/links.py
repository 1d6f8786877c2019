"""Every screen as a query string, and back. docs/links.md describes the format."""

import hashlib
from collections.abc import Mapping
from copy import replace
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode

from mpbil.settings import Choice, Whole
from viz.knob import Knob
from viz.lessons import scenarios
from viz.settings import KNOBS, Settings, read_settings, shortened
from viz.text import LANGUAGES
lazy from viz.migration import read_old_settings, step_today

VERSION = "2"
LONGEST_VALUE = 1500  # characters; longer data travels as a saved file
_ALLOWED: dict[str, Choice | Whole] = {
    "v": Choice(("1", VERSION)),
    "lang": Choice(LANGUAGES),
    "step": Whole(0, 10**9),
    "lecture": Whole(0, 1),
    "tab": Choice(("code", "python", "predict", "turn", "compare")),
}
_SCREEN = {key: Knob(key, "link", allowed) for key, allowed in _ALLOWED.items()}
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
    missing: tuple[str, ...] = ()  # the names of long values that the link needs and we lack


def read_link(
    query: Mapping[str, str], held: Mapping[str, str] = frozendict(), page: str = ""
) -> tuple[Link, list[str]]:
    """The screen that a query names on `page`, and the parts of it that had to be dropped.

    Data that was too long for the link is looked up in `held`, which `long_values` fills.
    """
    rest = {key: value for key, value in query.items() if not key.startswith(_FOREIGN)}
    screen, dropped = {}, []
    for key in [key for key in _SCREEN if key in rest]:
        value = _SCREEN[key].parse(written := rest.pop(key))
        if value is None:
            dropped.append(shortened(key, written))
        else:
            screen[key] = value
    is_old = screen.get("v") == "1"
    scenario = scenarios().get(rest.get("scenario", ""))
    if scenario:
        del rest["scenario"]

    pin = None
    if "pin" in rest:
        pinned, absent = _with_held(dict(parse_qsl(rest.pop("pin"))), held)
        pin, lost = (read_old_settings if is_old else read_settings)(pinned, Settings())
        dropped += [f"pin: {part}" for part in (*lost, *absent)]
        pin = None if absent else pin
    rest, missing = _with_held(rest, held)
    step = screen.get("step", scenario.step if scenario and not is_old else 0)
    if is_old:
        settings, lost = read_old_settings(rest, Settings(), scenario.id if scenario else "")
        step = step_today(page, settings, step)
    else:
        settings, lost = read_settings(rest, scenario.settings if scenario else Settings())
    link = Link(
        settings,
        screen.get("lang"),
        scenario.id if scenario else None,
        bool(screen.get("lecture")),
        pin,
        step,
        screen.get("tab"),
        missing,
    )
    return link, dropped + lost


def write_link(link: Link) -> dict[str, str]:
    """All of a link but `step`, which the player adds as it moves."""
    scenario = scenarios().get(link.scenario or "")
    # A scenario would supply these, so the link must say that they are back at their defaults.
    undone = {
        key: "" if KNOBS[key].default is None else str(KNOBS[key].default)
        for key in (scenario.settings.changed if scenario else ())
        if key not in link.settings.changed
    }
    screen = {
        "lang": link.lang,
        "scenario": link.scenario,
        "lecture": "1" if link.lecture else None,
        "pin": link.pin and urlencode(write_settings(link.pin)),
        "tab": link.tab,
    }
    extras = {key: value for key, value in screen.items() if value}
    return {"v": VERSION, **undone, **write_settings(link.settings, link.missing), **extras}


def write_settings(settings: Settings, missing: tuple[str, ...] = ()) -> dict[str, str]:
    written = {
        key: str(value) for key, value in {"seed": settings.seed, **settings.changed}.items()
    }
    fitting = {key: value for key, value in written.items() if len(value) <= LONGEST_VALUE}
    needed = [*long_values(settings), *missing]
    return {**fitting, "needs_file": ",".join(needed)} if needed else fitting


def long_values(settings: Settings) -> dict[str, str]:
    """Each under a name made of its key and a digest, so that no link opens on other data."""
    return {
        f"{key}.{hashlib.sha256(value.encode()).hexdigest()[:10]}": value
        for key, value in settings.changed.items()
        if isinstance(value, str) and len(value) > LONGEST_VALUE
    }


def with_found(link: Link, key: str, written: str) -> Link:
    """The link with a long value put back, if it is the very one that the link is missing."""
    found = Settings(**{key: KNOBS[key].parse(written) or KNOBS[key].default})
    missing = tuple(name for name in link.missing if name not in long_values(found))
    if missing == link.missing:
        return link
    return replace(link, settings=replace(link.settings, **found.changed), missing=missing)


def _with_held(
    query: Mapping[str, str], held: Mapping[str, str]
) -> tuple[dict[str, str], tuple[str, ...]]:
    """The query with its long values put back, and the names of those that are not at hand."""
    names = [name[:40] for name in query.get("needs_file", "").split(",") if _key(name) in KNOBS]
    rest = {key: value for key, value in query.items() if key != "needs_file"}
    found = {_key(name): held[name] for name in names if name in held}
    return rest | found, tuple(name for name in names if name not in held)


def _key(name: str) -> str:
    return name.partition(".")[0]
