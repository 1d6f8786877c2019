"""Donors lend their coordinates, the worst member leaves, and the swarm drains into the valleys."""

from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from mpbil.continuous.harmony import gather
from mpbil.core import Floats
from viz.charts.curves import head
from viz.charts.images import spaced
from viz.charts.palette import GREY, INK, NAVY, ORANGE, PINK, RED
from viz.charts.panel import Columns, Layer, Marks, Panel
from viz.knobs.searches import handed_on_early, swarm_options
from viz.player.typeset import Latex
from viz.runs.swarm import swarm_run
from viz.runs.thinning import Thinner
from viz.scenes.model import Click, Cue, Frame, Scene, Sheet, Touch
from viz.scenes.plane import Plane
from viz.scenes.searches_script import script_of, search_call
from viz.scenes.swarm_charts import SwarmCharts
from viz.settings import Settings
from viz.text import Phrase

GROUPS = ("landscape", "swarm", "stop", "function")
IN_VIEW = ("function", "view", "stop")
_DWELL = 3  # improvisations that are told part by part
_PARTS = ("donors", "improvise", "compare")  # before such an improvisation is judged
_CHAPTER = 50  # frames that "skip ahead" passes
_MOST_ROWS = 6000  # points that the browser filters for each frame
_AXIS_COLORS = ORANGE, PINK


def scene(settings: Settings) -> Scene:
    story = _Story(settings)
    last, occupied = len(story.times) - 1, story.charts.occupied
    cues = [Cue(story.start, opens=True)]
    for index in range(1, last + 1):
        first = index == 1
        if index <= _DWELL:
            for part in _PARTS:
                draw = partial(getattr(story, part), index)
                cues.append(Cue(draw, added=part != "improvise", stop=first))
        lost = occupied is not None and bool(occupied[index] < occupied[index - 1])
        draining = index in (last // 6, last // 3, 2 * last // 3)
        tags = ("lost",) * bool(lost and story.charts.lost_for_good(index))
        tags += ("gathered",) * (index == story.charts.gathered)
        draw = partial(story.judge, index)
        cues.append(Cue(draw, index % _CHAPTER == 0, lost, stop=first or draining, tags=tags))
    cues.append(Cue(story.end, opens=True, event=True))

    def hand_on(touch: Touch) -> Click:
        time = int(story.times[np.abs(story.times - touch.x).argmin()])
        time = max(1, time) if time < 0.97 * story.swarm.total else story.swarm.total
        return Click({"stop": time if time < story.swarm.total else 0}, step_at(settings, time))

    def lines() -> list[str]:
        call = search_call(settings, "harmony_search", **swarm_options(settings), rng=settings.seed)
        return [f"result = {call}", "print(result.memory)", "print(result.values)"]

    return Scene(
        "harmony_search",
        [story.panel(), *story.charts.panels(handed_on_early(settings))],
        cues,
        story.facts,
        story.charts.curve,
        sources=(gather,),
        about=story.plane.about,
        touch=hand_on,
        sheet=story.sheet,
        script=script_of(settings, lines),
    )


def step_at(settings: Settings, improvisations: int) -> int:
    """The step that shows the memory after this many improvisations."""
    times = _times_shown(settings.resolved("improvisations"))
    judged = int(np.searchsorted(times, improvisations, side="right")) - 1
    return judged + len(_PARTS) * min(judged, _DWELL)


@cache
def _times_shown(improvisations: int) -> tuple[int, ...]:
    kept = Thinner[int, int](int, most=620, budget=10**10)
    for time in range(1, improvisations + 1):
        kept.add(time)
    return 0, *kept.finish()


class _Story:
    """Time is the number of improvisations made; `index` counts the times that are shown."""

    def __init__(self, settings: Settings) -> None:
        self.plane, self.swarm = Plane(settings), swarm_run(settings)
        self.times = np.array(_times_shown(self.swarm.total))
        self.charts = SwarmCharts(self.plane, self.swarm, self.times)
        self.axes = range(min(2, self.plane.landscape.dims))
        self.facts: dict[str, Any] = {
            "memory": self.swarm.size,
            "improvisations": self.swarm.total,
            "accepted": int((self.swarm.died > self.swarm.born).sum()) - self.swarm.size,
            "memory_rate": settings.resolved("memory_rate"),
            "adjust_rate": settings.resolved("adjust_rate"),
            **self.charts.facts,
        }

    def panel(self) -> Panel:
        swarm = self.swarm
        seen = self.times.searchsorted(swarm.died) > self.times.searchsorted(swarm.born)
        rows = np.flatnonzero(seen)[spaced(int(seen.sum()), _MOST_ROWS)]
        members = self.plane.place(swarm.points[rows])
        members |= {"born": swarm.born[rows], "died": swarm.died[rows]}
        dot = float(np.clip(90 / np.sqrt(swarm.size), 4, 9))
        return self.plane.panel(
            "harmony_search.plane",
            Layer("guides", "segment", size=1.6, dashed=True),
            Layer("heaps", "point", opacity=0.5),
            Layer("swarm", "point", NAVY, "harmony_search.member", dot, timed=True),
            Layer("lent", "arrow", size=3.5),
            Layer("donors", "point", ORANGE, "harmony_search.donor", 17),
            Layer("worst", "ring", RED, "harmony_search.worst", 22),
            Layer("leaving", "point", RED, "harmony_search.leaving", 22, "x"),
            Layer("new", "point", INK, "harmony_search.new", 19, "diamond"),
            Layer("counts", "text", size=19, lift=2.7, bold=True),
            Layer("labels", "text", size=17, bold=True),
            marks={"swarm": members},
        )

    def start(self) -> Frame:
        return self._frame("start", "fill", 0, {}, {})

    def donors(self, index: int) -> Frame:
        row, (xspan, yspan) = self._row(index), (self.plane.xspan, self.plane.yspan)
        lent = self._lent(row)
        across = {"x": [lent[0], xspan[0]], "x2": [lent[0], xspan[1]]}
        up = {"y": [yspan[0], lent[-1]], "y2": [yspan[1], lent[-1]]}
        guides = {name: ends[: len(lent)] for name, ends in (across | up).items()}
        donors = self._donors(row)
        named = [self.plane.variable(axis).source.replace("_1", "₁") for axis in donors["axis"]]
        marks = {
            "guides": {**guides, "color": list(_AXIS_COLORS[: len(lent)])},
            "donors": donors,
            "labels": self._beside(donors, [name.replace("_2", "₂") for name in named]),
        }
        facts = self._sums(row, nudged=False)
        return self._frame("donors", "remember", index - 1, facts, marks, "ladder")

    def improvise(self, index: int) -> Frame:
        row = self._row(index)
        marks = {**self.donors(index).marks["plane"], **self._making(row)}
        line = "draw" if (self.swarm.donors[row, :2] < 0).any() else "nudge"
        frame = self._frame("improvise", line, index - 1, self._sums(row), marks, "ladder")
        return replace(frame, seconds=0.7)

    def compare(self, index: int) -> Frame:
        row = self._row(index)
        pair = [row, self.swarm.rivals[row]]
        places, values = self.plane.place(self.swarm.points[pair]), self._values(pair)
        labels = [Phrase("harmony_search.value", {"value": value}) for value in values]
        marks = {
            "new": self._making(row)["new"],
            "worst": {**self.plane.place(self.swarm.points[pair[1]]), "from_size": 70},
            "labels": self._beside({**places, "color": [INK, RED], "key": pair}, labels),
        }
        frame = self._frame("compare", "compare", index - 1, self._verdict(row), marks, "ladder")
        return replace(
            frame,
            marks={**frame.marks, "ladder": self.charts.ladder(self.times[index - 1], row)},
            counters={**frame.counters, "evaluations": row + 1},
        )

    def judge(self, index: int) -> Frame:
        row = self._row(index)
        marks, facts = self._making(row), self._sums(row) | self._verdict(row)
        accepted = self.swarm.died[row] > self.swarm.born[row]
        leaving = self.swarm.rivals[row] if accepted else row
        gone = self.plane.place(self.swarm.points[leaving])
        marks["leaving"] = {**gone, "key": leaving, "from_size": 40, "to_size": 0}
        if index <= _DWELL:
            marks = {"new": marks["new"], "leaving": marks["leaving"]}
        if not accepted:
            marks["new"] = {**marks["new"], "opacity": 0.4}
        facts["action"] = Phrase(f"harmony_search.{'decide' if index <= _DWELL else 'again'}")
        kind, line = ("accepted", "replace") if accepted else ("rejected", "compare")
        return self._frame(kind, line, index, facts, marks, "ladder" if index <= _DWELL else None)

    def end(self) -> Frame:
        kind = "end" if self.plane.landscape.known else "end_blind"
        return self._frame(kind, "", len(self.times) - 1, {}, {})

    def sheet(self) -> Sheet:
        members = self.swarm.members(self.swarm.total)
        names = [f"x{axis + 1}" for axis in range(self.plane.landscape.dims)]
        rows = np.column_stack([self.swarm.points[members], self._values(members)])
        return Sheet("memory", [*names, "f"], rows.tolist())

    def _row(self, index: int) -> int:
        return self.swarm.size + int(self.times[index]) - 1

    def _values(self, rows: Any) -> Any:
        return self.plane.shown(self.swarm.values[rows])

    def _lent(self, row: int) -> Floats:
        """The drawn coordinates of a new point, before any nudge."""
        donors = self.swarm.donors[row, :2]
        return self.swarm.points[np.where(donors < 0, row, donors), self.axes]

    def _donors(self, row: int) -> dict[str, Any]:
        axes = [axis for axis in self.axes if self.swarm.donors[row, axis] >= 0]
        return {
            **self.plane.place(self.swarm.points[self.swarm.donors[row, axes]]),
            "axis": axes,
            "key": [f"{row} {axis}" for axis in axes],
            "color": [_AXIS_COLORS[axis] for axis in axes],
        }

    def _making(self, row: int) -> dict[str, Columns]:
        """An arrow from each donor to the new point; a fresh coordinate comes in from the edge."""
        point, donors = self.swarm.points[row], self.swarm.donors[row, :2]
        sources = self.swarm.points[donors]
        for axis in np.flatnonzero(donors < 0):
            sources[axis] = point
            if len(donors) > 1:
                sources[axis, 1 - axis] = self.plane.landscape.bounds[1 - axis][0]
        arrows = self.plane.segments(sources, np.tile(point, (len(sources), 1)))
        arrows |= {"from_x2": arrows["x"], "from_y2": arrows["y"]}
        colors = np.where(donors < 0, GREY, _AXIS_COLORS[: len(donors)]).tolist()
        return {
            "donors": self._donors(row),
            "lent": {**arrows, "color": colors, "key": [f"{row} {axis}" for axis in self.axes]},
            "new": {**self.plane.place(point), "key": row, "from_size": 0},
        }

    def _beside(self, marks: Columns, labels: list[Any]) -> Columns:
        """Labels under their marks, or over them if that keeps them apart or inside."""
        y, span = np.asarray(marks["y"]), self.plane.yspan
        over = (y - span[0] < 0.1 * np.ptp(span)) | ((y == y.max(initial=-np.inf)) & (len(y) > 1))
        over &= span[1] - y > 0.08 * np.ptp(span)
        edge = (0.01 if "axis" in marks else 0.08) * np.ptp(self.plane.xspan)
        x = np.clip(marks["x"], self.plane.xspan[0] + edge, self.plane.xspan[1] - edge)
        return {
            **marks,
            "x": x,
            "y": y + np.ptp(span) * np.where(over, 0.05, -0.05),
            "label": labels,
        }

    def _sums(self, row: int, nudged: bool = True) -> dict[str, Any]:
        lines: list[Phrase | str] = []
        for axis, lent in zip(self.axes, self._lent(row), strict=True):
            nudge, value = self.swarm.nudges[row, axis] * nudged, self.swarm.points[row, axis]
            origin = "random" if self.swarm.donors[row, axis] < 0 else "memory"
            if nudge:
                origin = "nudged" if lent + nudge == value else "clipped"
            told = {"name": self.plane.variable(axis), "color": _AXIS_COLORS[axis], "lent": lent}
            told |= {"sign": Latex("-" if nudge < 0 else "+"), "nudge": abs(nudge), "value": value}
            lines.append(Phrase(f"harmony_search.origins.{origin}", told))
        lenders = Phrase(f"harmony_search.lenders.{min(3, self.plane.landscape.dims)}")
        return {"first": lines[0], "second": [*lines, ""][1], "lenders": lenders}

    def _verdict(self, row: int) -> dict[str, Any]:
        new, worst = self._values([row, self.swarm.rivals[row]])
        relation = "<" if new < worst else ">" if new > worst else "="
        # Late in a run the two differ only in their last digits.
        digits = next((n for n in range(4, 17) if f"{new:.{n}g}" != f"{worst:.{n}g}"), 4)
        slots = {name: f"[[{name}:.{digits}g]]" for name in ("new", "worst")}
        source = rf"f = {slots['new']} {relation} \red{{{slots['worst']}}}"
        return {
            "versus": Latex(source, {"new": new, "worst": worst}),
            "count": self.swarm.born[row],
        }

    def _frame(
        self,
        kind: str,
        line: str,
        index: int,
        facts: dict[str, Any],
        plane: Marks,
        companion: str | None = None,
    ) -> Frame:
        time = int(self.times[index])
        values = self.swarm.values[self.swarm.members(time)]
        best, worst = self.plane.shown(np.array([values.min(), values.max()]))
        marks: dict[str, Marks] = {"plane": plane, "values": head(time, worst)}
        counters: dict[str, Any] = {"improvisations": time, "evaluations": self.swarm.size + time}
        if kind == "start" or companion == "ladder":
            marks["ladder"], companion = self.charts.ladder(time), "ladder"
        else:
            marks["plane"] = {**plane, **self.charts.counts(index)}
        if self.charts.occupied is not None:
            marks["progress"] = head(time, self.charts.occupied[index])
            share = {"part": self.charts.occupied[index], "whole": self.facts["n_minima"]}
            counters["occupied"] = Phrase("counters.of", share)
        return Frame(
            kind,
            line,
            {**self.facts, **facts, "best": best, "worst": worst},
            counters,
            marks,
            time,
            self.charts.spans(time),
            waiting=self.charts.over_time if not time else () if companion else ("ladder",),
            show=("plane", companion or self.charts.over_time[0]),
        )
