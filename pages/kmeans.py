"""Assign each point, then move each centre."""

from viz.settings import in_group
from viz.ui import shell, stage

stage.show(
    shell.guard(),
    in_view=("init", "k", "grouping", "round"),
    folded=("points", "space", "function", "method", "stop", *in_group("kmeans", "map")),
)
