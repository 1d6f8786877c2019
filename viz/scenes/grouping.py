"""What the two grouping scenes share: whose points they are, and the panels that show them."""

from typing import Any

import numpy as np

from mpbil.core import Floats
from viz.charts.panel import HIDDEN, Axis, Layer, Marks, Panel
from viz.runs.clustering import Grouping, cloud_run
from viz.runs.pipeline import pipeline_run
from viz.scenes.plane import Plane, cloud_panel, cloud_place
from viz.settings import Settings
from viz.text import Phrase

MAP_SPAN = (-1.15, 1.15)


def uses_valleys(settings: Settings) -> bool:
    """Hill-valley grouping builds no graph and runs no k-means, so it has a scene of its own."""
    return settings.points == "swarm" and pipeline_run(settings).round(settings.round).graph is None


class Subject:
    """The swarm as Harmony Search left it, or a cloud of points."""

    def __init__(self, settings: Settings) -> None:
        self.plane = Plane(settings) if settings.points == "swarm" else None
        self.counters: dict[str, Any] = {}
        if self.plane:
            self.round = pipeline_run(settings).round(settings.round)
            graph, groups = self.round.graph, self.round.groups
            assert graph and groups and groups.clustering
            self.grouping = Grouping(graph, self.round.kmeans, groups.clustering)
            made = self.round.improvisations
            self.counters["improvisations"] = made[-1].count if made else 0
        else:
            self.grouping = cloud_run(settings)
        self.embedding = self.grouping.graph.embedding
        self.points = self.embedding.points
        # With two groups or one, the third eigenvector, or the second too, is no part of the map.
        self.axes = min(2, self.embedding.k - 1) if settings.cluster_on != "fiedler" else 2
        self.picture = self.embedding.picture * (np.arange(2) < self.axes)
        self.counters["points"] = len(self.points)
        self.dot = float(np.clip(110 / np.sqrt(len(self.points)), 4, 20))

    def place(self, points: Floats) -> dict[str, Any]:
        return self.plane.place(points) if self.plane else cloud_place(points)

    def panel(self, title: str, *layers: Layer, **more: Any) -> Panel:
        if self.plane:
            return self.plane.panel(title, *layers, **more)
        return cloud_panel(self.points, title, *layers, **more)


def map_panel(
    title: str, *layers: Layer, marks: Marks | None = None, flat: bool = False, **more: Any
) -> Panel:
    axes = Axis("charts.second_eigenvector"), HIDDEN if flat else Axis("charts.third_eigenvector")
    return Panel("map", Phrase(title), *axes, MAP_SPAN, MAP_SPAN, layers, marks or {}, **more)
