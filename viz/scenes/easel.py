"""The picture that a visitor paints, beside the targets. It can become a target itself."""

from typing import Any

import numpy as np

from mpbil.core import Bits
from viz.charts.board import Board, Spot, across, pixel_at, pixel_box, spot_at
from viz.charts.palette import BLUE, GREEN, GREY, PINK, SILVER
from viz.limits import MAX_TARGETS
from viz.runs.bit_problem import BitProblem
from viz.scenes.bit_stage import number, target_name
from viz.scenes.model import Touch
from viz.settings import Settings
from viz.text import Phrase

_CANVAS = Spot(3.1, 4.3, 6)
_SHELF = 8  # targets that stand beside it
_BARS = (8.75, 10.3)  # left and right


class Easel:
    def __init__(self, problem: BitProblem, settings: Settings) -> None:
        self.problem, self.targets, self.n_bits = problem, problem.targets, problem.n_bits
        # Every fourth bit would be stripes in a picture that is eight wide.
        flipped = (
            np.arange(self.n_bits)
            % (5 if self.n_bits == 64 and self.targets.construction == "given" else 4)
            == 1
        )
        typed = np.array([digit == "1" for digit in settings.string])
        self.string: Bits = typed if len(typed) else self.targets.bits[0] ^ flipped
        self.matches = self.targets.matches(self.string)  # refuses a string of the wrong length
        self.fitness = float(problem.values(self.string[None])[0])
        self.shelved = list(range(min(len(self.targets), _SHELF)))
        pitch = min(2, 10 / len(self.shelved))
        top = 5 - pitch * (len(self.shelved) - 1) / 2
        self.spots = [
            Spot(7.7, top + at * pitch, min(1.6, 0.88 * pitch)) for at in range(len(self.shelved))
        ]

    def board(self, compared: int | None = None) -> Board:
        """With one target laid over the picture, or else with the best match picked out."""
        board, best = Board(), int(self.matches.argmax())
        shelved = (
            self.shelved
            if compared is not None or best in self.shelved
            else [*self.shelved[:-1], best]
        )
        board.tile("yours", self.string, _CANVAS, edge=PINK)
        board.pixel_lines(_CANVAS, self.n_bits)
        for target, spot in zip(shelved, self.spots, strict=True):
            chosen = target == (best if compared is None else compared) and self.problem.by_matches
            board.tile(
                f"target{target}", self.targets.bits[target], spot, edge=GREEN if chosen else None
            )
            board.words(f"name{target}", target_name(target), 6.5, spot.y, GREY, 14)
            if self.problem.by_matches and (compared is None or target <= compared):
                left, right = _BARS
                end = left + (right - left) * self.matches[target] / self.n_bits
                board.bar(f"match{target}", left, end, spot.y, GREEN if chosen else SILVER, 0.6)
                board.words(
                    f"match{target}",
                    int(self.matches[target]),
                    end + 0.42,
                    spot.y,
                    GREEN if chosen else GREY,
                    18,
                )
        if compared is not None:
            board.light(
                f"equal{compared}",
                self.string == self.targets.bits[compared],
                _CANVAS,
                origin=self.spots[compared],
            )
        else:
            board.words(
                "fitness", number(self.fitness, "targets.fitness"), _CANVAS.x, 0.6, GREEN, 26
            )
            for name, x, y in self._buttons():
                board.words(name, Phrase(f"targets.buttons.{name}"), x, y, BLUE, 16, "buttons")
        return board

    def unrolled(self, target: int) -> Board:
        """A target, with its rows laid end to end as the string that the algorithms see."""
        board, bits, width = Board(), self.targets.bits[target], across(self.n_bits)
        picture = Spot(5.5, 3.6, 6.4)
        board.tile(f"target{target}", bits, picture)
        board.pixel_lines(picture, self.n_bits)
        side = 10.6 / self.n_bits
        for start in range(0, self.n_bits, width):
            line = bits[start : start + width]
            _, top, _, bottom = pixel_box(picture, self.n_bits, start)
            spot = Spot(0.2 + (start + len(line) / 2) * side, 8.2, len(line) * side)
            origin = Spot(picture.x, (top + bottom) / 2, picture.size)
            board.tile(
                f"row{target}.{start}",
                np.tile(line, 4 if side < 0.3 else 1),
                spot,
                across=len(line),
                origin=origin,
                layer="cards",
                edge=None if start else PINK,
            )
            if not start:
                board.box(
                    "row",
                    picture.x - picture.size / 2,
                    top,
                    picture.x + picture.size / 2,
                    bottom,
                    PINK,
                )
        digits = "".join(map(str, bits.astype(int)))
        board.words(
            "digits",
            " ".join(digits[at : at + width] for at in range(0, min(len(digits), 32), width))
            + " …" * (len(digits) > 32),
            5.5,
            9.4,
        )
        return board

    def touched(self, touch: Touch) -> dict[str, Any] | None:
        """The settings that a touch changes."""
        string, bits = self.string.copy(), self.targets.bits
        if touch.key in ("add", "remove", "only"):
            kept = (
                []
                if touch.key == "only"
                else [target for target in bits if (target != string).any()]
            )
            own = "_".join(map(_digits, kept if touch.key == "remove" else [*kept, string]))
            return {"layout": "own", "own_targets": own, "string": _digits(string)} if own else None
        if touch.key == "clear":
            string[:] = False
        elif (bit := pixel_at(_CANVAS, self.n_bits, touch.x, touch.y)) is not None:
            string[bit] ^= True
        elif (place := spot_at(self.spots, touch.x, touch.y)) is not None:
            best = int(self.matches.argmax())
            string = bits[best if place == _SHELF - 1 < best else place]
        else:
            return None
        return {"string": _digits(string)}

    def _buttons(self) -> list[tuple[str, float, float]]:
        buttons, count = [("clear", 1.1, 8.1)], len(self.targets)
        if self.problem.by_matches:
            if self.matches.max() < self.n_bits:
                buttons += [("add", 4.3, 8.1)] * (count < MAX_TARGETS)
            else:
                buttons += [("remove", 4.3, 8.1)] * (count > 1)
            buttons += [("only", 3.1, 9.2)] * (count > 1)
        return buttons


def _digits(bits: Bits) -> str:
    return "".join(map(str, bits.astype(int)))
