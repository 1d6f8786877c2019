"""Stop paying for a found target: a lifeline for each model, and what elimination saves."""

from copy import replace
from functools import partial
from typing import Any

import numpy as np

from viz.charts import bit_rows as rows
from viz.charts.curves import curve, head, progress_panel
from viz.charts.palette import BLUE, GREEN, GREY, INK, ORANGE, RED
from viz.charts.panel import HIDDEN, Axis, Columns, Layer, Panel
from viz.runs.multi_pbil import MultiPbilRun, multi_pbil_run
from viz.scenes import timeline
from viz.scenes.model import Cue, Frame, Scene
from viz.settings import Settings
from viz.text import Phrase

GROUPS = ("multi", "targets")
IN_VIEW = ("elimination", "elimination_threshold", "preset")
GRID = '"lifelines scores" 2.3fr "progress progress" 1fr / 2.6fr 1fr'
_LINES = {"start": 1, "wave": 1, "generation": 4, "new_optimum": 3, "known_optimum": 3, "end": 1}
_ENDINGS = {
    "new_optimum": (GREEN, "diamond"),
    "known_optimum": (ORANGE, "circle"),
    "eliminated": (RED, "cross"),
}
_LABELLED_ROWS = 40


def scene(settings: Settings) -> Scene:
    story = _Story(settings)
    cues = [
        Cue(
            partial(story.frame, index),
            opens=moment.kind in ("generation", "end"),
            event=moment.kind == "end" or bool(moment.fates),
        )
        for index, moment in enumerate(story.moments)
    ]
    return Scene("elimination", GRID, story.panels(), cues, story.facts, story.curve)


class _Story:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.run = settings, multi_pbil_run(settings)
        self.moments = timeline.moments(self.run)
        self.facts = timeline.run_facts(self.run, settings)
        self.rule = settings.resolved("elimination")
        self.curve = _cost(self.run)
        self.unchecked = None
        if self.rule not in (None, "none"):
            self.unchecked = multi_pbil_run(replace(settings, elimination="none"))
            without = timeline.run_facts(self.unchecked, settings)
            saved = without["evaluations"] - self.facts["evaluations"]
            self.facts |= {
                "saved": saved,
                "saved_percent": 100 * saved / without["evaluations"],
                "evaluations_without": without["evaluations"],
                "found_without": without["found"],
                "lost": without["found"] - self.facts["found"],
            }
        self.last = self.run.snapshots[-1].generation
        self.births, self.deaths = self.run.births, np.full(self.run.n_models, self.last)
        for fate in self.run.fates:
            self.deaths[fate.ending.model_id] = fate.generation

    def panels(self) -> list[Panel]:
        count = self.run.n_models
        size = float(np.clip(260 / count, 5, 13))
        endings = [
            Layer(name, "point", color, f"elimination.{name}", size, shape, timed=True)
            for name, (color, shape) in _ENDINGS.items()
        ]
        cost = _cost(self.unchecked) if self.unchecked else self.curve
        progress = progress_panel(
            Phrase("elimination.cost"),
            Axis("charts.generation", "whole"),
            Axis(),
            self.curve,
            (0, 1.08 * max(cost["y"].max(), self.curve["y"].max())),
            "line",
        )
        xspan = 0, 1.08 * self.last
        if self.unchecked:
            without = Layer("without", "line", RED, "elimination.without", dashed=True)
            marks = {**progress.marks, "without": cost}
            progress = replace(progress, layers=(*progress.layers, without), marks=marks)
        threshold = self.facts["threshold"] or 1
        roomy = count < 60  # More models get thin lines, which lanes would hide.
        lanes = np.arange(count if roomy else 0) + 1
        return [
            Panel(
                "lifelines",
                Phrase("elimination.lifelines"),
                Axis(kind="whole"),
                rows.MODELS,
                xspan,
                rows.down(count),
                (
                    Layer("lanes", "segment", GREY, size=1, opacity=0.3, dashed=True),
                    Layer("lines", "segment", GREY, size=2.5 if roomy else 0.5),
                    Layer("outline", "box", INK, size=1.5),
                    *endings,
                    Layer("labels", "text", size=13, align="left", timed=True),
                ),
                {
                    "lanes": {"x": 0, "x2": xspan[1], "y": lanes, "y2": lanes},
                    **self._endings(xspan[1]),
                },
                phone_height=20,
            ),
            Panel(
                "scores",
                Phrase("elimination.scores"),
                Axis(),
                HIDDEN,
                (0, 1.05),
                rows.down(count),
                (
                    Layer("bars", "rect", BLUE),
                    Layer("line", "segment", INK, "elimination.threshold", dashed=True),
                ),
                {"line": {"x": threshold, "x2": threshold, "y": 0, "y2": count + 1}},
            ),
            replace(progress, xspan=(0, 1.02 * max(self.last, cost["x"].max()))),
        ]

    def frame(self, index: int) -> Frame:
        moment = self.moments[index]
        snapshot = moment.snapshot
        top = int(snapshot.scores.argmax())
        facts = {
            **self.facts,
            **timeline.moment_facts(self.run, moment),
            "nearest_model": int(snapshot.active[top]) + 1,
            "top_score": float(snapshot.scores[top]),
        }
        facts["per_generation"] = facts["active"] * facts["samples"]
        born = np.arange(moment.n_models)
        reach = np.maximum(
            np.minimum(self.deaths[born], moment.generation), self.births[born] + 0.3
        )
        lifelines: dict[str, Columns] = {
            "lines": {"x": self.births[born], "x2": reach, "y": born + 1, "y2": born + 1}
        }
        if len(moment.fates) == 1:
            lifelines["outline"] = {**rows.outline(facts["model"] - 1, self.last * 10), "x": -1}
        scored = moment.kind != "start" and bool(snapshot.scores.any())
        marks = {
            "lifelines": lifelines,
            "scores": {
                "bars": rows.row_bars(snapshot.scores.round(3), snapshot.active) if scored else {}
            },
            "progress": head(moment.generation, timeline.spent(self.run, moment)),
        }
        counters = timeline.counters(self.run, moment)
        waiting = () if scored or moment.found.any() else ("scores",)
        kind, line = self._kind(moment, scored), _LINES.get(moment.kind, 6)
        return Frame(kind, line, facts, counters, marks, index, waiting=waiting)

    def _kind(self, moment: timeline.Moment, scored: bool) -> str:
        if moment.kind == "generation":
            if not scored:
                return "unscored" if self.rule == "none" else "searching"
            return "scored_adaptive" if self.rule in (None, "explained") else "scored"
        if moment.kind == "end":
            ending = timeline.ending_kind(self.run, self.settings)
            return "end_compared" if self.unchecked and ending != "end_as_printed" else ending
        return moment.kind

    def _endings(self, width: float) -> dict[str, Columns]:
        columns: dict[str, dict[str, list[Any]]] = {}
        for index, moment in enumerate(self.moments):
            for fate in moment.fates:
                ending = fate.ending
                place: dict[str, Any] = {"x": fate.generation, "y": ending.model_id + 1}
                place["born"] = index
                label = Phrase("charts.target_name", {"target": fate.target + 1})
                new = {ending.reason if ending.state == "success" else "eliminated": place}
                if self.run.n_models <= _LABELLED_ROWS:
                    new["labels"] = {**place, "x": place["x"] + 0.015 * width, "label": label}
                for layer, row in new.items():
                    for name, value in row.items():
                        columns.setdefault(layer, {}).setdefault(name, []).append(value)
        return dict(columns)


def _cost(run: MultiPbilRun) -> Columns:
    """Evaluations against generations, with each vertex born at its moment."""
    told = [
        (index, moment) for index, moment in enumerate(timeline.moments(run)) if not moment.fates
    ]
    spent = [timeline.spent(run, moment) for _, moment in told]
    return curve([moment.generation for _, moment in told], spent, [index for index, _ in told])
