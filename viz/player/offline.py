"""A walkthrough as one HTML file that plays with no server and no network."""

import html
import json
from collections.abc import Mapping, Sequence
from typing import Any

from viz.player.assets import PLAYER_JS, source, vega_bundle

_PAGE = """<!doctype html>
<html lang="{lang}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>body {{ margin: 0; }} {css}</style>
<body>
{markup}
<script type="application/json" id="walkthrough">{walkthrough}</script>
<script type="module">{vega}</script>
<script type="module">{player}</script>
</html>
"""


def offline_page(title: str, lang: str, walkthrough: Sequence[Mapping[str, Any]]) -> str:
    """`walkthrough` holds the player's data for each scene, with all of its frames."""
    return _PAGE.format(
        lang=lang,
        title=html.escape(title),
        css=source("player.css"),
        markup=source("player.html"),
        walkthrough=json.dumps(walkthrough, ensure_ascii=False).replace("<", "\\u003c"),
        vega=vega_bundle(),
        player=PLAYER_JS + source("offline.js"),
    )
