"""Answers side by side. Each keeps its place, and the view widens as they appear."""

from collections.abc import Sequence

import numpy as np

from viz.charts.palette import ORANGE
from viz.charts.panel import HIDDEN, Layer, Marks, Panel
from viz.gallery import shapes
from viz.gallery.shapes import Shape, View
from viz.text import Phrase

GAP = 1.14  # from one cell to the next, in cells
MOST_LABELLED = 8  # drawings: in smaller ones, words would not fit


class Wall:
    """Each drawing is centred on zero, `width` wide and 1 high. `shape` is that of the picture."""

    def __init__(self, drawings: Sequence[Sequence[Shape]], width: float, shape: float) -> None:
        self._pitch, self._shape = np.array([width + GAP - 1, -GAP]), shape
        self._cells = _cells(max(1, len(drawings)), shape * GAP / self._pitch[0])
        is_crowded = len(drawings) > MOST_LABELLED
        self.drawings = [
            shapes.moved((s for s in drawing if s.kind != "label" or not is_crowded), place)
            for drawing, place in zip(drawings, self._cells * self._pitch, strict=False)
        ]

    def view(self, count: int) -> View:
        last = self._cells[: max(1, count)].max(axis=0)
        centre, (wide, high) = last * self._pitch / 2, (last + 1) * np.abs(self._pitch)
        half = max(high, wide / self._shape) / 2 * np.array([self._shape, 1])
        (left, bottom), (right, top) = (centre - half).tolist(), (centre + half).tolist()
        return (left, right), (bottom, top)

    def panel(self, name: str, title: Phrase) -> Panel:
        layers = (
            Layer("newest", "rect", ORANGE, opacity=0.35),
            *shapes.layers("answers", timed=True),
            *shapes.layers("trial"),
        )
        marks = shapes.marks("answers", self.drawings)
        view = self.view(len(self.drawings))
        return Panel(name, title, HIDDEN, HIDDEN, *view, layers, marks, equal=True, phone_height=20)

    def newest(self, places: Sequence[int]) -> Marks:
        """A glow behind these answers."""
        centres, half = self._cells[list(places)] * self._pitch, np.abs(self._pitch) / 2 - 0.02
        (x, y), (x2, y2) = (centres - half).T, (centres + half).T
        return {"newest": {"key": list(places), "x": x, "y": y, "x2": x2, "y2": y2}}


def _cells(count: int, columns_per_row: float) -> np.ndarray:
    """(column, row) of each. A full block gains a column or a row, whichever keeps it smaller."""
    cells, columns, rows = [(0, 0)], 1, 1
    while len(cells) < count:
        if (columns + 1) / columns_per_row <= rows + 1:
            cells += [(columns, row) for row in range(rows)]
            columns += 1
        else:
            cells += [(column, rows) for column in range(columns)]
            rows += 1
    return np.array(cells[:count])
