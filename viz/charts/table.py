"""A table as a panel, so that it plays, themes and exports like any other picture."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from viz.charts.palette import GREEN, GREY, INK, RED
from viz.charts.panel import HIDDEN, Columns, Key, Layer, Panel
from viz.text import Phrase

ROWS = 18  # that fit at a readable size; a longer table goes on beside itself
_FEW_ROWS = 8
_STYLES = {"✓": "held", "✕": "lost"}


def table_panel(title: Phrase, n_rows: int, keys: tuple[Key, ...] = ()) -> Panel:
    size = 17 if n_rows <= _FEW_ROWS else 15 if n_rows <= ROWS else 13
    layers = (
        Layer("rules", "segment", GREY, size=0.5),
        Layer("blamed", "rect", RED, opacity=0.25),
        Layer("cells", "text", INK, size=size - 1, halo=False, room=32),
        Layer("held", "text", GREEN, size=size + 2),
        Layer("lost", "text", RED, size=size + 2),
    )
    lines = max(min(n_rows, ROWS), 5)
    spans = (0, 1), (lines + 0.5, -0.6)
    return Panel(
        "table", title, HIDDEN, HIDDEN, *spans, layers, keys=keys, phone_height=1.6 * lines + 4
    )


def table_marks(
    header: Sequence[Any],
    widths: Sequence[float],
    rows: Sequence[Sequence[Any]],
    blamed: Sequence[tuple[int, int]] = (),
) -> dict[str, Columns]:
    """`blamed` lists the row and column of each cell to shade."""
    blocks = max(1, -(-len(rows) // ROWS))
    edges = np.concatenate([[0], np.cumsum(widths)]) / sum(widths) / blocks

    def box(row: int, column: int) -> tuple[float, float, int]:
        block, line = divmod(row, ROWS)
        return block / blocks + edges[column], block / blocks + edges[column + 1], line + 1

    cells = [
        (*box(block * ROWS, c)[:2], 0, label)
        for block in range(blocks)
        for c, label in enumerate(header)
    ]
    cells += [(*box(r, c), label) for r, row in enumerate(rows) for c, label in enumerate(row)]
    marks: dict[str, Columns] = {}
    for style in ("cells", "held", "lost"):
        chosen = [
            cell
            for cell in cells
            if (_STYLES.get(cell[3], "cells") if isinstance(cell[3], str) else "cells") == style
        ]
        marks[style] = {
            "x": [(left + right) / 2 for left, right, _, _ in chosen],
            "y": [cell[2] for cell in chosen],
            "label": [cell[3] for cell in chosen],
        }
    left, right, line = np.reshape([box(*cell) for cell in blamed], (-1, 3)).T
    marks["blamed"] = {"x": left, "x2": right, "y": line - 0.5, "y2": line + 0.5}
    heights = np.arange(min(len(rows), ROWS) + 1) + 0.5
    marks["rules"] = {"y": heights, "y2": heights, "x": 0, "x2": 1}
    return marks
