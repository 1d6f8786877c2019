"""All four stages, and where a minimum is lost."""

from viz.ui import shell, stage

stage.show(shell.guard())
