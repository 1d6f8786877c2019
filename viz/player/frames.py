"""A scene in one language as the JSON that the player reads, a window of frames at a time."""

import html
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import orjson

from viz.charts import palette
from viz.charts.curves import with_pinned
from viz.charts.marks import TILE_SHADES
from viz.charts.panel import Columns, Layer, Marks, Panel
from viz.charts.spec import Json, chart, ground_count, padding
from viz.player.source import source_lines
from viz.player.typeset import phrase, typeset
from viz.scenes.model import Frame, Scene, Turn
from viz.text import Phrase, Text

WINDOW_BYTES = 300_000
WINDOW_FRAMES = 32
_PHONE_WIDTH = 24  # in ems
_WORDS_BYTES = 1500  # of a frame's sentence, formula and counters
_OPTIONS = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_PASSTHROUGH_DATACLASS
_GLYPHS = {
    **{"circle": "●", "square": "■", "triangle-up": "▲", "diamond": "◆", "cross": "✚"},
    **{"rect": "■", "polygon": "■", "voronoi": "■", "tile": "▦", "box": "▭", "ring": "◯"},
    "arrow": "→",
    "x": "✕",
}
_COLORS = {
    "dark": dict(palette.ON_DARK),
    "groups": palette.GROUP_COLORS,
    "ungrouped": palette.SLATE,
    "blank": palette.MIST,
    "shades": TILE_SHADES,
}


class _Pool:
    """The rows of all frames. Rows that frames share are sent once."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self.index: dict[str, int] = {}
        self.size = 0
        self._met: dict[int, tuple[Columns, int]] = {}  # holds each object, so its id stays its own

    def add(self, marks: Marks) -> dict[str, int]:
        return {layer: self._add(columns) for layer, columns in marks.items()}

    def _add(self, columns: Columns) -> int:
        if id(columns) not in self._met:
            encoded = _encode({name: _rounded(part) for name, part in columns.items()}, self.text)
            if encoded not in self.index:
                self.index[encoded] = len(self.index)
                self.size += len(encoded)
            self._met[id(columns)] = columns, self.index[encoded]
        return self._met[id(columns)][1]


def window_length(scene: Scene) -> int:
    """How many frames go in one message, judged from what a frame in mid-run adds to the last."""
    pool, middle, sizes = _Pool(Text("en")), len(scene.cues) // 2, [0]
    for cue in scene.cues[middle : middle + 3]:
        for marks in cue.draw().marks.values():
            pool.add(marks)
        sizes.append(pool.size)
    each = max((sizes[-1] - sizes[1]) / 2, sizes[1] / 8) + _WORDS_BYTES
    return int(np.clip(WINDOW_BYTES / each, 6, WINDOW_FRAMES))


def window(
    scene: Scene, steps: Sequence[int], text: Text, run: str, pinned: Columns | None = None
) -> str:
    """The frames of `steps`, with all that the scene's frames have in common."""
    pool = _Pool(text)
    shown = [with_pinned(panel, pinned) if pinned else panel for panel in scene.panels]
    wanted = sorted({*steps, *(step + 1 for step in steps)} - {len(scene.cues)})
    drawn = {step: scene.cues[step].draw() for step in wanted}
    body = {
        "id": run,
        "name": scene.name,
        "steps": len(scene.cues),
        "panels": [_panel(panel, pool, text) for panel in shown],
        "colors": _COLORS,
        "about": phrase(scene.about, text) if scene.about else "",
        "code": _pseudocode(scene, text),
        "python": [line for each in scene.sources for line in (*source_lines(each), ("", ""))][:-1],
        "generation": text.entries.get(f"{scene.name}.generation"),
        "locale": {"decimal": text.format_field(0.5, "")[1], "minus": "−"},
        "generations": [step for step, cue in enumerate(scene.cues) if cue.opens],
        "events": [step for step, cue in enumerate(scene.cues) if cue.event],
        "turns": [step for step, cue in enumerate(scene.cues) if cue.turn],
        "frames": [
            {"step": step, **_frame(scene, drawn[step], drawn.get(step + 1), pool, text)}
            for step in steps
        ],
    }
    return f'{_encode(body, text)[:-1]},"pool":[{",".join(pool.index)}]}}'


def _pseudocode(scene: Scene, text: Text) -> list[tuple[str, str]]:
    lines = text.table(f"{scene.name}.{scene.code}").items()
    # The page's own space is too narrow to indent with.
    return [(name, typeset(line, None, text).replace("  ", "\u2003")) for name, line in lines]


def _panel(panel: Panel, pool: _Pool, text: Text) -> Json:
    keys = [("", _swatch(glyph, color), key) for glyph, color, key in panel.keys]
    keys += [(each.name, _glyph(each), each.legend) for each in panel.layers if each.legend]
    return {
        "name": panel.name,
        "title": phrase(panel.title, text),
        "invite": phrase(panel.invite, text) if panel.invite else "",
        "legend": [(layer, glyph, phrase(Phrase(key), text)) for layer, glyph, key in keys],
        "spec": chart(panel.x, panel.y, panel.layers, text.lang),
        "ground": ground_count(panel.layers),
        "layers": [_layer(layer) for layer in panel.layers],
        "marks": pool.add(panel.marks),
        "padding": padding(panel),
        "spans": [panel.xspan, panel.yspan],
        "linear": "log" not in (panel.x.kind, panel.y.kind),
        "equal": panel.equal,
        "wide": panel.wide,
        "touch": panel.touch,
        "phoneHeight": _phone_height(panel),
    }


def _phone_height(panel: Panel) -> float:
    """With equal axes, enough for the plot to fill a phone's width."""
    width, height = (abs(high - low) for low, high in (panel.xspan, panel.yspan))
    filling = _PHONE_WIDTH * height / width if panel.equal and width else 0
    return max(panel.phone_height, filling)


def _layer(layer: Layer) -> Json:
    color = palette.NAVY if layer.mark == "tile" and layer.color == palette.INK else layer.color
    return {
        "name": layer.name,
        "usual": {"color": color, "size": layer.size, "opacity": layer.opacity},
        "ramp": layer.ramp,
        "timed": layer.timed,
        "joined": layer.mark in ("line", "steps", "polygon"),
        "still": bool(layer.cells),
        "tile": layer.mark == "tile",
        "touch": layer.touch,
        "button": layer.mark == "text" and bool(layer.touch),
    }


def _glyph(layer: Layer) -> str:
    if layer.grouped and layer.mark == "point":
        return "".join(map(_swatch, "●■▲", palette.GROUP_COLORS, strict=False))
    shape = layer.shape if layer.mark == "point" else layer.mark
    return _swatch(_GLYPHS.get(shape, "┅" if layer.dashed else "━"), layer.color)


def _swatch(glyph: str, color: str) -> str:
    return f'<i style="color:{html.escape(palette.css(color))}">{html.escape(glyph)}</i>'


def _frame(scene: Scene, frame: Frame, following: Frame | None, pool: _Pool, text: Text) -> Json:
    return {
        "say": _words(scene, frame, "say", text),
        "formula": _words(scene, frame, "formula", text),
        "next": _words(scene, following, "action", text) if following else "",
        "line": frame.line,
        "now": frame.now,
        "counters": [
            [text(f"counters.{name}"), text.format_field(value, "")]
            for name, value in frame.counters.items()
        ],
        "marks": {
            panel.name: pool.add(frame.marks[panel.name])
            for panel in scene.panels
            if panel.name in frame.marks
        },
        "spans": frame.spans,
        "show": frame.show,
        "captions": {panel: phrase(caption, text) for panel, caption in frame.captions.items()},
        "waiting": frame.waiting,
        "seconds": frame.seconds,
        "turn": frame.turn and _turn(frame.turn, text),
    }


def _turn(turn: Turn, text: Text) -> Json:
    return {
        "question": phrase(turn.question, text),
        "options": [phrase(option, text) for option in turn.options],
        "right": turn.right,
        "why": phrase(turn.why, text),
    }


def _words(scene: Scene, frame: Frame, part: str, text: Text) -> str:
    key = f"{scene.name}.steps.{frame.kind}.{part}"
    template = text.entries.get(key, "") if part == "formula" else text.entries[key]
    return typeset(template, frame.facts, text)


def _encode(value: Mapping[str, Any], text: Text) -> str:
    """NaN and infinity become null, which the player skips."""

    def plain(part: Any) -> Any:
        if isinstance(part, Phrase):
            return text.format_field(part, "")
        return dict(part) if isinstance(part, Mapping) else np.asarray(part).tolist()

    return orjson.dumps(value, plain, _OPTIONS).decode()


def _rounded(column: Any) -> Any:
    """A long array of floats with no more digits than its spread can show."""
    if not isinstance(column, np.ndarray) or column.dtype.kind != "f" or column.size < 200:
        return column
    spread = float(column.max()) - float(column.min())
    return column.round(5 - int(math.log10(spread))) if 1e-290 < spread < 1e290 else column
