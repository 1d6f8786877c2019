"""The pictures of model creation: a candidate, the founders that judge it, and the verdict."""

import numpy as np

from mpbil.binary import Creation
from viz.charts.board import Board, Spot, grid
from viz.charts.palette import BLUE, INK, RED, SILVER
from viz.scenes.bit_stage import number
from viz.scenes.model_views import NAMED_MODELS, model_name
from viz.text import Phrase

WIDTH, CLOSE_UP_WIDTH = 16, 5.2
RANKED = 32  # strings of the population that are shown
THESIS_PAIR = np.array([[1, 0, 1, 1, 0, 1, 0], [0, 1, 1, 1, 0, 0, 1]], dtype=bool)  # its Table 2

_CANDIDATE, _CLOSEST = Spot(2.4, 2.3, 3.2), Spot(2.4, 5.8, 3.2)
_GAUGE = (0.2, 4.6, 8.9)  # left, right, y
_WALLS = (6, 12, 20)  # places on the wall, which shrinks its tiles as it fills


def thesis_pair() -> Board:
    board, equal = Board(), THESIS_PAIR[0] == THESIS_PAIR[1]
    centres = 2 + (np.arange(7) + 0.5) * 12 / 7
    for row, (y, digits_y) in enumerate([(3, 1.5), (7, 8.5)]):
        board.tile(f"example{row}", THESIS_PAIR[row], Spot(8, y, 12), across=7)
        for x, digit in zip(centres, THESIS_PAIR[row], strict=True):
            board.words(f"digit{row}{x}", int(digit), x, digits_y, size=26)
    board.light("equal", equal, Spot(8, 5, 12), across=7, origin=Spot(8, 3, 12))
    for x in centres[equal]:
        board.words(f"equal{x}", "=", x, 5, size=30)
    return board


class FoundersBoard:
    """`has_wall` is false where the founders are too many or too long to be tiles."""

    def __init__(self, creation: Creation, factor: float, every: bool, has_wall: bool) -> None:
        self.creation, self.strings = creation, creation.population
        self.factor, self.every, self.has_wall = factor, every, has_wall
        self.founders = np.flatnonzero(creation.founded)

    def ranked(self) -> Board:
        board, shown = Board(), min(RANKED, len(self.strings))
        for row, spot in enumerate(grid(shown, 0, 0, WIDTH, 10, caption=0.5, largest=3)):
            label, origin = number(self.creation.fitness[row]), Spot(8, 5, 0.2)
            board.tile(f"string{row}", self.strings[row], spot, label=label, origin=origin)
        return board

    def comparing(self, row: int) -> Board:
        """Only counts of equal bits: S against Fc is the student's sum."""
        board, count = Board(), int((self.founders < row).sum())
        for model, spot in enumerate(self._spots(count)):
            founder, label = self.founders[model], None
            if self.every or model == count - 1:
                equal = self.strings[founder] == self.strings[row]
                board.light(f"{row}.{model}", equal, spot, origin=_CANDIDATE.sized(spot.size))
                label = number(equal.sum()) if count <= NAMED_MODELS else None
            edge = INK if founder == self.creation.closest[row] else None
            board.tile(f"string{founder}", self.strings[founder], spot, edge=edge, label=label)
        board.tile(f"string{row}", self.strings[row], _CANDIDATE, origin=Spot(0, _CANDIDATE.y, 1))
        self._close_up(board, row, INK)
        return board

    def deciding(self, row: int) -> Board:
        board, admitted = Board(), bool(self.creation.founded[row])
        count, color = int((self.founders <= row).sum()), BLUE if admitted else RED
        framed = row if admitted else self.creation.closest[row]
        for model, spot in enumerate(self._spots(count)):
            founder = self.founders[model]
            edge, tint = color if founder == framed else None, BLUE if founder == row else None
            label = model_name(model) if count <= NAMED_MODELS else None
            board.tile(
                f"string{founder}", self.strings[founder], spot, label=label, edge=edge, color=tint
            )
        # An admitted string itself flies to the wall, and leaves a copy behind.
        key = f"copy{row}" if admitted else f"string{row}"
        board.tile(key, self.strings[row], _CANDIDATE, color=color, edge=color)
        board.words(f"verdict{row}", "✓" if admitted else "✕", 4.65, _CANDIDATE.y, color, 36)
        self._close_up(board, row, color)
        if row:
            left, right, y = _GAUGE
            limit, reach = (
                left + (right - left) * np.array([self.factor, self.creation.similarity[row]]) / 100
            )
            board.bar("track", left, right, y, SILVER, 0.12)
            board.bar(f"gauge{row}", left, reach, y, color, 0.5)
            board.rule("factor", limit, y - 0.45, limit, y + 0.45)
            board.words("factor", Phrase("model_creation.line"), limit, y + 0.72)
        return board

    def models(self) -> Board:
        board, named = Board(), len(self.founders) <= NAMED_MODELS
        spots = grid(len(self.founders), 0, 0, WIDTH, 10, caption=0.45 * named, largest=3.6)
        for model, spot in enumerate(spots):
            label = model_name(model) if named else None
            board.tile(f"string{self.founders[model]}", self.creation.p[model], spot, label=label)
        board.named_pixel("bit", spots[0], self.strings.shape[1], 0)
        return board

    def closest_model(self, row: int) -> int:
        return int(self.founders.searchsorted(self.creation.closest[row]))

    def _spots(self, count: int) -> list[Spot]:
        places = next((places for places in _WALLS if places >= count), len(self.founders))
        caption = 0.45 * (count <= NAMED_MODELS)
        return grid(places, 5.4, 0, 10.6, 10, caption)[: count * self.has_wall]

    def _close_up(self, board: Board, row: int, color: str) -> None:
        board.words("candidate", Phrase("model_creation.candidate"), _CANDIDATE.x, 0.25)
        if row:
            model, founder = self.closest_model(row), self.strings[self.creation.closest[row]]
            equal, wall = (
                founder == self.strings[row],
                self._spots(int((self.founders < row).sum())),
            )
            label = Phrase(
                "model_creation.equal",
                {"equal": equal.sum(), "n_bits": len(equal), "model": model + 1},
            )
            origin = wall[model] if wall else None
            board.tile(f"closest{row}", founder, _CLOSEST, origin=origin, edge=color, label=label)
            board.light(f"closest{row}", equal, _CLOSEST, origin=_CANDIDATE)
