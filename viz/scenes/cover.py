"""The home page's run: Multi-PBIL's models, as they sharpen into the icons."""

from dataclasses import replace

from viz.charts.images import spaced
from viz.charts.panel import Panel
from viz.charts.spec import Json
from viz.player.screen import excerpt, figure
from viz.runs.cache import shared
from viz.scenes import evolution
from viz.settings import Settings
from viz.text import Phrase, Text

_SHOWN = ("board", "map")
_FRAMES, _PACE = 14, 3  # about five seconds


@shared
def cover(lang: str) -> Json:
    scene = evolution.scene(Settings())
    panels = [_titled(panel) for panel in scene.panels if panel.name in _SHOWN]
    steps = [step for step, cue in enumerate(scene.cues) if cue.opens]
    chosen = [steps[at] for at in spaced(len(steps), _FRAMES)]
    brief = excerpt(replace(scene, panels=panels), [*chosen, -1])
    return figure(brief, Text(lang), show=_SHOWN, words=(), plays=True, pace=_PACE, height=25)


def _titled(panel: Panel) -> Panel:
    """In words for someone who knows none of the terms yet."""
    layers = tuple(replace(layer, legend=None) for layer in panel.layers)
    return replace(panel, title=Phrase(f"home.{panel.name}"), layers=layers, keys=())
