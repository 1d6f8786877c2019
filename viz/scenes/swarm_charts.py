"""The companions of the swarm: its members in order, and how it changes over time."""

from dataclasses import replace
from typing import Any

import numpy as np

from mpbil.core import Ints
from viz.charts.curves import PROGRESS, curve, padded, progress_panel
from viz.charts.images import spaced
from viz.charts.marks import trails
from viz.charts.palette import GREY, INK, NAVY, RED
from viz.charts.panel import Axis, Columns, Layer, Marks, Panel, Span
from viz.runs.swarm import Swarm
from viz.scenes.answer_key import nearest_minimum
from viz.scenes.plane import Plane, View
from viz.text import Phrase

_MOST_COUNTED = 12  # valleys whose members are counted one by one
_MOST_VERTICES = 150
_MOST_BARS = 40
_FULL_HEAP = 105  # the width of the disc that stands for the whole memory
_FIRST_TIMES = 1250
_TIME = Axis("harmony_search.improvisations", "whole")


class SwarmCharts:
    def __init__(self, plane: Plane, swarm: Swarm, times: Ints) -> None:
        self._plane, self._swarm, self._times = plane, swarm, times
        self.over_time: tuple[str, ...] = ("values",)  # the first is the usual companion
        self.facts: dict[str, Any] = {}
        self.occupied: Ints | None = None  # true minima with a member nearby, at each time
        self.curve: Columns | None = None
        self.gathered = -1  # the first time at which nearly all members are by a true minimum
        self._counted = False
        self._yspans: dict[str, Span] = {}
        if known := plane.landscape.known:
            self._near = self._members_near(len(known.minima))
            self.occupied = occupied = (self._near > 0).sum(axis=1)
            self.curve = curve(times, occupied)
            self.gathered = int((self._near.sum(axis=1) >= 0.98 * swarm.size).argmax()) or -1
            self._counted = len(known.minima) <= _MOST_COUNTED
            self.over_time = ("valleys",) * self._counted + (PROGRESS, "values")
            self.facts = {"occupied": int(occupied[-1]), "most_occupied": int(occupied.max())}
            self.facts["n_minima"] = len(known.minima)

    def _members_near(self, minima: int) -> Ints:
        homes = nearest_minimum(self._plane.landscape, self._swarm.points)
        changes = np.zeros((self._swarm.total + 2, minima + 1), dtype=int)  # the last: no home
        np.add.at(changes, (self._swarm.born, homes), 1)
        np.add.at(changes, (self._swarm.died, homes), -1)
        return changes.cumsum(axis=0)[self._times, :-1]

    def lost_for_good(self, index: int) -> bool:
        return bool(((self._near[index - 1] > 0) & ~self._near[index:].any(axis=0)).any())

    def counts(self, index: int) -> Marks:
        """Over each true minimum, how many members are by it: a heap of them looks like one."""
        known = self._plane.landscape.known
        if not known or not self._counted or known.dims > 2:
            return {}
        place, near = self._plane.place(known.minima), self._near[index]
        sizes = (_FULL_HEAP * np.sqrt(near / self._swarm.size)).round()
        groups = np.arange(len(near))  # A heap has the colour of its line in the chart of valleys.
        return {
            "counts": {**place, "label": near},
            "heaps": {**place, "size": sizes, "group": groups},
        }

    def spans(self, time: int) -> dict[str, View]:
        """The time axis doubles as a long run goes on, since most happens early."""
        reach = _FIRST_TIMES * 2 ** np.ceil(np.log2(max(1, time / _FIRST_TIMES)))
        xspan = 0.0, 1.03 * float(max(1, min(reach, self._swarm.total)))
        return {name: (xspan, yspan) for name, yspan in self._yspans.items()}

    def ladder(self, time: int, newcomer: int | None = None) -> Marks:
        """The memory from best to worst as bars, and a new point beside them."""
        members = self._swarm.members(time)
        members = members[self._swarm.values[members].argsort(kind="stable")]
        places = spaced(len(members), _MOST_BARS)
        rows, x = members[places].tolist(), (places + 1.0).tolist()
        latest = self._swarm.size + time - 1
        colors = [GREY] * (len(rows) - 1) + [RED]
        if newcomer is not None:
            rows, x, colors = [*rows, newcomer], [*x, 1.1 * len(members) + 1], [*colors, INK]
        elif time and latest in members:
            rank = int((members == latest).argmax())
            at = int(np.abs(places - rank).argmin())
            rows[at], colors[at] = latest, INK
        low, high = self._first_span()
        heights = self._plane.shown(self._swarm.values[rows]).clip(low, high)
        half = 0.45 * len(members) / len(places)
        bars = {"x": np.array(x) - half, "x2": np.array(x) + half, "y": heights, "y2": low}
        keys = [row if row in (latest, newcomer) else f"bar {at}" for at, row in enumerate(rows)]
        return {"bars": {**bars, "key": keys, "color": colors}}

    def _first_span(self) -> tuple[float, float]:
        return padded(self._plane.shown(self._swarm.values[: self._swarm.size + 3]))

    def panels(self, handed_on: int) -> list[Panel]:
        swarm, some = (
            self._swarm,
            np.union1d(spaced(len(self._times), _MOST_VERTICES), np.arange(len(self._times))[:60]),
        )
        times, xspan = self._times[some], (0, 1.03 * max(1, self._swarm.total))
        held = np.array([swarm.values[swarm.members(time)] for time in times])
        worst, best = self._plane.shown(held.max(axis=1)), self._plane.shown(held.min(axis=1))
        layers = (
            Layer("worst", "line", RED, "harmony_search.worst", timed=True),
            Layer("best", "line", NAVY, "harmony_search.best", timed=True),
            Layer("head", "point", RED, size=8),
        )
        marks = {"worst": curve(times, worst), "best": curve(times, best)}
        title, yspan = Phrase("harmony_search.values"), padded([worst, best])
        charts = [Panel("values", title, _TIME, Axis(), xspan, yspan, layers, marks)]
        whole = Axis(kind="whole")
        if self.curve:
            title, yspan = Phrase("harmony_search.occupied"), (0, 1.1 * self.facts["n_minima"])
            charts.append(progress_panel(title, _TIME, whole, self.curve, yspan))
        if self._counted:
            near = self._near[some].T
            paths = np.stack([np.broadcast_to(times, near.shape), near], axis=2, dtype=float)
            lines = {"lines": trails(paths, times, group=np.arange(len(near)))}
            title, yspan = Phrase("harmony_search.valleys"), (0, 1.05 * max(1, int(near.max())))
            growing = (Layer("lines", "line", size=2.5, timed=True),)
            charts.append(Panel("valleys", title, _TIME, whole, xspan, yspan, growing, lines))
        self._yspans = {chart.name: chart.yspan for chart in charts if chart.name != PROGRESS}
        ladder = Panel(
            "ladder",
            Phrase("harmony_search.ladder"),
            Axis("harmony_search.ranks", "labelled"),
            Axis(),
            (-0.03 * swarm.size, 1.14 * swarm.size + 1.5),
            self._first_span(),
            (Layer("bars", "rect"),),
            phone_height=10,
        )
        return [ladder, *(_offering_hand_on(chart, handed_on) for chart in charts)]


def _offering_hand_on(chart: Panel, handed_on: int) -> Panel:
    line = Layer("handed_on", "segment", INK, "harmony_search.handed_on", dashed=True)
    low, high = chart.yspan
    rows = {"x": handed_on, "x2": handed_on, "y": low, "y2": high} if handed_on else {}
    return replace(
        chart,
        layers=(*chart.layers, line),
        marks={**chart.marks, "handed_on": rows},
        touch="click",
        invite=Phrase("harmony_search.invite"),
        phone_height=11,
    )
