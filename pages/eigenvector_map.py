"""Connected points coincide."""

from viz.ui import shell, stage

stage.show(shell.guard())
