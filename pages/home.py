"""The idea in five seconds, and the way in."""

from viz.ui import home, shell

home.show(shell.guard())
