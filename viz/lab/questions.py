"""The lab's questions. Each is set from a pair's seed alone, so the marker can set it again."""

from collections.abc import Callable
from copy import replace
from dataclasses import dataclass
from functools import partial
from typing import Any

from mpbil import find_minima
from mpbil.errors import InputError
from mpbil.inputs import parse_bounds, parse_formula
from viz.lab.plain import plain
from viz.lessons import say, scenarios
from viz.links import Link
from viz.player.typeset import phrase
from viz.runs.cache import shared
from viz.scenes.model import Turn
from viz.settings import Settings
from viz.stages import STAGES
from viz.text import Text
from viz.walkthrough import outcome

WANTED_MINIMA = 6  # of the function that a pair invents


@dataclass(frozen=True)
class Asked:
    """A question with options, and the screen on which to work it out."""

    ask: str
    options: list[str]
    right: Callable[[], set[int]]  # runs what it must only when the answers are marked
    page: str
    link: Link


def _decision(page: str, knobs: dict[str, Any], seed: int, text: Text) -> Asked:
    settings = Settings(seed=seed, **knobs)
    step, turn = _an_exercise(page, settings)
    link = Link(settings, text.lang, step=step)
    ask, *options = (plain(phrase(words, text)) for words in (turn.question, *turn.options))
    return Asked(ask, options, lambda: {turn.right}, page, link)


@shared
def _an_exercise(page: str, settings: Settings) -> tuple[int, Turn]:
    """One of the stage's early exercises. Neighbouring pairs get different ones."""
    cues = STAGES[page].scene(settings).cues
    steps = [step for step, cue in enumerate(cues) if cue.turn][:8]
    step = steps[settings.seed % len(steps)]
    turn = cues[step].draw().turn
    assert turn
    return step, turn


def _prediction(scenario_id: str, seed: int, text: Text) -> Asked:
    scenario = scenarios()[scenario_id]
    settings, question = scenario.settings.with_seed(seed), scenario.question
    assert question
    return Asked(
        say(question.ask, text.lang),
        [say(option, text.lang) for option in question.options],
        lambda: {question.right(outcome(scenario.page, settings))},
        scenario.page,
        Link(settings, text.lang),
    )


def _best_cure(scenario_id: str, ranks: tuple[str, ...], seed: int, text: Text) -> Asked:
    """The cure with the least of the facts in `ranks` on this seed, so one is always right."""
    scenario = scenarios()[scenario_id]

    def best() -> set[int]:
        runs = [outcome(scenario.page, cure.settings.with_seed(seed)) for cure in scenario.cures]
        scores = [[facts[name] for name in ranks] for facts in runs]
        return {index for index, score in enumerate(scores) if score == min(scores)}

    return Asked(
        text(f"lab.ask.{scenario_id}"),
        [say(cure.label, text.lang) for cure in scenario.cures],
        best,
        scenario.page,
        Link(scenario.settings.with_seed(seed), text.lang, scenario.id),
    )


_ON_THE_PLANE = {"points": "blobs", "space": "plane", "init": "random", "restarts": 1}
TASKS: dict[str, dict[str, Callable[[int, Text], Asked]]] = {
    "turn": {
        "founder": partial(_decision, "model_creation", {}),
        "update": partial(_decision, "pbil", {}),
        "assignment": partial(_decision, "kmeans", _ON_THE_PLANE),
        "probe": partial(_decision, "hooke_jeeves", {}),
    },
    "sweep": {"fc": partial(_best_cure, "lab-fc", ("missed", "evaluations"))},
    "race": {hills: partial(_prediction, f"lab-{hills}") for hills in ("smooth", "pits")},
    "broken": {name: partial(_best_cure, f"broken-{name}", ("missed",)) for name in "abc"},
    "own": {},  # Its answer is a formula.
}
QUESTIONS = {name: question for task in TASKS.values() for name, question in task.items()}


def sweep_link(seed: int, lang: str) -> Link:
    return Link(replace(scenarios()["lab-fc"].settings, seed=seed, section="sweep"), lang)


def formula_link(formula: str, bounds: str, seed: int, lang: str) -> Link:
    return Link(Settings(seed=seed, formula=formula, bounds=bounds), lang)


@shared
def count_minima(formula: str, bounds: str, seed: int) -> int | None:
    """None if the formula cannot be read, or its minima are not known to be separate and all."""
    try:
        func = parse_formula(formula)
        box = parse_bounds(bounds, func.dims)
        result = find_minima(func, box, vectorized=True, rng=seed)
    except InputError:
        return None
    return len(result.xl) if result.success and result.shape == "points" else None
