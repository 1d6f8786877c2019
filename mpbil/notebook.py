"""Any stage of the app in a notebook, on your own function, fitness or operator."""

import html
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mpbil.commands.app import find_the_app
lazy from viz import playing

FRAME_HEIGHT = 620  # pixels


@dataclass(frozen=True)
class Playback:
    """One page of HTML that holds the player and all its frames, and needs no network."""

    page: str = field(repr=False)
    facts: dict[str, Any]  # how the run ended

    def _repr_html_(self) -> str:
        # In a frame, the player's keys and styles stay apart from the notebook's.
        return (
            f'<iframe srcdoc="{html.escape(self.page)}" title="mpbil" allow="fullscreen" '
            f'style="width: 100%; height: {FRAME_HEIGHT}px; border: 0"></iframe>'
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self.page, encoding="utf-8")


def play(
    stage: str,
    *,
    func: Callable[..., Any] | str | None = None,
    bounds: Any = None,
    fitness: Callable[..., Any] | str | None = None,
    **keys: Any,
) -> Playback:
    """Run a stage, such as "pbil" or "pipeline", and show it in the player.

    `func` with `bounds` is as in `find_minima`, and `fitness` with `n_bits` as in `multi_pbil`.
    Other keywords are the keys of links, or the rules `update`, `elimination`, `sharing` and
    `kernel`, as functions or as formulas.
    """
    find_the_app()
    return Playback(*playing.page_and_facts(stage, func, bounds, fitness, keys))
