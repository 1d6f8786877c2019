"""What a scene is: panels, and a list of cues that draw their frames on demand."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from viz.charts.panel import Columns, Marks, Panel, Span
from viz.text import Phrase


@dataclass(frozen=True)
class Turn:
    """An exercise: the student takes the algorithm's next decision."""

    question: Phrase
    options: Sequence[Phrase]
    right: int
    why: Phrase


@dataclass(frozen=True)
class Frame:
    kind: str  # its texts are `<scene>.steps.<kind>.action`, `.say` and `.formula`
    line: int  # of the pseudocode, from 1
    facts: Mapping[str, Any]
    counters: Mapping[str, Any]
    marks: Mapping[str, Marks] = field(default_factory=dict)  # by panel
    now: float = 0  # the time that timed layers show
    spans: Mapping[str, tuple[Span, Span]] = field(default_factory=dict)  # where axes must move
    waiting: tuple[str, ...] = ()  # panels that a later step fills
    turn: Turn | None = None
    carry: Mapping[str, int] = field(default_factory=dict)  # settings for the later stages


@dataclass(frozen=True)
class Cue:
    draw: Callable[[], Frame]
    opens: bool = False  # a generation starts here
    event: bool = False
    turn: bool = False


@dataclass(frozen=True)
class Click:
    """What a click on the picture does."""

    changes: Mapping[str, Any]  # settings
    step: int | None = None


@dataclass(frozen=True)
class Scene:
    name: str  # the text file that holds its words
    grid: str  # a CSS grid-template over the panels' names
    panels: Sequence[Panel]
    cues: Sequence[Cue]
    facts: Mapping[str, Any]  # how the run ended: questions and pinned runs read these
    curve: Columns | None = None  # its progress, which a pinned run lends to the next
    click: Callable[[str, float, float], Click] | None = None  # panel, x, y
