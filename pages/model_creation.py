"""Only strings unlike the founders found models."""

from viz.ui import shell, stage

stage.show(shell.guard())
