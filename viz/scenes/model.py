"""What a scene is: panels, and a list of cues that draw their frames on demand."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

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
    line: str  # the NAME of a `# line: NAME` in the scene's sources, or "" for none
    facts: Mapping[str, Any]
    counters: Mapping[str, Any]
    marks: Mapping[str, Marks] = field(default_factory=dict)  # by panel
    now: float = 0  # the time that timed layers show
    spans: Mapping[str, tuple[Span, Span]] = field(default_factory=dict)  # where axes must move
    waiting: tuple[str, ...] = ()  # panels that have nothing to show yet
    turn: Turn | None = None
    _: KW_ONLY
    show: tuple[str, ...] = ()  # the large panel, then at most one companion
    captions: Mapping[str, Phrase] = field(default_factory=dict)  # in place of panels' titles
    seconds: float = 0.3  # that the marks take to arrive


@dataclass(frozen=True)
class Cue:
    draw: Callable[[], Frame]
    opens: bool = False  # a generation starts here
    event: bool = False
    turn: bool = False
    _: KW_ONLY
    added: bool = False  # links of version 1 did not count this step
    stop: bool = False  # a lecture pauses here
    tags: tuple[str, ...] = ()  # names by which a scenario may choose its own stops


@dataclass(frozen=True)
class Touch:
    """What a mouse or a finger did on a panel, in the units of its axes."""

    kind: Literal["click", "drag", "brush"]
    panel: str
    step: int
    x: float  # where it ended
    y: float
    from_x: float  # where it began: a brush's other corner
    from_y: float
    layer: str | None = None  # of the row that was picked or dragged
    key: int | str | None = None  # that row's key, or its index if it has none


@dataclass(frozen=True)
class Click:
    """What a touch does."""

    changes: Mapping[str, Any]  # settings
    step: int | None = None


@dataclass(frozen=True)
class Sheet:
    """A scene's data, for a CSV file."""

    name: str  # ends the file's name: "optima"
    header: Sequence[str]
    rows: Iterable[Sequence[object]]


@dataclass(frozen=True)
class Scene:
    name: str  # the text file that holds its words
    panels: Sequence[Panel]
    cues: Sequence[Cue]
    facts: Mapping[str, Any]  # how the run ended: questions and pinned runs read these
    curve: Columns | None = None  # its progress, which a pinned run lends to the next
    _: KW_ONLY
    sources: Sequence[Callable[..., object]] = ()  # the engine's functions that it lights
    code: str = "code"  # the table of its text file that holds the pseudocode
    about: Phrase | None = None  # stays in view above the picture: the function's formula
    touch: Callable[[Touch], Click | None] | None = None
    sheet: Callable[[], Sheet] | None = None
    script: Callable[[], str] | None = None  # Python that prints this stage's result
