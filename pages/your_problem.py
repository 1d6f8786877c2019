from viz.ui import shell

shell.guard()
