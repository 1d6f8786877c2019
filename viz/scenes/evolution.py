"""Models search independently: every probability vector as one row of a live heatmap."""

from functools import partial
from typing import Any

import numpy as np

from mpbil.binary import Generation
from mpbil.core import Floats
from viz.charts import bit_rows as rows
from viz.charts.curves import curve, head, progress_panel
from viz.charts.images import AGREEMENT, PROBABILITY, spaced
from viz.charts.palette import GREEN, GREY, PAPER, PINK
from viz.charts.panel import Axis, Columns, Key, Layer, Panel
from viz.runs.multi_pbil import multi_pbil_run
from viz.scenes import timeline
from viz.scenes.model import Click, Cue, Frame, Scene
from viz.settings import Settings
from viz.text import Phrase

GROUPS = ("heatmap", "multi", "targets")
IN_VIEW = ("preset", "heatmap")
GRID = '"targets progress" 7.2em "models progress" 4em "models history" 1fr / 2.3fr 1fr'
AGREEMENT_KEYS: tuple[Key, ...] = (
    ("■", GREEN, "evolution.agrees"),
    ("□", GREY, "charts.p_half"),
    ("■", PINK, "evolution.disagrees"),
)
_LINES = {"start": 1, "wave": 1, "generation": 4, "new_optimum": 6, "known_optimum": 6}
_LABELLED_ROWS = 40


def scene(settings: Settings) -> Scene:
    story = _Story(settings)
    cues = [
        Cue(
            partial(story.frame, index),
            opens=moment.kind in ("generation", "end"),
            event=moment.kind == "end" or story.is_discovery(index),
        )
        for index, moment in enumerate(story.moments)
    ]

    def follow(_: str, __: float, y: float) -> Click:
        return Click({"model": int(np.clip(round(y), 1, story.run.n_models))})

    return Scene("evolution", GRID, story.panels(), cues, story.facts, story.curve, follow)


class _Story:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.run = settings, multi_pbil_run(settings)
        self.moments = timeline.moments(self.run)
        self.facts = timeline.run_facts(self.run, settings)
        self.n_bits, self.adaptive = self.run.targets.n_bits, settings.preset == "adaptive"
        self.followed = min(settings.model, self.run.n_models) - 1
        spent = [timeline.spent(self.run, moment) for moment in self.moments]
        found = [moment.found.sum() for moment in self.moments]
        self.curve = curve(spent, found, np.arange(len(spent)))
        self.history = self._history()

    def is_discovery(self, index: int) -> bool:
        return bool(index and self.curve["y"][index] > self.curve["y"][index - 1])

    def panels(self) -> list[Panel]:
        run, agreement = self.run, self.settings.heatmap == "agreement"
        tooltip = "evolution.cell_adaptive" if self.adaptive else "evolution.cell"
        cells = ("before", "toward", "learned")
        last = run.snapshots[-1].generation
        return [
            rows.targets_panel(run.targets.bits),
            rows.rows_panel(
                "models",
                Phrase(f"evolution.{self.settings.heatmap}"),
                (run.n_models, self.n_bits),
                Layer("cells", "rect", PAPER, opacity=0, cells=cells, tooltip=tooltip),
                Layer("fates", "text", size=13, align="left", timed=True),
                x=Axis("charts.bit", "whole"),
                y=rows.MODELS,
                keys=AGREEMENT_KEYS if agreement else rows.PROBABILITY_KEYS,
                marks={"fates": self._fates()},
                touch="click",
            ),
            progress_panel(
                Phrase("charts.targets_found"),
                Axis("charts.evaluations"),
                Axis(kind="whole"),
                self.curve,
                (-0.04 * len(run.targets), 1.08 * len(run.targets)),
            ),
            Panel(
                "history",
                Phrase("evolution.history", {"model": self.followed + 1}),
                Axis("charts.bit", "whole"),
                Axis("charts.generation", "whole"),
                rows.across(self.n_bits),
                (last + 0.5, -0.5),
                (Layer("image", "image"), Layer("future", "rect", PAPER)),
                {"image": {**rows.heat(self.history, self.n_bits), "y": -0.5, "y2": last + 0.5}},
            ),
        ]

    def frame(self, index: int) -> Frame:
        moment, run = self.moments[index], self.run
        snapshot, update = moment.snapshot, moment.snapshot.update
        facts = {**self.facts, **timeline.moment_facts(run, moment)}
        facts |= {
            "leader": update.model + 1,
            "bit": update.bit + 1,
            "before": update.before,
            "x": update.toward,
            "learned": update.learned,
            "fitness": int(update.fitness),
            "pull": (update.learned - update.before) / (facts["alpha"] or 1),
        }
        told = moment.fates[0].ending.model_id if len(moment.fates) == 1 else self.followed
        models: dict[str, Columns] = {
            "image": self._heatmap(moment),
            "outline": rows.outline(told, self.n_bits),
        }
        if snapshot.whole and moment.kind != "start":
            models["cells"] = self._cells(snapshot.whole)
        future = {"x": 0, "x2": self.n_bits + 1, "y": moment.generation + 0.5, "y2": 10**7}
        marks = {
            "targets": rows.ticks(moment.found, self.n_bits),
            "models": models,
            "progress": head(self.curve["x"][index], self.curve["y"][index]),
            "history": {"future": future},
        }
        kind = moment.kind
        if kind == "end":
            kind = timeline.ending_kind(run, self.settings)
        elif kind == "generation" and self.adaptive:
            kind = "generation_adaptive"
        line = _LINES.get(moment.kind, 2 if moment.kind == "end" else 7)
        return Frame(kind, line, facts, timeline.counters(run, moment), marks, index)

    def _heatmap(self, moment: timeline.Moment) -> Columns:
        run = self.run
        if moment.kind == "start":
            first = run.creation(1).p
            p, nearest = first[:, run.columns], run.targets.nearest(first > 0.5)
        else:
            p, nearest = moment.snapshot.p / np.float32(255), moment.snapshot.nearest
        if self.settings.heatmap == "probability":
            return rows.heat(p, self.n_bits, PROBABILITY)
        return rows.heat(
            np.where(run.targets.bits[nearest][:, run.columns], p, 1 - p), self.n_bits, AGREEMENT
        )

    def _cells(self, step: Generation) -> Columns:
        alpha = self.facts["alpha"] or 1
        pull = (step.p_learned - step.p_before) / alpha
        return {
            "y": step.model_ids + 0.5,
            "y2": step.model_ids + 1.5,
            "model": step.model_ids + 1,
            "alpha": self.facts["alpha"],
            "before": step.p_before.round(3),
            "toward": pull.round(2) if self.adaptive else step.winners.astype(int),
            "learned": step.p_learned.round(3),
        }

    def _fates(self) -> Columns:
        told = [(index, fate) for index, moment in enumerate(self.moments) for fate in moment.fates]
        if self.run.n_models > _LABELLED_ROWS:
            return {}
        labels = [
            Phrase(f"evolution.fates.{fate.ending.state}", {"target": fate.target + 1})
            for _, fate in told
        ]
        models = [fate.ending.model_id for _, fate in told]
        return {**rows.notes(models, labels, self.n_bits), "born": [index for index, _ in told]}

    def _history(self) -> Floats:
        """The followed model at evenly spaced generations; blank before it was created."""
        run, row = self.run, self.followed
        blank = np.full(len(run.columns), np.nan)
        first = run.creation(1).p
        states: list[Any] = [first[row, run.columns] if row < len(first) else blank]
        states += [shot.p[row] / 255 if row < len(shot.p) else blank for shot in run.snapshots]
        generations = np.array([0] + [shot.generation for shot in run.snapshots])
        latest = generations.searchsorted(spaced(generations[-1] + 1, 250), "right") - 1
        return np.array(states)[latest]
