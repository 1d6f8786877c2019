"""The gallery's problems, and a visitor's own equations."""

from mpbil.settings import Number, Whole
from viz.knob import Knob, Typed, pick
from viz.limits import MAX_FORMULA
lazy from viz.settings import Settings

OF_EXHIBIT = frozendict(
    arm=("arm_x", "arm_y"),
    reactors=("recycle",),
    peaks=("peaks", "peak_noise"),
    queens=("board",),
    knapsack=("capacity",),
    map=("colours",),
    spins=("glass",),
    own=(),
)


def _knob(key: str, allowed: Number | Whole, default: float) -> Knob:
    return Knob(key, "gallery", allowed, default, applies=lambda s: key in OF_EXHIBIT[exhibit(s)])


def exhibit(settings: Settings) -> str:
    """Where no cards can be shown, as in a notebook, the first problem stands for them."""
    return "arm" if settings.exhibit == "cards" else str(settings.exhibit)


KNOBS = (
    pick("exhibit", "gallery", "cards", *OF_EXHIBIT),
    _knob("arm_x", Number(-1, 1), 0.42),
    _knob("arm_y", Number(-1, 1), 0.24),
    _knob("recycle", Number(0.93, 0.995), 0.96),
    _knob("peaks", Whole(1, 3), 3),
    _knob("peak_noise", Number(0, 0.5), 0.1),
    _knob("board", Whole(4, 8), 7),
    _knob("capacity", Whole(6, 30), 18),
    _knob("colours", Whole(3, 4), 4),
    _knob("glass", Whole(1, 20), 6),
    Knob("equations", "gallery", Typed(MAX_FORMULA), "", own_switch="exhibit", widget=False),
    Knob(
        "equation_bounds", "gallery", Typed(MAX_FORMULA), "-5 5", own_switch="exhibit", widget=False
    ),
)
