"""Admit only strings unlike the founders: the candidate slides over each of them."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mpbil.binary import similarity
from mpbil.binary.creation import create_models
from viz.charts import bit_rows as rows
from viz.charts.board import Board, board_panel, extent
from viz.charts.palette import BLUE
from viz.charts.panel import Axis, Layer, Panel
from viz.runs import founders as trials
from viz.runs.multi_pbil import multi_pbil_run
from viz.scenes import bit_stage, model_views, timeline
from viz.scenes.founders_board import (
    CLOSE_UP_WIDTH,
    RANKED,
    THESIS_PAIR,
    WIDTH,
    FoundersBoard,
    thesis_pair,
)
from viz.scenes.model import Cue, Frame, Scene, Sheet, Turn
from viz.scenes.without_fc import without_fc
from viz.settings import Settings
from viz.text import Phrase

GROUPS = ("multi", "targets")
IN_VIEW = ("creation_factor", "max_models")


def scene(settings: Settings) -> Scene:
    story = _Story(settings)
    founded = story.creation.founded[: story.considered]
    # A lecture follows the first string that is admitted and the first that is not.
    taught = {
        int(np.append(founded[1:], verdict).tolist().index(verdict)) + 1
        for verdict in (True, False)
    }
    cues = [Cue(story.example), Cue(story.rank, opens=True, stop=True)]
    for row in range(story.considered):
        if row:
            cues.append(Cue(partial(story.compare, row), opens=True, turn=True, stop=row in taught))
        cues.append(
            Cue(partial(story.decide, row), event=bool(founded[row]), stop=row in taught or not row)
        )
    cues.append(Cue(story.end, opens=True, event=True, stop=True))
    count, n_targets = len(story.founders), len(story.run.targets)
    models = count if count <= trials.MOST_MODELS else min(n_targets, trials.MOST_MODELS)
    if min(models, n_targets) > 1 and trials.is_affordable(settings, models):
        cues.append(Cue(partial(story.comparison, models), opens=True, event=True, added=True))
    return Scene(
        "model_creation",
        story.panels(),
        cues,
        story.facts,
        sources=(create_models,),
        about=bit_stage.about(settings),
        sheet=story.sheet,
        script=partial(_script, settings),
    )


def _script(settings: Settings) -> str:
    return bit_stage.script(
        settings,
        f"creation = next({timeline.solving('multi_pbil_steps', settings)})",
        "print(creation.population[creation.founded].astype(int))",
        'print(creation.founded.sum(), "of", len(creation.population), "strings found a model")',
    )


class _Story:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.run = settings, multi_pbil_run(settings)
        self.creation, self.n_bits = self.run.creation, self.run.targets.n_bits
        self.factor, founded = settings.resolved("creation_factor"), self.creation.founded
        self.every = settings.resolved("compare_with") == "every"
        self.has_wall = model_views.fits_a_wall(self.run)
        self.boards = FoundersBoard(self.creation, self.factor, self.every, self.has_wall)
        self.founders = self.boards.founders
        # Past the last free place, no candidate is judged.
        self.capped = bool((~founded & (self.creation.similarity < self.factor)).any())
        self.considered = int(self.founders[-1]) + 1 if self.capped else len(founded)
        self.facts: dict[str, Any] = {
            **timeline.run_facts(self.run, settings),
            "factor": self.factor,
            "population": len(self.creation.population),
            "founders": len(self.founders),
            "blend": settings.resolved("initial_blend"),
            "per_generation": len(self.founders) * settings.resolved("samples"),
        }

    def panels(self) -> list[Panel]:
        counts = trials.models_by_factor(
            self.settings.turned(creation_factor=None, max_models=None)
        )
        top = 1.05 * max(counts)
        return [
            board_panel(Phrase("model_creation.board"), WIDTH, 10),
            rows.rows_panel(
                "founders",
                Phrase("model_creation.founders"),
                (len(self.founders), self.n_bits),
                x=rows.BITS,
                y=rows.MODELS,
                keys=rows.BIT_KEYS,
            ),
            Panel(
                "factor",
                Phrase("model_creation.curve"),
                Axis("model_creation.line"),
                Axis(kind="whole"),
                (min(int(trials.FACTORS[0]), self.factor - 2), 102),
                (0, top),
                (Layer("curve", "line", BLUE, size=2.5), Layer("line", "segment", dashed=True)),
                {
                    "curve": {"x": trials.FACTORS, "y": counts},
                    "line": {"x": self.factor, "x2": self.factor, "y": 0, "y2": top},
                },
            ),
        ]

    def example(self) -> Frame:
        facts = {"equal": np.equal(*THESIS_PAIR).sum(), "similarity": similarity(*THESIS_PAIR)}
        return self._frame("example", "compare", facts, thesis_pair(), 0, 0, "example")

    def rank(self) -> Frame:
        fitness = [bit_stage.plain(value) for value in self.creation.fitness[:RANKED]]
        facts = {"fitness": fitness, "shown": len(fitness)}
        return self._frame("rank", "rank", facts, self.boards.ranked(), 1, 0, "ranked")

    def compare(self, row: int) -> Frame:
        count, admitted = int((self.founders < row).sum()), bool(self.creation.founded[row])
        facts, kind = self._facts(row, count), "compare" if self.every else "compare_last"
        turn = Turn(
            Phrase("model_creation.turn.question", facts),
            [Phrase("model_creation.turn.admit"), Phrase("model_creation.turn.reject")],
            0 if admitted else 1,
            Phrase(f"model_creation.turn.{'admitted' if admitted else 'rejected'}", facts),
        )
        frame = self._frame(kind, "compare", facts, self.boards.comparing(row), row + 1, count)
        return replace(frame, turn=turn)

    def decide(self, row: int) -> Frame:
        count = int((self.founders <= row).sum())
        kind = "first" if row == 0 else "admit" if self.creation.founded[row] else "reject"
        line, board = "test" if kind == "reject" else kind, self.boards.deciding(row)
        return self._frame(kind, line, self._facts(row, count), board, row + 1, count)

    def end(self) -> Frame:
        kind, board = (
            "end_capped" if self.capped else "end",
            self.boards.models() if self.has_wall else Board(),
        )
        frame = self._frame(
            kind, "blend", self._facts(0, 1), board, self.considered, len(self.founders), "models"
        )
        if self.has_wall:
            return frame
        marks = {"founders": {"image": rows.heat(self.creation.p)}}
        captions = {"founders": frame.captions["board"]}
        return replace(
            frame, marks=marks, waiting=("board",), show=("founders", "factor"), captions=captions
        )

    def comparison(self, models: int) -> Frame:
        kind, facts, board = without_fc(self.settings, self.run.targets, models)
        return self._frame(kind, "", facts, board, self.considered, len(self.founders), "trials")

    def sheet(self) -> Sheet:
        creation = self.creation
        numbers = np.where(creation.founded, creation.founded.cumsum().astype(str), "")
        columns = (
            creation.fitness.tolist(),
            creation.similarity.tolist(),
            numbers.tolist(),
            creation.population.astype(int).tolist(),
        )
        header = ["fitness", "similarity", "model", *bit_stage.bit_names(self.n_bits)]
        return Sheet(
            "founders", header, ([*facts, *bits] for *facts, bits in zip(*columns, strict=True))
        )

    def _frame(
        self,
        kind: str,
        line: str,
        facts: dict[str, Any],
        board: Board,
        candidate: int,
        models: int,
        caption: str | None = None,
    ) -> Frame:
        """A frame with a `caption` judges no candidate, and has the board to itself."""
        facts, strings = {**self.facts, **facts}, self.creation.population[self.founders[:models]]
        counters = {
            "candidate": bit_stage.part_of(candidate, len(self.creation.population)),
            "evaluations": self.creation.nfev if candidate else 0,
            "models": models,
        }
        close_up = not (caption or self.has_wall)
        lit = strings == self.creation.population[candidate - 1] if close_up else None
        barcodes = rows.strings(strings, lit)
        if close_up:
            barcodes["outline"] = rows.outline(facts["nearest"] - 1, self.n_bits)
        filled = rows.filling(models, len(self.founders), self.n_bits)
        spans = {"board": extent(CLOSE_UP_WIDTH, 10), "founders": filled}
        return Frame(
            kind,
            line,
            facts,
            counters,
            {"board": board.marks(), "founders": barcodes},
            spans=spans if close_up else {},
            waiting=() if models else ("founders",),
            show=("founders", "board") if close_up else ("board",),
            captions={
                "board": Phrase(
                    f"model_creation.{caption or ('pair' if close_up else 'board')}", facts
                )
            },
            seconds=0.6,
        )

    def _facts(self, row: int, count: int) -> dict[str, Any]:
        creation = self.creation
        percent = float(creation.similarity[row])
        return {
            **self.facts,
            "candidate": row + 1,
            "nearest": self.boards.closest_model(row) + 1,
            "equal": round(percent * self.n_bits / 100),
            "similarity": percent,
            "model": count,
            "x": int(creation.population[row, 0]),
            "mean": float(creation.better_half_mean[0]),
            "p": float(creation.p[count - 1, 0]),
        }
