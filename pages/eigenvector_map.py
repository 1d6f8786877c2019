"""Connected points coincide."""

from viz.settings import in_group
from viz.ui import shell, stage

stage.show(
    shell.guard(),
    in_view=("points", "kernel_width", "grouping"),
    folded=("lit_group", "function", "method", "stop", "round", *in_group("map")),
)
