"""All that the player shows for one link: frames, the lesson's words, and a pinned run's facts."""

import hashlib
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlencode

from viz.lessons import Question, Scenario, say, scenarios
from viz.links import Link, write_link
from viz.player import frames
from viz.runs.cache import shared
from viz.runs.options import resolved
from viz.scenes.model import Scene
from viz.settings import KNOBS, Settings
from viz.stages import STAGES
from viz.text import Text


@dataclass
class _Run:
    """Names a scene, and builds it only if the cache cannot answer."""

    page: str
    settings: Settings
    built: Scene | None = field(default=None, repr=False)

    @property
    def scene(self) -> Scene:
        # Not `cached_property`: on Python 3.11 one visitor's long run would lock it for all.
        self.built = self.built or STAGES[self.page].scene(self.settings)
        return self.built


class _Outline(NamedTuple):
    name: str
    steps: int
    window: int
    facts: dict[str, Any]


def player_data(page: str, link: Link, text: Text, offline: bool = False) -> dict[str, Any]:
    """With the window of frames around the link's step, or, for a file, with them all."""
    stage = STAGES[page]
    settings = stage.relevant(link.settings)
    pin = link.pin and stage.relevant(link.pin)
    run, pinned = _Run(page, settings), _Run(page, pin) if pin else None
    name, steps, length, facts = _outline(run)
    first = 0 if offline else min(link.step, steps - 1) // length * length
    window = range(first, steps if offline else min(first + length, steps))
    scenario = active_scenario(page, link)
    question = scenario and scenario.question
    return {
        "page": page,
        "cursor": stage.cursor(settings),
        "start": stage.opening_step(link.settings),
        "lang": text.lang,
        "scene": _window(run, pinned, window, text.lang),
        "query": urlencode(write_link(link)),
        "title": _title(page, scenario, link.lecture, text),
        "idea": say(scenario.note, text.lang) if scenario else text(f"{name}.idea"),
        "question": question and _question(question, facts, text),
        "comparison": _comparison(page, [pin, settings] if pin else [settings], text),
        "pinned": bool(pin),
        "lecture": link.lecture,
        "offline": offline,
        "labels": text.table("player"),
        "hints": text.table("player.hints"),
        "hint": _place_in_lesson(scenario, text),
    }


def active_scenario(page: str, link: Link) -> Scenario | None:
    """A scenario speaks for any seed, but not once another knob has been turned."""
    scenario = scenarios().get(link.scenario or "")
    if scenario and scenario.page == page:
        relevant = STAGES[page].relevant
        if relevant(scenario.settings).with_seed(0) == relevant(link.settings).with_seed(0):
            return scenario
    return None


def outcome(page: str, settings: Settings) -> dict[str, Any]:
    return _outline(_Run(page, STAGES[page].relevant(settings))).facts


@shared
def _outline(run: _Run) -> _Outline:
    scene = run.scene
    return _Outline(scene.name, len(scene.cues), frames.window_length(scene), dict(scene.facts))


@shared
def _window(run: _Run, pin: _Run | None, steps: range, lang: str) -> str:
    name = hashlib.sha256(repr((run, pin, lang)).encode()).hexdigest()[:16]
    return frames.window(run.scene, steps, Text(lang), name, pin.scene.curve if pin else None)


def _title(page: str, scenario: Scenario | None, lecture: bool, text: Text) -> str:
    title = text(f"pages.{page}")
    return f"{title}: {say(scenario.title, text.lang)}" if scenario and lecture else title


def _place_in_lesson(scenario: Scenario | None, text: Text) -> str:
    if not scenario:
        return text("player.keys")
    others = [other.id for other in scenarios().values() if other.lesson == scenario.lesson]
    return text("app.lesson_place", index=others.index(scenario.id) + 1, count=len(others))


def _question(question: Question, facts: dict[str, Any], text: Text) -> dict[str, Any]:
    return {
        "question": say(question.ask, text.lang),
        "options": [say(option, text.lang) for option in question.options],
        "right": question.right(facts),
        "why": text.fill(say(question.reveal, text.lang), facts),
    }


def _comparison(page: str, runs: list[Settings], text: Text) -> list[list[str]]:
    """A column for each run: the knobs in which they differ, then how each ended."""
    rows = [["", *[text("app.pinned_run"), text("app.this_run")][-len(runs) :]]]
    for key in KNOBS:
        if len({getattr(run, key) for run in runs}) > 1:
            values = [_setting(key, resolved(run, key), text) for run in runs]
            rows.append([text(f"knobs.{key}.label"), *values])
    outcomes = [outcome(page, run) for run in runs]
    for fact in outcomes[-1]:
        if f"facts.{fact}" in text.entries:
            values = [text.format_field(facts.get(fact, "–"), "") for facts in outcomes]
            rows.append([text(f"facts.{fact}"), *values])
    return rows


def _setting(key: str, value: Any, text: Text) -> str:
    if value is None:
        return "–"
    if KNOBS[key].options:
        return text(f"knobs.{key}.options.{value}")
    written = text.format_field(value, "")
    return written if len(written) <= 14 else written[:13] + "…"
