"""Everything that is shown: charts, scenes, the player, lessons, texts and the Streamlit glue."""
