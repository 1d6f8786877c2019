"""Several strings are perfect."""

from viz.ui import shell, stage

stage.show(
    shell.guard(),
    in_view=("n_targets", "min_distance"),
    folded=("n_bits", "layout", "string"),
)
