"""Five tasks for a pair of students, all on the pair's own seed."""

from viz.ui import lab, shell

lab.show(shell.guard())
