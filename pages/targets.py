"""Several strings are perfect."""

from viz.ui import shell, stage

stage.show(shell.guard())
