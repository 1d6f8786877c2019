"""From the arguments of `mpbil.play` to a link, and from that to an offline page."""

import difflib
from copy import replace
from typing import Any

import numpy as np

from mpbil.continuous._support.problem import read_bounds
from mpbil.errors import InputError, check_choice, check_whole
from viz.knob import Python, Typed
from viz.lessons import scenarios
from viz.limits import MAX_BITS
from viz.links import Link
from viz.own_data import written_points
from viz.player.offline import offline_page
from viz.settings import KNOBS, Settings
from viz.stages import STAGES
from viz.text import LANGUAGES, Text
from viz.walkthrough import outcome, player_data

RULES = ("update", "elimination", "sharing", "kernel")


def page_and_facts(
    page: str, func: object, bounds: object, fitness: object, keys: dict[str, Any]
) -> tuple[str, dict[str, Any]]:
    check_choice("stage", page, STAGES)
    lang, scenario = keys.pop("lang", "en"), keys.pop("scenario", None)
    step = check_whole("step", keys.pop("step", 0), 0, 10**9)
    check_choice("lang", lang, LANGUAGES)
    if scenario is not None:
        check_choice("scenario", scenario, [id for id, s in scenarios().items() if s.page == page])
    given = _own_problem(func, bounds, fitness, keys) | dict(map(_knob, keys.items()))
    settings = replace(scenarios()[scenario].settings if scenario else Settings(), **given)
    _check_used(page, settings, given)

    text = Text(lang)
    data = player_data(page, Link(settings, lang, scenario), text, offline=True)
    screen = data | {"start": step or data["start"]}
    return offline_page(text(f"pages.{page}"), lang, [screen]), outcome(page, settings)


def _own_problem(func: Any, bounds: Any, fitness: Any, keys: dict[str, Any]) -> dict[str, Any]:
    own: dict[str, Any] = {}
    if func is not None:
        own |= {"function": "own"} | dict([_knob(("formula", func))])
    if bounds is not None or callable(func):
        pairs = () if isinstance(bounds, str) else zip(*read_bounds(bounds), strict=True)
        own["bounds"] = "; ".join(f"{low:.17g} {high:.17g}" for low, high in pairs) or bounds
    if keys.pop("maximise", False):
        own["goal"] = "maximise"
    if fitness is not None:
        own |= {"layout": "fitness"} | dict([_knob(("fitness", fitness))])
    if callable(fitness):
        check_whole("n_bits", keys.get("n_bits"), 2, MAX_BITS)
    if not isinstance(keys.get("points", ""), str):
        cloud = np.asarray(keys.pop("points"), dtype=float)
        own |= {"points": "own", "own_points": written_points(cloud.reshape(len(cloud), -1))}
    return own


def _knob(item: tuple[str, Any]) -> tuple[str, Any]:
    """A keyword as a knob with its checked value."""
    key, value = item
    if key in RULES and (key not in KNOBS or value not in KNOBS[key].options):
        key = f"{key}_rule"
    if key not in KNOBS:
        raise InputError(
            "unknown_key",
            "{name} is not a key of links, nor a rule. The nearest are: {choices}.",
            name=key,
            choices=", ".join(difflib.get_close_matches(key, [*KNOBS, *RULES], 4, 0)),
        )
    allowed = KNOBS[key].allowed
    if isinstance(value, bool) and "yes" in KNOBS[key].options:
        value = "yes" if value else "no"
    if not isinstance(allowed, Typed):
        return key, allowed.check(key, value)
    if callable(value) and (key in ("formula", "fitness") or key.endswith("_rule")):
        return key, Python(value)
    if not isinstance(value, str) or KNOBS[key].parse(value) is None:
        raise InputError(
            "key_refused", "{name} cannot take {value}.", name=key, value=repr(value)[:40]
        )
    return key, value


def _check_used(page: str, settings: Settings, given: dict[str, Any]) -> None:
    """A stage that ignored a student's function would show a run that is not theirs."""
    used = STAGES[page].relevant(settings).changed
    for key in [key for key in given if key in settings.changed and key not in used]:
        stages = [name for name, stage in STAGES.items() if key in stage.relevant(settings).changed]
        raise InputError(
            "key_ignored",
            "The stage {stage} makes no use of {name} here. These do: {choices}.",
            stage=page,
            name=key,
            choices=", ".join(stages) or "–",
        )
