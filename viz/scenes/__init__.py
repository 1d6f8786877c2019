"""Recorded runs turned into frames: marks, sentence, formula and lit line. No Streamlit."""
