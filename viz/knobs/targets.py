"""The problem of lecture 1: which strings are perfect."""

from contextlib import suppress

from mpbil.binary import LAYOUTS
from mpbil.errors import InputError
from mpbil.problems.pictures import DRAWINGS, PICTURES
from mpbil.settings import Choice, Whole
from viz.knob import Knob, Typed
from viz.limits import MAX_BITS, MAX_FORMULA, MAX_TARGETS
lazy from mpbil.inputs import parse_bit_formula
lazy from viz.settings import Settings

_SIZES = frozendict(n_targets=4, n_bits=32, min_distance=8)


def bit_count(settings: Settings) -> int:
    layout = settings.resolved("layout")
    if layout in PICTURES:
        return len(DRAWINGS[PICTURES[layout][0]])
    if layout == "fitness" and isinstance(settings.fitness, str) and not settings.n_bits:
        with suppress(InputError):  # The run reports a formula that cannot be read.
            return parse_bit_formula(settings.fitness).n_bits
    own = settings.own_targets.partition("_")[0] if layout == "own" else ""
    return len(own) or int(settings.n_bits or _SIZES["n_bits"])


def _usual_layout(settings: Settings) -> str:
    """Whoever gives a size means the simulator."""
    return "icons" if _SIZES.keys().isdisjoint(settings.changed) else LAYOUTS[0]


def _size(key: str, low: int, high: int) -> Knob:
    return Knob(
        key,
        "targets",
        Whole(low, high),
        usual=bit_count if key == "n_bits" else lambda _: _SIZES[key],
        applies=lambda chosen: chosen.resolved("layout") in LAYOUTS,
    )


KNOBS = (
    Knob("layout", "targets", Choice((*PICTURES, *LAYOUTS, "own", "fitness")), usual=_usual_layout),
    _size("n_targets", 1, MAX_TARGETS),
    _size("n_bits", 2, MAX_BITS),
    _size("min_distance", 1, MAX_BITS),
    Knob(
        "own_targets",
        "targets",
        Typed(MAX_TARGETS * (MAX_BITS + 1), r"[01_]*"),
        "",
        own_switch="layout",
        widget=False,
    ),
    Knob(
        "fitness",
        "targets",
        Typed(MAX_FORMULA),
        "",
        own_switch="layout",
        own_options=("fitness",),
        widget=False,
    ),
    Knob(
        "string",
        "string",
        Typed(MAX_BITS, r"[01]*"),
        "",
        stale_after=("n_bits", "layout", "own_targets", "fitness"),
    ),
)
