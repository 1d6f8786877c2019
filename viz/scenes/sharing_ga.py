"""Crowding divides the reward: the population on the map, beside the same seed with no sharing."""

from collections.abc import Mapping
from copy import replace
from functools import partial
from typing import Any

import numpy as np

import mpbil
from mpbil.binary import niche_counts, shared_fitness
from mpbil.binary.sharing_ga import evolve_population
from viz.charts import bit_rows as rows
from viz.charts.board import PICTURE_BITS, board_panel
from viz.charts.curves import curve, head, progress_panel
from viz.charts.hills import FEW_TARGETS, HillMap, on_the_right, side_by_side
from viz.charts.images import SCREEN_COLUMNS, spaced
from viz.charts.palette import NAVY, ORANGE
from viz.charts.panel import Axis, Layer, Marks, Panel
from viz.knobs.binary import ga_options
from viz.rules import rule_latex
from viz.runs.bit_problem import problem_of
from viz.runs.sharing_ga import GaSnapshot, ga_run
from viz.scenes import bit_stage
from viz.scenes.deferred import DeferredFacts
from viz.scenes.ga_boards import GaBoards
from viz.scenes.model import Cue, Frame, Scene
from viz.settings import Settings
from viz.text import Phrase

GROUPS = ("ga", "race", "targets")
IN_VIEW = ("ga_view", "ga_sigma", "sharing_rule")

PHASES = ("evaluate", "share", "breed")
_DWELL = 3  # generations told in three presses; later ones take one
_FORMED = 0.55  # how far from the centre of the map a niche is, once it gets its disc
_CIRCLE = np.column_stack([wave(np.arange(28) * np.pi / 14) for wave in (np.cos, np.sin)])
_MOST_TWIN_WORK = 2 * 10**7  # bits evaluated by a run that is repeated with no sharing


def scene(settings: Settings) -> Scene:
    story = _Story(settings)
    cues, found = [Cue(story.start, opens=True, added=True)], 0
    for index, shot in enumerate(story.shots):
        event, found = int(shot.found.sum()) > found, int(shot.found.sum())
        if index < _DWELL:
            for phase in PHASES:
                first, draw = phase == PHASES[0], partial(story.phase, index, phase)
                cues.append(Cue(draw, first, first and event, stop=index == 0))
        else:
            stop = index in (len(story.shots) // 10, len(story.shots) // 3)
            cues.append(Cue(partial(story.generation, index), True, event, stop=stop))
        if index == story.crowded:
            cues.append(Cue(partial(story.crowds, index), event=True, added=True, stop=True))
    if len(story.targets) > 1:
        cues.append(Cue(story.hybrids, event=True, added=True, stop=True))
    cues.append(Cue(story.end, opens=True, event=True))
    return Scene(
        "sharing_ga",
        story.panels(),
        cues,
        story.outcome(),
        story.curve,
        sources=(evolve_population,),
        about=bit_stage.about(settings)
        or Phrase("sharing_ga.rule", {"rule": rule_latex(settings, "sharing_rule")}),
        sheet=partial(
            bit_stage.targets_sheet,
            story.targets,
            found=story.shots[-1].found.tolist(),
            individuals=story.shots[-1].sizes.tolist(),
        ),
        script=partial(_script, settings),
    )


def trial(settings: Settings) -> Mapping[str, float]:
    result = problem_of(settings).solver(mpbil.sharing_ga, settings.seed)(**ga_options(settings))
    return {"found": len(result.xl), "best": result.fun}


def _script(settings: Settings) -> str:
    return bit_stage.script(
        settings,
        f"result = {bit_stage.solving('sharing_ga', ga_options(settings), settings.seed)}",
        "print(result.xl.astype(int))",
        'print(len(result.xl), "optima in", result.nfev, "evaluations")',
    )


class _Story:
    def __init__(self, settings: Settings) -> None:
        problem, chosen = problem_of(settings), settings.only("seed", "targets", "ga")
        self.targets, self.hills, run = problem.targets, HillMap(problem.targets), ga_run(chosen)
        self.shots, self.boards = run.shots, GaBoards(problem, run, settings)
        last, n_bits = self.shots[-1], problem.n_bits
        self.columns = spaced(n_bits, SCREEN_COLUMNS)
        self.has_twin = n_bits <= PICTURE_BITS and last.nfev * n_bits <= _MOST_TWIN_WORK
        self._unshared = replace(chosen, ga_sigma=None, sharing_rule=None)
        self.show: tuple[str, ...] = (
            ("both",)
            if self.has_twin
            else ("population", "map")
            if n_bits > PICTURE_BITS
            else ("map", "progress")
        )
        self.curve = curve(
            [0] + [shot.nfev for shot in self.shots],
            [0] + [shot.found.sum() for shot in self.shots],
        )
        # Sharing is best seen at work once the niches have formed.
        middle = len(self.shots) // 5
        self.crowded = (
            middle if middle >= _DWELL and (self.shots[middle].sizes > 0).sum() > 1 else None
        )
        clone, loner = _clones_and_a_loner()
        self.facts: dict[str, Any] = {
            "found": int(last.found.sum()),
            "evaluations": last.nfev,
            "niches": _niches(last),
            "best": bit_stage.plain(max(shot.fitness.max() for shot in self.shots)),
            "n_targets": len(self.targets),
            "n_bits": n_bits,
            "population": len(last.fitness),
            "beta": settings.resolved("ga_beta"),
            "sigma": settings.resolved("ga_sigma"),
            "hybrid_percent": 100 * last.hybrids / max(1, last.crossed),
            "clone": clone,
            "loner": loner,
            "loner_advantage": loner / clone,
        }

    def twin(self, shot: GaSnapshot) -> GaSnapshot:
        """That generation with no sharing. The opening frames do not wait for the whole run."""
        if not self.has_twin:
            return shot
        brief = shot.generation <= _DWELL < len(self.shots)
        settings = replace(self._unshared, ga_generations=_DWELL) if brief else self._unshared
        shots = ga_run(settings, sharing=False).shots
        return next((each for each in shots if each.generation == shot.generation), shot)

    def outcome(self) -> Mapping[str, Any]:
        if not self.has_twin:
            return self.facts
        last = partial(self.twin, self.shots[-1])
        return DeferredFacts(
            self.facts,
            found_without=lambda: int(last().found.sum()),
            niches_without=lambda: _niches(last()),
        )

    def panels(self) -> list[Panel]:
        count = len(self.targets)

        left, right = (self.hills.panel(*_layers(color, 5)) for color in (NAVY, ORANGE))
        return [
            *[side_by_side(left, right, "both")] * self.has_twin,
            self.hills.panel(*_layers(NAVY, 4)),
            board_panel(Phrase("sharing_ga.board"), 11, 10),
            rows.rows_panel(
                "population",
                Phrase("sharing_ga.population"),
                (self.facts["population"], self.targets.n_bits),
                x=rows.BITS,
                keys=rows.BIT_KEYS,
                marks={"gaps": {}},
            ),
            progress_panel(
                Phrase("charts.targets_found"),
                Axis("charts.evaluations"),
                Axis(kind="whole"),
                self.curve,
                (-0.04 * count, 1.1 * count),
            ),
        ]

    def start(self) -> Frame:
        frame = self._frame(0, "start", "start")
        counters = {
            "generation": 0,
            "evaluations": 0,
            "found": bit_stage.part_of(0, len(self.targets)),
        }
        return replace(frame, counters=counters)

    def phase(self, index: int, phase: str) -> Frame:
        kind, facts, board = getattr(self.boards, phase)(index)
        return self._frame(index, kind, {"breed": "cross"}.get(phase, phase), facts, board.marks())

    def generation(self, index: int) -> Frame:
        return self._frame(index, "generation_twin" if self.has_twin else "generation", "share")

    def crowds(self, index: int) -> Frame:
        kind, facts, board = self.boards.crowds(self.shots[index])
        return self._frame(index, kind, "crowd", facts, board.marks())

    def hybrids(self) -> Frame:
        kind, facts, board, children = self.boards.hybrids()
        frame = self._frame(len(self.shots) - 1, kind, "cross", facts, board.marks())
        on_map = {
            "individuals": self.hills.dots(
                children, key=["a", "b", "c"], color=ORANGE, size=14, opacity=1
            )
        }
        return replace(frame, marks={**frame.marks, "map": on_map})

    def end(self) -> Frame:
        return self._frame(
            len(self.shots) - 1, "end_twin" if self.has_twin else "end", "repeat", self.outcome()
        )

    def _frame(
        self,
        index: int,
        kind: str,
        line: str,
        more: Mapping[str, Any] = frozendict(),
        board: Marks | None = None,
    ) -> Frame:
        shot = self.shots[index]
        best, twin = int(shot.fitness.argmax()), self.twin(shot)
        facts = {
            **self.facts,
            "generation": shot.generation,
            "top": bit_stage.plain(shot.fitness[best]),
            "merit": bit_stage.plain(shot.merit[best]),
            "count": float(shot.niche_counts[best]),
            "shared": float(shot.shared[best]),
            "largest_percent": 100 * shot.sizes.max() / shot.sizes.sum(),
            "twin_percent": 100 * twin.sizes.max() / twin.sizes.sum(),
            **more,
        }
        image = {**rows.heat(shot.picture, self.targets.n_bits), "y2": len(shot.niches) + 0.5}
        marks = {
            "map": self._on_map(shot),
            "population": {"image": image},
            "progress": head(shot.nfev, int(shot.found.sum())),
            "board": board or {},
        }
        if self.has_twin and not board:
            marks["both"] = {
                **self._on_map(shot, "with"),
                **on_the_right(self._on_map(twin, "without")),
            }
        counters = {
            "generation": shot.generation,
            "evaluations": shot.nfev,
            "found": bit_stage.part_of(shot.found.sum(), len(self.targets)),
        }
        captions = {"board": Phrase(f"sharing_ga.boards.{line}")} if board else {}
        show = ("board", "map") if board else self.show
        return Frame(
            kind,
            line,
            facts,
            counters,
            marks,
            shot.nfev,
            waiting=("both",) if board else ("board", "map") if self.has_twin else ("board",),
            show=show,
            captions=captions,
            seconds=0.6 if board else 0.3,
        )

    def _on_map(self, shot: GaSnapshot, name: str | None = None) -> Marks:
        """A niche shrinks to a dot as it converges, so a disc shows how many it holds."""
        places = self.hills.place(shot.picture, self.columns)
        marks = {
            "individuals": {"x": places[:, 0], "y": places[:, 1]},
            **self.hills.icons(shot.found),
        }
        if name:
            marks["name"] = {"x": 0, "y": 1.78, "label": Phrase(f"sharing_ga.{name}")}
        if len(self.targets) > FEW_TARGETS:
            return marks
        niches, held = shot.niches[shot.pictured], np.unique(shot.niches[shot.pictured])
        centres = np.array([places[niches == niche].mean(axis=0) for niche in held]).round(2)
        formed = np.hypot(*centres.T) > _FORMED
        held, centres, shares = (
            held[formed],
            centres[formed],
            shot.sizes[held[formed]] / len(shot.niches),
        )
        x, y = (
            (centres[:, None] + 0.36 * np.sqrt(shares)[:, None, None] * _CIRCLE)
            .round(3)
            .reshape(-1, 2)
            .T
        )
        marks["crowds"] = {"x": x, "y": y, "series": held.repeat(len(_CIRCLE))}
        if name:
            x, y = (
                centres * (1 - (0.2 + 0.36 * np.sqrt(shares)) / np.hypot(*centres.T))[:, None]
            ).T
            labels = [bit_stage.number(100 * share, "board.percent") for share in shares]
            marks["shares"] = {"key": held, "x": x, "y": y, "label": labels}
        return marks


def _layers(color: str, size: float) -> tuple[Layer, ...]:
    return (
        Layer("crowds", "polygon", color, opacity=0.4),
        Layer("individuals", "point", color, size=size, opacity=0.75),
        Layer("shares", "text", size=15, bold=True, apart=True),
        Layer("name", "text", color, size=20, bold=True),
    )


def _niches(shot: GaSnapshot) -> int:
    """Those that hold at least a quarter of an even share."""
    return int((shot.sizes >= 0.25 * shot.sizes.mean()).sum())


def _clones_and_a_loner() -> tuple[float, float]:
    """With β = 1: the shared fitness of one of nine clones at 100, and of a far loner at 60."""
    is_loner = np.arange(10) == 9
    counts = niche_counts(100 * (is_loner[:, None] != is_loner), radius=10)
    shared = shared_fitness(np.where(is_loner, 60.0, 100.0), counts, beta=1)
    return float(shared[0]), float(shared[-1])
