"""Several strings are perfect: place the targets, then score a string against them."""

from functools import partial
from typing import Any

import numpy as np

from mpbil.binary import TargetSet
from mpbil.core import Bits
from viz.charts import bit_rows as rows
from viz.charts.curves import padded
from viz.charts.images import WEIGHT
from viz.charts.palette import BLUE, GREEN, GREY, INK
from viz.charts.panel import Axis, Columns, Layer, Panel
from viz.runs.binary import targets_of
from viz.scenes.model import Click, Cue, Frame, Scene
from viz.settings import Settings
from viz.text import Phrase

GROUPS = ("targets", "string")
IN_VIEW = ("n_targets", "min_distance")
GRID = (
    '"string string string" 3.7em "targets targets targets" 1fr'
    ' "matches distances walk" 1.25fr / 1fr 1fr 1.15fr'
)
_COMPARED = 8  # targets that get a press of their own
_SEARCHABLE_BITS = 14  # up to here the worst string is found by trying them all


def scene(settings: Settings) -> Scene:
    story = _Story(targets_of(settings), settings)
    count = len(story.targets)
    cues = [Cue(partial(story.place, index), opens=True) for index in range(count)]
    cues += [Cue(partial(story.compare, index)) for index in range(min(count, _COMPARED))]
    cues += [Cue(story.score, opens=True, event=True), Cue(story.summary, opens=True, event=True)]

    def flip(_: str, x: float, __: float) -> Click:
        string = story.string.copy()
        string[int(np.clip(round(x) - 1, 0, len(string) - 1))] ^= True
        return Click({"string": "".join(map(str, string.astype(int)))}, len(cues) - 2)

    return Scene("targets", GRID, story.panels(), cues, story.facts, click=flip)


class _Story:
    def __init__(self, targets: TargetSet, settings: Settings) -> None:
        self.targets, self.n_bits = targets, targets.n_bits
        typed = np.array([digit == "1" for digit in settings.string])
        every_fourth = np.arange(self.n_bits) % 4 == 1
        self.string: Bits = typed if len(typed) == self.n_bits else targets.bits[0] ^ every_fourth
        self.matches = targets.matches(self.string)
        apart = targets.distances + np.eye(len(targets), dtype=int) * (self.n_bits + 1)
        self.pair = [int(index) for index in np.unravel_index(apart.argmin(), apart.shape)]
        self.walk = _walk(targets, *self.pair)
        statistics = targets.statistics
        self.facts: dict[str, Any] = {
            "n_targets": len(targets),
            "n_bits": self.n_bits,
            "asked": settings.min_distance,
            "closest": statistics.min_distance,
            "farthest": statistics.max_distance,
            "mean_distance": statistics.mean_distance,
            "mean_ones": statistics.mean_ones,
            "ones_error": statistics.ones_standard_error,
            "fitness": int(self.matches.max()),
            "valley": self.walk["valley"],
            "first": self.pair[0] + 1,
            "second": self.pair[1] + 1,
            "construction": Phrase(f"targets.constructions.{targets.construction}"),
        }
        if self.n_bits <= _SEARCHABLE_BITS:
            everything = np.arange(2**self.n_bits)[:, None] >> np.arange(self.n_bits) & 1
            self.facts["worst"] = int(targets(everything).min())

    def panels(self) -> list[Panel]:
        count, n_bits = len(self.targets), self.n_bits
        mine = rows.strings(self.string[None])
        walk = {"line": {"x": self.walk["x"], "y": self.walk["y"]}, "peaks": self.walk["peaks"]}
        return [
            rows.rows_panel(
                "string", Phrase("targets.string"), (1, n_bits), marks=mine, touch="click"
            ),
            rows.targets_panel(self.targets.bits, x=rows.BITS),
            Panel(
                "matches",
                Phrase("targets.matches"),
                Axis("charts.equal_bits", "whole"),
                rows.TARGETS,
                (0, n_bits),
                rows.down(count),
                (
                    Layer("bars", "rect", GREY),
                    Layer("best", "rect", GREEN, "targets.nearest"),
                    Layer("values", "text", size=13, align="left"),
                ),
                margin=(3.2, 2),
            ),
            Panel(
                "distances",
                Phrase("targets.distances"),
                rows.TARGETS,
                rows.TARGETS,
                rows.across(count),
                rows.down(count),
                (Layer("image", "image"), Layer("digits", "text", size=14, cells=("label",))),
            ),
            Panel(
                "walk",
                Phrase("targets.walk", self.facts),
                Axis("targets.flipped", "whole"),
                Axis("charts.fitness", "whole"),
                padded(self.walk["x"]),
                padded(self.walk["y"], 0.15),
                (
                    Layer("line", "line", BLUE, size=2.5),
                    Layer("peaks", "point", INK, "charts.target", 11, "diamond"),
                ),
                walk,
            ),
        ]

    def place(self, index: int) -> Frame:
        nearest = int(self.targets.distances[index, :index].argmin()) if index else 0
        facts = {
            "target": index + 1,
            "ones": int(self.targets.bits[index].sum()),
            "other": nearest + 1,
            "distance": int(self.targets.distances[index, nearest]),
        }
        given = self.targets.construction == "given"
        kind = "first" if index == 0 else "given" if given else "place"
        return self._frame(kind, 2 if index else 1, facts, index + 1, index, False)

    def compare(self, index: int) -> Frame:
        facts = {"target": index + 1, "equal": int(self.matches[index])}
        facts["unequal"] = self.n_bits - facts["equal"]
        return self._frame("compare", 3, facts, len(self.targets), index, True)

    def score(self) -> Frame:
        nearest = int(self.matches.argmax())
        facts = {"target": nearest + 1, "matches": self.matches.tolist()}
        kind = "perfect" if self.matches[nearest] == self.n_bits else "score"
        return self._frame(kind, 4, facts, len(self.targets), nearest, True)

    def summary(self) -> Frame:
        kind = "summary" if len(self.targets) > 1 else "alone"
        return self._frame(kind, 5, {}, len(self.targets), None, False)

    def _frame(
        self, kind: str, line: int, facts: dict[str, Any], shown: int, row: int | None, fade: bool
    ) -> Frame:
        bits, matches = self.targets.bits[:shown], self.matches[:shown]
        lit = np.ones_like(bits)
        if fade:
            lit[row] = bits[row] == self.string
        distances = self.targets.distances[:shown, :shown]
        numbers = np.arange(1, shown + 1)
        few = len(self.targets) <= 8
        marks = {
            "targets": {
                **rows.strings(bits, lit),
                "outline": {} if row is None else rows.outline(row, self.n_bits),
            },
            "matches": {
                "bars": rows.row_bars(matches),
                "best": rows.row_bars(matches.max(), matches.argmax()),
                "values": _values(matches, numbers, self.n_bits) if few else {},
            },
            "distances": {
                "image": rows.heat(0.7 * distances / self.n_bits, palette=WEIGHT),
                "digits": {"y": numbers, "label": distances} if few else {},
            },
        }
        counters = {
            "targets": Phrase("counters.of", {"part": shown, "whole": len(self.targets)}),
            "bits": self.n_bits,
            "fitness": int(matches.max()),
        }
        waiting = ("walk",) if shown <= max(self.pair) else ()
        return Frame(kind, line, {**self.facts, **facts}, counters, marks, waiting=waiting)


def _values(matches: Any, numbers: Any, n_bits: int) -> Columns:
    return {"x": matches + 0.02 * n_bits, "y": numbers, "label": matches}


def _walk(targets: TargetSet, first: int, second: int) -> dict[str, Any]:
    """Fitness bit by bit: up to one target, across to the other, and down again."""
    start, end = targets.bits[first], targets.bits[second]
    differing, common = np.flatnonzero(start != end), np.flatnonzero(start == end)
    reach = min(len(common) // 2, max(12, len(differing)))
    flips = np.concatenate([common[:reach], differing, common[reach : 2 * reach]])
    changes = np.zeros((len(flips) + 1, targets.n_bits), dtype=bool)
    changes[0] = start
    changes[0, common[:reach]] ^= True
    changes[np.arange(1, len(flips) + 1), flips] = True
    fitness = targets(np.logical_xor.accumulate(changes))
    between = fitness[reach : reach + len(differing) + 1]
    return {
        "x": np.arange(len(fitness)),
        "y": fitness,
        "peaks": {"x": [reach, reach + len(differing)], "y": targets.n_bits},
        "valley": int(targets.n_bits - between.min()),
    }
