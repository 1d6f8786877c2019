"""The knobs of the page "Your problem"."""

from mpbil.settings import Whole
from viz.knob import Knob, pick
from viz.limits import MAX_BITS

KNOBS = (
    pick("bring", "bring", "formula", "equations", "fitness", "targets", "points"),
    Knob("fitness_bits", "bring", Whole(0, MAX_BITS), 0),
)
