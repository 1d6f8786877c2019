"""Probe, keep, leap, shrink."""

from viz.ui import shell, stage

stage.show(shell.guard())
