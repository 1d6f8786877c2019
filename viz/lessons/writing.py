"""A screen as the text of a lesson file."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import tomli_w

from mpbil.errors import InputError
from viz.lessons import scenarios
from viz.settings import Settings


@dataclass(frozen=True)
class Draft:
    """What a lecturer adds to a screen."""

    title: str
    note: str = ""
    knobs: Sequence[str] = ()
    ask: str = ""
    options: Sequence[str] = ()
    right: int | None = None  # counted from 1
    reveal: str = ""


def scenario_id(title: str) -> str:
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    name = "-".join(re.findall(r"[a-z0-9]+", plain))[:50] or "scenario"
    numbered = (f"{name}-{number}" for number in range(2, len(scenarios()) + 3))
    return next(free for free in (name, *numbered) if free not in scenarios())


def _doubled(found: re.Match[str]) -> str:
    """Outside mathematics, a single brace would name a fact."""
    return found[0] * (2 if found[1] else 1)


def written_scenario(page: str, settings: Settings, step: int, draft: Draft) -> str:
    """It can stand as a file of its own, or be pasted after another's scenarios."""
    table: dict[str, Any] = {"id": scenario_id(draft.title), "page": page, "title": draft.title}
    table |= {"note": draft.note, "step": step, "knobs": list(draft.knobs)}
    table["settings"] = dict(settings.changed)
    if draft.ask.strip():
        if len(draft.options) < 2 or not draft.right:
            raise InputError(
                "question_unfinished", "A question needs two options or more, and the right one."
            )
        table["question"] = {
            "ask": draft.ask,
            "options": [{"label": option} for option in draft.options],
            "right": draft.right,
            "reveal": re.sub(r"\$[^$]+\$|([{}])", _doubled, draft.reveal),
        }
    # A lone table, renamed: the library would write a short array of tables on one line.
    return tomli_w.dumps({"scenario": table}).replace("[scenario]", "[[scenario]]", 1)
