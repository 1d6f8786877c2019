"""What the player is given for any scene: as a whole screen, or as a small figure in a text."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

from viz.charts.images import spaced
from viz.charts.spec import Json
from viz.player.frames import window
from viz.player.typeset import typeset
from viz.scenes.model import Scene
from viz.text import Text

OPENING_STOPS, EVENT_STOPS = 6, 4  # of a scene that marks no stops of its own


def screen(frames: str, text: Text) -> Json:
    """The least that the player needs around a window of frames."""
    return {
        "scene": frames,
        "lang": text.lang,
        "start": 0,
        "title": "",
        "idea": "",
        "stops": [],
        "comparison": [],
        "labels": text.table("player"),
        "hints": text.table("player.hints"),
    }


def stops_of(scene: Scene) -> list[int]:
    """Where a lecture or a film pauses. The first and the last step are always among them."""
    stops = [step for step, cue in enumerate(scene.cues) if cue.stop]
    if not stops:
        later = [step for step, cue in enumerate(scene.cues) if cue.event and step >= OPENING_STOPS]
        opening = range(min(OPENING_STOPS, len(scene.cues)))
        stops = [*opening, *(later[index] for index in spaced(len(later), EVENT_STOPS))]
    return sorted({0, *stops, len(scene.cues) - 1})


def whole(scene: Scene, text: Text) -> Json:
    """The full player on a scene that no link names, for an offline page."""
    return screen(_all_frames(scene, text), text) | {
        "title": text.entries.get(f"pages.{scene.name}", ""),
        "idea": typeset(text.entries.get(f"{scene.name}.idea", ""), None, text),
        "stops": stops_of(scene),
        "offline": True,
    }


def figure(
    scenes: Scene | Mapping[str, Scene],
    text: Text,
    *,
    show: Sequence[str] | None = None,
    words: Sequence[Literal["say", "formula", "counters"]] = ("say",),
    start: int = 0,
    plays: bool = False,
    pace: float = 3,
    height: float = 22,
) -> Json:
    """A small player that holds all its frames. Several scenes get a button each, by label.

    `show` overrules the frames' choice of panels, and `height` is the picture's, in ems. With
    `plays` it runs by itself while in sight, at `pace` steps a second. A negative `start` counts
    from the end.
    """
    labelled = {"": scenes} if isinstance(scenes, Scene) else scenes
    choices = [
        (typeset(label, None, text), _all_frames(replace(scene, sources=()), text, show))
        for label, scene in labelled.items()
    ]
    look = {"show": show, "words": " ".join(words), "plays": plays, "pace": pace, "height": height}
    return screen("", text) | {"choices": choices, "start": start, "figure": look}


def excerpt(scene: Scene, steps: Sequence[int]) -> Scene:
    """Only these steps of a scene. Negative ones count from its end."""
    return replace(scene, cues=[scene.cues[step] for step in steps])


def _all_frames(scene: Scene, text: Text, show: Sequence[str] | None = None) -> str:
    if show:
        scene = replace(scene, panels=[panel for panel in scene.panels if panel.name in show])
    frames = window(scene, range(len(scene.cues)), text, "")
    name = hashlib.sha256(frames.encode()).hexdigest()[:16]
    return frames.replace('"id":""', f'"id":"{name}"', 1)
