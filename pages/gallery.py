"""Real problems whose question needs all the answers."""

from viz.ui import gallery, shell, stage

visit = shell.guard()

if visit.settings.exhibit == "cards":
    gallery.show_cards(visit)
else:
    stage.show(visit, gallery.toolbar)
