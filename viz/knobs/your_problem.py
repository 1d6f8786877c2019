"""The knobs of the page "Your problem"."""

from viz.knob import pick

KNOBS = (pick("bring", "bring", "formula", "targets", "points"),)
