"""A swarm gathers in the valleys; and the landscape that it searches."""

from viz.ui import shell, stage

stage.show(shell.guard())
