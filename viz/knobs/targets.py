"""The problem of lecture 1: which strings are perfect."""

from mpbil.binary import LAYOUTS
from mpbil.settings import Whole
from viz.knob import Knob, Typed, pick
from viz.limits import MAX_BITS, MAX_TARGETS
lazy from viz.settings import Settings


def _simulated(settings: Settings) -> bool:
    return settings.layout in LAYOUTS


def bit_count(settings: Settings) -> int:
    own = settings.own_targets.partition("_")[0] if settings.layout == "own" else ""
    return len(own) or int(settings.n_bits)


KNOBS = (
    pick("layout", "targets", *LAYOUTS, "own"),
    Knob("n_targets", "targets", Whole(1, MAX_TARGETS), 4, applies=_simulated),
    Knob("n_bits", "targets", Whole(2, MAX_BITS), 32, applies=_simulated),
    Knob("min_distance", "targets", Whole(1, MAX_BITS), 8, applies=_simulated),
    Knob(
        "own_targets",
        "targets",
        Typed(MAX_TARGETS * (MAX_BITS + 1), r"[01_]*"),
        "",
        own_switch="layout",
        widget=False,
    ),
    Knob("string", "string", Typed(MAX_BITS, r"[01]*"), "", stale_after=("n_bits", "layout")),
)
