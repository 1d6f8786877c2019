"""Connected points coincide: from links, through averaging and eigenvectors, to the map."""

from copy import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from mpbil.continuous import laplacian
from mpbil.continuous.spectral import embed
from mpbil.core import Floats, Ints
from viz.charts.images import spaced
from viz.charts.marks import signed
from viz.charts.panel import Columns, Marks, Panel
from viz.rules import is_own
from viz.runs.averaging import middles, spread_within
from viz.runs.landscape import read_rows
from viz.scenes import map_views as views
from viz.scenes.grouping import Subject, joining, map_axes, picked
from viz.scenes.map_averaging import Averaging
from viz.scenes.map_bridge import Bridge
from viz.scenes.map_frames import MapEasel
from viz.scenes.map_links import Links
from viz.scenes.model import Click, Cue, Frame, Scene, Sheet, Touch
from viz.settings import Settings
from viz.text import Phrase

GROUPS = ("points", "map", "lit", "kmeans", "stop", "swarm", "function")
IN_VIEW = ("points", "kernel_width", "kernel_rule")
NEAR_ZERO = 1e-3  # an eigenvalue below this share of the spectrum's width counts as a zero
_MOST_PAINTED = 4  # of the kept eigenvectors, by number
_TAP = 0.13  # how far around a tap on the map its points light up


def scene(settings: Settings) -> Scene:
    story = _Story(settings)
    links, averaging, bridge = story.links, story.averaging, Bridge(story.easel)

    cue = partial(Cue, opens=True, stop=True)
    rounds = range(1, len(averaging.rounds))
    cues = [
        cue(story.points),
        cue(links.weights),
        cue(links.degrees, stop=story.easel.by_hand),
        cue(averaging.pull, added=True),
        *(
            cue(partial(averaging.averaged, at), added=True, opens=False, stop=at == rounds[-1])
            for at in rounds
        ),
        cue(story.laplacian, stop=story.easel.by_hand),
        cue(story.spectrum),
        *(
            cue(partial(story.painted, at), added=True, opens=at == 1, stop=at == 1)
            for at in story.paintings
        ),
        cue(story.gap, event=True),
        cue(story.entries, added=True, stop=False),
        cue(story.map, event=True),
        cue(story.blocks, stop=story.easel.by_hand),
        *(
            cue(partial(bridge.frame, at), added=True, opens=at == 0, stop=False)
            for at in range(bridge.frames)
        ),
    ]

    def touch(done: Touch) -> Click | None:
        if done.panel == "map":
            return Click({"brush": story.brushed(done), "lit_group": 0})
        if done.kind == "drag" and done.key is not None:
            return Click({"moved": f"{done.key},{done.x:.4g},{done.y:.4g}"}, len(cues) - 1)
        return None

    return Scene(
        "eigenvector_map",
        [*story.panels(), *bridge.panels()],
        cues,
        story.facts,
        sources=(embed,),
        about=story.subject.about,
        touch=touch,
        sheet=story.sheet,
        script=story.script if story.subject.has_script else None,
    )


def trial(settings: Settings) -> dict[str, float]:
    subject = Subject(settings)
    values, k = subject.embedding.eigenvalues, subject.embedding.k
    gap = float(values[k] - values[k - 1]) if 1 < k < len(values) else 0.0
    scored = {"recovered": subject.recovered(subject.labels)} if subject.true_groups else {}
    return {**scored, "eigengap": gap, "groups": k}


class _Story:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.subject = subject = Subject(settings)
        self.embedding = embedding = subject.embedding
        self.easel = MapEasel(subject)
        self.links, self.averaging = Links(self.easel), Averaging(self.easel)
        self.normalised = settings.resolved("laplacian") != "plain"
        self.eigenvalues = views.Eigenvalues(embedding, self._original_spectrum())
        self.dots = views.dots(subject.mapped)
        k, found = embedding.k, embedding.eigenvectors.shape[1]
        # The first is the same everywhere. After some that are kept comes the first that is not.
        self.paintings = [at for at in (*range(1, min(k, _MOST_PAINTED)), k) if at < found]
        self.near = NEAR_ZERO * (1 if self.normalised else float(embedding.degrees.max()))
        self.facts: dict[str, Any] = {
            "groups": k,
            "zero_eigenvalues": int((embedding.eigenvalues <= self.near).sum()),
            "dots": int(self.dots.max()) + 1,
            "points": subject.size,
            "sigma": embedding.sigma,
        }
        if subject.true_groups:
            self.facts["recovered"] = subject.recovered(subject.labels)
            self.facts["true_groups"] = subject.true_groups

    def _original_spectrum(self) -> Floats | None:
        if not is_own(self.settings, "kernel_rule"):
            return None
        return Subject(replace(self.settings, kernel_rule=None)).embedding.eigenvalues

    @cached_property
    def _brush(self) -> Floats | None:
        """Its low corner, then its high one."""
        corners = read_rows(self.settings.brush) if self.settings.brush.strip(" _") else np.empty(0)
        return np.sort(corners, axis=0) if corners.shape == (2, 2) else None

    def _lit(self) -> Ints:
        if self._brush is not None:
            return self._inside(self._brush)
        return np.flatnonzero(self.subject.labels == self.settings.lit_group - 1)

    def _inside(self, corners: Floats) -> Ints:
        places = np.column_stack([self.subject.mapped["x"], self.subject.mapped["y"]])
        return np.flatnonzero(((corners[0] <= places) & (places <= corners[1])).all(axis=1))

    def brushed(self, done: Touch) -> str:
        """A touch that holds no point clears the brush."""
        corners = np.sort([[done.from_x, done.from_y], [done.x, done.y]], axis=0)
        corners = (corners + np.array([[-1], [1]]) * _TAP * (done.kind == "click")).round(2)
        written = "_".join(f"{x:g},{y:g}" for x, y in corners)
        return written if len(self._inside(corners)) else ""

    def panels(self) -> list[Panel]:
        subject = self.subject
        matrices = (
            ("weights", "degrees", "laplacian") if self.easel.by_hand else ("weights", "mixed")
        )
        return [
            views.plane_panel(subject),
            views.plane_panel(subject, "inset"),
            self.links.panel(),
            *[views.heights_panel(subject)] * self.averaging.on_heights,
            *(views.matrix_panel(name, subject.size) for name in matrices),
            self.eigenvalues.panel(),
            views.eigenvector_panel(subject),
        ]

    def points(self) -> Frame:
        facts = {"points": self.subject.size, "dims": self.subject.dims}
        return self.easel.frame("points", "points", facts, {"plane": self.easel.plane(ground=True)})

    def laplacian(self) -> Frame:
        """Row i of L x is how far point i lies from its neighbours' mean, times its degree."""
        easel, links = self.easel, self.links
        first, second = links.pair
        facts = {**links.facts, "entry": -links.weight}
        if self.normalised:
            facts["entry"] /= np.sqrt(facts["degree"] * facts["other_degree"]) or 1
        pulls = joining(self.subject.home, self.averaging.means)
        some = spaced(self.subject.size, 400)
        marks: dict[str, Marks] = {
            "plane": easel.plane(pulls={name: column[some] for name, column in pulls.items()})
        }
        kind = "normalised" if self.normalised else "laplacian"
        if not easel.by_hand:
            return easel.frame(kind, "laplacian", facts, marks, seconds=0.8)
        matrix = laplacian(
            views.dense(self.embedding, self.subject.keys), normalised=self.normalised
        )
        rows = views.matrix_rows(matrix, self.subject.keys)
        marks["laplacian"] = {**rows, "boxes": views.box_around(first, second)}
        return easel.frame(kind, "laplacian", facts, marks, ("laplacian", "plane"))

    def spectrum(self) -> Frame:
        facts = {
            **self.facts,
            "near": self.near,
            "eigenvalues": self.eigenvalues.values.tolist()[:5],
        }
        marks = {"spectrum": self.eigenvalues.rows(), "plane": self.easel.plane()}
        kind = "spectrum" + "_plain" * (not self.normalised)
        kind += "_whole" * (self.facts["zero_eigenvalues"] == 1)
        return self.easel.frame(kind, "spectrum", facts, marks, ("spectrum", "plane"))

    def painted(self, index: int) -> Frame:
        vector, labels = self.embedding.eigenvectors[:, [index]], self.subject.labels
        value = float(self.embedding.eigenvalues[index])
        facts = {"number": index + 1, "value": value, "left": 1 - value}
        # Points with hardly a link magnify rounding, so they do not set the scale.
        reach = np.percentile(np.abs(vector), 98) or np.abs(vector).max()
        vector = vector.clip(-reach, reach)
        flat = spread_within(vector, labels) < 0.3 * spread_within(vector, 0 * labels)
        kind = ("flat" if flat else "varied") + "_plain" * (not self.normalised)
        marks = {
            "plane": self.easel.plane(signed(vector[:, 0])),
            "spectrum": self.eigenvalues.rows(index),
        }
        captions = {"plane": Phrase("eigenvector_map.painted", facts)}
        return self.easel.frame(
            kind, "spectrum", facts, marks, ("plane", "spectrum"), captions=captions
        )

    @cached_property
    def _colors(self) -> list[str]:
        return views.blended(self.subject.mapped)

    def entries(self) -> Frame:
        """The points fill the picture again, so that they are seen to fly from it."""
        easel, point, k = self.easel, self.subject.example, self.embedding.k
        row = self.embedding.eigenvectors[point, :k]
        facts = {"i": point + 1, "groups": k, "row": tuple(row / (np.linalg.norm(row) or 1))}
        plane = easel.plane(self._colors, counts=self._counts(self.subject.home, opacity=0))
        marks = {"plane": plane | easel.actor(self.subject.home, point)}
        return easel.frame("entries", "map", facts, marks)

    def gap(self) -> Frame:
        values, k = self.embedding.eigenvalues, self.embedding.k
        below, above = float(values[k - 1]), float(values[min(k, len(values) - 1)])
        facts = {"groups": k, "next": k + 1, "below": below, "above": above, "count": len(values)}
        facts |= {"jump": above - below, "ratio": above / below if below else 0}
        kind = "gap"
        if not self.embedding.k_from_gap:
            kind = "given_k"
        elif k == len(values):
            kind = "no_gap"
        elif self.embedding.self_tuning:
            kind = "gap_ratio" if below else "gap_from_zero"
        marks = {
            "spectrum": self.eigenvalues.rows(kept=True),
            "plane": self.easel.plane(),
        }
        return self.easel.frame(kind, "gap", facts, marks, ("spectrum", "plane"))

    def map(self) -> Frame:
        subject, easel, point = self.subject, self.easel, self.links.pair[0]
        place, axes = subject.mapped, map_axes(self.embedding)
        marks: dict[str, Columns] = {**easel.points(place, self._colors), "names": {}}
        marks["counts"] = self._counts(place)
        if self._brush is not None:
            marks["brush"] = dict(zip(("x", "y", "x2", "y2"), self._brush.ravel(), strict=True))
        facts = {**self.facts, "i": point + 1, "place": tuple(picked(place, point).values())}
        facts["x"] = facts["place"][0]
        kind = ("map_nowhere", "map_line", "map")[axes]
        both = {"map": marks, "plane": easel.plane(self._colors)}
        if len(lit := self._lit()):
            for rows in both.values():
                opacity = np.where(np.isin(subject.keys, lit), 1, 0.12)
                rows["points"] = {**rows["points"], "opacity": opacity}
        return easel.frame(kind, "map", facts, both, ("map", "plane"), seconds=1.2)

    def _counts(self, place: Columns, opacity: float = 1) -> Columns:
        """A label over each dot's points. Unseen on the plane, they fly to the map with them."""
        if self.facts["dots"] > 14:
            return {}
        centres = middles(np.column_stack([place["x"], place["y"]]), self.dots)
        keys = np.arange(len(centres))
        tops = [place["y"][self.dots == dot].max() for dot in keys]
        rows = {"key": keys, "x": centres[:, 0], "y": tops, "label": self._dot_labels()}
        return {**rows, "opacity": opacity}

    def _dot_labels(self) -> list[object]:
        members = [np.flatnonzero(self.dots == dot) + 1 for dot in range(self.facts["dots"])]
        if self.easel.by_hand:
            return [" · ".join(map(str, names)) for names in members]
        return [Phrase("eigenvector_map.count", {"count": len(names)}) for names in members]

    def blocks(self) -> Frame:
        subject, embedding = self.subject, self.embedding
        order = subject.labels.argsort(kind="stable")
        sizes = np.bincount(subject.labels)
        edges = np.r_[0, sizes[sizes > 0].cumsum()] + 0.5
        boxes = {"x": edges[:-1], "y": edges[:-1], "x2": edges[1:], "y2": edges[1:]}
        members = np.eye(len(sizes))[subject.labels[embedding.nodes]]
        inside = (members * (embedding.weights @ members)).sum() / (embedding.degrees.sum() or 1)
        facts = {**self.facts, "inside": float(inside), "boxes": len(edges) - 1}
        marks: dict[str, Marks] = {
            "weights": {**views.weight_rows(embedding, order), "boxes": boxes}
        }
        if self.easel.by_hand:
            marks["plane"] = self.easel.plane(self._colors)
        else:
            marks["mixed"] = views.weight_rows(embedding, subject.keys)
        wrong = subject.true_groups not in (0, facts["boxes"])
        kind = "blocks_miscounted" if wrong else "blocks"
        return self.easel.frame(kind, "map", facts, marks, tuple(marks), seconds=0.8)

    def sheet(self) -> Sheet:
        subject, places = self.subject, self.embedding.coordinates
        header = ["point", *subject.columns(), *(f"map{at + 1}" for at in range(places.shape[1]))]
        rows = zip(subject.keys + 1, subject.points, places, subject.labels + 1, strict=True)
        return Sheet("map", [*header, "group"], ([n, *x, *at, label] for n, x, at, label in rows))

    def script(self) -> str:
        lines = [
            *self.subject.script(),
            'print("eigenvalues:", embedding.eigenvalues.round(4).tolist())',
            'print("groups:", embedding.k)',
            "print(embedding.coordinates.round(3))",
        ]
        return "\n".join(lines) + "\n"
