"""One run of k-means, in the plane or in the map: its panels, and a frame for each half-turn."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np
lazy from scipy.optimize import linear_sum_assignment

import mpbil
from mpbil.continuous._support.distances import squared_distances
from mpbil.continuous.cluster_steps import KMeansStep
from mpbil.core import Floats, Ints
from viz.charts.curves import curve, head, progress_panel
from viz.charts.images import spaced
from viz.charts.palette import INK, PAPER, SLATE, group_color
from viz.charts.panel import HIDDEN, Axis, Columns, Layer, Marks, Panel
from viz.knobs.clustering import placed_centres
from viz.limits import MAX_CLICKS
from viz.runs.clustering import Grouping, starts_crowded
from viz.scenes.grouping import Subject, joining, map_axes, map_panel, picked
from viz.scenes.model import Cue, Frame, Turn
from viz.text import Phrase

_MOST_STEPS = 60
_TRIALS = 50  # random starts behind "how often right?"
_MOST_SPOKES = 400
_PANELS = ("plane", "map", "small_plane", "small_map", "progress")


def centre_rows(place: Columns) -> dict[str, Columns]:
    groups = np.arange(len(place["x"]))
    return {
        "rims": place,
        "centres": {**place, "group": groups},
        "numbers": {**place, "label": groups + 1},
    }


class Act:
    def __init__(self, subject: Subject, space: str, grouping: Grouping) -> None:
        self.subject, self.space, self.grouping = subject, space, grouping
        self.settings, self.k = subject.settings, grouping.clustering.k
        on_plane = space == "plane"
        self.rows = subject.points if on_plane else subject.embedding.coordinates
        self.place = subject.home if on_plane else subject.mapped
        self.drawn_as_is = (
            on_plane and subject.dims <= 2 and not (subject.plane and subject.dims == 1)
        )
        self.looks = np.arange(self.k)  # each group's colour and shape
        every = grouping.kmeans
        self.steps = every if len(every) <= _MOST_STEPS else every[: _MOST_STEPS - 2] + every[-2:]
        self.curve = curve(np.arange(1, len(self.steps)), [step.inertia for step in self.steps[1:]])

    @cached_property
    def facts(self) -> dict[str, Any]:
        clustering, subject = self.grouping.clustering, self.subject
        facts: dict[str, Any] = {
            "groups": self.k,
            "inertia": clustering.inertia,
            "moves": sum(step.phase == "move" for step in self.grouping.kmeans),
            "points": subject.size,
            "restarts": len(clustering.inertias),
            "restart": clustering.restart + 1,
            "sizes": np.bincount(clustering.labels, minlength=self.k).tolist(),
        }
        if subject.true_groups:
            facts["recovered"] = subject.recovered(clustering.labels)
            facts["true_groups"] = subject.true_groups
        if self.settings.init == "random" and self.rows.size <= 20_000:
            tried = partial(mpbil.kmeans, self.rows, rng=self.settings.seed)
            k = min(self.k, len(np.unique(self.rows, axis=0)))
            inertias = tried(k, init="random", restarts=_TRIALS).inertias
            least = min(tried(k).inertia, float(inertias.min()))
            facts |= {"trials": _TRIALS, "lucky": int((inertias <= 1.01 * least + 1e-9).sum())}
        return facts

    def dress_like(self, other: Act) -> None:
        """Give each group the look of the other run's group with which it shares most points."""
        shared = np.zeros((self.k, max(self.k, other.k)))
        np.add.at(shared, (self.grouping.clustering.labels, other.grouping.clustering.labels), 1)
        self.looks = linear_sum_assignment(shared, maximize=True)[1]

    def _color(self, group: int) -> str:
        return group_color(int(self.looks[group]))

    def _dressed(self, rows: Columns) -> Columns:
        if "group" not in rows:
            return rows
        return {**rows, "group": np.append(self.looks, -1)[rows["group"]]}

    def picture(self, name: str, placed: list[int]) -> Panel:
        subject = self.subject
        dot = subject.dot if name == "plane" else max(13, subject.dot)
        centre = max(dot + 4, 24 if self.k <= 6 else 19)
        layers = (
            Layer("cells", "voronoi", opacity=0.13),
            Layer("spokes", "segment", size=1, opacity=0.4),
            Layer("points", "point", SLATE, size=dot, grouped=True),
            Layer("changed", "ring", INK, "kmeans.changed", dot + 4, opacity=0.7, halo=False),
            Layer("placed", "ring", INK, "kmeans.placed", centre + 9, "square", touch="click"),
            Layer("trails", "line", INK, size=2, opacity=0.7),
            Layer("rivals", "segment", INK, size=2, dashed=True),
            Layer("rims", "point", INK, "kmeans.centre", centre + 5),
            Layer("centres", "point", size=centre),
            Layer("numbers", "text", PAPER, size=0.62 * centre, bold=True, halo=False),
            Layer("asked", "ring", INK, size=dot + 16),
            Layer(
                "tag", "text", INK, size=16, bold=True, lift=1.2 + dot / 16 + 0.7 * (name == "map")
            ),
        )
        place = subject.mapped if name == "map" else subject.home
        more: dict[str, Any] = {"marks": {"placed": picked(place, placed)} if placed else {}}
        if self.k <= MAX_CLICKS:
            more |= {"touch": "click", "invite": Phrase("kmeans.invite")}
        if name == "map":
            return map_panel("kmeans.map", *layers, flat=map_axes(subject.embedding) < 2, **more)
        return subject.panel("kmeans.plane", *layers, keys=(), **more)

    def inset(self, name: str, placed: list[int]) -> Panel:
        """The other picture, small: its points and placed centres only."""
        dot = 0.65 * self.subject.dot if name == "plane" else 11
        layers = (
            Layer("points", "point", SLATE, size=dot, grouped=True),
            Layer("placed", "ring", INK, size=dot + 9, shape="square"),
        )
        large = self.picture(name, placed)
        marks = {"placed": large.marks["placed"]} if placed else {}
        quiet: dict[str, Any] = {
            "x": HIDDEN,
            "y": HIDDEN,
            "touch": None,
            "invite": None,
            "phone_height": 11,
        }
        return replace(large, name=f"small_{name}", layers=layers, marks=marks, **quiet)

    def progress(self) -> Panel:
        x = Axis("kmeans.half_turns", "whole")
        return progress_panel(
            Phrase("kmeans.inertia"), x, Axis(), self.curve, self._spans[1], "line"
        )

    @property
    def _spans(self) -> tuple[tuple[float, float], tuple[float, float]]:
        top = 1.1 * float(self.curve["y"].max()) or 1
        return (0, len(self.steps) - 0.7), (-0.05 * top, top)

    def cues(self, added: bool) -> list[Cue]:
        """A lecture stops on the first assignment and the first move, if they have work to do."""
        busy = len(self.steps) > 4
        return [
            Cue(
                partial(self.frame, index),
                step.phase == "assign",
                turn=self._has_turn(step),
                added=added,
                stop=index <= (3 if busy else 1),
            )
            for index, step in enumerate(self.steps)
        ]

    def members(self, name: str, labels: Ints) -> dict[str, Columns]:
        place = self.subject.mapped if name == "map" else self.subject.home
        return {"points": {"key": self.subject.keys, **place, "group": labels}}

    def staged(
        self,
        kind: str,
        line: str,
        facts: Mapping[str, Any],
        marks: Mapping[str, Marks],
        show: tuple[str, ...],
        **more: Any,
    ) -> Frame:
        """The landscape would hide the cells, so it shows only before and after k-means."""
        large = show[0]
        marks = {
            name: {layer: self._dressed(rows) for layer, rows in layers.items()}
            for name, layers in marks.items()
        }
        if line not in ("seed", "result"):
            marks["plane"] = {**self.subject.no_ground, **marks["plane"]}
        small = {name: f"small_{name}" for name in ("plane", "map") if name != large}
        for name in small.keys() & marks.keys():
            marks[small[name]] = {"points": marks.pop(name)["points"]}
        return Frame(
            kind,
            line,
            facts,
            {**self.subject.counters, "groups": self.k},
            marks,
            spans={
                **dict.fromkeys(("plane", "small_plane"), self.subject.view),
                "progress": self._spans,
            },
            waiting=tuple(name for name in _PANELS if name not in marks),
            show=tuple(small.get(name, name) for name in show),
            **more,
        )

    def frame(self, index: int) -> Frame:
        step = self.steps[index]
        marks, facts = self._marks(index), {**self.facts, "now": step.inertia}
        picture = marks[self.space]
        # A move's exercise asks about the point that the next assignment works out.
        point = self._contested(index + (step.phase != "assign"))
        squared = squared_distances(self.rows[[point]], step.centres)[0]
        if step.phase == "seed":
            kind = self._start
        elif step.phase == "assign":
            kind, more = self._assigned(index, point, squared, picture)
            facts |= more
        else:
            kind, more = self._moved(step)
            facts |= more
        turn = self._turn(step, point, squared) if self._has_turn(step) else None
        if turn or kind.startswith("assign"):
            name = Phrase("kmeans.point", {"point": point + 1})
            picture["asked"] = {"key": point, **picked(self.place, point)}
            picture["tag"] = {**picture["asked"], "label": name}
        line = {"settled": "settle", "jump": "jump"}.get(kind, step.phase)
        companion = "progress" if self.space == "plane" else "plane"
        seconds = 0.7 if step.phase == "move" else 0.4
        show = self.space, companion
        return self.staged(kind, line, facts, marks, show, now=index, turn=turn, seconds=seconds)

    def verdict(self) -> Frame:
        last = len(self.steps) - 1
        kind = "end_scored" if "recovered" in self.facts else "end"
        show = self.space, "progress"
        return self.staged(kind, "result", self.facts, self._marks(last), show, now=last)

    @property
    def _start(self) -> str:
        if placed_centres(self.settings):
            return "seed_given"
        if self.space == "plane" and starts_crowded(self.settings):
            return "seed_crowded"
        return "seed_random" if self.settings.init == "random" else "seed_spread"

    def _marks(self, index: int) -> dict[str, dict[str, Columns]]:
        step, centres = self.steps[index], self._centres[index]
        marks = {name: self.members(name, step.labels) for name in {"plane", self.space}}
        place, picture = {"x": centres[:, 0], "y": centres[:, 1]}, marks[self.space]
        picture |= centre_rows(place)
        if self._has_cells:  # They are the last assignment's, until the next one redraws them.
            sites = step.centres_before
            picture["cells"] = (
                {**self.subject.place(sites), "group": np.arange(self.k)} if index else {}
            )
        if index:
            some = spaced(self.subject.size, _MOST_SPOKES)
            spokes = joining(picked(self.place, some), picked(place, step.labels[some]))
            picture["spokes"] = {**spokes, "group": step.labels[some]}
            path = self._centres[: index + 1 : 2].transpose(1, 0, 2)
            series = np.arange(self.k).repeat(path.shape[1])
            picture["trails"] = {
                "x": path[..., 0].ravel(),
                "y": path[..., 1].ravel(),
                "series": series,
            }
            marks["progress"] = {"curve": self.curve, **head(index, step.inertia)}
        return marks

    @cached_property
    def _has_cells(self) -> bool:
        return self.drawn_as_is and (self.subject.dims == 1 or self.picture("plane", []).equal)

    @cached_property
    def _centres(self) -> Floats:
        """A centre of the k-dimensional map has no place in its picture, but its points do."""
        if self.space == "plane":
            places = [self.subject.place(step.centres) for step in self.steps]
            return np.array([np.column_stack([place["x"], place["y"]]) for place in places])
        shown = np.column_stack([self.place["x"], self.place["y"]])
        found: list[Floats] = []
        for step in self.steps:
            if step.phase == "assign":
                found.append(found[-1])
                continue
            found.append(shown[squared_distances(step.centres, self.rows).argmin(axis=1)])
            for group in np.unique(step.labels[step.labels >= 0]):
                found[-1][group] = shown[step.labels == group].mean(axis=0)
        return np.array(found)

    def _switched(self, index: int) -> Ints:
        return np.flatnonzero(self.steps[index].labels != self.steps[index - 1].labels)

    def _contested(self, index: int) -> int:
        """A point that changes side, if any does, with neither a tie nor a giveaway."""
        among = self._switched(index)
        among = among if len(among) else self.subject.keys
        among = among[spaced(len(among), 300)]
        squared = np.sort(squared_distances(self.rows[among], self.steps[index].centres), axis=1)
        ratio = squared[:, 0] / np.maximum(squared[:, min(1, self.k - 1)], 1e-300)
        clear = squared[:, 0] / (squared[:, 0].max() or 1)  # not hidden under its centre
        return int(among[(np.abs(ratio - 0.45) - 0.3 * clear * (ratio < 0.9)).round(6).argmin()])

    def _assigned(
        self, index: int, point: int, squared: Floats, picture: dict[str, Columns]
    ) -> tuple[str, dict[str, Any]]:
        step = self.steps[index]
        own = int(step.labels[point])
        facts: dict[str, Any] = {"changed": step.changed, "point": point + 1, "nearest": own + 1}
        if not step.changed:
            return "settled", facts
        if index > 1:
            picture["changed"] = picked(self.place, self._switched(index))
        rival = int(np.where(np.arange(self.k) == own, np.inf, squared).round(12).argmin())
        ends = {
            "x": self._centres[index, [own, rival], 0],
            "y": self._centres[index, [own, rival], 1],
        }
        picture["rivals"] = joining(picked(self.place, [point, point]), ends)
        clean = np.where(squared < 1e-18 * self.rows.var(axis=0).sum(), 0.0, squared)
        facts |= {"rival": rival + 1, "near": clean[own], "far": clean[rival]}
        facts |= {"own": self._color(own), "other": self._color(rival)}
        if self.k == 1:
            return "alone", facts
        if self.space == "map" or self.subject.dims != 2:
            return "assign_distances", facts
        (facts["dx"], facts["dy"]), (facts["ex"], facts["ey"]) = np.abs(
            self.rows[point] - step.centres[[own, rival]]
        )
        return "assign", facts

    def _moved(self, step: KMeansStep) -> tuple[str, dict[str, Any]]:
        shifts = np.linalg.norm(step.centres - step.centres_before, axis=1)
        shifts[shifts < 1e-9 * self.rows.std(axis=0).max()] = 0
        sizes = np.bincount(step.labels, minlength=self.k)
        centre = int(
            sizes.argmin() if not sizes.all() else (shifts / (shifts.max() or 1)).round(9).argmax()
        )
        facts = {"centre": centre + 1, "size": int(sizes[centre]), "shift": shifts[centre]}
        facts |= {"own": self._color(centre), "mean": tuple(step.centres[centre, :2])}
        facts["sum"] = tuple(self.rows[step.labels == centre, :2].sum(axis=0))
        if not sizes.all():
            return "jump", facts
        if not shifts.any():
            return "stay", facts
        return ("move" if self.space == "plane" and self.subject.dims <= 2 else "move_far"), facts

    def _has_turn(self, step: KMeansStep) -> bool:
        return step.phase != "assign" and self.k > 1

    def _turn(self, step: KMeansStep, point: int, squared: Floats) -> Turn:
        nearest = int(step.cloud.nearest(step.centres, step.labels)[point])
        others = [int(c) for c in squared.round(12).argsort(kind="stable") if c != nearest]
        rivals = sorted([nearest, *others[:2]])
        way = "coordinates" if self.rows.shape[1] <= 3 else "distance"
        options = [
            Phrase(
                f"kmeans.turn.{way}",
                {"centre": c + 1, "at": tuple(step.centres[c]), "squared": squared[c].round(12)},
            )
            for c in rivals
        ]
        facts = {"point": point + 1, "at": tuple(self.rows[point]), "nearest": nearest + 1}
        facts["squared"] = squared[rivals].round(12).tolist()
        question, why = Phrase(f"kmeans.turn.ask_{way}", facts), Phrase("kmeans.turn.why", facts)
        return Turn(question, options, rivals.index(nearest), why)
