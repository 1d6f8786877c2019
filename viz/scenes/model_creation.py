"""Admit only strings unlike the founders: the candidate slides over each of them."""

from functools import partial
from typing import Any

import numpy as np

from mpbil.binary import similarity
from mpbil.binary.creation import create_models
from viz.charts import bit_rows as rows
from viz.charts.board import Board, Spot, board_panel, extent, grid
from viz.charts.palette import BLUE, INK, RED, SILVER
from viz.charts.panel import Axis, Layer, Marks, Panel
from viz.runs import founders as trials
from viz.runs.multi_pbil import multi_pbil_run
from viz.scenes import bit_stage, model_views, timeline
from viz.scenes.bit_stage import number
from viz.scenes.model import Cue, Frame, Scene, Sheet, Turn
from viz.scenes.model_views import model_name
from viz.scenes.without_fc import without_fc
from viz.settings import Settings
from viz.text import Phrase

GROUPS = ("multi", "targets")
IN_VIEW = ("creation_factor", "max_models")

THESIS_PAIR = np.array([[1, 0, 1, 1, 0, 1, 0], [0, 1, 1, 1, 0, 0, 1]], dtype=bool)  # its Table 2
_CANDIDATE, _CLOSEST = Spot(2.4, 2.2, 3.2), Spot(2.4, 6.3, 3.2)
_WALL = (5.4, 0, 10.6, 10)
_GAUGE = (0.2, 4.6, 9.1)  # left, right, y
_RANKED = 40  # strings of the population that are shown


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
        self.factor, self.founders = (
            settings.resolved("creation_factor"),
            np.flatnonzero(self.creation.founded),
        )
        self.every = settings.resolved("compare_with") == "every"
        # Past the last free place, no candidate is judged.
        self.capped = bool(
            (~self.creation.founded & (self.creation.similarity < self.factor)).any()
        )
        self.considered = int(self.founders[-1]) + 1 if self.capped else len(self.creation.founded)
        self.has_wall, self.named = (
            model_views.fits_a_wall(self.run),
            len(self.founders) <= model_views.NAMED_MODELS,
        )
        self.spots = grid(len(self.founders), *_WALL, caption=0.45 * self.named, largest=2.8)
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
            board_panel(Phrase("model_creation.board"), 16, 10),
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
                (min(trials.FACTORS[0], self.factor - 2), 102),
                (0, top),
                (Layer("curve", "line", BLUE, size=2.5), Layer("line", "segment", dashed=True)),
                {
                    "curve": {"x": trials.FACTORS, "y": counts},
                    "line": {"x": self.factor, "x2": self.factor, "y": 0, "y2": top},
                },
            ),
        ]

    def example(self) -> Frame:
        board, equal = Board(), THESIS_PAIR[0] == THESIS_PAIR[1]
        for row, string in enumerate(THESIS_PAIR):
            spot = Spot(8, 3.2 + 3.6 * row, 12)
            board.tile(f"example{row}", string, spot, across=7)
            for bit, digit in enumerate(string):
                board.words(
                    f"digit{row}{bit}",
                    int(digit),
                    2 + (bit + 0.5) * 12 / 7,
                    spot.y + 1.4 * (2 * row - 1),
                    size=26,
                )
        board.light("equal", equal, Spot(8, 5, 12), across=7, origin=Spot(8, 3.2, 12))
        for bit in np.flatnonzero(equal):
            board.words(f"same{bit}", "=", 2 + (bit + 0.5) * 12 / 7, 5, size=30)
        facts = {"equal": int(equal.sum()), "similarity": float(similarity(*THESIS_PAIR))}
        return self._whole("example", "compare", facts, board, 0, 0)

    def rank(self) -> Frame:
        board, creation = Board(), self.creation
        shown = min(_RANKED, len(creation.population))
        for row, spot in enumerate(grid(shown, 0, 0, 16, 10, caption=0.5, largest=3)):
            board.tile(
                f"string{row}",
                creation.population[row],
                spot,
                label=number(creation.fitness[row]),
                origin=Spot(8, 5, 0.2),
            )
        facts = {
            "fitness": [bit_stage.plain(value) for value in creation.fitness[:7]],
            "shown": shown,
        }
        return self._whole("rank", "rank", facts, board, 1, 0, "ranked")

    def compare(self, row: int) -> Frame:
        """The exercise: only counts of equal bits, since S against Fc is the student's sum."""
        count, admitted = int((self.founders < row).sum()), bool(self.creation.founded[row])
        facts, board = self._facts(row, count), self._wall(row, count, lit=True)
        board.tile(
            f"string{row}",
            self.creation.population[row],
            _CANDIDATE,
            origin=Spot(-2, _CANDIDATE.y, 1),
        )
        board.words("candidate", Phrase("model_creation.candidate"), _CANDIDATE.x, 0.25)
        self._closest(board, row, facts, INK)
        turn = Turn(
            Phrase("model_creation.turn.question", facts),
            [Phrase("model_creation.turn.admit"), Phrase("model_creation.turn.reject")],
            0 if admitted else 1,
            Phrase(f"model_creation.turn.{'admitted' if admitted else 'rejected'}", facts),
        )
        return self._judging(
            "compare" if self.every else "compare_last", "compare", facts, board, row, count, turn
        )

    def decide(self, row: int) -> Frame:
        count, admitted = int((self.founders <= row).sum()), bool(self.creation.founded[row])
        facts, color = self._facts(row, count), BLUE if admitted else RED
        board, string = self._wall(row, count), self.creation.population[row]
        board.tile(
            f"verdict{row}" if admitted else f"string{row}",
            string,
            _CANDIDATE,
            color=color,
            edge=color,
            opacity=1 if admitted else 0.5,
        )
        board.words("candidate", Phrase("model_creation.candidate"), _CANDIDATE.x, 0.25)
        board.words(f"verdict{row}", "✓" if admitted else "✕", 4.6, _CANDIDATE.y, color, 36)
        if row:
            self._closest(board, row, facts, color)
            left, right, y = _GAUGE
            limit, reach = (
                left + (right - left) * percent / 100
                for percent in (self.factor, facts["similarity"])
            )
            board.bar("track", left, right, y, SILVER, 0.12)
            board.bar(f"gauge{row}", left, reach, y, color, 0.5)
            board.rule("factor", limit, y - 0.45, limit, y + 0.45)
            board.words("factor", Phrase("model_creation.line"), limit, y + 0.72)
        kind, line = (
            ("first", "first")
            if row == 0
            else ("admit", "admit")
            if admitted
            else ("reject", "test")
        )
        return self._judging(kind, line, facts, board, row, count)

    def end(self) -> Frame:
        board, count = Board(), len(self.founders)
        facts = self._facts(0, 1)
        kind = "end_capped" if self.capped else "end"
        if not self.has_wall:
            marks = {"founders": {"image": rows.heat(self.creation.p)}}
            counters, captions = (
                self._counters(self.considered, count),
                {"founders": Phrase("model_creation.models")},
            )
            return Frame(
                kind,
                "blend",
                facts,
                counters,
                marks,
                waiting=("board",),
                show=("founders", "factor"),
                captions=captions,
            )
        for model, spot in enumerate(
            spots := grid(count, 0, 0, 16, 10, caption=0.45 * self.named, largest=3.6)
        ):
            board.tile(
                f"string{self.founders[model]}",
                self.creation.p[model],
                spot,
                label=model_name(model) if self.named else None,
            )
        board.pixel("bit", spots[0], self.n_bits, 0)
        return self._whole(kind, "blend", facts, board, self.considered, count, "models")

    def comparison(self, models: int) -> Frame:
        kind, facts, board = without_fc(self.settings, self.run.targets, models)
        return self._whole(kind, "", facts, board, self.considered, len(self.founders), "trials")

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

    def _whole(
        self,
        kind: str,
        line: str,
        facts: dict[str, Any],
        board: Board,
        candidate: int,
        models: int,
        caption: str = "example",
    ) -> Frame:
        """A frame that has the board to itself."""
        facts = {**self.facts, **facts}
        marks = {"board": board.marks(), "founders": self._rows(None, models)}
        captions = {"board": Phrase(f"model_creation.{caption}", facts)}
        return Frame(
            kind,
            line,
            facts,
            self._counters(candidate, models),
            marks,
            waiting=() if models else ("founders",),
            show=("board",),
            captions=captions,
            seconds=0.7,
        )

    def _judging(
        self,
        kind: str,
        line: str,
        facts: dict[str, Any],
        board: Board,
        row: int,
        count: int,
        turn: Turn | None = None,
    ) -> Frame:
        marks = {"board": board.marks(), "founders": self._rows(row, count)}
        spans, show = (
            ({}, ("board",))
            if self.has_wall
            else ({"board": extent(5.2, 10)}, ("founders", "board"))
        )
        captions = {} if self.has_wall else {"board": Phrase("model_creation.pair")}
        return Frame(
            kind,
            line,
            facts,
            self._counters(row + 1, count),
            marks,
            0,
            spans,
            turn=turn,
            show=show,
            captions=captions,
            seconds=0.6,
        )

    def _wall(self, row: int, count: int, lit: bool = False) -> Board:
        """The first `count` founders. When `lit`, the candidate lies over its judges."""
        board, population = Board(), self.creation.population
        for model, founder in enumerate(self.founders[:count] if self.has_wall else ()):
            spot, label = self.spots[model], model_name(model)
            if lit and (self.every or model == count - 1):
                equal = population[founder] == population[row]
                board.light(f"{row}.{model}", equal, spot, origin=_CANDIDATE)
                label = number(equal.sum())
            rejects = not lit and not self.creation.founded[row]
            edge = (
                BLUE
                if founder == row
                else (INK if lit else RED if rejects else None)
                if founder == self.creation.closest[row]
                else None
            )
            board.tile(
                f"string{founder}",
                population[founder],
                spot,
                edge=edge,
                label=label if self.named else None,
            )
        return board

    def _closest(self, board: Board, row: int, facts: dict[str, Any], color: str) -> None:
        founder = self.creation.population[self.creation.closest[row]]
        origin = self.spots[facts["nearest"] - 1] if self.has_wall else None
        board.tile(
            f"closest{row}",
            founder,
            _CLOSEST,
            origin=origin,
            edge=color,
            label=Phrase("model_creation.equal", facts),
        )
        board.light(
            f"closest{row}", founder == self.creation.population[row], _CLOSEST, origin=_CANDIDATE
        )
        board.words("closest", model_name(facts["nearest"] - 1), _CLOSEST.x, 4.35)

    def _rows(self, row: int | None, count: int) -> Marks:
        """The founders as barcodes, with the bits that differ from the candidate's faded."""
        strings = self.creation.population[self.founders[:count]]
        if row is None or self.has_wall:
            return rows.strings(strings)
        closest = int(np.searchsorted(self.founders, self.creation.closest[row]))
        return {
            **rows.strings(strings, strings == self.creation.population[row]),
            "outline": rows.outline(closest, self.n_bits),
        }

    def _facts(self, row: int, count: int) -> dict[str, Any]:
        creation = self.creation
        percent = float(creation.similarity[row])
        return {
            **self.facts,
            "candidate": row + 1,
            "nearest": int(np.searchsorted(self.founders, creation.closest[row])) + 1,
            "equal": round(percent * self.n_bits / 100),
            "similarity": percent,
            "model": count,
            "x": int(creation.population[row, 0]),
            "mean": float(creation.better_half_mean[0]),
            "p": float(creation.p[count - 1, 0]),
        }

    def _counters(self, candidate: int, models: int) -> dict[str, Any]:
        return {
            "candidate": bit_stage.part_of(candidate, len(self.creation.population)),
            "evaluations": self.creation.nfev if candidate else 0,
            "models": models,
        }
