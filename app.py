"""Start with `streamlit run app.py`."""

from viz.ui import shell

shell.run()
