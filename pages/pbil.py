"""One vector of probabilities finds one peak."""

from viz.ui import shell, stage

stage.show(shell.guard())
