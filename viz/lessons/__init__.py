"""The lectures and the lab, from the TOML files here. docs/teaching.md has the format."""

import math
import tomllib
from collections.abc import Mapping
from copy import replace
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from mpbil.errors import InputError
from viz.settings import KNOBS, Settings

Words = Mapping[str, str]  # by language


def say(words: Words, lang: str) -> str:
    """A teacher may write a scenario in one language only."""
    return words.get(lang) or next(iter(words.values()))


@dataclass(frozen=True)
class Question:
    """The run answers it: the right option is the first whose `up_to` the fact does not pass."""

    ask: Words
    fact: str
    options: tuple[Words, ...]
    up_to: tuple[float, ...]
    reveal: Words  # may name any fact of the scene

    def right(self, facts: Mapping[str, Any]) -> int:
        return next(index for index, most in enumerate(self.up_to) if facts[self.fact] <= most)


@dataclass(frozen=True)
class Cure:
    label: Words
    settings: Settings


@dataclass(frozen=True)
class Scenario:
    id: str
    lesson: str
    page: str
    title: Words
    note: Words
    settings: Settings
    claims: Mapping[str, list[float]]  # the range of each fact that the note relies on
    question: Question | None
    cures: tuple[Cure, ...]  # in the lab: knobs to try on a broken run

    def holds(self, facts: Mapping[str, Any]) -> bool:
        return all(low <= facts[fact] <= high for fact, (low, high) in self.claims.items())


@cache
def scenarios() -> dict[str, Scenario]:
    """All scenarios by id, in the order of their lessons."""
    home = Path(__file__).parent
    return {
        scenario.id: scenario
        for file in sorted(home.rglob("*.toml"))
        for scenario in read_lesson(file, Path(file.relative_to(home).parts[0]).stem)
    }


def lesson(name: str) -> list[Scenario]:
    return [scenario for scenario in scenarios().values() if scenario.lesson == name]


def read_lesson(file: Path, name: str | None = None) -> list[Scenario]:
    try:
        tables = tomllib.loads(file.read_text(encoding="utf-8-sig"))["scenario"]
        return [_scenario(name or file.stem, table) for table in tables]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            "lesson",
            "The lesson file {file} cannot be used. Missing or wrong: {detail}",
            file=file.name,
            detail=str(error),
        ) from error


def _scenario(lesson: str, table: dict[str, Any]) -> Scenario:
    settings = _applied(table.get("settings", {}), Settings())
    return Scenario(
        table["id"],
        lesson,
        table["page"],
        _words(table["title"]),
        _words(table["note"]),
        settings,
        table.get("claims", {}),
        _question(table["question"]) if "question" in table else None,
        tuple(
            Cure(_words(cure["label"]), _applied(cure["settings"], settings))
            for cure in table.get("cures", ())
        ),
    )


def _question(table: dict[str, Any]) -> Question:
    options = table["options"]
    return Question(
        _words(table["ask"]),
        table["fact"],
        tuple(_words(option["label"]) for option in options),
        (*(option["up_to"] for option in options[:-1]), math.inf),
        _words(table["reveal"]),
    )


def _words(written: str | dict[str, str]) -> Words:
    return {"en": written} if isinstance(written, str) else written


def _applied(changes: Mapping[str, Any], base: Settings) -> Settings:
    values = {key: KNOBS[key].parse(str(value)) for key, value in changes.items()}
    for key in [key for key, value in values.items() if value is None]:
        raise ValueError(f"{key} = {changes[key]}")
    return replace(base, **values)
