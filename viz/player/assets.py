"""The player's source files, and the Vega bundle that lets it draw with no network."""

import subprocess
import sys
import threading
from functools import cache
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

# Making the bundle takes seconds and 140 MB that a process never gives back.
_MAKE_BUNDLE = (
    "import sys, vl_convert; sys.stdout.buffer.write(vl_convert.javascript_bundle().encode())"
)
_making = threading.Lock()


def source(*names: str) -> str:
    """Files of this folder, joined: a component is one module, and there is no build step."""
    return "\n".join((Path(__file__).parent / name).read_text(encoding="utf-8") for name in names)


PLAYER_JS = source(
    *("dom.js", "rows.js", "motion.js", "chart.js", "picture.js"),
    *("saving.js", "lecture.js", "words.js", "address.js", "player.js"),
)


def vega_bundle() -> str:
    with _making:
        return _vega_bundle()


@cache
def _vega_bundle() -> str:
    path = user_cache_path("mpbil") / f"vega-{version('vl-convert-python')}.js"
    if path.exists():
        return path.read_text(encoding="utf-8")
    made = subprocess.run([sys.executable, "-c", _MAKE_BUNDLE], capture_output=True, check=True)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{threading.get_native_id()}")
        draft.write_bytes(made.stdout)
        draft.replace(path)
    except OSError:
        pass  # With a read-only home, each start makes the bundle again.
    return made.stdout.decode()
