"""What the sources publish, beside what we measure."""

from viz.ui import results, shell

results.show(shell.guard())
