"""A swarm gathers in the valleys; and the landscape that it searches."""

from viz.settings import in_group
from viz.ui import shell, stage

stage.show(
    shell.guard(),
    in_view=("function", "view"),
    folded=(*in_group("swarm"), "round", "starts"),
)
