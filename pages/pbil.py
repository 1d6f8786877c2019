"""One vector of probabilities finds one peak."""

from viz.settings import in_group
from viz.ui import shell, stage

stage.show(
    shell.guard(),
    in_view=("pbil_learning_rate", "pbil_samples"),
    folded=(*in_group("pbil"), *stage.TARGET_KNOBS),
)
