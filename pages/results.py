"""What the sources publish, beside what we measure."""

from viz.results import sections
from viz.ui import shell

sections.show(shell.guard())
