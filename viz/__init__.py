"""Everything that is shown: charts, scenes, the player, lessons, texts and the Streamlit glue."""

import os
import sys

# Visitors already fill the cores, and idle BLAS threads spin. This must precede numpy's import.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# app.py and every page import this first, and an older Python cannot parse what follows it.
if sys.version_info < (3, 15):  # noqa: UP036
    import streamlit as st

    st.error(
        f"mpbil needs Python 3.15, and this is Python {sys.version_info[0]}.{sys.version_info[1]}. "
        "On Streamlit Community Cloud, delete this app and deploy it again: open **Advanced "
        "settings** and choose **Python 3.15** before you press Deploy."
    )
    st.stop()
