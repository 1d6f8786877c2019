"""The vector is the memory: sample, evaluate, select, update and mutate, a press for each."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from mpbil.binary import PbilStep, elimination_scores, learn
from mpbil.core import Floats
from viz.charts import bit_rows as rows
from viz.charts.curves import curve, head, padded, progress_panel
from viz.charts.palette import GREEN, GREY, INK
from viz.charts.panel import HIDDEN, Axis, Layer, Marks, Panel
from viz.runs.binary import pbil_run, targets_of
from viz.scenes.model import Cue, Frame, Scene, Turn
from viz.settings import Settings
from viz.text import Phrase

GROUPS = ("pbil", "targets")
IN_VIEW = ("pbil_learning_rate", "pbil_samples")
GRID = '"vector progress" 1.25fr "samples scores" 1.7fr "targets agreement" 1fr / 2.5fr 1fr'
PHASES = ("sample", "evaluate", "select", "update", "mutate")


def scene(settings: Settings) -> Scene:
    story = _Story(settings)
    cues, record = [Cue(story.start, opens=True)], -np.inf
    for step in story.steps:
        for phase in PHASES:
            event = phase == "select" and step.fun > record
            draw = partial(story.frame, step, phase)
            cues.append(Cue(draw, phase == "mutate", event, turn=phase == "select"))
        record = step.fun
    cues.append(Cue(story.end, opens=True, event=True))
    return Scene("pbil", GRID, story.panels(), cues, story.facts, story.curve)


class _Story:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.targets = settings, targets_of(settings)
        self.steps = pbil_run(settings)
        self.n_bits, self.alpha = self.targets.n_bits, settings.resolved("pbil_learning_rate")
        last = self.steps[-1]
        self.curve = curve(*zip(*((s.generation, s.fun) for s in self.steps), strict=True))
        # A position that the first winners pull the same way, so that its p can be followed.
        self.focus = np.abs(self.steps[:3][-1].p_learned - 0.5).argmax()
        self.floor = max(0, int(min(step.fitness.min() for step in self.steps)) - 2)
        samples = {step.generation: step.samples for step in self.steps}
        self._samples = lru_cache(1)(lambda generation: rows.strings(samples[generation]))
        self.facts: dict[str, Any] = {
            "found": len(last.found),
            "best": int(last.fun),
            "generations": last.generation,
            "evaluations": last.nfev,
            "n_targets": len(self.targets),
            "n_bits": self.n_bits,
            "samples": settings.resolved("pbil_samples"),
            "alpha": self.alpha,
            "target": int(self.targets.nearest(last.x)) + 1,
            "missing_bits": self.n_bits - int(last.fun),
            "once": float(learn(0.5, 1, self.alpha)),
            "twice": float(learn(learn(0.5, 1, self.alpha), 1, self.alpha)),
        }

    def panels(self) -> list[Panel]:
        count, n_bits = len(self.steps[0].samples), self.n_bits
        bars = (Layer("bars", "rect", GREY),)
        return [
            Panel(
                "vector",
                Phrase("pbil.vector"),
                HIDDEN,
                Axis(),
                rows.across(n_bits),
                (-0.03, 1.03),
                (*rows.PROBABILITY_BARS, Layer("outline", "box", INK, "pbil.focus")),
                margin=rows.MARGIN,
                phone_height=8,
            ),
            progress_panel(
                Phrase("pbil.progress"),
                Axis("charts.generation", "whole"),
                Axis(kind="whole"),
                self.curve,
                padded([self.steps[0].fun, n_bits], 0.1),
            ),
            rows.rows_panel(
                "samples",
                Phrase("pbil.samples"),
                (count, n_bits),
                x=rows.BITS,
                y=Axis(kind="whole"),
            ),
            Panel(
                "scores",
                Phrase("charts.fitness"),
                Axis(kind="whole"),
                HIDDEN,
                (self.floor, n_bits),
                rows.down(count),
                (*bars, Layer("winner", "rect", GREEN, "pbil.winner")),
            ),
            rows.targets_panel(self.targets.bits, x=rows.BITS),
            Panel(
                "agreement",
                Phrase("pbil.agreement"),
                Axis(),
                HIDDEN,
                (0, 100),
                rows.down(len(self.targets)),
                bars,
                phone_height=7,
            ),
        ]

    def start(self) -> Frame:
        marks = self._vector(self.steps[0].p_before, None)
        counters = {"generation": 0, "evaluations": 0, "found": self._found(0)}
        waiting = ("samples", "scores", "progress")
        return Frame("start", 1, self.facts, counters, marks, waiting=waiting)

    def frame(self, step: PbilStep, phase: str) -> Frame:
        done = PHASES.index(phase)
        mutated = np.flatnonzero(step.p_mutated != step.p_learned)
        bit = int(mutated[0] if phase == "mutate" and len(mutated) else self.focus)
        winner = step.samples[step.winner]
        facts = {
            **self.facts,
            "bit": bit + 1,
            "before": step.p_before[bit],
            "learned": step.p_learned[bit],
            "mutated": step.p_mutated[bit],
            "x": int(winner[bit]),
            "ones": int(step.samples[:, bit].sum()),
            "shown": len(step.samples),
            "row": step.winner + 1,
            "fitness": int(step.fitness[step.winner]),
            "lowest": int(step.fitness.min()),
            "matches": self.targets.matches(winner).tolist(),
            "moved": len(mutated),
            "shift": self.settings.resolved("pbil_mutation_shift"),
            "chance": self.settings.resolved("pbil_mutation_probability"),
            "toward": int(step.p_mutated[bit] > step.p_learned[bit]),
        }
        p = {"update": step.p_learned, "mutate": step.p_mutated}.get(phase, step.p_before)
        marks = self._vector(p, bit)
        marks["samples"] = dict(self._samples(step.generation))
        if done >= 1:
            marks["scores"] = {"bars": rows.row_bars(step.fitness, start=self.floor)}
            marks["progress"] = head(step.generation, step.fun)
        if done >= 2:
            marks["samples"]["outline"] = rows.outline(step.winner, self.n_bits)
            marks["scores"]["winner"] = rows.row_bars(facts["fitness"], step.winner, self.floor)
        counters = {
            "generation": step.generation,
            "evaluations": step.nfev - (0 if done else self.settings.resolved("pbil_samples")),
            "found": self._found(len(step.found) if done else 0),
        }
        kind = "no_mutation" if phase == "mutate" and not len(mutated) else phase
        return Frame(
            kind,
            done + 3,
            facts,
            counters,
            marks,
            now=step.generation - (done == 0),
            waiting=("scores", "progress") if step.generation == 1 and done == 0 else (),
            turn=self._turn(facts) if phase == "select" else None,
        )

    def end(self) -> Frame:
        step = self.steps[-1]
        last = self.frame(step, "mutate")
        marks = {**last.marks, **self._vector(step.p_mutated, None)}
        marks["targets"] = rows.ticks(self.targets.score(step.found).found, self.n_bits)
        kind = "found" if len(step.found) else "gave_up"
        return Frame(kind, 2, self.facts, last.counters, marks, step.generation)

    def _vector(self, p: Floats, bit: int | None) -> dict[str, Any]:
        bars = rows.probability_bars(p)
        if bit is not None:
            bars["outline"] = rows.column_outline(bit, (-0.02, 1.02))
        agreement = 100 * elimination_scores("proximity", p, self.targets.bits)[0]
        marks: dict[str, Marks] = {"vector": bars, "agreement": {"bars": rows.row_bars(agreement)}}
        return marks

    def _found(self, count: int) -> Phrase:
        return Phrase("counters.of", {"part": count, "whole": len(self.targets)})

    def _turn(self, facts: dict[str, Any]) -> Turn:
        p, x, alpha = facts["before"], facts["x"], self.alpha
        slips = learn(p, 1 - x, alpha), learn(x, p, alpha), p + alpha * (2 * x - 1), p
        right = round(float(facts["learned"]), 3)
        values = sorted({right, *(round(float(slip), 3) for slip in slips)})
        options = [Phrase("pbil.turn.option", {"value": value}) for value in values]
        question, why = Phrase("pbil.turn.question", facts), Phrase("pbil.turn.why", facts)
        return Turn(question, options, values.index(right), why)
