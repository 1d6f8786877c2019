"""Everything that is shown: charts, scenes, the player, lessons, texts and the Streamlit glue."""

import os

# Visitors already fill the cores, and idle BLAS threads spin. This must precede numpy's import.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
