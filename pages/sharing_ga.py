"""Crowding divides the reward."""

from viz.settings import in_group
from viz.ui import shell, stage

stage.show(
    shell.guard(),
    in_view=("ga_preset", "ga_sigma"),
    folded=(*in_group("ga"), "preset", *stage.TARGET_KNOBS),
)
