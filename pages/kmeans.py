"""Assign each point, then move each centre."""

from viz.ui import shell, stage

stage.show(shell.guard())
