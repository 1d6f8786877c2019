"""Links and saved problems of version 1, in today's keys. The rest of the app knows one version."""

import tomllib
from collections.abc import Mapping
from copy import replace
from functools import cache
from pathlib import Path
from typing import Any

from mpbil.errors import InputError
from viz.settings import KNOBS, Settings, read_settings
from viz.stages import STAGES


@cache
def _version1() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("version1.toml").read_text(encoding="utf-8"))


def read_old_settings(
    query: Mapping[str, str], base: Settings, scenario: str = ""
) -> tuple[Settings, list[str]]:
    """`read_settings`, with the defaults, presets and scenario of version 1 for all left out."""
    old = _version1()
    base = _with(base, old["defaults"] | old["scenarios"].get(scenario, {}))
    settings, dropped = read_settings(
        {key: value for key, value in query.items() if key not in old["retired"]}, base
    )
    if settings.centres:  # Placed centres decided k.
        settings = replace(settings, k=None)
    for preset in old["presets"]:
        if all(getattr(settings, key) == value for key, value in preset["when"].items()):
            unturned = [key for key in preset if key != "when" and key not in settings.changed]
            moved = [key for key in unturned if settings.resolved(key) != preset[key]]
            settings = _with(settings, {key: preset[key] for key in moved})
    return settings, dropped


def step_today(page: str, settings: Settings, old_step: int) -> int:
    """The same moment, in a scene that has gained steps."""
    if page not in STAGES or old_step == 0:
        return old_step
    try:
        cues = STAGES[page].scene(settings).cues
    except InputError:
        return old_step
    old = [step for step, cue in enumerate(cues) if not cue.added]
    return old[min(old_step, len(old) - 1)]


def _with(settings: Settings, values: Mapping[str, object]) -> Settings:
    return replace(settings, **{key: KNOBS[key].parse(str(values[key])) for key in values})
