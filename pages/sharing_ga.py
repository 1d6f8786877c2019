"""Crowding divides the reward."""

from viz.ui import shell, stage

stage.show(shell.guard())
