"""The models search independently."""

from viz.ui import shell, stage

stage.show(shell.guard())
