"""A map of the hills of a bit problem. It is drawn from the answers, which no search can see."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mpbil.binary import TargetSet, elimination_scores
from mpbil.core import Bits, Floats, Ints
from viz.charts.board import across
from viz.charts.images import DEPTH, heat_image
from viz.charts.marks import RELIEF, contours, tiles
from viz.charts.palette import GREEN, GREY, NAVY
from viz.charts.panel import HIDDEN, Columns, Layer, Marks, Panel, Span
from viz.text import Phrase

FEW_TARGETS = 12  # up to here each target has its picture and its hill on the map
_SOFTNESS = 0.12  # a target's pull falls e times with each such share of the bits that differs
_SHARES = np.linspace(0.5, 1, 11)  # of bits equal to a target, from random strings up to it
_REACH: Span = (-1.56, 1.56)
APART = _REACH[1] - _REACH[0] + 0.3  # the centres of two maps side by side
_GRID = 72


class HillMap:
    """The targets stand on a circle, and a string lies at their mean, weighted by its matches."""

    def __init__(self, targets: TargetSet) -> None:
        self.targets, count = targets, len(targets)
        self.anchors = np.empty((count, 2))
        order = _tour(targets.distances)
        # Like targets stand closer together, but never so close that their pictures touch.
        gaps = targets.distances[order, np.roll(order, -1)] + 1.0
        gaps = 0.5 / count + 0.5 * gaps / gaps.sum()
        angles = 2 * np.pi * (gaps.cumsum() - gaps)
        self.anchors[order] = np.column_stack([np.sin(angles), np.cos(angles)])
        # Among many targets each must pull harder, or their sum would hold all near the centre.
        self.softness = _SOFTNESS * math.log(80) / math.log(16 * max(count, 5))

    def place(self, vectors: ArrayLike, columns: Ints | slice = slice(None)) -> Floats:
        """(x, y) for each string or vector of probabilities, which may hold only these columns."""
        shares = elimination_scores("proximity", vectors, self.targets.bits[:, columns])
        weights = np.exp(shares / self.softness)
        # The centre pulls as a target at half the bits would, if there are too few to balance.
        ballast = max(0, 3 - len(self.targets)) * math.exp(0.5 / self.softness)
        places: Floats = weights @ self.anchors / (weights.sum(axis=1, keepdims=True) + ballast)
        return places.round(3)

    def dots(self, vectors: ArrayLike, **columns: Any) -> Columns:
        x, y = self.place(vectors).T
        return {"x": x, "y": y, **columns}

    def panel(self, *layers: Layer, name: str = "map", **more: Any) -> Panel:
        few = len(self.targets) <= FEW_TARGETS
        icons = Layer("icons", "tile") if few else Layer("icons", "point", GREY, size=7)
        marks = {**(self._hills() if few else {}), **self.icons(), **more.pop("marks", {})}
        title = more.pop("title", Phrase("board.map"))
        areas = [layer for layer in layers if layer.mark == "polygon"]  # lie under the pictures
        reach = _REACH if few else (-1.15, 1.15)
        return Panel(
            name,
            title,
            HIDDEN,
            HIDDEN,
            reach,
            reach,
            (*RELIEF, *areas, icons, *(layer for layer in layers if layer not in areas)),
            marks,
            phone_height=20,
            equal=True,
            **more,
        )

    def icons(self, found: Bits | None = None) -> dict[str, Columns]:
        """The targets around the map, with those that are found in green."""
        count = len(self.targets)
        found = np.zeros(count, dtype=bool) if found is None else found
        if count > FEW_TARGETS:
            x, y = 1.08 * self.anchors.T
            return {"icons": {"x": x, "y": y, "color": np.where(found, GREEN, GREY).tolist()}}
        size = min(0.5, 3.4 / count)
        x, y = (1.05 + size / 2) * (self.anchors.T / np.abs(self.anchors).max(axis=1) ** 0.4)
        look = {"size": size, "color": [GREEN if seen else NAVY for seen in found]}
        return {"icons": tiles(self.targets.bits, across(self.targets.n_bits), x=x, y=y, **look)}

    def _hills(self) -> dict[str, Columns]:
        """A hill is as high at each distance from its top as a blurred copy of its target there."""
        axis = _REACH[0] + (np.arange(_GRID) + 0.5) * (_REACH[1] - _REACH[0]) / _GRID
        heights = np.zeros((_GRID, _GRID))
        for target in self.targets.bits:
            path = self.place(np.where(target, _SHARES[::-1, None], 1 - _SHARES[::-1, None]))
            radii = np.maximum.accumulate(np.hypot(*(path - path[0]).T))
            apart = np.hypot(axis - path[0, 0], axis[:, None] - path[0, 1])
            heights = np.maximum(
                heights, np.interp(apart, radii * 0.7, np.linspace(1, 0, len(radii)))
            )
        shade = np.where(heights > 0, 0.15 + 0.85 * (1 - heights) ** 1.5, np.nan)
        return {
            "ground": heat_image(shade[::-1], DEPTH, _REACH, _REACH[::-1]),
            "contours": contours(heights, (0.2, 0.4, 0.6, 0.8), _REACH, _REACH),
        }


def side_by_side(left: Panel, right: Panel, name: str) -> Panel:
    """Two maps in one panel. A frame's rows for the right one go through `on_the_right`."""
    layers = (*left.layers, *(replace(each, name=f"{each.name} right") for each in right.layers))
    return replace(
        left,
        name=name,
        xspan=(_REACH[0], _REACH[1] + APART),
        yspan=(_REACH[0], _REACH[1] + 0.35),  # with room for a name over each
        layers=tuple(sorted(layers, key=lambda layer: layer.mark not in ("image", "contour"))),
        marks={**left.marks, **on_the_right(right.marks)},
        phone_height=14,
    )


def on_the_right(marks: Marks) -> dict[str, Columns]:
    return {
        f"{layer} right": {
            name: np.add(column, APART).tolist() if name in ("x", "x2") else column
            for name, column in columns.items()
        }
        for layer, columns in marks.items()
    }


def _tour(distances: Ints) -> list[int]:
    """From the first target, always on to the nearest that is left."""
    order, left = [0], np.ones(len(distances), dtype=bool)
    for _ in range(len(distances) - 1):
        left[order[-1]] = False
        order.append(int(np.where(left, distances[order[-1]], np.inf).argmin()))
    return order
