"""Each coordinate is remembered, nudged or drawn afresh; the swarm gathers, and one stops early."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mpbil.continuous.steps import HarmonyLog, Improvisation, Origin
from mpbil.core import Ints
from viz.charts.curves import curve, head, padded, progress_panel
from viz.charts.images import spaced
from viz.charts.palette import BLUE, GREEN, INK, ORANGE, RED
from viz.charts.panel import Axis, Columns, Layer, Panel
from viz.runs.pipeline import pipeline_run
from viz.scenes.model import Cue, Frame, Scene
from viz.scenes.plane import Plane, nearest_minimum
from viz.settings import Settings
from viz.text import Phrase

GROUPS = ("landscape", "swarm", "function", "round")
IN_VIEW = ("function", "view")
_DWELL = 3  # improvisations told in two presses
_CHAPTER = 50  # frames that "next generation" skips
_MOST_ROWS = 6000  # points that the browser filters for each frame


def scene(settings: Settings) -> Scene:
    story = _Story(settings)
    cues = [Cue(story.start, opens=True)]
    for index, step in enumerate(story.steps):
        if index < _DWELL:
            cues.append(Cue(partial(story.improvise, index)))
        lost = story.occupied is not None and story.occupied[index + 1] < story.occupied[index]
        opens = len(step.candidates) > 1 or (index + 1) % _CHAPTER == 0
        cues.append(Cue(partial(story.judge, index), opens, event=lost))
    cues.append(Cue(story.end, opens=True, event=True))
    grid = '"plane values" 1fr / 1.5fr 1fr'
    if story.curve:
        grid = '"plane progress" 1fr "plane values" 1fr / 1.5fr 1fr'
    return Scene("harmony_search", grid, story.panels(), cues, story.facts, story.curve)


def step_at(settings: Settings, improvisations: int) -> int:
    """The step that shows the memory after this many improvisations."""
    counts = [step.count for step in pipeline_run(settings).round(1).improvisations]
    judged = int(np.searchsorted(counts, improvisations, side="right"))
    return judged + min(judged, _DWELL) if settings.method == "paper" else 0


class _Story:
    """Time is the number of improvisations made."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.plane = settings, Plane(settings)
        self.round = pipeline_run(settings).round(settings.round)
        self.steps, first = self.round.improvisations, self.round.start
        self.size = len(first.memory)
        self.total = self.steps[-1].count if self.steps else 0
        at_start = HarmonyLog(self.size, first.memory, first.values, np.arange(self.size))
        log = self.steps[-1].log if self.steps else at_start
        played = self.size + self.total
        self.points, self.values = log.points[:played], log.values[:played]
        self.slots = log.slots[:played]
        self.times = np.array([0] + [step.count for step in self.steps])
        self.born = np.maximum(np.arange(played) - self.size + 1, 0)
        self.died = self._deaths()
        known = self.plane.landscape.known
        self.occupied = self._occupied() if known else None
        self.curve = None if self.occupied is None else curve(self.times, self.occupied)
        self.facts: dict[str, Any] = {
            "memory": self.size,
            "improvisations": self.total,
            "accepted": int((self.slots[self.size :] >= 0).sum()),
            "memory_rate": settings.resolved("memory_rate"),
            "adjust_rate": settings.resolved("adjust_rate"),
            "box": [tuple(pair) for pair in self.plane.landscape.bounds[:2]],
        }
        if known and self.occupied is not None:
            self.facts |= {"occupied": int(self.occupied[-1]), "n_minima": len(known.minima)}
            self.facts["most_occupied"] = int(self.occupied.max())

    def _deaths(self) -> Ints:
        """When each point left the memory. A rejected one dies as it is born."""
        died = np.where(self.slots < 0, self.born, self.total + 1)
        order = np.argsort(self.slots, kind="stable")
        replaced = (self.slots[order[:-1]] == self.slots[order[1:]]) & (self.slots[order[1:]] >= 0)
        died[order[:-1][replaced]] = self.born[order[1:][replaced]]
        return died

    def _occupied(self) -> Ints:
        homes = nearest_minimum(self.plane.landscape, self.points)
        changes = np.zeros((self.total + 2, homes.max() + 2), dtype=int)  # the last column: no home
        np.add.at(changes, (self.born, homes), 1)
        np.add.at(changes, (self.died, homes), -1)
        return np.asarray((changes.cumsum(axis=0)[self.times, :-1] > 0).sum(axis=1))

    def _memory(self, time: int) -> Ints:
        return np.flatnonzero((self.born <= time) & (time < self.died))

    def panels(self) -> list[Panel]:
        lived = np.flatnonzero(self.died > self.born)
        lived = lived[spaced(len(lived), _MOST_ROWS)]
        swarm = {
            **self.plane.place(self.points[lived]),
            "born": self.born[lived],
            "died": self.died[lived],
        }
        times = self.times[spaced(len(self.times), 150)]
        values = [self.values[self._memory(time)] for time in times]
        worst, best = ([extreme(kept) for kept in values] for extreme in (np.max, np.min))
        panels = [
            self.plane.panel(
                "harmony_search.plane",
                Layer(
                    "swarm",
                    "point",
                    BLUE,
                    "harmony_search.memory",
                    8 if self.size <= 200 else 6,
                    timed=True,
                ),
                Layer("donors", "segment", ORANGE, "harmony_search.donors"),
                Layer("leaving", "point", RED, "harmony_search.leaving", 14, "cross"),
                Layer("candidate", "point", ORANGE, "harmony_search.candidate", 16, "diamond"),
                Layer("batch", "point", ORANGE, size=8, shape="diamond"),
                marks={"swarm": swarm},
            ),
            Panel(
                "values",
                Phrase("harmony_search.values"),
                Axis("harmony_search.improvisations", "whole"),
                Axis(),
                (0, 1.03 * max(1, self.total)),
                padded(worst + best),
                (
                    Layer("worst", "line", RED, "harmony_search.worst", dashed=True, timed=True),
                    Layer("best", "line", GREEN, "harmony_search.best", timed=True),
                    Layer("head", "point", INK, size=8),
                ),
                {"worst": curve(times, worst), "best": curve(times, best)},
                phone_height=11,
            ),
        ]
        if self.curve:
            x, y = Axis("harmony_search.improvisations", "whole"), Axis(kind="whole")
            top = 1.1 * self.facts["n_minima"]
            panels.append(
                progress_panel(Phrase("harmony_search.occupied"), x, y, self.curve, (0, top))
            )
        return panels

    def start(self) -> Frame:
        return self._frame("start", 1, 0, {}, {})

    def improvise(self, index: int) -> Frame:
        facts, marks = self._told(self.steps[index])
        kind = "improvise" if len(self.steps[index].candidates) == 1 else "batch"
        frame = self._frame(kind, 4, index, facts, marks)
        return replace(frame, now=self.steps[index].count - len(self.steps[index].candidates))

    def judge(self, index: int) -> Frame:
        step = self.steps[index]
        facts, marks = self._told(step)
        leaving = np.flatnonzero(
            (self.died > step.count - len(step.candidates)) & (self.died <= step.count)
        )
        marks["leaving"] = self.plane.place(self.points[leaving[self.slots[leaving] >= 0]])
        kind = "accepted" if step.replaced[0] >= 0 else "rejected"
        if len(step.candidates) > 1:
            kind, marks = "batch_judged", {"leaving": marks["leaving"]}
        facts["action"] = Phrase(f"harmony_search.{'compare' if index < _DWELL else 'again'}")
        return self._frame(kind, 6 if kind == "rejected" else 7, index + 1, facts, marks)

    def end(self) -> Frame:
        kind = "end_blind" if self.occupied is None else "end"
        if self.settings.method == "adaptive":
            kind = "end_round" if self.steps else "end_survey"
        return self._frame(kind, 8, len(self.steps), {}, {})

    def _told(self, step: Improvisation) -> tuple[dict[str, Any], dict[str, Columns]]:
        """The facts and marks of a step's first candidate."""
        candidate, origins = step.candidates[0], step.origins[0]
        memory = self._memory(step.count - len(step.candidates))
        by_slot = memory[np.argsort(self.slots[memory])]
        remembered = (origins == Origin.MEMORY) | (origins == Origin.ADJUSTED)
        donors = self.points[by_slot[step.donors[0, :2][remembered[:2]]]]
        lines = [
            Phrase(
                f"harmony_search.origins.{Origin(origins[axis]).name.lower()}",
                {
                    "axis": "₁₂"[axis],
                    "value": candidate[axis],
                    "taken": candidate[axis] - step.nudges[0, axis],
                    "nudge": step.nudges[0, axis],
                    "member": int(step.donors[0, axis]) + 1,
                },
            )
            for axis in range(min(2, len(candidate)))
        ]
        facts = {
            "first": lines[0],
            "second": lines[1] if len(lines) > 1 else "",
            "value": step.candidate_values[0],
            "to_beat": step.to_beat[0],
            "margin": abs(float(step.to_beat[0]) - float(step.candidate_values[0])),
            "count": step.count,
            "batch": len(step.candidates),
            "kept": int((step.replaced >= 0).sum()),
        }
        marks = {
            "candidate": self.plane.place(candidate),
            "donors": self.plane.segments(donors, np.tile(candidate, (len(donors), 1))),
            "batch": self.plane.place(step.candidates[1:]),
        }
        return facts, marks

    def _frame(
        self, kind: str, line: int, index: int, facts: dict[str, Any], plane: dict[str, Columns]
    ) -> Frame:
        time = int(self.times[index])
        values = self.values[self._memory(time)]
        marks = {"plane": plane, "values": head(time, values.max())}
        counters: dict[str, Any] = {
            "improvisations": time,
            "evaluations": self.steps[index - 1].nfev if index else self.round.start.nfev,
        }
        if self.occupied is not None:
            marks["progress"] = head(time, self.occupied[index])
            share = {"part": self.occupied[index], "whole": self.facts["n_minima"]}
            counters["occupied"] = Phrase("counters.of", share)
        # At either end the later stages get the whole run.
        carry = {"stop": time % max(1, self.total)} if self.settings.method == "paper" else {}
        told = {**self.facts, **facts, "worst": values.max(), "best": values.min()}
        return Frame(kind, line, told, counters, marks, time, carry=carry)
