"""Multi-PBIL, the GA and a hill climber at equal evaluations: on smooth hills, then with pits."""

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mpbil.binary.hill_climb import climb
from mpbil.core import Bits, Floats
from viz.charts.board import Board, Spot, across, board_panel, grid
from viz.charts.curves import padded
from viz.charts.images import spaced
from viz.charts.marks import tiles
from viz.charts.palette import BLUE, GREEN, GREY, ORANGE, PINK, RED, SILVER
from viz.charts.panel import Axis, Columns, Layer, Marks, Panel
from viz.runs.bit_problem import problem_of
from viz.runs.race import RUNNERS, budget_of, course, entries, marks_of, race
from viz.scenes import bit_stage
from viz.scenes.bit_stage import number, part_of
from viz.scenes.model import Cue, Frame, Scene
from viz.settings import Settings
from viz.text import Phrase

IN_VIEW = ("ga_view", "pits", "rival")

COLORS = frozendict(multi_pbil=BLUE, ga=ORANGE, climber=PINK)
_MOST_FINDS = 30  # that get a press of their own
_SHELF = 60  # targets that are drawn; more make a bar


def scene(settings: Settings) -> Scene:
    story = _Story(settings)
    cues = [Cue(story.hill, opens=True)]
    cues += [
        Cue(partial(story.frame, now), True, now in story.finds, stop=now in story.stops)
        for now in story.times
    ]
    cues.append(Cue(story.end, opens=True, event=True))
    found_at = {
        name: [int(at) if at < math.inf else "" for at in lane.found_at]
        for name, lane in story.lanes.items()
    }
    return Scene(
        "race",
        story.panels(),
        cues,
        story.facts,
        sources=(climb,),
        about=bit_stage.about(settings),
        sheet=partial(bit_stage.targets_sheet, story.targets, **found_at),
        script=partial(_script, settings, story.facts["pits"]),
    )


def _script(settings: Settings, pits: int) -> str:
    lines = ["from mpbil.problems.pictures import Pitted", f"fitness = Pitted(fitness, {pits})"] * (
        pits > 0
    )
    for name, (call, options) in entries(settings).items():
        lines.append(f"{name} = {bit_stage.solving(call, options, settings.seed)}")
        lines.append(
            f'print("{name} found", len({name}.xl), "at", sorted({name}.found_at.tolist()))'
        )
    return bit_stage.script(settings, *lines)


class _Story:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.problem = settings, problem_of(settings)
        self.targets, self.lanes, self.marks = (
            self.problem.targets,
            race(settings),
            marks_of(settings),
        )
        self.last = max(lane.spent for lane in self.lanes.values())
        finds = np.unique([lane.found_at for lane in self.lanes.values()])
        finds = finds[np.isfinite(finds)].astype(int)
        self.stops = {lane.last_find for lane in self.lanes.values()} - {0}
        self.finds = {*finds[spaced(len(finds), _MOST_FINDS)].tolist(), *self.stops}
        self.times = sorted({*self.marks[self.marks < self.last].tolist(), *self.finds, self.last})
        self.stops.add(min(self.times, key=lambda now: abs(now - self.last / 3)))
        self.ranked = sorted(
            RUNNERS, key=lambda name: (-self.lanes[name].found, self.lanes[name].last_find)
        )
        first, second = (self.lanes[name] for name in self.ranked[:2])
        self.facts: dict[str, Any] = {
            "winner": RUNNERS.index(self.ranked[0]),
            "found": first.found,
            "evaluations": first.last_find,
            "lead": second.last_find / max(first.last_find, 1),
            "second_found": second.found,
            "second_evaluations": second.last_find,
            "budget": budget_of(settings),
            "pits": settings.pits * self.problem.by_matches,
            "n_targets": len(self.targets),
            **{f"found_by_{name}": lane.found for name, lane in self.lanes.items()},
        }
        self.path, self.heights = self._ascent()

    def panels(self) -> list[Panel]:
        count, steps = len(self.targets), np.arange(len(self.path))
        lines = [Layer(name, "steps", color, size=3, timed=True) for name, color in COLORS.items()]
        dips = np.flatnonzero(self.heights[1:] <= self.heights[:-1])
        shown, (low, high) = spaced(len(steps), 5), padded(self.heights)
        width = max(len(steps) - 1, 1)
        pictures = tiles(
            self.path[shown],
            across(self.targets.n_bits),
            x=shown,
            y=high + 0.2 * (high - low),
            size=width / 9,
        )
        return [
            board_panel(Phrase("race.board"), 11, 10),
            Panel(
                "finds",
                Phrase("charts.targets_found"),
                Axis("charts.evaluations", "log"),
                Axis(kind="whole"),
                (self.times[0] / 1.2, self.last * 1.3),
                (-0.08 * count, 1.1 * count),
                (*lines, Layer("heads", "point", size=11)),
                {name: self._curve(name) for name in RUNNERS},
            ),
            Panel(
                "hill",
                Phrase("race.hill"),
                Axis("race.corrected", "whole"),
                Axis("charts.fitness"),
                (-0.09 * width, 1.09 * width),
                (low, high + 0.42 * (high - low)),
                (
                    Layer("line", "line", GREEN, size=3),
                    Layer("dips", "point", RED, "race.dips", 12),
                    Layer("pictures", "tile"),
                ),
                {
                    "line": {"x": steps, "y": self.heights},
                    "dips": {"x": dips, "y": self.heights[dips]},
                    "pictures": pictures,
                },
            ),
        ]

    def hill(self) -> Frame:
        dips = int((self.heights[1:] <= self.heights[:-1]).sum())
        facts = {**self.facts, "dips": dips, "flips": len(self.path) - 1}
        kind = "pits" if self.facts["pits"] else "rough" if dips else "smooth"
        return Frame(
            kind, "keep", facts, self._counters(0), waiting=("board", "finds"), show=("hill",)
        )

    def frame(self, now: int) -> Frame:
        finders = [name for name in RUNNERS if now in self.lanes[name].found_at]
        facts = {**self.facts, "now": now}
        if finders:
            so_far = int((self.lanes[finders[0]].found_at <= now).sum())
            facts |= {"runner": Phrase(f"race.runners.{finders[0]}"), "so_far": so_far}
        kind = (
            "run" if not finders else "finish" if facts["so_far"] == len(self.targets) else "find"
        )
        return Frame(
            kind,
            "flip",
            facts,
            self._counters(now),
            self._marks(now),
            now,
            show=("board", "finds"),
            seconds=0.5 if finders else 0.3,
        )

    def end(self) -> Frame:
        names = {
            place: Phrase(f"race.runners.{name}")
            for place, name in zip(("runner", "second"), self.ranked, strict=False)
        }
        found, second = self.facts["found"], self.facts["second_found"]
        kind = (
            "nobody"
            if not found
            else "most"
            if found > second
            else "sooner"
            if self.facts["lead"] > 1
            else "tie"
        )
        return Frame(
            kind,
            "top",
            {**self.facts, **names},
            self._counters(self.last),
            self._marks(self.last),
            self.last,
            show=("board", "finds"),
        )

    def _ascent(self) -> tuple[Bits, Floats]:
        """From a random string to its nearest target, putting one wrong bit right at a time."""
        rng = np.random.default_rng(self.settings.seed)
        start = rng.random(self.targets.n_bits) < 0.5
        wrong = rng.permutation(
            np.flatnonzero(start != self.targets.bits[self.targets.nearest(start)])
        )
        path = np.tile(start, (len(wrong) + 1, 1))
        path[:, wrong] ^= np.tri(len(path), len(wrong), -1, dtype=bool)
        return path, course(self.settings)(path)

    def _curve(self, name: str) -> Columns:
        """It ends where its run does. The three are a little apart, so that none hides another."""
        lane = self.lanes[name]
        x = np.unique(np.minimum(self.times, lane.spent))
        return {"x": x, "y": self._height(name, x), "born": x}

    def _height(self, name: str, now: ArrayLike) -> Floats:
        found = np.sort(self.lanes[name].found_at).searchsorted(now, "right")
        return found + 0.012 * len(self.targets) * (1 - RUNNERS.index(name))

    def _marks(self, now: int) -> dict[str, Marks]:
        board, reached = Board(), [min(now, self.lanes[name].spent) for name in RUNNERS]
        for place, name in enumerate(RUNNERS):
            self._draw_lane(board, name, now, 3.33 * place)
        heights = [float(self._height(name, at)) for name, at in zip(RUNNERS, reached, strict=True)]
        return {
            "board": board.marks(),
            "finds": {"heads": {"x": reached, "y": heights, "color": list(COLORS.values())}},
        }

    def _draw_lane(self, board: Board, name: str, now: int, top: float) -> None:
        lane, color, count = self.lanes[name], COLORS[name], len(self.targets)
        working, found = Spot(1.1, top + 1.75, 2), lane.found_at <= now
        board.words(name, Phrase(f"race.names.{name}"), 6.85, top + 0.35, color, 18)
        if lane.tried:
            string, value = lane.tried[
                min(int(self.marks.searchsorted(now, "right")), len(lane.tried)) - 1
            ]
            over = now >= lane.spent
            board.tile(
                name,
                string,
                working,
                opacity=0.25 if over else 1,
                label=None if over else number(value),
            )
        if count > _SHELF:
            board.bar(f"track{name}", 2.8, 10.8, working.y, SILVER, 0.12)
            board.bar(name, 2.8, 2.8 + 8 * found.mean(), working.y, color, 1)
        else:
            for target, spot in enumerate(grid(count, 2.7, top + 0.75, 8.3, 2)):
                if found[target]:
                    board.tile(
                        f"{name}{target}",
                        self.targets.bits[target],
                        spot,
                        color=color,
                        origin=working,
                        layer="cards",
                    )
                else:
                    board.tile(
                        f"{name} slot{target}", self.targets.bits[target], spot, opacity=0.12
                    )
        if now >= lane.spent:
            told = Phrase(f"race.{'finished' if found.all() else 'ended'}", {"spent": lane.spent})
            board.words(f"over{name}", told, 6.85, top + 2.95, color if found.all() else GREY)

    def _counters(self, now: int) -> dict[str, object]:
        found = {
            name: part_of((lane.found_at <= now).sum(), len(self.targets))
            for name, lane in self.lanes.items()
        }
        return {"evaluations": now, **found}
