"""A scenario: a screen with a note, the claims that the note makes, and perhaps a question."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mpbil.errors import InputError
from viz.settings import Settings
from viz.text import Phrase, Text
lazy from viz.player.typeset import typeset

type Words = Mapping[str, str]  # by language


def say(words: Words, lang: str) -> str:
    """A teacher may write a scenario in one language only."""
    return words.get(lang) or next(iter(words.values()))


def mistake(file: str, entry: str, cure: str, **facts: object) -> InputError:
    """`cure` is a key under `lesson_cures` in the texts."""
    return InputError(
        "lesson",
        "Lesson file {file}, at {entry}: {cure}",
        file=file,
        entry=entry,
        cure=Phrase(f"lesson_cures.{cure}", facts),
    )


@dataclass(frozen=True)
class Question:
    """The run answers it: the right option is the first whose `up_to` the fact does not pass.

    A question with no fact has a fixed answer.
    """

    ask: Words
    options: tuple[Words, ...]
    reveal: Words  # may name any fact of the scene
    fact: str | None
    up_to: tuple[float, ...]
    fixed: int
    source: tuple[str, str]  # its file and entry: only a run can show that a fact is misnamed

    def right(self, facts: Mapping[str, Any]) -> int:
        try:
            for reveal in self.reveal.values():
                typeset(reveal, facts, Text("en"))
            if self.fact is None:
                return self.fixed
            return next(at for at, most in enumerate(self.up_to) if facts[self.fact] <= most)
        except (KeyError, ValueError, TypeError, IndexError) as error:
            raise mistake(
                *self.source, "fact", detail=str(error), names=", ".join(facts)
            ) from error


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
    knobs: tuple[str, ...]  # to leave in view, in place of the stage's own
    step: int  # at which it opens
    stops: tuple[int | str, ...]  # steps, or kinds of step, in place of the scene's own

    def holds(self, facts: Mapping[str, Any]) -> bool:
        return all(low <= facts[fact] <= high for fact, (low, high) in self.claims.items())
