"""A scene in one language as the JSON that the player reads, a window of frames at a time."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import orjson

from viz.charts.curves import with_pinned
from viz.charts.images import spaced
from viz.charts.panel import Columns, Marks
from viz.scenes.model import Frame, Scene
from viz.text import Phrase, Text
lazy from viz.charts.spec import describe

WINDOW_BYTES = 700_000
WINDOW_FRAMES = 700
OPENING_STOPS, EVENT_STOPS = 6, 4  # of a lecture's walk through a scene
_OPTIONS = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_PASSTHROUGH_DATACLASS


class _Pool:
    """The rows of all frames. Rows that frames share are sent once."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self.index: dict[str, int] = {}
        self.size = 0

    def add(self, marks: Marks) -> dict[str, int]:
        return {layer: self._add(columns) for layer, columns in marks.items()}

    def _add(self, columns: Columns) -> int:
        encoded = _encode({name: _rounded(part) for name, part in columns.items()}, self.text)
        if encoded not in self.index:
            self.index[encoded] = len(self.index)
            self.size += len(encoded)
        return self.index[encoded]


def window_length(scene: Scene) -> int:
    """How many frames go in one message, judged from a few of them."""
    samples = [scene.cues[step].draw() for step in spaced(len(scene.cues), 5)]
    pool = _Pool(Text("en"))
    for frame in samples:
        for marks in frame.marks.values():
            pool.add(marks)
    return int(np.clip(WINDOW_BYTES / (pool.size / len(samples) + 500), 8, WINDOW_FRAMES))


def window(scene: Scene, steps: range, text: Text, run: str, pinned: Columns | None = None) -> str:
    """The frames of `steps`, with all that the scene's frames have in common."""

    pool = _Pool(text)
    shown = [with_pinned(panel, pinned) if pinned else panel for panel in scene.panels]
    panels = [{**describe(panel, text), "marks": pool.add(panel.marks)} for panel in shown]
    drawn = [cue.draw() for cue in scene.cues[steps.start : steps.stop + 1]]
    actions = [_words(scene, frame, "action", text) for frame in drawn[1:]] + [text("player.end")]
    events = [step for step, cue in enumerate(scene.cues) if cue.event]
    body = {
        "id": run,
        "name": scene.name,
        "steps": len(scene.cues),
        "first": steps.start,
        "grid": scene.grid,
        "panels": panels,
        "code": text.entries[f"{scene.name}.code"],
        "generation": text(f"{scene.name}.generation"),
        "locale": {"decimal": text.format_field(0.5, "")[1], "minus": "−"},
        "generations": [step for step, cue in enumerate(scene.cues) if cue.opens],
        "events": events,
        "turns": [step for step, cue in enumerate(scene.cues) if cue.turn],
        "stops": _stops(len(scene.cues), events),
        "frames": [
            _frame(scene, frame, action, pool, text)
            for frame, action in zip(drawn[: len(steps)], actions, strict=False)
        ],
    }
    return f'{_encode(body, text)[:-1]},"pool":[{",".join(pool.index)}]}}'


def _stops(length: int, events: list[int]) -> list[int]:
    later = [step for step in events if step >= OPENING_STOPS]
    chosen = [later[index] for index in spaced(len(later), EVENT_STOPS)]
    return sorted({*range(min(OPENING_STOPS, length)), *chosen, length - 1})


def _frame(scene: Scene, frame: Frame, action: str, pool: _Pool, text: Text) -> dict[str, Any]:
    return {
        "say": _words(scene, frame, "say", text),
        "formula": _words(scene, frame, "formula", text),
        "next": action,
        "line": frame.line,
        "now": frame.now,
        "counters": [
            [text(f"counters.{name}"), text.format_field(value, "")]
            for name, value in frame.counters.items()
        ],
        "marks": {panel: pool.add(marks) for panel, marks in frame.marks.items()},
        "spans": frame.spans,
        "waiting": frame.waiting,
        "turn": frame.turn and vars(frame.turn),
        "carry": frame.carry,
    }


def _words(scene: Scene, frame: Frame, part: str, text: Text) -> str:
    return text.fill(text.entries[f"{scene.name}.steps.{frame.kind}.{part}"], frame.facts)


def _encode(value: Mapping[str, Any], text: Text) -> str:
    """NaN and infinity become null, which Vega skips."""

    def plain(part: Any) -> Any:
        return text.format_field(part, "") if isinstance(part, Phrase) else part.tolist()

    return orjson.dumps(value, plain, _OPTIONS).decode()


def _rounded(column: Any) -> Any:
    """A long array of floats with no more digits than its spread can show."""
    if not isinstance(column, np.ndarray) or column.dtype.kind != "f" or column.size < 24:
        return column
    spread = float(column.max()) - float(column.min())
    return column.round(4 - int(math.log10(spread))) if 1e-290 < spread < 1e290 else column
