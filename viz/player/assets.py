"""The player's source files, and the copy of Vega that lets it draw with no network."""

from functools import cache
from pathlib import Path


@cache
def source(*names: str) -> str:
    """Files of this folder, joined: a component is one module, and there is no build step."""
    return "\n".join((Path(__file__).parent / name).read_text(encoding="utf-8") for name in names)


PLAYER_JS = source(
    *("dom.js", "rows.js", "motion.js", "chart.js", "picture.js"),
    *("saving.js", "lecture.js", "words.js", "address.js", "player.js"),
)


def vega_bundle() -> str:
    """With the licence notices, which must go wherever the libraries go."""
    return f"/*!\n{source('vega/NOTICES')}*/\n{source('vega/vega.min.js')}"
