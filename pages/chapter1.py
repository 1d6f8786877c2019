"""Lecture 1, to read alone."""

from viz.ui import chapter, shell

chapter.show(shell.guard(), "lecture1")
