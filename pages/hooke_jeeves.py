"""Probe, keep, leap, shrink."""

from viz.ui import shell, stage

stage.show(
    shell.guard(),
    in_view=("first_step", "pattern_moves", "round"),
    folded=("search", "tolerance", "function", "method", "stop", "k"),
)
