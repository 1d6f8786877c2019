"""Connected points coincide: from the graph, through its Laplacian, to the eigenvector map."""

from functools import partial
from typing import Any

import numpy as np
lazy from scipy.sparse.csgraph import connected_components

from mpbil.continuous import laplacian
from mpbil.continuous.graph import squared_distances
from mpbil.core import Floats, Ints
from viz.charts import bit_rows as rows
from viz.charts.images import WEIGHT, heat_image, spaced
from viz.charts.palette import BLUE, GREY, GROUP_COLORS, INK, ORANGE, PAPER, RED
from viz.charts.panel import Axis, Columns, Layer, Panel
from viz.scenes import valleys
from viz.scenes.grouping import Subject, map_panel, uses_valleys
from viz.scenes.model import Cue, Frame, Scene
from viz.scenes.plane import cloud_place
from viz.settings import Settings
from viz.text import Phrase

GROUPS = ("points", "lit", "map", "kmeans", "stop", "swarm", "function", "round")
IN_VIEW = ("points", "kernel_width")
STEPS = ("points", "weights", "degrees", "laplacian", "spectrum", "gap", "map", "blocks")
NEAR_ZERO = 1e-3  # an eigenvalue below this share of the spectrum's width counts as a zero
_BY_HAND = 7  # up to this many points, the matrices show their numbers
_MOST_LINKS = 900
_ONE_DOT = 0.2  # places in the map that are closer than this look like one


def scene(settings: Settings) -> Scene:
    if uses_valleys(settings):
        return valleys.scene(settings)
    story = _Story(settings)
    cues = [
        Cue(partial(story.frame, kind), opens=True, event=kind in ("gap", "map")) for kind in STEPS
    ]
    grid = '"plane map" 1.35fr "weights spectrum" 1fr / 1fr 1fr'
    if story.by_hand:
        grid = '"plane weights laplacian" 1.1fr "degrees spectrum map" 1fr / 1fr 1fr 1fr'
    return Scene("eigenvector_map", grid, story.panels(), cues, story.facts)


class _Story:
    def __init__(self, settings: Settings) -> None:
        self.subject = Subject(settings)
        self.embedding, self.graph = self.subject.embedding, self.subject.grouping.graph
        embedding, weights = self.embedding, self.graph.weights
        self.by_hand = len(embedding.points) <= _BY_HAND
        self.lit: Ints | int = -1
        if settings.lit_group:  # The keyboard's way to do what dragging over the map does.
            labels = self.subject.grouping.clustering.labels
            self.lit = np.where(labels == settings.lit_group - 1, GROUP_COLORS.index(RED), -1)
        self.normalised = settings.resolved("laplacian") != "plain"
        self.values = embedding.eigenvalues[: max(2 * embedding.k + 4, 12)]
        degrees = embedding.degrees[embedding.node_of[self.graph.shown]]
        first, second = 0, int(weights[0].argmax())
        ends = embedding.points[self.graph.shown[[first, second]]] / embedding.scale
        scale = np.sqrt(degrees[first] * degrees[second]) if self.normalised else 1
        k, width = embedding.k, 1 if self.normalised else degrees.max()
        self.facts: dict[str, Any] = {
            "groups": k,
            "zero_eigenvalues": int((embedding.eigenvalues <= NEAR_ZERO * width).sum()),
            "dots": _count_dots(self.subject.picture),
            "points": len(embedding.points),
            "dims": embedding.points.shape[1],
            "sigma": embedding.sigma,
            "i": 1,
            "j": int(self.graph.shown[second]) + 1,
            "distance": float(np.linalg.norm(ends[0] - ends[1])),
            "weight": float(weights[first, second]),
            "degree": float(degrees[first]),
            "other_degree": float(degrees[second]),
            "entry": float(-weights[first, second] / (scale or 1)),
            "eigenvalues": self.values.tolist(),
            "below": float(self.values[min(k, len(self.values)) - 1]),
            "above": float(self.values[min(k, len(self.values) - 1)]),
            "next": k + 1,
            "place": tuple(self.subject.picture[0, : max(1, self.subject.axes)]),
        }

    def panels(self) -> list[Panel]:
        subject, count = self.subject, len(self.embedding.points)
        picture = subject.picture
        linked = {"u": picture[:, 0], "v": picture[:, 1], "group": self.lit}
        points = Layer(
            "points", "point", GREY, "eigenvector_map.point", subject.dot, grouped=True, linked=True
        )
        names = Layer("names", "text", PAPER, size=14)
        place = subject.place(self.embedding.points)
        panels = [
            subject.panel(
                "eigenvector_map.plane",
                Layer("weak", "segment", BLUE, size=0.6, opacity=0.25),
                Layer("strong", "segment", BLUE, "eigenvector_map.link", 1.2, opacity=0.6),
                points,
                names,
                marks={"points": {**place, **linked}, "names": self._names(place)},
            ),
            _matrix_panel("weights", count),
            Panel(
                "spectrum",
                Phrase("eigenvector_map.spectrum"),
                Axis("eigenvector_map.index", "whole"),
                Axis(),
                rows.across(len(self.values)),
                (-0.06 * (self.values[-1] or 1), 1.1 * self.values[-1] or 1),
                (
                    Layer("gap", "segment", RED, "eigenvector_map.gap", 3),
                    Layer("values", "point", GREY, size=10),
                    Layer("kept", "point", ORANGE, "eigenvector_map.kept", 13, "diamond"),
                ),
                {"values": {"x": np.arange(len(self.values)) + 1, "y": self.values}},
                phone_height=11,
            ),
            map_panel(
                "eigenvector_map.map",
                Layer(
                    "points",
                    "point",
                    GREY,
                    size=max(11, subject.dot),
                    opacity=0.6,
                    grouped=True,
                    linked=True,
                ),
                marks={"points": {**cloud_place(picture), **linked}},
                flat=subject.axes < 2,
                touch="brush",
            ),
        ]
        if self.by_hand:
            panels += [_matrix_panel("degrees", count), _matrix_panel("laplacian", count)]
        return panels

    def frame(self, kind: str) -> Frame:
        done, weights, k = STEPS.index(kind), self.graph.weights, self.embedding.k
        order = np.arange(len(weights))
        if kind == "blocks":
            order = np.argsort(
                self.subject.grouping.clustering.labels[self.graph.shown], kind="stable"
            )
        marks: dict[str, Any] = {"weights": self._matrix(weights[order][:, order])}
        if done >= STEPS.index("weights"):
            marks["plane"] = self._links()
        if done >= STEPS.index("gap"):
            gap = {"x": k + 0.5, "x2": k + 0.5, "y": self.facts["below"], "y2": self.facts["above"]}
            kept = self.values[:k]
            marks["spectrum"] = {"gap": gap, "kept": {"x": np.arange(len(kept)) + 1, "y": kept}}
        if self.by_hand:
            matrix = np.asarray(laplacian(weights, normalised=self.normalised))
            marks["degrees"] = self._matrix(np.diag(weights.sum(axis=1)))
            marks["laplacian"] = self._matrix(matrix)
        variants = {
            "weights": "neighbours" if self.embedding.self_tuning else kind,
            "laplacian": "normalised" if self.normalised else kind,
            "blocks": "blocks_by_hand" if self.by_hand else kind,
            "gap": kind if self.embedding.k_from_gap else "given_k",
        }
        counters = {**self.subject.counters, "groups": k if done >= STEPS.index("gap") else "?"}
        return Frame(
            variants.get(kind, kind),
            done + 1,
            {**self.facts, "order": " ".join(map(str, order[:_BY_HAND] + 1))},
            counters,
            marks,
            waiting=STEPS[done + 1 :],
        )

    def _matrix(self, matrix: Floats) -> dict[str, Columns]:
        strength = np.sqrt(np.abs(matrix) / (np.abs(matrix).max() or 1))
        span = rows.across(len(self.embedding.points))  # `matrix` may be a sample of them
        marks = {"image": heat_image(strength * (0.55 if self.by_hand else 1), WEIGHT, span, span)}
        if self.by_hand:
            labels = [
                [
                    Phrase("charts.entry" if abs(v) >= 0.005 else "charts.zero", {"value": v})
                    for v in row
                ]
                for row in matrix
            ]
            marks["digits"] = {"y": np.arange(len(matrix)) + 1, "label": labels}
        return marks

    def _links(self) -> dict[str, Columns]:
        weights, place = (
            self.graph.weights,
            self.subject.place(self.embedding.points[self.graph.shown]),
        )
        first, second = np.nonzero(np.triu(weights > 0.05, 1))
        some = spaced(len(first), _MOST_LINKS)
        first, second = first[some], second[some]
        strong = weights[first, second] > 0.3

        def segments(chosen: Ints) -> Columns:
            ends = {f"{axis}2": place[axis][second[chosen]] for axis in "xy"}
            return {"x": place["x"][first[chosen]], "y": place["y"][first[chosen]], **ends}

        return {
            "strong": segments(np.flatnonzero(strong)),
            "weak": segments(np.flatnonzero(~strong)),
        }

    def _names(self, place: dict[str, Any]) -> Columns:
        return {**place, "label": np.arange(len(place["x"])) + 1} if self.by_hand else {}


def _matrix_panel(name: str, count: int) -> Panel:
    layers = Layer("image", "image"), Layer("digits", "text", INK, size=13, cells=("label",))
    axis = Axis(kind="whole")
    spans = rows.across(count), rows.down(count)
    margin = (1.4, 0.3) if count <= _BY_HAND else None
    return Panel(name, Phrase(f"eigenvector_map.{name}"), axis, axis, *spans, layers, margin=margin)


def _count_dots(picture: Floats) -> int:
    """How many separate blots the points make in the picture."""

    some = picture[spaced(len(picture), 500)]
    return int(connected_components(squared_distances(some, some) < _ONE_DOT**2)[0])
