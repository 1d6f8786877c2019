"""A picture comes out of noise: samples are dealt from one grey tile, and the winner pulls it."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

import mpbil
from mpbil.binary import PbilStep, learn
from mpbil.binary.pbil import evolve_vector
from mpbil.core import Floats
from viz.charts import bit_rows as rows
from viz.charts.board import SHADE_KEYS, Board, Spot, board_panel
from viz.charts.curves import curve, head, padded, progress_panel
from viz.charts.hills import HillMap
from viz.charts.marks import trails
from viz.charts.palette import BLUE, GREEN, NAVY, PINK, SLATE
from viz.charts.panel import Axis, Layer, Marks, Panel
from viz.knobs.binary import pbil_options
from viz.rules import is_own, rule_latex
from viz.runs.bit_problem import problem_of
from viz.runs.pbil import pbil_run, reruns, reruns_are_affordable
from viz.scenes import bit_stage
from viz.scenes.bit_stage import part_of, plain
from viz.scenes.model import Cue, Frame, Scene, Sheet, Turn
from viz.scenes.pbil_board import PbilBoard
from viz.settings import Settings
from viz.text import Phrase

GROUPS = ("pbil", "targets")
IN_VIEW = ("pbil_learning_rate", "update_rule")

PHASES = ("sample", "evaluate", "select", "update", "mutate")
_SHOW = ("board", "map")
_SYMBOLS = frozendict(winner="x", loser="{z}")
_COLORS = frozendict(p="navy", winner="green", loser="red")


def scene(settings: Settings) -> Scene:
    story = _Story(settings)
    cues, record = [Cue(story.start, opens=True)], -np.inf
    for index, step in enumerate(story.steps):
        for phase in PHASES:
            event = phase == "select" and step.fun > record
            stop = (
                phase != "mutate"
                if index == 0
                else phase == "update" and index in story.boards.film[1:-1:2]
            )
            draw = partial(story.frame, index, phase)
            cues.append(Cue(draw, phase == "mutate", event, turn=phase == "select", stop=stop))
        record = step.fun
    cues.append(Cue(story.end, opens=True, event=True, stop=True))
    if len(story.targets) > 1 and reruns_are_affordable(settings):
        cues.append(Cue(story.luck, opens=True, event=True, added=True))
    return Scene(
        "pbil",
        story.panels(),
        cues,
        story.facts,
        story.curve,
        sources=(evolve_vector,),
        code="code_own" if story.own_rule else "code",
        about=bit_stage.about(settings),
        sheet=story.sheet,
        script=partial(_script, settings),
    )


def trial(settings: Settings) -> Mapping[str, float]:
    result = problem_of(settings).solver(mpbil.pbil, settings.seed)(**pbil_options(settings))
    pace = 10_000 * result.success / result.nfev
    return {"pace": pace, "found": result.success, "best": result.fun, "generations": result.nit}


def _script(settings: Settings) -> str:
    return bit_stage.script(
        settings,
        f"result = {bit_stage.solving('pbil', pbil_options(settings), settings.seed)}",
        "print(result.x.astype(int))",
        'print("fitness", result.fun, "after", result.nfev, "evaluations")',
    )


class _Story:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.problem = settings, problem_of(settings)
        self.targets, self.n_bits = self.problem.targets, self.problem.n_bits
        self.steps, self.hills = pbil_run(settings), HillMap(self.targets)
        self.alpha, self.own_rule = (
            settings.resolved("pbil_learning_rate"),
            is_own(settings, "update_rule"),
        )
        self.rule = rule_latex(settings, "update_rule", symbols=_SYMBOLS, colors=_COLORS)
        self.uses_loser = _SYMBOLS["loser"] in self.rule.source
        self.curve = curve(*zip(*((step.generation, step.fun) for step in self.steps), strict=True))
        self.path = self.hills.place([self.steps[0].p_before, *(s.p_mutated for s in self.steps)])
        self.boards = PbilBoard(self.steps, self.uses_loser)
        last = self.steps[-1]
        self.found = self.targets.score(last.found).found
        self.facts: dict[str, Any] = {
            "found": int(self.found.sum()),
            "best": plain(last.fun),
            "optimum": plain(self.problem.optimum),
            "generations": last.generation,
            "evaluations": last.nfev,
            "n_targets": len(self.targets),
            "n_bits": self.n_bits,
            "samples": settings.resolved("pbil_samples"),
            "alpha": self.alpha,
            "target": int(self.targets.nearest(last.x)) + 1,
            "missing_bits": self.n_bits - int(self.targets.matches(last.x).max()),
            "once": float(learn(0.5, 1, self.alpha)),
            "twice": float(learn(learn(0.5, 1, self.alpha), 1, self.alpha)),
        }

    def panels(self) -> list[Panel]:
        layers = (
            Layer("others", "line", BLUE, size=1.2, opacity=0.7),
            Layer("trail", "line", BLUE, size=2.5, timed=True),
            Layer("samples", "point", SLATE, size=5),
            Layer("winner", "point", GREEN, size=10),
            Layer("vector", "point", NAVY, size=13),
        )
        fitness = padded([self.steps[0].fun, self.problem.optimum], 0.1)
        return [
            board_panel(Phrase("pbil.board"), 11, 10, keys=SHADE_KEYS),
            self.hills.panel(
                *layers, marks={"trail": trails(self.path[None], [0, *self.curve["x"]])}
            ),
            rows.probability_panel("vector", Phrase("pbil.vector"), self.n_bits),
            progress_panel(
                Phrase("pbil.progress"),
                Axis("charts.generation", "whole"),
                Axis(),
                self.curve,
                fitness,
            ),
        ]

    def start(self) -> Frame:
        p, board = self.steps[0].p_before, self.boards.start()
        counters = {"generation": 0, "evaluations": 0, "found": part_of(0, len(self.targets))}
        marks = {"board": board.marks(), **self._views(p)}
        return Frame(
            "start", "start", self.facts, counters, marks, waiting=("progress",), show=_SHOW
        )

    def frame(self, index: int, phase: str) -> Frame:
        step, done = self.steps[index], PHASES.index(phase)
        mutated = np.flatnonzero(step.p_mutated != step.p_learned)
        bit = int(mutated[0] if phase == "mutate" and len(mutated) else self.boards.focus)
        p = {"update": step.p_learned, "mutate": step.p_mutated}.get(phase, step.p_before)
        if done < 3:
            board = self.boards.dealt(index, scored=done > 0, chosen=done > 1)
        else:
            board = self.boards.pulled(index) if phase == "update" else self.boards.mutated(index)
        marks = {"board": board.marks(), **self._views(p, step, done)}
        facts = self._facts(step, bit, len(mutated))
        counters = {
            "generation": step.generation,
            "evaluations": step.nfev - (0 if done else facts["samples"]),
            "found": part_of(
                self.targets.score(step.found).n_found if done else 0, len(self.targets)
            ),
        }
        kind = {
            "evaluate": "evaluate" if self.problem.by_matches else "evaluate_own",
            "select": "select_both" if self.uses_loser else "select",
            "update": "update_own" if self.own_rule else "update",
            "mutate": "mutate" if len(mutated) else "no_mutation",
        }.get(phase, phase)
        turn = self._turn(facts) if phase == "select" else None
        now = step.generation - (done < 3)
        return Frame(
            kind,
            phase,
            facts,
            counters,
            marks,
            now,
            turn=turn,
            show=_SHOW,
            seconds=0.6 if index == 0 else 0.3,
        )

    def end(self) -> Frame:
        step, board = self.steps[-1], self.boards.end(bool(self.found.any()))
        marks = {"board": board.marks(), **self._views(step.p_mutated)}
        marks["map"] = {**marks["map"], **self.hills.icons(self.found)}
        counters = {
            "generation": step.generation,
            "evaluations": step.nfev,
            "found": part_of(self.facts["found"], len(self.targets)),
        }
        kind = (
            "gave_up"
            if not self.found.any()
            else "found"
            if self.facts["found"] < len(self.targets)
            else "found_all"
        )
        return Frame(kind, "stop", self.facts, counters, marks, step.generation, show=_SHOW)

    def luck(self) -> Frame:
        runs, board = reruns(self.settings), Board()
        homes = [run.target for run in runs]
        counts = np.bincount(homes, minlength=len(self.targets))
        spots = bit_stage.piles(board, self.targets.bits, homes, counts > 0, 11)
        for run, spot in zip(runs, spots, strict=True):
            mine = run.seed == self.settings.seed
            board.tile(
                "p" if mine else f"run{run.seed}",
                run.path[-1],
                spot,
                edge=PINK if mine else None,
                origin=Spot(5.5, 6, 0.2),
            )
        paths = [self.hills.place(run.path) for run in runs]
        x, y = np.concatenate(paths).T
        others = {
            "x": x,
            "y": y,
            "series": np.repeat(np.arange(len(runs)), [len(path) for path in paths]),
        }
        facts = {
            **self.facts,
            "runs": len(runs),
            "hills": int((counts > 0).sum()),
            "counts": counts[counts > 0].tolist(),
        }
        end = self.end()
        marks = {**end.marks, "board": board.marks(), "map": {**end.marks["map"], "others": others}}
        captions = {"board": Phrase("pbil.reruns", facts)}
        kind = "luck" if facts["hills"] > 1 else "no_luck"
        return Frame(
            kind,
            "",
            facts,
            end.counters,
            marks,
            end.now,
            show=_SHOW,
            captions=captions,
            seconds=0.8,
        )

    def sheet(self) -> Sheet:
        header = ["generation", "evaluations", "best", *bit_stage.bit_names(self.n_bits, "p")]
        return Sheet(
            "probabilities",
            header,
            ([s.generation, s.nfev, s.fun, *s.p_mutated.tolist()] for s in self.steps),
        )

    def _views(self, p: Floats, step: PbilStep | None = None, done: int = 0) -> dict[str, Marks]:
        on_map, shown = {"vector": self.hills.dots(p)}, step or self.steps[-1]
        if step and done < 3:
            x, y = self.hills.place(step.p_before)[0]
            keys = [f"{step.generation}.{row}" for row in range(len(step.samples))]
            on_map["samples"] = self.hills.dots(step.samples, key=keys, from_x=x, from_y=y)
        if step and done in (2, 3):
            on_map["winner"] = self.hills.dots(step.samples[step.winner])
        progress = head(shown.generation, shown.fun) if done >= 3 else {}
        return {"map": on_map, "vector": rows.probability_bars(p), "progress": progress}

    def _facts(self, step: PbilStep, bit: int, moved: int) -> dict[str, Any]:
        winner, before = step.samples[step.winner], float(step.p_before[bit])
        x, z = int(winner[bit]), int(step.samples[step.loser, bit])
        values = {"p": before, "winner": x, "loser": z, "alpha": self.alpha}
        filled = rule_latex(self.settings, "update_rule", values, symbols=_SYMBOLS, colors=_COLORS)
        return {
            **self.facts,
            "rule": self.rule,
            "filled": filled,
            "bit": bit + 1,
            "before": before,
            "learned": float(step.p_learned[bit]),
            "mutated": float(step.p_mutated[bit]),
            "x": x,
            "z": z,
            "ones": int(step.samples[:, bit].sum()),
            "shown": len(step.samples),
            "expected": len(step.samples) * before,
            "fitness": plain(step.fitness[step.winner]),
            "lowest": plain(step.fitness[step.loser]),
            "matches": sorted(self.targets.matches(winner).tolist(), reverse=True),
            "moved": moved,
            "shift": self.settings.resolved("pbil_mutation_shift"),
            "chance": self.settings.resolved("pbil_mutation_probability"),
            "toward": int(step.p_mutated[bit] > step.p_learned[bit]),
        }

    def _turn(self, facts: dict[str, Any]) -> Turn:
        p, x, alpha = facts["before"], facts["x"], self.alpha
        slips = learn(p, 1 - x, alpha), learn(x, p, alpha), p + alpha * (2 * x - 1), p
        right = round(facts["learned"], 3)
        values = sorted({right, *(round(float(slip), 3) for slip in slips)})
        options = [Phrase("pbil.turn.option", {"value": value}) for value in values]
        asked = "question_both" if self.uses_loser else "question"
        return Turn(
            Phrase(f"pbil.turn.{asked}", facts),
            options,
            values.index(right),
            Phrase("pbil.turn.why", facts),
        )
