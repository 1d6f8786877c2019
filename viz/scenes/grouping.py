"""What the two grouping scenes share: whose points they are, their panels, files and scripts."""

from functools import cached_property
from typing import Any

import numpy as np

from mpbil.continuous.cluster_steps import Embedding
from mpbil.core import Floats, Ints
from viz.charts.curves import padded
from viz.charts.panel import HIDDEN, Axis, Columns, Layer, Marks, Panel, Span
from viz.knob import Python
from viz.knobs.searches import paper_options
from viz.runs.averaging import average
from viz.runs.clustering import Grouping, cloud_options, cloud_run
from viz.runs.pipeline import pipeline_run
from viz.scenes.answer_key import nearest_minimum
from viz.scenes.plane import FIRST, SECOND, Plane
from viz.scenes.searches_script import preamble, search_call
from viz.settings import Options, Settings
from viz.text import Phrase

_MAP_SPAN = (-1.3, 1.3)
_MOST_STRETCH = 5  # Points that spread further than this one way than the other give up equal axes.


class Subject:
    """The swarm as Harmony Search left it, or a cloud of points."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.plane = Plane(settings) if settings.points == "swarm" else None
        self.counters: dict[str, int] = {}
        if self.plane:
            run, landscape = pipeline_run(settings), self.plane.landscape
            truth = nearest_minimum(landscape, run.embedding.points) if landscape.known else None
            self.grouping = Grouping(run.embedding, run.kmeans, run.groups.clustering, truth)
            self.counters["evaluations"] = run.groups.nfev
        else:
            self.grouping = cloud_run(settings)
        self.embedding = self.grouping.embedding
        self.points, self.labels = self.embedding.points, self.grouping.clustering.labels
        self.size, self.dims = self.points.shape
        self.counters["points"] = self.size
        self.keys = np.arange(self.size)
        self.home = self.place(self.points)
        self.mapped = map_place(self.embedding)
        self.dot = float(np.clip(140 / np.sqrt(self.size), 4, 26))

    @property
    def about(self) -> Phrase | None:
        return self.plane.about if self.plane else None

    @property
    def true_groups(self) -> int:
        """By the answer key; 0 where there is none."""
        if self.plane and self.plane.landscape.known:
            return len(self.plane.landscape.known.minima)
        return 0 if self.grouping.truth is None else int(self.grouping.truth.max()) + 1

    @cached_property
    def example(self) -> int:
        """The point whose sums are shown: well linked, and far from the middle of its links."""
        embedding = self.embedding
        places = embedding.points[embedding.nodes, :2]
        pulls = np.linalg.norm(average(embedding, places) - places, axis=1)
        linked = embedding.degrees >= 0.4 * np.median(embedding.degrees)
        return 0 if self.size < 10 else int(embedding.nodes[(pulls * linked).argmax()])

    def recovered(self, labels: Ints) -> int:
        """True groups that came out as one group of their own, give or take a tenth."""
        truth = self.grouping.truth
        assert truth is not None
        counts = np.zeros((self.true_groups + 1, labels.max() + 1), dtype=int)
        np.add.at(counts, (truth, labels), 1)
        counts = counts[:-1]  # the last row holds the points of no true group
        most = 0.9 * np.maximum(counts.sum(axis=0), counts.sum(axis=1)[:, None])
        return int(np.count_nonzero((counts >= most) & (counts > 0)))

    def place(self, points: Floats) -> dict[str, Any]:
        """Where points are drawn. Their first two coordinates are enough."""
        if self.plane and self.dims == 1:
            return self.plane.place(points)
        return {"x": points[:, 0], "y": points[:, 1] if self.dims > 1 else np.zeros(len(points))}

    @cached_property
    def view(self) -> tuple[Span, Span]:
        """The part of the plane that the points fill."""
        if self.plane and self.dims == 1:
            return self.plane.xspan, self.plane.yspan
        air = 0.14 if self.size < 20 else 0.11
        return padded(self.home["x"], air), padded(self.home["y"], air)

    @cached_property
    def no_ground(self) -> Marks:
        """Marks that fade the landscape out. With one variable the points lie on it: it stays."""
        if not self.plane or self.dims == 1:
            return {}
        return {layer.name: {} for layer in self.plane.panel("").layers}

    def panel(self, title: str, *layers: Layer, **more: Any) -> Panel:
        if self.plane:
            return self.plane.panel(title, *layers, **more)
        heading = Phrase(title)
        if self.dims > 2:
            heading = Phrase("charts.projected", {"title": heading, "dims": self.dims})
        stretch = np.ptp(self.view[0]) / np.ptp(self.view[1])
        equal = self.dims > 1 and bool(1 / _MOST_STRETCH <= stretch <= _MOST_STRETCH)
        x, y = more.pop("axes", (FIRST, SECOND if self.dims > 1 else HIDDEN))
        usual: dict[str, Any] = {"equal": equal, "phone_height": 20}
        return Panel(more.pop("name", "plane"), heading, x, y, *self.view, layers, **usual | more)

    def columns(self) -> list[str]:
        return [f"x{axis + 1}" for axis in range(self.dims)]

    @property
    def has_script(self) -> bool:
        """A notebook's own function cannot be written out."""
        return not any(isinstance(value, Python) for value in self.settings.changed.values())

    def script(self) -> list[str]:
        """Python that leaves this run's map in `embedding`, and its groups in `clustering`."""
        if not self.plane:
            written = arguments(cloud_options(self.settings, self.points))
            return [
                "import mpbil\n",
                f"points = {self.points.tolist()!r}",
                f"options = dict({written})",
                "embedding = next(mpbil.spectral_clustering_steps(points, **options))",
                "clustering = mpbil.spectral_clustering(points, **options)",
            ]
        options = {**paper_options(self.settings), "rng": self.settings.seed}
        return [
            *preamble(self.settings),
            f"run = {search_call(self.settings, 'find_minima_steps', **options)}",
            "steps = {type(step).__name__: step for step in run}",
            'embedding, clustering = steps["Embedding"], steps["Groups"].clustering',
        ]


def arguments(options: Options) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in options.items())


def map_axes(embedding: Embedding) -> int:
    """The third eigenvector is no part of a map of two groups, nor the second of a map of one."""
    on_picture = np.array_equal(embedding.coordinates, embedding.picture)
    return 2 if on_picture else min(2, embedding.k - 1)


def map_place(embedding: Embedding) -> dict[str, Any]:
    picture = embedding.picture * (np.arange(2) < map_axes(embedding))
    picture /= np.abs(picture).max() or 1
    return {"x": picture[:, 0], "y": picture[:, 1]}


def map_panel(
    title: str, *layers: Layer, marks: Marks | None = None, flat: bool = False, **more: Any
) -> Panel:
    x, y = Axis("charts.second_eigenvector"), HIDDEN if flat else Axis("charts.third_eigenvector")
    yspan = (-0.6, 0.6) if flat else _MAP_SPAN
    return Panel(
        "map",
        Phrase(title),
        x,
        y,
        _MAP_SPAN,
        yspan,
        layers,
        marks or {},
        equal=True,
        phone_height=20,
        **more,
    )


def picked(place: Columns, rows: Ints | list[int] | int) -> dict[str, Any]:
    return {"x": place["x"][rows], "y": place["y"][rows]}


def joining(starts: Columns, ends: Columns) -> dict[str, Any]:
    return {"x": starts["x"], "y": starts["y"], "x2": ends["x"], "y2": ends["y"]}
