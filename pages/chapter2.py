"""Lecture 2, to read alone."""

from viz.ui import chapter, shell

chapter.show(shell.guard(), "lecture2")
