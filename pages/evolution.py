"""The models search independently."""

from viz.settings import in_group
from viz.ui import shell, stage

stage.show(
    shell.guard(),
    in_view=("preset", "heatmap"),
    folded=("model", *in_group("multi"), *stage.TARGET_KNOBS),
)
