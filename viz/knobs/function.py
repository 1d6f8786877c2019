"""The problem of lecture 2: a function in a box, built in or typed."""

from mpbil.problems.functions import FUNCTIONS
from viz.knob import Knob, Typed, pick
from viz.limits import MAX_FORMULA
lazy from viz.settings import Settings


def on_swarm(settings: Settings) -> bool:
    """A cloud of points takes the place of the function and its swarm."""
    return bool(settings.points == "swarm")


KNOBS = (
    pick("function", "function", *FUNCTIONS, "own", applies=on_swarm),
    Knob("formula", "function", Typed(MAX_FORMULA), "", own_switch="function", widget=False),
    Knob("bounds", "function", Typed(MAX_FORMULA), "-5 5", own_switch="function", widget=False),
    pick("goal", "function", "minimise", "maximise", own_switch="function", widget=False),
)
