"""Streamlit glue: the shell, the controls, the visit and the stage page."""
