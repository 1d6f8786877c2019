"""A study: the scenes of one figure in a chapter, and the facts that its text quotes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from viz.charts.images import spaced
from viz.charts.panel import Marks, Panel
from viz.lessons import scenarios
from viz.player.screen import excerpt
from viz.scenes.model import Cue, Frame, Scene
from viz.settings import Settings
from viz.stages import STAGES

type Pick = Callable[[Scene], Sequence[int]]
type Words = tuple[Literal["say", "formula", "counters"], ...]


@dataclass(frozen=True)
class Study:
    scenes: Sequence[Scene]
    facts: Mapping[str, Any]
    stage: tuple[str, Settings] | None = None  # where the reader can turn its knobs
    words: Words = ("say",)
    height: float = 22
    start: int = -1  # the step that is seen first, and printed


def staged(page: str, runs: Mapping[str, Settings | str], pick: Pick, **look: Any) -> Study:
    """Some steps of a stage, for each run or scenario. Each run's facts start with its name."""
    chosen = [scenarios()[run].settings if isinstance(run, str) else run for run in runs.values()]
    scenes = [STAGES[page].scene(settings) for settings in chosen]
    facts = {
        f"{name}_{fact}".removeprefix("_"): value
        for name, scene in zip(runs, scenes, strict=True)
        for fact, value in scene.facts.items()
    }
    return Study(
        [excerpt(scene, pick(scene)) for scene in scenes], facts, (page, chosen[0]), **look
    )


def in_brief(opening: int, later: int) -> Pick:
    """The first steps one by one, and then some evenly spaced up to the last."""

    def pick(scene: Scene) -> list[int]:
        rest = range(min(opening, len(scene.cues)), len(scene.cues))
        return [*range(rest.start), *(rest[at] for at in spaced(len(rest), later))]

    return pick


def of_kinds(*kinds: str) -> Pick:
    """The steps whose kind starts with one of these."""
    return lambda scene: [
        at for at, cue in enumerate(scene.cues) if cue.draw().kind.startswith(kinds)
    ]


def drawn(panel: Panel, frames: Collection[tuple[str, Mapping[str, Any], Marks]]) -> Scene:
    """A scene of one panel. A frame is its kind in chapters.toml, its facts and its rows."""
    cues = [
        Cue(
            partial(
                Frame, kind, "", facts, {}, {panel.name: marks}, show=(panel.name,), seconds=0.6
            )
        )
        for kind, facts, marks in frames
    ]
    return Scene("chapters", [panel], cues, {})
