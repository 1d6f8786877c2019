"""Players in one HTML file that needs no server and no network."""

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
<style>body {{ margin: 0; background: light-dark(#ffffff, #11161d); }}</style>
<body>
{body}
<template id="mpbil-template"><style>{css}</style>{markup}</template>
<script type="module">{vega}</script>
<script type="module">{player}</script>
</html>
"""


def embedded(*screens: Mapping[str, Any]) -> str:
    """One player, for the body of a `document`. Several screens are a lecture's scenarios."""
    data = json.dumps(screens, ensure_ascii=False).replace("<", "\\u003c")
    return f'<div class="mpbil-player"><script type="application/json">{data}</script></div>'


def document(title: str, lang: str, body: str) -> str:
    """`body` is HTML, with any number of `embedded` players in it."""
    return _PAGE.format(
        lang=lang,
        title=html.escape(title),
        body=body,
        css=source("player.css"),
        markup=source("player.html"),
        vega=vega_bundle(),
        player=PLAYER_JS + source("offline.js"),
    )


def offline_page(title: str, lang: str, screens: Sequence[Mapping[str, Any]]) -> str:
    return document(title, lang, embedded(*screens))
