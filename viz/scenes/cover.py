"""The home page's run: Multi-PBIL's models, as they sharpen into the icons."""

from dataclasses import replace
from functools import partial

from viz.charts.images import spaced
from viz.charts.panel import Panel
from viz.charts.spec import Json
from viz.player.screen import figure
from viz.runs.cache import shared
from viz.scenes import evolution
from viz.scenes.model import Cue, Frame
from viz.settings import Settings
from viz.text import Phrase, Text

_SHOWN = ("board", "map")
_FRAMES, _PACE = 14, 3  # about five seconds


@shared
def cover(lang: str) -> Json:
    scene = evolution.scene(Settings())
    panels = [_titled(panel) for panel in scene.panels if panel.name in _SHOWN]
    # The last two steps sum up, in another picture.
    frames = [scene.cues[step].draw() for step in spaced(len(scene.cues) - 2, _FRAMES)]
    cues = [Cue(partial(_unmarked, frame)) for frame in frames]
    brief = replace(scene, panels=panels, cues=cues)
    return figure(brief, Text(lang), show=_SHOWN, words=(), plays=True, pace=_PACE, height=25)


def _titled(panel: Panel) -> Panel:
    """In words for someone who knows none of the terms yet."""
    layers = tuple(replace(layer, legend=None) for layer in panel.layers)
    return replace(panel, title=Phrase(f"home.{panel.name}"), layers=layers, keys=())


def _unmarked(frame: Frame) -> Frame:
    """The tiles alone: names and marked bits serve a formula that the cover does not show."""
    tiles = {**frame.marks["board"]["tiles"], "label": ""}
    return replace(frame, marks={**frame.marks, "board": {"tiles": tiles}})
