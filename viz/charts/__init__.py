"""Altair charts, pictures and matplotlib figures from plain arrays. No Streamlit."""
