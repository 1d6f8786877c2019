"""All visible words, by language. `pbil.steps.sample.say` is a key of `en/pbil.toml`."""

import numbers
import re
import string
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from mpbil.errors import InputError

LANGUAGES = ("en", "pt")
_ARGUMENT = re.compile(r"(?<![{\w])[a-z]+_[a-z]+(?![\w}])")
_SEPARATORS = {
    "en": str.maketrans({"-": "−"}),
    "pt": str.maketrans({"-": "−", ".": ",", ",": "."}),
}


@dataclass(frozen=True)
class Phrase:
    """A key with its facts, to be worded once the language is known."""

    key: str
    facts: Mapping[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return Text("en")(self.key, **self.facts)


@cache
def catalogue(lang: str) -> dict[str, Any]:
    files = sorted((Path(__file__).parent / lang).glob("*.toml"))
    entries: dict[str, Any] = {}
    for file in files:  # `knobs.results.toml` adds to `knobs.toml`.
        table = tomllib.loads(file.read_text(encoding="utf-8"))
        name = file.name.split(".")[0]
        if isinstance(table.get("page"), str):  # A page's own file gives its title.
            entries[f"pages.{name}"] = table.pop("page")
        entries.update(_flatten(table, f"{name}."))
    return entries


def _flatten(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


@lru_cache(maxsize=256)
def _table(lang: str, name: str) -> dict[str, str]:
    split = ((*key.rpartition("."), value) for key, value in catalogue(lang).items())
    return {last: value for parent, _, last, value in split if parent == name}


@lru_cache(maxsize=4096)
def parts_of(template: str) -> list[tuple[str, str | None, str | None, str | None]]:
    return list(string.Formatter().parse(template))


class Text:
    """Words keys in one language, with its decimal sign.

    `{n:~model|models}` picks the singular or the plural, and a tuple is written as a point.
    """

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.entries = catalogue(lang)

    def __call__(self, key: str, /, **facts: Any) -> str:
        return self.fill(self.entries[key], facts)

    def fill(self, template: str, facts: Mapping[str, Any]) -> str:
        return "".join(
            literal + self.format_field(facts[name], spec or "") if name else literal
            for literal, name, spec, _ in parts_of(template)
        )

    def table(self, name: str) -> dict[str, str]:
        """The entries directly under `name`, by their last word."""
        return dict(_table(self.lang, name))

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, str):
            return value
        if format_spec.startswith("~"):
            return format_spec[1:].split("|")[int(value != 1)]
        if isinstance(value, Phrase):
            return self.fill(self.entries[value.key], value.facts)
        if isinstance(value, tuple | list):
            separator = "; " if self.lang == "pt" else ", "
            parts = [self.format_field(part, format_spec) for part in value[:6]]
            joined = separator.join(parts + ["…"] * (len(value) > 6))
            return f"({joined})" if isinstance(value, tuple) else joined
        if isinstance(value, numbers.Real):
            whole = isinstance(value, numbers.Integral)
            usual = ("," if abs(float(value)) >= 10_000 else "d") if whole else ".4g"
            if value == 0 and format_spec.endswith("e"):
                return "0"
            return format(value, format_spec or usual).translate(_SEPARATORS[self.lang])
        return str(value)

    def error(self, error: InputError) -> str:
        """The message of an error. English stands where it is raised; others go by its code."""
        template = self.entries.get(f"errors.{error.code}", error.template)
        template = _ARGUMENT.sub(lambda found: self._as_knob(found[0]), template)
        named = {"name": self._as_knob(str(error.facts.get("name")))}
        return self.fill(template, {**error.facts, **named})

    def _as_knob(self, argument: str) -> str:
        """The engine names its arguments; a visitor knows them by their labels."""
        label = self.entries.get(f"knobs.{argument}.label")
        return f"“{label}”" if label else argument
