"""Several pictures are perfect: paint one, and its matches and its place on the map follow."""

from functools import partial
from typing import Any

import numpy as np

from mpbil.binary import TargetSet
from mpbil.binary.simulator import place_targets
from mpbil.core import Bits
from viz.charts import bit_rows as rows
from viz.charts.board import PICTURE_BITS, Board, board_panel
from viz.charts.curves import padded
from viz.charts.hills import FEW_TARGETS, HillMap
from viz.charts.images import WEIGHT
from viz.charts.palette import BLUE, GREEN, PINK
from viz.charts.panel import Axis, Layer, Panel
from viz.runs.bit_problem import problem_of
from viz.scenes import bit_stage
from viz.scenes.easel import Easel
from viz.scenes.model import Click, Cue, Frame, Scene, Touch
from viz.settings import Settings
from viz.text import Phrase

GROUPS = ("targets", "string")
IN_VIEW = ("layout", "n_targets", "min_distance")

_COMPARED = 8  # targets that get a press of their own
_SEARCHABLE_BITS = 14  # up to here the worst string is found by trying them all


def scene(settings: Settings) -> Scene:
    story = _Story(settings)
    count = len(story.targets)
    cues = [Cue(story.paint, opens=True, added=True)] * (not story.simulated)
    shown = range(count if story.problem.by_matches else min(count, _COMPARED))
    cues += [
        Cue(
            partial(story.place, index),
            opens=True,
            stop=index in (0, 1, count - 1) if story.simulated else index == 0,
        )
        for index in shown
    ]
    if story.problem.by_matches:
        cues += [
            Cue(partial(story.compare, index), stop=index < 2)
            for index in range(min(count, _COMPARED))
        ]
        cues.append(Cue(story.score, opens=True, event=True, stop=True))
    cues.append(Cue(story.summary, opens=True, event=True))

    def touch(touched: Touch) -> Click | None:
        changes = story.easel.touched(touched)
        if changes is None:
            return None
        return Click(changes, len(cues) - 2 if story.simulated and "layout" not in changes else 0)

    return Scene(
        "targets",
        story.panels(),
        cues,
        story.facts,
        sources=(place_targets, TargetSet.__call__)
        if story.simulated
        else (TargetSet.__call__,) * story.problem.by_matches,
        code="code"
        if story.simulated
        else "code_given"
        if story.problem.by_matches
        else "code_own",
        about=bit_stage.about(settings),
        touch=touch,
        sheet=partial(bit_stage.targets_sheet, story.targets),
        script=story.script,
    )


class _Story:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.problem = settings, problem_of(settings)
        self.targets = targets = self.problem.targets
        self.n_bits, self.simulated = targets.n_bits, targets.construction != "given"
        self.easel, self.hills = Easel(self.problem, settings), HillMap(targets)
        self.string, self.matches = self.easel.string, self.easel.matches
        apart = targets.distances + np.eye(len(targets), dtype=int) * (self.n_bits + 1)
        first, second = (int(index) for index in np.unravel_index(apart.argmin(), apart.shape))
        self.walk, self.crossing = _walk(targets, first, second)
        self.heights = self.problem.values(self.walk)
        lowest, top = float(self.heights[self.crossing].min()), self.problem.optimum
        statistics = targets.statistics
        self.facts: dict[str, Any] = {
            "n_targets": len(targets),
            "n_bits": self.n_bits,
            "optimum": bit_stage.plain(self.problem.optimum),
            "asked": settings.resolved("min_distance"),
            "closest": statistics.min_distance,
            "farthest": statistics.max_distance,
            "mean_distance": statistics.mean_distance,
            "mean_ones": statistics.mean_ones,
            "ones_error": statistics.ones_standard_error,
            "fitness": bit_stage.plain(self.easel.fitness),
            "matches": sorted(self.matches.tolist(), reverse=True),
            "target": int(self.matches.argmax()) + 1,
            "valley": bit_stage.plain(top - lowest if lowest < top else 0),
            "first": first + 1,
            "second": second + 1,
        }
        if self.n_bits <= _SEARCHABLE_BITS and self.problem.by_matches:
            everything = np.arange(2**self.n_bits)[:, None] >> np.arange(self.n_bits) & 1
            self.facts["worst"] = int(targets(everything).min())

    def panels(self) -> list[Panel]:
        count, steps = len(self.targets), np.arange(len(self.walk))
        peaks = [self.crossing.start, self.crossing.stop - 1]
        return [
            board_panel(
                Phrase("targets.board"), 11, 10, touch="click", invite=Phrase("targets.invite")
            ),
            board_panel(Phrase("targets.board"), 11, 10, "unrolled"),
            self.hills.panel(
                Layer("path", "line", BLUE, size=3),
                Layer("yours", "point", PINK, "targets.yours", 16),
            ),
            rows.targets_panel(self.targets.bits, x=rows.BITS),
            Panel(
                "distances",
                Phrase("targets.distances"),
                rows.TARGETS,
                rows.TARGETS,
                rows.across(count),
                rows.down(count),
                (Layer("image", "image"), Layer("digits", "text", size=14, cells=("label",))),
                equal=True,
            ),
            Panel(
                "walk",
                Phrase("targets.walk", self.facts),
                Axis("targets.flipped", "whole"),
                Axis("charts.fitness", "whole" if self.problem.by_matches else "number"),
                padded(steps),
                padded(self.heights, 0.15),
                (
                    Layer("line", "line", BLUE, size=3),
                    Layer("peaks", "point", GREEN, size=12, shape="diamond"),
                ),
                {
                    "line": {"x": steps, "y": self.heights},
                    "peaks": {"x": peaks, "y": self.heights[peaks]},
                },
            ),
        ]

    def paint(self) -> Frame:
        if not self.problem.by_matches:
            return self._frame("paint_own", "", {}, self.easel.board(), ("board", "map"))
        kind = "perfect" if self.matches.max() == self.n_bits else "paint"
        return self._frame(kind, "fitness", {}, self.easel.board(), ("board", "map"))

    def place(self, index: int) -> Frame:
        nearest = int(self.targets.distances[index, :index].argmin()) if index else 0
        facts = {
            "target": index + 1,
            "ones": int(self.targets.bits[index].sum()),
            "other": nearest + 1,
            "distance": int(self.targets.distances[index, nearest]),
        }
        if self.simulated or self.n_bits > PICTURE_BITS:
            kind, line = (
                ("first", "draw")
                if index == 0
                else ("place", "apart")
                if self.simulated
                else ("given", "")
            )
            return self._frame(
                kind, line * self.simulated, facts, None, ("targets", "distances"), index
            )
        return self._frame(
            "given" if index else "picture",
            "",
            facts,
            self.easel.unrolled(index),
            ("unrolled", "map"),
            index,
        )

    def compare(self, index: int) -> Frame:
        facts = {"target": index + 1, "equal": int(self.matches[index])}
        facts["unequal"] = self.n_bits - facts["equal"]
        return self._frame("compare", "compare", facts, self.easel.board(index), ("board", "map"))

    def score(self) -> Frame:
        kind = "perfect" if self.matches.max() == self.n_bits else "score"
        return self._frame(kind, "fitness", {}, self.easel.board(), ("board", "map"))

    def summary(self) -> Frame:
        if len(self.targets) == 1:
            return self._frame("alone", "", {}, None, ("map",))
        kind = "hadamard" if self.targets.construction == "hadamard" else "summary"
        show = (
            ("walk", "distances")
            if self.simulated or len(self.targets) > FEW_TARGETS
            else ("map", "walk")
        )
        return self._frame(kind, "", {}, None, show)

    def script(self) -> str:
        string = "".join(map(str, self.string.astype(int)))
        if not self.problem.by_matches:
            return bit_stage.script(
                self.settings, "print(mpbil.multi_pbil(fitness, n_bits, rng=0).xl.astype(int))"
            )
        lines = (
            "print(fitness.bits.astype(int))",
            "print(fitness.statistics)",
            f"string = {string!r}",
            'print("matches", fitness.matches(string), "fitness", fitness(string))',
        )
        return bit_stage.script(self.settings, *lines)

    def _frame(
        self,
        kind: str,
        line: str,
        facts: dict[str, Any],
        board: Board | None,
        show: tuple[str, ...],
        newest: int | None = None,
    ) -> Frame:
        shown = len(self.targets) if newest is None else newest + 1
        distances, few = self.targets.distances[:shown, :shown], len(self.targets) <= _COMPARED
        on_map = {"yours": self.hills.dots(self.string)} if newest is None and board else {}
        if newest is not None:
            on_map = self.hills.icons(np.arange(len(self.targets)) == newest)
        elif not board:
            on_map["path"] = self.hills.dots(self.walk[self.crossing])
        marks = {
            **({show[0]: board.marks()} if board else {}),
            "map": on_map,
            "targets": {
                **rows.strings(self.targets.bits[:shown]),
                "outline": {} if newest is None else rows.outline(newest, self.n_bits),
            },
            "distances": {
                "image": rows.heat(0.7 * distances / self.n_bits, palette=WEIGHT),
                "digits": {"y": np.arange(1, shown + 1), "label": distances} if few else {},
            },
        }
        counters = {
            "targets": bit_stage.part_of(shown, len(self.targets)),
            "bits": self.n_bits,
            "fitness": self.facts["fitness"],
        }
        captions = {"unrolled": Phrase("targets.unrolled", facts)} if newest is not None else {}
        return Frame(
            kind,
            line,
            {**self.facts, **facts},
            counters,
            marks,
            spans={"targets": rows.filling(shown, len(self.targets), self.n_bits)},
            waiting=tuple(name for name in ("board", "unrolled") if name != show[0]),
            show=show,
            captions=captions,
            seconds=0.6,
        )


def _walk(targets: TargetSet, first: int, second: int) -> tuple[Bits, slice]:
    """Bit by bit up to one target, across to the other and down again; and which part crosses."""
    start, end = targets.bits[first], targets.bits[second]
    differing, common = np.flatnonzero(start != end), np.flatnonzero(start == end)
    reach = min(len(common) // 2, 12)
    flips = np.concatenate([common[:reach], differing, common[reach : 2 * reach]])
    changes = np.zeros((len(flips) + 1, targets.n_bits), dtype=bool)
    changes[0] = start
    changes[0, common[:reach]] ^= True
    changes[np.arange(1, len(flips) + 1), flips] = True
    return np.logical_xor.accumulate(changes), slice(reach, reach + len(differing) + 1)
