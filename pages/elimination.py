"""Models that head for a found target are stopped."""

from viz.ui import shell, stage

stage.show(shell.guard())
