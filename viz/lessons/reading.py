"""A lesson file into scenarios. Each mistake is named by its file, its entry and its cure."""

import difflib
import math
import re
import tomllib
from collections.abc import Collection, Iterator
from copy import replace
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mpbil.errors import InputError
from mpbil.settings import Choice
from viz.knob import Typed
from viz.lessons.scenario import Cure, Question, Scenario, Words, mistake
from viz.settings import KNOBS, Settings
from viz.stages import STAGES
from viz.text import LANGUAGES

_SCENARIO = "id page title note settings claims question cures knobs step stops"
_REQUIRED: Any = object()


@dataclass(frozen=True)
class _Entry:
    """A table of the file, and the way to it."""

    file: str
    path: str
    table: dict[str, Any]

    def way_to(self, key: str) -> str:
        return f"{self.path} → {key}" if self.path else key

    def wrong(self, key: str, cure: str, **facts: object) -> InputError:
        return mistake(self.file, self.way_to(key), cure, **facts)

    def get(self, key: str, kind: str, default: Any = _REQUIRED) -> Any:
        if key not in self.table:
            if default is _REQUIRED:
                raise self.wrong(key, "missing")
            return default
        value = self.table[key]
        types = {"text": str, "table": dict, "list": list, "whole": int, "number": int | float}
        if isinstance(value, bool) or not isinstance(value, types[kind]):
            raise self.wrong(key, kind)
        return value

    def among(self, key: str, value: object, names: Collection[str]) -> None:
        if not isinstance(value, str) or value not in names:
            near = difflib.get_close_matches(str(value), names, 3) or list(names)[:15]
            raise self.wrong(key, "unknown", value=str(value), names=", ".join(near))

    def only(self, keys: Collection[str]) -> None:
        for key in self.table:
            self.among(key, key, keys)

    def inner(self, key: str) -> _Entry:
        return _Entry(self.file, self.way_to(key), self.get(key, "table", {}))

    def rows(self, key: str) -> Iterator[_Entry]:
        for number, row in enumerate(self.get(key, "list", []), start=1):
            if not isinstance(row, dict):
                raise self.wrong(f"{key} {number}", "table")
            yield _Entry(self.file, self.way_to(f"{key} {row.get('id', number)}"), row)

    def words(self, key: str) -> Words:
        if not isinstance(self.table.get(key), dict) or not self.table[key]:
            return {"en": self.get(key, "text")}
        by_language = self.inner(key)
        by_language.only(LANGUAGES)
        return {lang: by_language.get(lang, "text") for lang in by_language.table}


def read_lesson(file: Path, name: str | None = None) -> tuple[Words | None, list[Scenario]]:
    """The title that the file gives its lesson, if any, and its scenarios."""
    try:
        top = _Entry(file.name, "", tomllib.loads(file.read_text(encoding="utf-8-sig")))
    except tomllib.TOMLDecodeError as error:
        raise mistake(
            file.name, f"{error.lineno}:{error.colno}", "toml", detail=error.msg
        ) from error
    except (OSError, UnicodeDecodeError) as error:
        raise mistake(file.name, "1:1", "unreadable") from error
    top.only(("title", "scenario"))
    if isinstance(top.table.get("scenario", {}), dict):
        raise top.wrong("scenario", "no_scenario")
    found = [_scenario(name or file.stem, entry) for entry in top.rows("scenario")]
    return top.words("title") if "title" in top.table else None, found


def _scenario(lesson: str, entry: _Entry) -> Scenario:
    entry.only(_SCENARIO.split())
    if not re.fullmatch(r"[\w-]{1,60}", entry.get("id", "text")):
        raise entry.wrong("id", "id")
    entry.among("page", entry.get("page", "text"), STAGES)
    for key in entry.get("knobs", "list", []):
        entry.among("knobs", key, KNOBS)
    stops = entry.get("stops", "list", [])
    if not all(isinstance(stop, int | str) for stop in stops):
        raise entry.wrong("stops", "stops")
    settings = _settings(entry, Settings())
    return Scenario(
        id=entry.table["id"],
        lesson=lesson,
        page=entry.table["page"],
        title=entry.words("title"),
        note=entry.words("note"),
        settings=settings,
        claims=_claims(entry.inner("claims")),
        question=_question(entry.inner("question")) if "question" in entry.table else None,
        cures=tuple(
            Cure(row.words("label"), _settings(row, settings)) for row in entry.rows("cures")
        ),
        knobs=tuple(entry.table.get("knobs", ())),
        step=max(0, entry.get("step", "whole", 0)),
        stops=tuple(stops),
    )


def _claims(entry: _Entry) -> dict[str, list[float]]:
    for fact in entry.table:
        match entry.table[fact]:
            case [int() | float(), int() | float()]:
                pass
            case _:
                raise entry.wrong(fact, "range")
    return entry.table


def _question(entry: _Entry) -> Question:
    entry.only(("ask", "options", "reveal", "fact", "right"))
    options, fact = list(entry.rows("options")), entry.get("fact", "text", None)
    if len(options) < 2:
        raise entry.wrong("options", "options")
    for option in options:
        option.only(("label", "up_to"))
    if fact is None and not 1 <= entry.get("right", "whole", 0) <= len(options):
        raise entry.wrong("right", "right", count=len(options))
    return Question(
        ask=entry.words("ask"),
        options=tuple(option.words("label") for option in options),
        reveal=entry.words("reveal") if "reveal" in entry.table else {"en": ""},
        fact=fact,
        up_to=(*(row.get("up_to", "number") for row in options[:-1] if fact), math.inf),
        fixed=entry.get("right", "whole", 1) - 1,
        source=(entry.file, entry.path),
    )


def _settings(parent: _Entry, base: Settings) -> Settings:
    entry = parent.inner("settings")
    entry.only(KNOBS)
    values = {key: KNOBS[key].parse(str(value)) for key, value in entry.table.items()}
    for key in [key for key, value in values.items() if value is None]:
        match KNOBS[key].allowed:
            case Choice(options):
                raise entry.wrong(key, "unknown", value=entry.table[key], names=", ".join(options))
            case Typed():
                raise entry.wrong(key, "form")
            case limits:
                raise entry.wrong(key, type(limits).__name__.lower() + "_range", **vars(limits))
    return replace(base, **values)
