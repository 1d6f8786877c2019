"""All that the player shows for one link: frames, the lesson's words, and a pinned run's facts."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import urlencode

from mpbil.errors import InputError
from viz.charts.images import spaced
from viz.charts.spec import Json
from viz.lessons import Question, Scenario, lesson, lesson_title, say, scenarios
from viz.links import Link, write_link
from viz.player import frames
from viz.player.screen import screen, stops_of
from viz.player.typeset import typeset
from viz.runs.cache import one_turn, shared
from viz.scenes.model import Scene
from viz.settings import KNOBS, Settings
from viz.stages import STAGES
from viz.text import Text, catalogue

CHAPTERS = frozendict(lecture1="chapter1", lecture2="chapter2")
GLIDING_FRAMES = 40
GLIMPSE_BEHIND, GLIMPSE_AHEAD = 2, 3  # with fewer, the player would at once ask for more
STOPS_OF_A_NAME = 3  # unless the scenario says how many, as in "halve:1"


@dataclass
class _Run:
    """Names a scene, and builds it only if the cache cannot answer."""

    page: str
    settings: Settings
    built: Scene | None = field(default=None, repr=False)

    @property
    def scene(self) -> Scene:
        self.built = self.built or STAGES[self.page].scene(self.settings)
        return self.built


class _Outline(NamedTuple):
    name: str
    steps: int
    facts: dict[str, Any]  # those that the comparison of runs has a row for
    stops: list[int]
    files: list[str]  # that its menu offers


@one_turn()
def player_data(
    page: str, link: Link, text: Text, offline: bool = False, *, glimpse: bool = False
) -> Json:
    """With the window of frames around the link's step, or, for a file, with all that it plays.

    A `glimpse` has only the nearest frames, since most runs are replaced before they are played.
    """
    stage = STAGES[page]
    settings = stage.relevant(link.settings)
    pin = link.pin and stage.relevant(link.pin)
    run, pinned = _Run(page, settings), _Run(page, pin) if pin else None
    outline = _outline(run)
    try:
        alike = pinned and _outline(pinned).name == outline.name
    except InputError:  # It was pinned on an earlier stage, and cannot come this far.
        pin, alike = None, False
    pinned = pinned if alike else None  # Another scene's curve has other units.
    scenario = active_scenario(page, link)
    # A lecture goes on from its scenario even after a click has changed the run.
    presented = scenarios().get(link.scenario or "") if link.lecture else None
    stops = _stops(run, outline, presented or scenario)
    if offline:
        steps = _steps_for_file(outline, stops, link.lecture)
    else:
        steps = _steps_near(run, min(link.step, outline.steps - 1), glimpse)
    title = text.entries.get(f"pages.{outline.name}") or text(f"pages.{page}")
    idea = say(scenario.note, text.lang) if scenario else text.entries[f"{outline.name}.idea"]
    question = scenario and scenario.question
    data = screen(_window(run, pinned, steps, text.lang), text) | {
        "cursor": stage.cursor(settings),
        "start": scenario.step if scenario and offline else stage.opening_step(link.settings),
        "title": f"{title}: {say(presented.title, text.lang)}" if presented else title,
        "idea": typeset(idea, None, text),
        "question": question and _question(question, _facts(run), text),
        "stops": stops,
        "lecture": link.lecture,
        "lesson": presented and _lesson(presented, text, offline),
        "offline": offline,
    }
    if offline:
        return data
    query = write_link(link)
    return data | {
        "page": page,
        "query": urlencode(query),
        "missing": "needs_file" in query,
        "comparison": _comparison(page, [pin, settings] if pin else [settings], text),
        "pinned": bool(link.pin),
        "files": [(name, text(f"player.files.{name}")) for name in outline.files],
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
    return _facts(_Run(page, STAGES[page].relevant(settings)))


@shared
def _facts(run: _Run) -> dict[str, Any]:
    """Apart from the outline, because some facts take a run of their own."""
    return dict(run.scene.facts)


@shared
def _outline(run: _Run) -> _Outline:
    scene = run.scene
    facts = {name: scene.facts[name] for name in scene.facts if f"facts.{name}" in catalogue("en")}
    files = ["csv"] * bool(scene.sheet) + ["script"] * bool(scene.script) + ["html"]
    files += ["lecture"] * bool(lesson(STAGES[run.page].lecture)) + ["scenario"]
    return _Outline(scene.name, len(scene.cues), facts, stops_of(scene), files)


@shared
def _window(run: _Run, pin: _Run | None, steps: Sequence[int], lang: str) -> str:
    name = hashlib.sha256(repr((run, pin, lang)).encode()).hexdigest()[:16]
    return frames.window(run.scene, steps, Text(lang), name, pin.scene.curve if pin else None)


@shared
def _window_length(run: _Run) -> int:
    return frames.window_length(run.scene)


def _steps_near(run: _Run, step: int, glimpse: bool) -> range:
    if glimpse:
        first, end = max(0, step - GLIMPSE_BEHIND), step + GLIMPSE_AHEAD + 1
    else:
        length = _window_length(run)
        first = step // length * length
        end = first + length
    return range(first, min(end, _outline(run).steps))


def _steps_for_file(outline: _Outline, stops: list[int], lecture: bool) -> Sequence[int]:
    """A lecture glides between its stops, so its file needs only some of the frames there."""
    if not lecture:
        return range(outline.steps)
    approaches = [stop - 1 for stop in stops if stop]
    return sorted({*stops, *approaches, *spaced(outline.steps, GLIDING_FRAMES).tolist()})


def _stops(run: _Run, outline: _Outline, scenario: Scenario | None) -> list[int]:
    wanted = scenario.stops if scenario else ()
    chosen = [step for stop in wanted for step in _steps_named(run, stop) if step < outline.steps]
    return sorted({0, *chosen, outline.steps - 1}) if chosen else outline.stops


@shared
def _steps_named(run: _Run, stop: int | str) -> list[int]:
    """A step itself, or the first few cues with that tag, or else with frames of that kind."""
    if isinstance(stop, int):
        return [max(0, stop)]
    name, _, count = stop.partition(":")
    cues = list(enumerate(run.scene.cues))
    tagged = [step for step, cue in cues if name in cue.tags]
    steps = tagged or (step for step, cue in cues if cue.draw().kind == name)
    return list(islice(steps, int(count) if count.isdecimal() else STOPS_OF_A_NAME))


def _lesson(scenario: Scenario, text: Text, offline: bool) -> Json:
    others, name = lesson(scenario.lesson), scenario.lesson
    chapter = CHAPTERS.get(name)
    slides = text.table(f"player.slides.{name}")
    return {
        "title": slides.get("title") or lesson_title(name, text),
        "opening": typeset(slides.get("opening", ""), None, text),
        "closing": typeset(slides.get("closing", ""), None, text),
        "chapter": chapter and ("#chapter" if offline else f"{chapter}?lang={text.lang}"),
        "index": [each.id for each in others].index(scenario.id),
        "scenarios": [(text(f"pages.{each.page}"), say(each.title, text.lang)) for each in others],
    }


def _question(question: Question, facts: Mapping[str, Any], text: Text) -> Json:
    return {
        "question": typeset(say(question.ask, text.lang), None, text),
        "options": [typeset(say(option, text.lang), None, text) for option in question.options],
        "right": question.right(facts),
        "why": typeset(say(question.reveal, text.lang), facts, text),
    }


def _comparison(page: str, runs: list[Settings], text: Text) -> list[list[str]]:
    """A column for each run: the knobs in which they differ, then how each ended."""
    rows = [["", *[text("app.pinned_run"), text("app.this_run")][-len(runs) :]]]
    for key in KNOBS if len(runs) > 1 else ():
        if len({getattr(run, key) for run in runs}) > 1:
            values = [_setting(key, run.resolved(key), text) for run in runs]
            rows.append([text.entries.get(f"knobs.{key}.label", key), *values])
    outcomes = [_outline(_Run(page, run)).facts for run in runs]
    for fact in outcomes[-1]:
        values = [text.format_field(facts.get(fact, "–"), "") for facts in outcomes]
        rows.append([text(f"facts.{fact}"), *values])
    return rows


def _setting(key: str, value: object, text: Text) -> str:
    if value is None:
        return "–"
    if KNOBS[key].options:
        return text(f"knobs.{key}.options.{value}")
    written = text.format_field(value, "")
    return written if len(written) <= 14 else written[:13] + "…"
