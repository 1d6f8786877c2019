"""Assign, then move: centres and their trails, with the same colours on the landscape."""

from functools import partial
from typing import Any

import numpy as np

import mpbil
from mpbil.continuous.cluster_steps import KMeansStep
from mpbil.continuous.graph import squared_distances
from mpbil.core import Floats, Ints
from viz.charts.curves import curve, head, progress_panel
from viz.charts.images import spaced
from viz.charts.palette import GREY, INK, RED
from viz.charts.panel import Axis, Columns, Layer, Panel
from viz.limits import MAX_CLICKS
from viz.runs.clustering import plane_kmeans
from viz.scenes import valleys
from viz.scenes.grouping import Subject, map_panel, uses_valleys
from viz.scenes.model import Click, Cue, Frame, Scene, Turn
from viz.scenes.plane import cloud_place, nearest_minimum, nearest_shown
from viz.settings import Settings
from viz.text import Phrase

GROUPS = ("points", "space", "kmeans", "map", "stop", "swarm", "function", "round")
IN_VIEW = ("init", "k")
GRID = '"map plane" 1.9fr "progress plane" 1fr / 1fr 1.2fr'
_CLOUD_GRID = GRID.replace("1.2fr", "1.75fr")  # about square, so that a ring looks round
_MOST_STEPS = 60
_TRIALS = 50  # random starts behind "how often right?"


def scene(settings: Settings) -> Scene:
    if uses_valleys(settings):
        return valleys.scene(settings)
    story = _Story(settings)
    cues = [
        Cue(partial(story.frame, index), step.phase == "assign", turn=story.has_turn(index))
        for index, step in enumerate(story.steps)
    ]
    cues.append(Cue(story.end, opens=True, event=True))
    panels = story.panels()

    def place_centre(name: str, x: float, y: float) -> Click:
        panel = next(panel for panel in panels if panel.name == name)
        point = nearest_shown(story.places[name], panel, x, y)
        chosen = [*settings.centres.replace("_", " ").split(), str(point)]
        return Click({"centres": "_".join(list(dict.fromkeys(chosen))[-MAX_CLICKS:])}, 0)

    grid = GRID if story.subject.plane else _CLOUD_GRID
    return Scene("kmeans", grid, panels, cues, story.facts, story.curve, place_centre)


class _Story:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.subject = settings, Subject(settings)
        subject, self.space = self.subject, settings.space
        on_plane = self.space == "plane"
        self.grouping = plane_kmeans(settings, subject.grouping) if on_plane else subject.grouping
        self.rows = subject.points if on_plane else subject.embedding.coordinates
        every = self.grouping.kmeans
        self.steps = every if len(every) <= _MOST_STEPS else every[: _MOST_STEPS - 2] + every[-2:]
        self.noise = 1e-20 * float((self.rows**2).sum())
        self.places = {
            "plane": subject.place(subject.points),
            "map": cloud_place(subject.picture),
        }
        self.centres = np.array([self._shown_centres(step) for step in self.steps])
        inertias = [self._shown(step.inertia) for step in self.steps[1:]]
        self.curve = curve(np.arange(1, len(self.steps)), inertias)
        self.movable = settings.points != "swarm" or settings.method == "paper"
        self.facts = self._facts()

    def _shown(self, inertia: float) -> float:
        """Points that coincide but for rounding have no inertia."""
        return inertia if inertia > self.noise else 0.0

    def _shown_centres(self, step: KMeansStep) -> Floats:
        """A centre of the k-dimensional map has no place in its picture, but its points do."""
        place = self.places[self.space]
        shown = np.column_stack([place["x"], place["y"]])
        stand_ins: Floats = shown[squared_distances(step.centres, self.rows).argmin(axis=1)]
        moves = [
            kept for kept in self.steps if kept.phase == "move" and kept.centres is step.centres
        ]
        for group in np.unique(moves[0].labels) if moves else ():
            stand_ins[group] = shown[moves[0].labels == group].mean(axis=0)
        return stand_ins

    def _facts(self) -> dict[str, Any]:
        clustering, subject = self.grouping.clustering, self.subject
        facts: dict[str, Any] = {
            "groups": clustering.k,
            "inertia": self._shown(clustering.inertia),
            "moves": sum(step.phase == "move" for step in self.grouping.kmeans),
            "points": len(self.rows),
            "restarts": len(clustering.inertias),
            "restart": clustering.restart + 1,
            "inertias": sorted(map(self._shown, clustering.inertias)),
            "sizes": np.bincount(clustering.labels, minlength=clustering.k).tolist(),
        }
        truth = self.grouping.truth
        if subject.plane and (known := subject.plane.landscape.known):
            gathered = self.settings.method == "paper"  # An adaptive swarm is still spread out.
            truth = nearest_minimum(subject.plane.landscape, subject.points, near_only=gathered)
            facts["n_minima"] = len(known.minima)
        if truth is not None:
            facts["separated"] = _separated(truth, clustering.labels)
            facts["true_groups"] = facts.get("n_minima", len(np.unique(truth)))
        if self.settings.resolved("init") == "random" and self.rows.size <= 20_000:
            tried = partial(mpbil.kmeans, self.rows, clustering.k, rng=self.settings.seed)
            inertias = tried(init="random", restarts=_TRIALS).inertias
            least = min(tried().inertia, inertias.min())
            facts |= {"trials": _TRIALS, "lucky": int((inertias <= 1.01 * least + 1e-9).sum())}
        return facts

    def panels(self) -> list[Panel]:
        count = self.grouping.clustering.k
        order = np.arange(len(self.steps))
        trails = {
            "x": self.centres[..., 0].T.ravel(),
            "y": self.centres[..., 1].T.ravel(),
            "series": np.repeat(np.arange(count), len(order)),
            "born": np.tile(order, count),
        }
        moving = (
            Layer("trails", "line", INK, "kmeans.trail", 1.5, timed=True),
            Layer("centres", "ring", INK, "kmeans.centre", 21),
            Layer("numbers", "text", INK, size=14, align="left", indent=0.85),
            Layer("asked", "ring", RED, size=15),
        )
        dots = {"plane": self.subject.dot, "map": max(12, self.subject.dot)}

        def layers(name: str) -> tuple[Layer, ...]:
            points = Layer("points", "point", GREY, "kmeans.member", dots[name], grouped=True)
            return (points, *moving) if name == self.space else (points,)

        more: dict[str, Any] = {
            "marks": {"trails": trails},
            "touch": "click" if self.movable else None,
        }
        top = 1.1 * float(self.curve["y"].max()) or 1
        x = Axis("kmeans.half_turns", "whole")
        return [
            map_panel("kmeans.map", *layers("map"), flat=self.subject.axes < 2, **more),
            self.subject.panel("kmeans.plane", *layers("plane"), **more),
            progress_panel(
                Phrase("kmeans.inertia"), x, Axis(), self.curve, (-0.05 * top, top), "line"
            ),
        ]

    def has_turn(self, index: int) -> bool:
        return self.steps[index].phase != "assign" and self.grouping.clustering.k > 1

    def frame(self, index: int) -> Frame:
        step = self.steps[index]
        point = self._contested(step)
        squared = squared_distances(self.rows[[point]], step.centres)[0]
        shift = np.linalg.norm(step.centres - step.centres_before, axis=1)
        facts = {
            **self.facts,
            "point": point + 1,
            "nearest": int(squared.argmin()) + 1,
            "squared": np.sort(squared)[:3].tolist(),
            "changed": step.changed,
            "now": self._shown(step.inertia),
            "centre": int(shift.argmax()) + 1,
            "shift": float(shift.max()),
            "size": int((step.labels == shift.argmax()).sum()),
        }
        marks: dict[str, dict[str, Columns]] = {
            name: {"points": {**place, "group": step.labels}} for name, place in self.places.items()
        }
        centres = cloud_place(self.centres[index])
        marks[self.space] |= {
            "centres": centres,
            "numbers": {**centres, "label": np.arange(len(step.centres)) + 1},
            "asked": {axis: self.places[self.space][axis][point] for axis in "xy"},
        }
        if index:
            marks["progress"] = head(index, self._shown(step.inertia))
        kind: str = step.phase
        if kind == "seed":
            kind = (
                "seed_given"
                if self.settings.centres
                else f"seed_{self.settings.resolved('init') or 'k-means++'}"
            )
        elif kind == "assign" and not step.changed:
            kind = "settled"
        elif kind == "move" and not facts["size"]:
            kind = "jump"
        return Frame(
            kind.replace("k-means++", "spread"),
            {"seed": 1, "assign": 3, "move": 4}[step.phase],
            facts,
            {**self.subject.counters, "groups": len(step.centres)},
            marks,
            index,
            waiting=() if index else ("progress",),
            turn=self._turn(step, point, squared) if self.has_turn(index) else None,
        )

    def end(self) -> Frame:
        last = self.frame(len(self.steps) - 1)
        marks = {**last.marks, self.space: {**last.marks[self.space], "asked": {}}}
        kind = "end_scored" if "separated" in self.facts else "end"
        return Frame(kind, 6, last.facts, last.counters, marks, last.now)

    def _contested(self, step: KMeansStep) -> int:
        """A point whose second nearest centre is about twice as far: no tie, and no giveaway."""
        some = spaced(len(self.rows), 300)
        squared = np.sort(squared_distances(self.rows[some], step.centres), axis=1)
        ratio = squared[:, 0] / np.maximum(squared[:, min(1, squared.shape[1] - 1)], 1e-300)
        return int(some[np.abs(ratio - 0.45).argmin()])

    def _turn(self, step: KMeansStep, point: int, squared: Floats) -> Turn:
        rivals = np.sort(np.argsort(squared, kind="stable")[:3])
        by_hand = self.rows.shape[1] <= 3
        way = "coordinates" if by_hand else "distance"
        options = [
            Phrase(
                f"kmeans.turn.{way}",
                {"centre": int(c) + 1, "at": tuple(step.centres[c]), "squared": squared[c]},
            )
            for c in rivals
        ]
        facts = {
            "point": point + 1,
            "at": tuple(self.rows[point]),
            "squared": squared[rivals].tolist(),
            "nearest": int(squared.argmin()) + 1,
        }
        question = Phrase(f"kmeans.turn.ask_{way}", facts)
        return Turn(
            question, options, int(squared[rivals].argmin()), Phrase("kmeans.turn.why", facts)
        )


def _separated(truth: Ints, labels: Ints) -> int:
    """True groups that k-means mixed with no other, give or take a tenth of their points."""
    counts = np.zeros((truth.max() + 2, labels.max() + 1), dtype=int)  # the last row: no group
    np.add.at(counts, (truth, labels), 1)
    counts = counts[:-1]
    own = counts * (counts >= 0.9 * counts.sum(axis=0))
    return int((own.sum(axis=1) >= np.maximum(1, 0.9 * counts.sum(axis=1))).sum())
