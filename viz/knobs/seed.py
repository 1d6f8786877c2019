"""The one knob that every run has."""

from mpbil.settings import Whole
from viz.knob import Knob

KNOBS = (Knob("seed", "seed", Whole(0, 999_999_999), 0),)
