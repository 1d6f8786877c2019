"""The lectures and the lab, from the TOML files here, and a lecturer's own from their folder.

A lesson is a file, or a folder of files in the order of their names. See docs/teaching.md.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from cachetools.func import ttl_cache

from mpbil.errors import InputError
from viz.lessons.reading import read_lesson
from viz.lessons.scenario import Cure, Question, Scenario, Words, mistake, say
from viz.text import Text

__all__ = ["Cure", "Question", "Scenario", "Words", "read_lesson", "say"]

OWN_FOLDER = "MPBIL_LESSONS"  # the environment variable that names it


@dataclass
class Shelf:
    scenarios: dict[str, Scenario] = field(default_factory=dict)
    titles: dict[str, Words] = field(default_factory=dict)  # by lesson
    mistakes: list[InputError] = field(default_factory=list)  # each cost the shelf one file


def scenarios() -> Mapping[str, Scenario]:
    """All scenarios by id, in the order of their lessons."""
    own = own_lessons().scenarios
    return _ours().scenarios | own if own else _ours().scenarios


def lesson(name: str) -> list[Scenario]:
    return [scenario for scenario in scenarios().values() if scenario.lesson == name]


def lesson_title(name: str, text: Text) -> str:
    own = own_lessons().titles.get(name)
    return say(own, text.lang) if own else str(text.entries.get(f"pages.{name}", name))


def own_lessons() -> Shelf:
    folder = os.environ.get(OWN_FOLDER)
    return _own(folder) if folder else Shelf()


@cache
def _ours() -> Shelf:
    shelf = _read_shelf(Path(__file__).parent, "", Shelf())
    if shelf.mistakes:
        raise shelf.mistakes[0]
    return shelf


@ttl_cache(ttl=2)  # A lecturer sees a saved change at the next rerun.
def _own(folder: str) -> Shelf:
    shelf = _read_shelf(Path(folder), "own:", _ours())
    if not shelf.scenarios and not shelf.mistakes:
        shelf.mistakes.append(mistake(Path(folder).name, "*.toml", "no_files"))
    return shelf


def _read_shelf(folder: Path, prefix: str, taken: Shelf) -> Shelf:
    shelf = Shelf()
    for file in sorted(folder.rglob("[!.]*.toml")):
        stem = Path(file.relative_to(folder).parts[0]).stem
        try:
            title, found = read_lesson(file, prefix + stem)
            ids = [*taken.scenarios, *shelf.scenarios, *(scenario.id for scenario in found)]
            for repeated in [scenario.id for scenario in found if ids.count(scenario.id) > 1]:
                raise mistake(file.name, f"scenario {repeated} → id", "repeated")
        except InputError as error:
            shelf.mistakes.append(error)
            continue
        shelf.scenarios |= {scenario.id: scenario for scenario in found}
        shelf.titles[prefix + stem] = title or shelf.titles.get(prefix + stem, {"en": stem})
    return shelf
