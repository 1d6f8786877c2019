"""The four stages as one motion of the same points, and where each true minimum was lost."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mpbil.continuous.paper import scatter_group_polish
from viz.charts.images import spaced
from viz.charts.palette import INK, NAVY, ORANGE, RED
from viz.charts.panel import HIDDEN, Columns, Layer, Marks, Panel
from viz.charts.parallel import parallel_lines, parallel_panel
from viz.charts.table import ROWS, table_marks, table_panel
from viz.knobs.searches import handed_on_early, paper_options
from viz.runs.landscape import landscape_of
from viz.runs.pipeline import pipeline_run
from viz.runs.stretch import stretch
from viz.scenes.grouping import map_panel, map_place
from viz.scenes.ledger import Ledger
from viz.scenes.model import Cue, Frame, Scene, Sheet
from viz.scenes.plane import Plane
from viz.scenes.searches_script import script_of, search_call
from viz.settings import Settings
from viz.text import Phrase

GROUPS = ("function", "swarm", "stop", "map", "kmeans", "polish")
IN_VIEW = ("function", "method")
_MOST_POINTS = 1500
_MOST_NUMBERED = 18


def scene(settings: Settings) -> Scene:
    story = _Story(settings)
    cue = partial(Cue, opens=True, stop=True)
    cues = [
        cue(story.scatter, added=True),
        cue(story.swarm),
        cue(story.map),
        cue(story.cluster, added=True),
        cue(story.groups),
        cue(story.polish, event=True),
        cue(story.end, event=True),
    ]

    def lines() -> list[str]:
        call = search_call(settings, "find_minima", **paper_options(settings), rng=settings.seed)
        counted = 'print(len(result.xl), "optima in", result.nfev, "evaluations")'
        return [f"result = {call}", "print(result.xl)", counted, "print(result.message)"]

    return Scene(
        "pipeline",
        story.panels(),
        cues,
        story.facts,
        sources=(scatter_group_polish,),
        about=story.plane.about,
        sheet=story.sheet,
        script=script_of(settings, lines),
    )


class _Story:
    """A mark is a slot of the memory, from the first step to the last."""

    def __init__(self, settings: Settings) -> None:
        # The ledger of an early swarm also runs the whole one.
        early = handed_on_early(settings) if landscape_of(settings).known else 0
        first = early / (early + settings.resolved("improvisations")) if early else 1
        with stretch(0, first):
            self.plane, self.run = Plane(settings), pipeline_run(settings)
        self.landscape, result, groups = self.plane.landscape, self.run.result, self.run.groups
        with stretch(first, 1):
            self.ledger = Ledger(settings) if self.landscape.known else None
        self.some = np.union1d(spaced(len(groups.points), _MOST_POINTS), groups.starts)
        self.dot = float(np.clip(130 / np.sqrt(len(self.some)), 4, 10))
        self.facts: dict[str, Any] = {
            "memory": self.run.swarm.size,
            "improvisations": self.run.swarm.total,
            "groups": len(np.unique(groups.labels)),
            "k": self.run.embedding.k,
            "searches": len(groups.starts),
            "swarm_cost": groups.nfev,
            "answers": len(result.xl),
            "local": len(result.xl_local),
            "evaluations": result.nfev,
            "value": self.plane.shown(result.fun),
            "success": int(result.success),
            "stop": Phrase(f"stops.{result.stop}"),
            **(self.ledger.facts() if self.ledger else {}),
        }

    def panels(self) -> list[Panel]:
        points = Layer("points", "point", NAVY, size=self.dot, grouped=True)
        marks: dict[str, Columns] = {}
        if self.ledger and len(minima := self.ledger.minima) <= _MOST_NUMBERED:
            labels = np.arange(len(minima)) + 1
            marks["numbers"] = {**self.plane.place(minima), "label": labels}
        if self.landscape.dims > 2:
            marks.pop("numbers", None)  # Minima may hide behind each other.
        plane = self.plane.panel(
            "pipeline.plane",
            Layer("paths", "segment", size=2.5),
            points,
            Layer("merges", "arrow", RED, "pipeline.merged", 4),
            Layer("starts", "point", INK, "pipeline.start", 7),
            Layer("local", "point", ORANGE, "pipeline.local", 12, "triangle-up"),
            Layer("answers", "point", INK, "pipeline.answer", 14, "diamond"),
            Layer("lost", "point", RED, "pipeline.lost", 26, "x"),
            Layer("numbers", "text", size=15, lift=1.5, bold=True),
            marks=marks,
            axes=(HIDDEN, HIDDEN),
        )
        mapped = map_panel(
            "pipeline.map",
            Layer("spokes", "segment", size=1, opacity=0.5),
            replace(points, size=1.4 * self.dot),
            Layer("dots", "ring", INK, "pipeline.group", 32),
        )
        panels = [plane, mapped]
        if self.ledger:
            panels += self.ledger.panels()
        else:
            count = len(self.run.result.xl)
            title = Phrase("pipeline.answers", {"shown": min(count, ROWS), "count": count})
            panels.append(table_panel(title, min(count, ROWS)))
        return panels + [parallel_panel(self.landscape.dims)] * (self.landscape.dims > 2)

    def scatter(self) -> Frame:
        first = self.plane.place(self.run.swarm.points[self.some])
        marks = {"plane": {"points": {**first, "key": self.some}}}
        return self._frame("scatter", "swarm", 0, marks, self.run.swarm.size)

    def swarm(self) -> Frame:
        return self._frame("swarm", "swarm", 1, {"plane": {"points": self._on_plane()}})

    def map(self) -> Frame:
        return self._frame("map", "group", 2, {"map": {"points": self._in_map()}})

    def cluster(self) -> Frame:
        points: Columns = {**self._in_map(), "group": self.run.groups.labels[self.some]}
        labels, place = self.run.groups.labels, map_place(self.run.embedding)
        present = np.unique(labels)
        sizes = np.bincount(labels).clip(1)
        middle = {axis: np.bincount(labels, place[axis]) / sizes for axis in "xy"}
        spokes = {**points, **{f"{axis}2": middle[axis][points["group"]] for axis in "xy"}}
        dots = {axis: middle[axis][present] for axis in "xy"} | {"group": present, "from_size": 90}
        marks = {"points": points, "spokes": spokes, "dots": dots}
        return self._frame("cluster", "group", 2, {"map": marks})

    def groups(self) -> Frame:
        groups = self.run.groups
        chosen = np.isin(self.some, groups.starts)
        points = {**self._on_plane(), "group": groups.labels[self.some]}
        points |= {"size": np.where(chosen, 22, self.dot), "opacity": np.where(chosen, 1, 0.75)}
        marks = {"points": points, "starts": self.plane.place(groups.points[groups.starts])}
        if self.ledger and len((merged := self.ledger.merges())[0]):
            minima, starts = merged
            marks["merges"] = self.plane.segments(self.ledger.minima[minima], groups.points[starts])
            # Colours repeat, so the groups that lost nothing recede.
            points["opacity"] = np.where(np.isin(points["group"], groups.labels[starts]), 1, 0.25)
        return self._frame("groups", "choose", 3, {"plane": marks})

    def polish(self) -> Frame:
        groups, paths = self.run.groups, self.run.paths
        each = {"key": groups.starts, "group": groups.labels[groups.starts]}
        ways = self.plane.segments(paths[0], paths[-1])
        marks = {
            "points": {**self.plane.place(paths[-1]), **each, "size": 18},
            "starts": self.plane.place(paths[0]),
            "paths": {**ways, **each, "from_x2": ways["x"], "from_y2": ways["y"]},
        }
        return self._frame("polish", "polish", 4, {"plane": marks}, self.run.result.nfev)

    def end(self) -> Frame:
        result, place = self.run.result, self.plane.place
        plane = {"answers": place(result.xl), "local": place(result.xl_local)}
        table = self.ledger.table() if self.ledger else self._answers()
        marks: dict[str, Marks] = {"plane": plane, "table": table}
        kind = "end_blind" if not self.ledger else "end_some" if self.facts["missed"] else "end_all"
        if self.landscape.dims > 2:
            marks["parallel"] = parallel_lines(result.xl, self.landscape.bounds)
        frame = self._frame(kind if result.success else "failed", "report", 4, marks, result.nfev)
        if not self.ledger and not len(result.xl):
            return replace(frame, waiting=("map", "table"))
        # The picture is small now: it keeps the answers, and the table numbers the minima.
        marks["plane"] = {**frame.marks["plane"], "numbers": {}, "minima": {}}
        shown = "table", "parallel" if "parallel" in marks else "plane"
        return replace(frame, marks=marks, waiting=("map", "tally"), show=shown)

    def sheet(self) -> Sheet:
        result = self.run.result
        names = [f"x{axis + 1}" for axis in range(self.landscape.dims)]
        kinds = ("global", result.xl, result.funl), ("local", result.xl_local, result.funl_local)
        rows = [
            [kind, *point, self.plane.shown(value)]
            for kind, points, values in kinds
            for point, value in zip(points.tolist(), values.tolist(), strict=True)
        ]
        return Sheet("optima", ["kind", *names, "f"], rows)

    def _on_plane(self) -> Columns:
        return {**self.plane.place(self.run.groups.points[self.some]), "key": self.some}

    def _in_map(self) -> Columns:
        place = map_place(self.run.embedding)
        return {"x": place["x"][self.some], "y": place["y"][self.some], "key": self.some}

    def _answers(self) -> dict[str, Columns]:
        result = self.run.result
        rows = [
            [
                row + 1,
                Phrase("charts.point", {"point": tuple(point[:3]) + ("…",) * (len(point) > 3)}),
                Phrase("charts.precise", {"value": self.plane.shown(result.funl[row])}),
            ]
            for row, point in enumerate(result.xl[:ROWS])
        ]
        return table_marks(["", Phrase("pipeline.point"), Phrase("charts.value")], [1, 8, 4], rows)

    def _frame(
        self, kind: str, line: str, stages: int, marks: dict[str, Any], spent: int | None = None
    ) -> Frame:
        """After this many stages have had their turn."""
        large = "map" if "map" in marks else "plane"
        counters: dict[str, Any] = {"evaluations": spent or self.run.groups.nfev}
        waiting = tuple(name for name in ("map", "table", "parallel") if name not in marks)
        if large == "map":
            marks["plane"] = {"points": self._on_plane()}
        if self.ledger:
            marks["tally"] = self.ledger.tally(stages)
            lost = np.flatnonzero(self.ledger.lost_at < stages)
            crosses = {**self.plane.place(self.ledger.minima[lost]), "key": lost, "from_size": 90}
            crosses["size"] = 14 if "table" in marks or len(lost) > _MOST_NUMBERED else 26
            marks["plane"]["lost"] = crosses
            if stages:
                held = int(self.ledger.held[:, stages - 1].sum())
                counters["held"] = Phrase(
                    "counters.of", {"part": held, "whole": len(self.ledger.held)}
                )
        shown = (large, *("tally",) * bool(self.ledger))
        return Frame(
            kind, line, self.facts, counters, marks, waiting=waiting, show=shown, seconds=1.1
        )
