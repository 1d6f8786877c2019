"""Admit only strings unlike the founders: each candidate against the Fc line."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from mpbil.binary import similarity
from mpbil.binary.creation import choose_founders
from mpbil.core import Bits, Floats
from viz.charts import bit_rows as rows
from viz.charts.palette import BLUE, GREY, INK, RED
from viz.charts.panel import HIDDEN, Axis, Layer, Panel
from viz.runs.cache import shared
from viz.runs.multi_pbil import multi_pbil_run
from viz.scenes.model import Cue, Frame, Scene, Turn
from viz.scenes.timeline import run_facts
from viz.settings import Settings
from viz.text import Phrase

GROUPS = ("multi", "wave", "targets")
IN_VIEW = ("preset", "creation_factor")
GRID = '"candidate ." 3.7em "founders gauge" 2fr "model factor" 1fr / 2.3fr 1fr'
THESIS_PAIR = np.array([[1, 0, 1, 1, 0, 1, 0], [0, 1, 1, 1, 0, 0, 1]], dtype=bool)  # its Table 2
FACTORS = np.arange(30, 101, 2)


def scene(settings: Settings) -> Scene:
    story = _Story(settings)
    cues = [Cue(story.example), Cue(story.rank, opens=True)]
    for row in range(story.considered):
        if row:
            cues.append(Cue(partial(story.compare, row), opens=True, turn=True))
        cues.append(Cue(partial(story.decide, row), event=bool(story.creation.founded[row])))
    cues.append(Cue(story.end, opens=True, event=True))
    return Scene("model_creation", GRID, story.panels(), cues, story.facts)


class _Story:
    def __init__(self, settings: Settings) -> None:
        run = multi_pbil_run(settings)
        self.creation, self.n_bits = run.creation(settings.wave), run.targets.n_bits
        self.adaptive = settings.preset == "adaptive"
        self.factor = settings.resolved("creation_factor")
        self.compare_with = settings.resolved("compare_with") or "every"
        self.founders = np.flatnonzero(self.creation.founded)
        # Past the last free place, no candidate is judged.
        passed_over = ~self.creation.founded & (self.creation.similarity < self.factor)
        self.capped = bool(passed_over.any()) or self.adaptive
        self.considered = int(self.founders[-1]) + 1 if self.capped else len(passed_over)
        self.counts = _models_by_factor(settings.only("seed", "targets", "multi", "wave"))
        self._beside = lru_cache(1)(self._draw_beside)
        self.facts: dict[str, Any] = {
            **run_facts(run, settings),
            "factor": self.factor,
            "population": len(self.creation.population),
            "founders": len(self.founders),
            "blend": settings.resolved("initial_blend"),
            "wave": self.creation.wave,
            "per_generation": len(self.founders) * settings.resolved("samples"),
        }

    def panels(self) -> list[Panel]:
        shape = len(self.founders), self.n_bits
        factor = {"x": self.factor, "x2": self.factor, "y": -1, "y2": 10**4}
        line = Layer("line", "segment", INK, "model_creation.line", dashed=True)
        return [
            rows.rows_panel(
                "candidate",
                Phrase("model_creation.candidate"),
                (1, self.n_bits),
                keys=rows.BIT_KEYS,
            ),
            rows.rows_panel(
                "founders", Phrase("model_creation.founders"), shape, x=rows.BITS, y=rows.MODELS
            ),
            Panel(
                "gauge",
                Phrase("model_creation.gauge"),
                Axis(),
                HIDDEN,
                (0, 100),
                rows.down(len(self.founders)),
                (
                    Layer("bars", "rect", GREY),
                    Layer("over", "rect", RED, "model_creation.over"),
                    line,
                ),
                {"line": factor},
            ),
            Panel(
                "model",
                Phrase("model_creation.model"),
                rows.BITS,
                Axis(),
                rows.across(self.n_bits),
                (0, 1),
                rows.PROBABILITY_BARS,
                margin=rows.MARGIN,
                phone_height=8,
            ),
            Panel(
                "factor",
                Phrase("model_creation.curve"),
                Axis(),
                Axis(kind="whole"),
                (min(FACTORS[0], self.factor - 2), 102),
                (0, 1.05 * max(self.counts)),
                (Layer("curve", "line", BLUE, size=2.5), line),
                {"curve": {"x": FACTORS, "y": self.counts}, "line": factor},
                phone_height=9,
            ),
        ]

    def example(self) -> Frame:
        first, second = THESIS_PAIR
        percent = similarity(first, second)
        facts = {**self.facts, "equal": int((first == second).sum()), "similarity": percent}
        marks = self._marks(second, first[None], np.array([percent]))
        for panel in ("candidate", "founders"):
            marks[panel]["gaps"] = rows.gaps(1, len(first))
        spans = {
            "candidate": (rows.across(len(first)), rows.down(1)),
            "founders": (rows.across(len(first)), (4.5, 0.5)),
            "gauge": ((0, 100), (4.5, 0.5)),
        }
        return Frame("example", 4, facts, self._counters(0, 0), marks, 0, spans, ("model",))

    def rank(self) -> Frame:
        creation = self.creation
        facts = {**self.facts, "fitness": creation.fitness.astype(int).tolist()}
        kind = "scouts" if creation.surprise is not None else "rank"
        if creation.surprise is not None:
            facts["unexplained"] = int((creation.surprise > 0).sum())
            facts["surprise"] = creation.surprise.tolist()
        marks = {"candidate": rows.strings(creation.population[:1])}
        return Frame(
            kind, 1, facts, self._counters(1, 0), marks, waiting=("founders", "gauge", "model")
        )

    def compare(self, row: int) -> Frame:
        earlier = self.founders[self.founders < row]
        facts = self._facts(row, len(earlier))
        admitted = bool(self.creation.founded[row])
        turn = Turn(
            Phrase("model_creation.turn.question", facts),
            [Phrase("model_creation.turn.admit"), Phrase("model_creation.turn.reject")],
            0 if admitted else 1,
            Phrase(f"model_creation.turn.{'admitted' if admitted else 'rejected'}", facts),
        )
        marks = self._judging(row, len(earlier))
        marks["gauge"]["over"] = {}  # The verdict is the next press.
        return Frame("compare", 4, facts, self._counters(row + 1, len(earlier)), marks, turn=turn)

    def decide(self, row: int) -> Frame:
        count = int((self.founders <= row).sum())
        admitted = bool(self.creation.founded[row])
        kind, line = ("first", 2) if row == 0 else ("admit", 5) if admitted else ("reject", 6)
        marks = self._judging(row, count)
        if admitted:
            marks["founders"]["outline"] = rows.outline(count - 1, self.n_bits)
        return Frame(kind, line, self._facts(row, count), self._counters(row + 1, count), marks)

    def end(self) -> Frame:
        count = len(self.founders)
        marks = self._judging(self.considered - 1, count)
        marks["founders"] = rows.strings(self.creation.population[self.founders])
        kind = "end_capped" if self.capped else "end"
        return Frame(kind, 7, self.facts, self._counters(self.considered, count), marks)

    def _judging(self, row: int, count: int) -> dict[str, Any]:
        """A discarded candidate's two frames show the same, so the last one is remembered."""
        return {panel: dict(layers) for panel, layers in self._beside(row, count).items()}

    def _draw_beside(self, row: int, count: int) -> dict[str, Any]:
        """The candidate beside the first `count` founders, with bars for those it must pass."""
        population, founders = self.creation.population, self.founders[:count]
        percents = similarity(population[founders], population[row])
        judges = np.flatnonzero(founders < row)
        if self.compare_with == "last":
            judges = judges[-1:]
        shown = np.full(count, np.nan)
        shown[judges] = percents[judges]
        marks = self._marks(population[row], population[founders], shown)
        if row:
            closest = int(np.searchsorted(founders, self.creation.closest[row]))
            marks["founders"]["outline"] = rows.outline(closest, self.n_bits)
        marks["model"] = rows.probability_bars(self.creation.p[count - 1])
        return marks

    def _marks(self, candidate: Bits, founders: Bits, percents: Floats) -> dict[str, Any]:
        judged, over = np.flatnonzero(percents >= 0), np.flatnonzero(percents >= self.factor)
        return {
            "candidate": rows.strings(candidate[None]),
            "founders": rows.strings(founders, founders == candidate),
            "gauge": {
                "bars": rows.row_bars(percents[judged].round(1), judged),
                "over": rows.row_bars(percents[over].round(1), over),
            },
        }

    def _facts(self, row: int, count: int) -> dict[str, Any]:
        creation = self.creation
        percent = creation.similarity[row]
        return {
            **self.facts,
            "candidate": row + 1,
            "closest": int(np.searchsorted(self.founders, creation.closest[row])) + 1,
            "equal": round(percent * self.n_bits / 100),
            "similarity": percent,
            "model": count,
            "x": int(creation.population[row, 0]),
            "mean": 0.5 if self.adaptive else creation.better_half_mean[0],
            "p": creation.p[count - 1, 0],
        }

    def _counters(self, candidate: int, models: int) -> dict[str, Any]:
        whole = len(self.creation.population)
        return {
            "candidate": Phrase("counters.of", {"part": candidate, "whole": whole}),
            "evaluations": self.creation.nfev if candidate else 0,
            "models": models,
        }


@shared
def _models_by_factor(settings: Settings) -> list[int]:
    """How many founders each Fc would admit from the same population, with no cap."""
    population = multi_pbil_run(settings).creation(settings.wave).population
    compare_with = settings.resolved("compare_with") or "every"
    counts: list[int] = []
    for factor in FACTORS.tolist():
        if counts and counts[-1] == len(population):  # All are in already.
            counts.append(len(population))
        else:
            founded = choose_founders(population, factor, compare_with, len(population))[0]
            counts.append(int(founded.sum()))
    return counts
