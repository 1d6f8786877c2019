"""All four stages, and where a minimum is lost."""

from viz.settings import in_group
from viz.ui import shell, stage

stage.show(
    shell.guard(),
    in_view=("function", "method"),
    folded=in_group("swarm", "stop", "map", "kmeans", "polish"),
)
