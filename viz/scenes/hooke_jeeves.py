"""Probe, keep, leap, shrink: all the searches, and one of them close up."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mpbil.continuous.steps import Action, HookeJeevesStep
from mpbil.core import Floats
from mpbil.errors import InputError
from viz.charts.images import spaced
from viz.charts.palette import GREY, INK
from viz.charts.panel import Axis, Columns, Layer, Panel
from viz.charts.parallel import parallel_lines, parallel_panel
from viz.runs.pipeline import pipeline_run
from viz.scenes.close_up import CloseUp, close_up_panel
from viz.scenes.model import Click, Cue, Frame, Scene
from viz.scenes.plane import Plane, nearest_minimum, nearest_shown
from viz.settings import Settings
from viz.text import Phrase

GROUPS = ("polish", "search", "kmeans", "map", "stop", "swarm", "function", "round")
IN_VIEW = ("first_step", "pattern_moves")
GRID = '"plane close_up" 1.45fr "plane errors" 1fr / 1.25fr 1fr'
GRID_MANY_DIMS = '"plane close_up" 1.2fr "parallel errors" 1fr / 1.25fr 1fr'
_DWELL = 5  # iterations told probe by probe
_MOST_PATHS = 40
_FLOOR = 1e-16  # of the log scale


def scene(settings: Settings) -> Scene:
    story = _Story(settings)
    cues = [Cue(story.start, opens=True)]
    for index, step in enumerate(story.steps):
        close = story.close_up(index)
        parts = close.parts() if index < _DWELL else []
        for done in range(len(parts)):
            cues.append(Cue(partial(story.part, index, done), done == 0, turn=not story.turning))
        finished = bool((step.actions == Action.DONE).any())
        cues.append(Cue(partial(story.verdict, index), not parts, event=finished))
    cues.append(Cue(story.end, opens=True, event=True))
    panels = story.panels()

    def follow(_: str, x: float, y: float) -> Click:
        return Click(
            {"search": nearest_shown(story.plane.place(story.paths[-1]), panels[0], x, y) + 1}
        )

    name = "turning" if story.turning else "hooke_jeeves"
    grid = GRID_MANY_DIMS if story.landscape.dims > 2 else GRID
    return Scene(name, grid, panels, cues, story.facts, click=follow)


class _Story:
    def __init__(self, settings: Settings) -> None:
        self.plane = Plane(settings)
        self.turning = settings.method == "adaptive"  # whose cross of probes turns and stretches
        self.landscape = landscape = self.plane.landscape
        played = pipeline_run(settings).round(settings.round)
        if not played.groups or not played.searches:
            raise InputError(
                "no_searches", "This round has nothing to polish: no group gave a usable start."
            )
        self.steps, self.spent_before = played.searches, played.groups.nfev
        starts = played.groups.points[played.groups.starts]
        self.followed = min(settings.search, len(starts)) - 1
        self.paths = np.repeat(starts[None], len(self.steps) + 1, axis=0)  # (time, search, dims)
        sizes = np.full(self.paths.shape[:2], np.nan)
        for time, step in enumerate(self.steps, start=1):
            self.paths[time:, step.ids] = step.base
            sizes[time, step.ids] = step.step.max(axis=1)
        self.facts: dict[str, Any] = {
            "searches": len(starts),
            "evaluations": self.steps[-1].nfev - self.spent_before,
            "iterations": self.steps[-1].iteration + 1,
        }
        shrunk = [step for step in self.steps if (step.actions == Action.SHRINK).any()]
        if shrunk:
            row = (shrunk[0].actions == Action.SHRINK).argmax()
            before, after = shrunk[0].step_before[row].max(), shrunk[0].step[row].max()
            self.facts |= {
                "stuck_step": before,
                "next_step": after,
                "step_ratio": after / (before or 1),
            }
        self.errors: Floats = sizes
        if known := landscape.known:
            homes = nearest_minimum(landscape, self.paths[-1], near_only=False)
            self.errors = np.linalg.norm(self.paths - known.minima[homes], axis=2)
            score = known.score(self.paths[-1])
            misses = self.errors[-1]
            arrived = nearest_minimum(landscape, self.paths[-1]) >= 0
            self.facts |= {
                "elsewhere": int((~arrived).sum()),
                "found": int(score.found.sum()),
                "n_minima": len(known.minima),
                "strayed": int((nearest_minimum(landscape, starts, False) != homes)[arrived].sum()),
                "error": float(np.median(misses[arrived] if arrived.any() else misses)),
            }

    def close_up(self, index: int) -> CloseUp:
        """Of the followed search while it lasts, and then of the first that is still going."""
        step = self.steps[index]
        return CloseUp(self.plane, step, int((step.ids == self.followed).argmax()))

    def panels(self) -> list[Panel]:
        some = spaced(self.paths.shape[1], _MOST_PATHS)
        times = np.arange(len(self.paths))
        each = {"series": np.repeat(some, len(times)), "born": np.tile(times, len(some))}
        each["group"] = each["series"]
        errors = np.maximum(self.errors[:, some].T.ravel(), _FLOOR)
        iterations = np.array([0] + [step.iteration + 1 for step in self.steps])
        known = self.landscape.known
        panels = [
            self.plane.panel(
                "hooke_jeeves.plane",
                Layer("paths", "line", size=2.5, grouped=True, timed=True),
                Layer("bases", "point", GREY, "hooke_jeeves.search", 12, grouped=True),
                Layer("followed", "ring", INK, size=32),
                marks={"paths": {**self.plane.place(self.paths[:, some].swapaxes(0, 1)), **each}},
                touch="click",
            ),
            close_up_panel(),
            Panel(
                "errors",
                Phrase("hooke_jeeves.errors" if known else "hooke_jeeves.steps_taken"),
                Axis("hooke_jeeves.iteration", "whole"),
                Axis(kind="log"),
                (0, 1.03 * iterations[-1]),
                (np.nanmin(errors) / 2, np.nanmax(errors) * 2),
                (Layer("lines", "line", size=1.6, grouped=True, timed=True),),
                # A list, since an array would be rounded to the digits that a linear scale shows.
                {"lines": {"x": np.tile(iterations, len(some)), "y": errors.tolist(), **each}},
                margin=(3.6, 1.1),
                phone_height=11,
            ),
        ]
        return panels + [parallel_panel(self.landscape.dims)] * (self.landscape.dims > 2)

    def start(self) -> Frame:
        close = self.close_up(0)
        return self._frame("start", 1, close, 0, 0)

    def part(self, index: int, done: int) -> Frame:
        close = self.close_up(index)
        part = close.parts()[done]
        frame = self._frame(close.kind(part), 3 if part == "leap" else 4, close, index, done + 1)
        facts = {**frame.facts, **close.part_facts(part)}
        return replace(frame, facts=facts, turn=None if self.turning else close.turn(part))

    def verdict(self, index: int) -> Frame:
        close = self.close_up(index)
        line = {Action.MOVE: 5, Action.PATTERN: 5, Action.RETREAT: 6}.get(close.action, 7)
        if self.turning and close.action == Action.SHRINK:
            line = 6
        frame = self._frame(close.action.name.lower(), line, close, index + 1, len(close.parts()))
        action = Phrase("hooke_jeeves.decide" if index < _DWELL else "hooke_jeeves.iterate")
        return replace(frame, facts={**frame.facts, "action": action})

    def end(self) -> Frame:
        kind = "end" if self.landscape.known else "end_blind"
        return replace(self.verdict(len(self.steps) - 1), kind=kind, line=2)

    def _frame(self, kind: str, line: int, close: CloseUp, time: int, parts: int) -> Frame:
        bases = self.paths[time]
        marks: dict[str, dict[str, Columns]] = {
            "plane": {
                "bases": {**self.plane.place(bases), "group": np.arange(len(bases))},
                "followed": self.plane.place(bases[close.search]),
            },
            "close_up": close.marks(parts),
        }
        if self.landscape.dims > 2:
            marks["parallel"] = parallel_lines(bases, self.landscape.bounds)
        done: HookeJeevesStep | None = self.steps[time - 1] if time else None
        counters = {
            "iteration": done.iteration + 1 if done else 0,
            "evaluations": done.nfev if done else self.spent_before,
            "searching": len(self.steps[time].ids) if time < len(self.steps) else 0,
        }
        spans = {"close_up": close.spans()}
        waiting = () if time else ("errors",)
        return Frame(
            kind, line, {**self.facts, **close.facts()}, counters, marks, time, spans, waiting
        )
