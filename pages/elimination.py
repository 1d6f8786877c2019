"""Models that head for a found target are stopped."""

from viz.settings import in_group
from viz.ui import shell, stage

stage.show(
    shell.guard(),
    in_view=("elimination", "elimination_threshold", "preset"),
    folded=(*in_group("multi"), *stage.TARGET_KNOBS),
)
