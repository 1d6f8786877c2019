"""The panels of the eigenvector map's scene, and the rows that fill them."""

from typing import Any

import numpy as np
from PIL.ImageColor import getrgb
lazy from scipy import sparse
lazy from scipy.sparse.csgraph import connected_components

from mpbil.continuous._support.distances import squared_distances
from mpbil.continuous.cluster_steps import Embedding
from mpbil.core import Floats, Ints
from viz.charts.images import SCREEN_ROWS, WEIGHT, heat_image, spaced
from viz.charts.palette import (
    BLUE,
    GREEN,
    GREY,
    INK,
    MIST,
    ORANGE,
    PAPER,
    PINK,
    RED,
    SILVER,
    SKY,
    SLATE,
)
from viz.charts.panel import HIDDEN, Axis, Columns, Layer, Marks, Panel
from viz.scenes.grouping import Subject, joining, map_axes, map_panel, picked
from viz.text import Phrase

BY_HAND = 7  # up to this many points, they have names and the matrices show their numbers
_MOST_LINKS = 1300
_ONE_DOT = 0.2  # places in the map that are closer than this look like one
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_ZERO = -8  # the power of ten at which a logarithmic axis draws an eigenvalue of 0


def _title(name: str) -> Phrase:
    return Phrase(f"eigenvector_map.{name}")


def _point_layers(size: float, *between: Layer) -> tuple[Layer, ...]:
    return (
        Layer("points", "point", SLATE, size=size),
        *between,
        Layer("names", "text", PAPER, size=0.65 * size, bold=True, halo=False),
    )


def plane_panel(subject: Subject, name: str = "plane", **more: Any) -> Panel:
    """With the name "inset" it is the small companion of another picture."""
    dot, width = subject.dot, 1.5 + (subject.size < 20)
    if name == "inset":
        dot, more["axes"] = 0.65 * dot, (HIDDEN, HIDDEN)
    layers = (
        Layer("ghosts", "point", SILVER, "eigenvector_map.ghost", 0.8 * dot, opacity=0.6),
        Layer("links", "segment", SKY, "eigenvector_map.link", 1.2),
        Layer("own_links", "segment", ORANGE),
        *_point_layers(
            dot, Layer("pulls", "arrow", RED, "eigenvector_map.pull", width, halo=False)
        ),
        Layer("actor", "ring", RED, size=1.3 * dot + 8),
        Layer("tags", "text", INK, size=16, bold=True, lift=1.1 + dot / 25),
        Layer("counts", "text", INK, size=16, bold=True, lift=1.3),
        # Unseen, and only in the frames whose points may be moved.
        Layer("handles", "point", RED, size=dot, opacity=0.01, touch="drag"),
    )
    return subject.panel("eigenvector_map.plane", *layers, name=name, keys=(), **more)


def heights_panel(subject: Subject) -> Panel:
    layers = (
        Layer("ghosts", "point", SILVER, size=0.7 * subject.dot),
        Layer("stems", "segment", SILVER, size=0.8, opacity=0.5),
        *_point_layers(subject.dot),
        Layer("pulls", "arrow", INK, size=2.5),
        Layer("actor", "ring", INK, size=subject.dot + 13),
        Layer("tags", "text", INK, size=16, bold=True, lift=1.3),
    )
    spans = (-0.15, 1.15), (-0.04, 1.62)
    return Panel("heights", _title("heights"), HIDDEN, HIDDEN, *spans, layers, phone_height=20)


def eigenvector_panel(subject: Subject) -> Panel:
    return map_panel(
        "eigenvector_map.map",
        *_point_layers(max(13, subject.dot)),
        Layer("counts", "text", INK, size=16, bold=True, lift=1.3, apart=True),
        Layer("brush", "box", INK, "eigenvector_map.lit", 1.5, dashed=True),
        flat=map_axes(subject.embedding) < 2,
        touch="brush",
        invite=_title("invite_brush"),
    )


def kernel_panel(reach: float, top: float) -> Panel:
    layers = (
        Layer("original", "line", GREY, "eigenvector_map.gaussian", 1.5, dashed=True),
        Layer("links", "point", SKY, size=7),
        Layer("pair", "point", ORANGE, size=13),
    )
    x, spans = Axis("eigenvector_map.distance"), ((0, reach), (-0.04 * top, 1.08 * top))
    return Panel("kernel", _title("kernel"), x, Axis(), *spans, layers, phone_height=11)


def matrix_panel(name: str, size: int) -> Panel:
    layers = (
        Layer("image", "image"),
        Layer("paper", "rect", MIST),
        Layer("cells", "rect", BLUE),
        Layer("digits", "text", INK, size=17, halo=False, room=4.4 * size),
        Layer("heads", "text", INK, size=17, bold=True, halo=False, room=3 * size),
        Layer("boxes", "box", ORANGE, size=2.5),
    )
    first = -0.3 if size <= BY_HAND else 0.5 - size / 100
    span = first, size + 0.5 + size / 100
    return Panel(name, _title(name), HIDDEN, HIDDEN, span, span[::-1], layers, equal=True)


def matrix_rows(matrix: Floats, order: Ints, decimals: int = 2) -> dict[str, Columns]:
    """A small matrix in numbers. Cells and headings keep their keys when the order changes."""
    size = len(order)
    slot = order.argsort() + 1
    y, x = slot.repeat(size), np.tile(slot, size)
    entries, keys = matrix.ravel(), np.arange(size * size)
    square = {"key": keys, "x": x - 0.47, "x2": x + 0.47, "y": y - 0.47, "y2": y + 0.47}
    shade = 0.5 * np.abs(entries) / (np.abs(entries).max() or 1)
    digits = [
        Phrase(f"eigenvector_map.entry{decimals}", {"value": value})
        if abs(value) >= 0.5 / 10**decimals
        else Phrase("charts.zero")
        for value in entries.tolist()
    ]
    edge = np.full(size, 0.15)
    heads = {
        "x": np.r_[slot, edge],
        "y": np.r_[edge, slot],
        "label": np.tile(np.arange(size) + 1, 2),
    }
    return {
        "paper": square,
        "cells": {**square, "opacity": shade, "color": np.where(entries < 0, RED, BLUE)},
        "digits": {"key": keys, "x": x, "y": y, "label": digits},
        "heads": heads,
    }


def weight_rows(embedding: Embedding, order: Ints) -> dict[str, Columns]:
    """W with its points in this order: in numbers, or as a picture of evenly spaced rows."""
    if len(order) <= BY_HAND:
        return matrix_rows(dense(embedding, np.arange(len(order))), order, 4)
    weights = dense(embedding, order[spaced(len(order), SCREEN_ROWS)])
    span = 0.5, len(order) + 0.5
    return {"image": heat_image(np.sqrt(weights / (weights.max() or 1)), WEIGHT, span, span)}


def dense(embedding: Embedding, points: Ints) -> Floats:
    nodes = embedding.node_of[points]
    part = embedding.weights[nodes][:, nodes]
    return part if isinstance(part, np.ndarray) else part.toarray()


def weights_of(embedding: Embedding, point: int) -> Floats:
    """A point's row of W, with an entry for each node."""
    row = embedding.weights[[embedding.node_of[point]]]
    return np.ravel(row if isinstance(row, np.ndarray) else row.toarray())


def link_rows(embedding: Embedding, place: Columns) -> Columns:
    weights = embedding.weights
    strong = sparse.triu(sparse.coo_array(weights * (weights > 0.04 * weights.max())), 1)
    some = np.flatnonzero(strong.data)
    some = some[spaced(len(some), _MOST_LINKS)]
    ends = (picked(place, embedding.nodes[nodes[some]]) for nodes in (strong.row, strong.col))
    share = strong.data[some] / (weights.max() or 1)
    crowding = np.clip(400 / max(len(some), 1), 0.45, 1)
    width = 1.2 if len(embedding.points) > 20 else 5
    return {**joining(*ends), "opacity": (crowding * (0.15 + 0.85 * share)).round(2), "size": width}


def own_link_rows(embedding: Embedding, place: Columns, point: int, size: float = 2.5) -> Columns:
    """One point's links, the faint ones too."""
    row = weights_of(embedding, point)
    nodes = np.flatnonzero(row > 5e-3 * row.max())
    nodes = nodes[spaced(len(nodes), 150)]
    others = embedding.nodes[nodes]
    share = (row[nodes] / (row.max() or 1)) ** 0.6
    rows = joining(picked(place, np.full(len(nodes), point)), picked(place, others))
    return {**rows, "key": others, "opacity": share.round(2), "size": size} if len(nodes) else {}


class Eigenvalues:
    """The spectrum as stalks. A neighbour graph's gap is a ratio, so its axis is logarithmic."""

    def __init__(self, embedding: Embedding, original: Floats | None) -> None:
        self.k, self.ratios = embedding.k, embedding.self_tuning
        self.values = embedding.eigenvalues[: max(2 * embedding.k + 2, 10)]
        self.x, self.y = np.arange(len(self.values)) + 1, self._height(self.values)
        self.floor = float(self._height(np.zeros(1))[0])
        self.original = None if original is None else self._height(original[: len(self.x)])

    def _height(self, values: Floats) -> Floats:
        return np.log10(np.maximum(values, 10.0**_ZERO)) if self.ratios else values

    def panel(self) -> Panel:
        size = 14 if len(self.x) <= 14 else 9
        layers = (
            Layer("gap", "rect", RED, "eigenvector_map.gap", opacity=0.16),
            Layer("stalks", "segment", BLUE, size=2.5),
            Layer("original", "ring", GREY, "eigenvector_map.gaussian", size + 2, halo=False),
            Layer("values", "point", BLUE, size=size),
            Layer("current", "ring", INK, size=size + 10),
            Layer("ticks", "yticks"),
        )
        heights = self.y if self.original is None else np.r_[self.y, self.original]
        tall = float(heights.max() - self.floor) or 1
        marks: dict[str, Columns] = {}
        if self.original is not None:
            marks["original"] = {"x": self.x[: len(self.original)], "y": self.original}
        if self.ratios:
            powers = np.arange(_ZERO + 2, heights.max() + 0.3, 2).astype(int)
            labels = [f"10{str(power).translate(_RAISED)}" for power in powers]
            marks["ticks"] = {"y": [_ZERO, *powers], "label": ["0", *labels]}
        axes = (
            Axis("eigenvector_map.index", "whole"),
            Axis(kind="labelled" if self.ratios else "number"),
        )
        spans = (0.4, len(self.x) + 0.6), (self.floor - 0.05 * tall, self.floor + 1.08 * tall)
        title = _title("spectrum_log" if self.ratios else "spectrum")
        return Panel("spectrum", title, *axes, *spans, layers, marks, phone_height=13)

    def rows(self, current: int | None = None, kept: bool = False) -> Marks:
        colors = np.where(self.x <= self.k, ORANGE, SILVER) if kept else BLUE
        points = {"x": self.x, "y": self.y, "color": colors}
        marks: dict[str, Columns] = {
            "values": {**points, "from_y": self.floor},
            "stalks": {**points, "x2": self.x, "y2": self.floor, "from_y": self.floor},
        }
        if current is not None:
            marks["current"] = picked(points, current)
        if kept and self.k < len(self.x):
            below, above = self.y[self.k - 1 : self.k + 1]
            marks["gap"] = {"x": 0.4, "x2": len(self.x) + 0.6, "y": below, "y2": above}
        return marks


def lift_panel() -> Panel:
    layers = (
        Layer("bars", "rect", SILVER),
        Layer("feet", "point", SLATE, size=8),
        Layer("value", "text", RED, size=16, bold=True, lift=0.9, align="right", indent=1),
    )
    x = Axis("eigenvector_map.index", "whole")
    return Panel("lift", _title("lift"), x, HIDDEN, (0, 1), (0, 1), layers, phone_height=11)


def dots(place: Columns) -> Ints:
    """The blot in the picture of the map that each point falls on."""
    some = spaced(len(place["x"]), 500)
    rows = np.column_stack([place["x"], place["y"]])
    blots = connected_components(squared_distances(rows[some], rows[some]) < _ONE_DOT**2)[1]
    nearest: Ints = blots[squared_distances(rows, rows[some]).argmin(axis=1)]
    return nearest


def box_around(row: int, column: int | None, size: int = 0) -> Columns:
    """A frame on one cell of a small matrix, or on a whole row of `size` cells."""
    first, last = (1, size) if column is None else (column + 1, column + 1)
    return {"x": first - 0.5, "x2": last + 0.5, "y": row + 0.5, "y2": row + 1.5}


def blended(place: Columns) -> list[str]:
    """A colour for each place in the map: blue to red across it, and pink to green up it."""
    x, y = place["x"][:, None], place["y"][:, None]
    left, right, down, up, middle = map(np.array, map(getrgb, (BLUE, RED, PINK, GREEN, GREY)))
    tint = np.abs(x) * np.where(x < 0, left, right) + np.abs(y) * np.where(y < 0, down, up)
    strength = np.abs(x) + np.abs(y)
    mixed = (tint + np.maximum(0, 0.6 - strength) * middle) / np.maximum(strength, 0.6)
    return [f"#{bytes(channels).hex()}" for channels in (mixed // 8 * 8).astype(int).tolist()]


def small_number(value: float) -> Phrase:
    if not 0 < value < 1e-4:
        return Phrase("eigenvector_map.value", {"value": value})
    digits, power = f"{value:.1e}".split("e")
    facts = {"digits": float(digits), "power": str(int(power)).translate(_RAISED)}
    return Phrase("eigenvector_map.tiny_value", facts)
