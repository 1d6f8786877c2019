"""The pictures of PBIL: the tile p, the samples dealt from it, and a film of how it sharpened."""

from collections.abc import Sequence

import numpy as np

from mpbil.binary import PbilStep
from mpbil.core import Floats
from viz.charts.board import Board, Spot, grid
from viz.charts.images import spaced
from viz.charts.palette import GREEN, NAVY, ORANGE, RED
from viz.scenes.bit_stage import number
from viz.text import Phrase

_VECTOR, _WINNER = Spot(2.4, 3.9, 4.6), Spot(8.7, 3.9, 4.2)
_FILM = 8  # earlier states of p, in a strip along the bottom
_LABELLED_SAMPLES = 30
_FRAMED_MUTATIONS = 40


class PbilBoard:
    def __init__(self, steps: Sequence[PbilStep], uses_loser: bool) -> None:
        self.steps, self.uses_loser, self.n_bits = steps, uses_loser, len(steps[0].p_before)
        self.film: list[int] = spaced(len(steps), _FILM).tolist()
        self.slots = grid(len(steps[0].samples), 5.1, 0, 5.9, 7.8, caption=0.45, largest=2.4)
        # A position that the first winners pull the same way, so that its p can be followed.
        self.focus = int(np.abs(steps[:3][-1].p_learned - 0.5).argmax())

    def start(self) -> Board:
        board = Board()
        board.tile("p", self.steps[0].p_before, Spot(5.5, 5.3, 8))
        board.pixel_lines(Spot(5.5, 5.3, 8), self.n_bits)
        board.words("p", "p", 5.5, 0.7, NAVY, 22)
        return board

    def dealt(self, index: int, scored: bool, chosen: bool) -> Board:
        step = self.steps[index]
        board, colors = self._vector(index, step.p_before), self._actors(step) if chosen else {}
        board.named_pixel("focus", _VECTOR, self.n_bits, self.focus)
        for row, slot in enumerate(self.slots):
            labelled = scored and (len(self.slots) <= _LABELLED_SAMPLES or row in colors)
            board.tile(
                f"{step.generation}.{row}",
                step.samples[row],
                slot.scaled(1.15 if row in colors else 1),
                origin=_VECTOR.sized(slot.size),
                opacity=0.3 if colors and row not in colors else 1,
                color=colors.get(row),
                edge=colors.get(row),
                label=number(step.fitness[row]) if labelled else None,
            )
            if not scored and len(self.slots) <= _LABELLED_SAMPLES:
                board.pixel(f"focus{step.generation}.{row}", slot, self.n_bits, self.focus, 1.5)
        return board

    def pulled(self, index: int) -> Board:
        step = self.steps[index]
        board = self._vector(index, step.p_learned)
        board.named_pixel("focus", _VECTOR, self.n_bits, self.focus)
        for color, spot in self._beside(board, step, 1):
            board.pixel(f"focus{color}", spot, self.n_bits, self.focus)
            board.arrow(
                color, spot.x - spot.size / 2 - 0.2, spot.y, 4.9, (spot.y + _VECTOR.y) / 2, color
            )
        return board

    def mutated(self, index: int) -> Board:
        step = self.steps[index]
        board = self._vector(index + 1, step.p_mutated)
        self._beside(board, step, 0.25)
        for bit in np.flatnonzero(step.p_mutated != step.p_learned)[:_FRAMED_MUTATIONS].tolist():
            board.pixel(f"mutated{bit}", _VECTOR, self.n_bits, bit, color=ORANGE)
        return board

    def end(self, found: bool) -> Board:
        step, color = self.steps[-1], GREEN if found else RED
        board = self._vector(len(self.steps), step.p_mutated)
        board.tile("best", step.x, _WINNER, color=color, label=number(step.fun), origin=_VECTOR)
        board.words("best", Phrase("pbil.best"), _WINNER.x, 1.2, color, 18)
        return board

    def _vector(self, finished: int, p: Floats) -> Board:
        """p, over a strip of its states in the steps that are `finished`."""
        board = Board()
        board.tile("p", p, _VECTOR)
        board.words("p", "p", _VECTOR.x, 1.2, NAVY, 22)
        for place, index in enumerate(self.film):
            if index < finished:
                spot, step = Spot(0.7 + place * 9.6 / (_FILM - 1), 8.75, 1.2), self.steps[index]
                label = step.generation
                board.tile(f"film{index}", step.p_mutated, spot, label=label, origin=_VECTOR)
        return board

    def _actors(self, step: PbilStep) -> dict[int, str]:
        return ({step.loser: RED} if self.uses_loser else {}) | {step.winner: GREEN}

    def _beside(self, board: Board, step: PbilStep, opacity: float) -> list[tuple[str, Spot]]:
        """The winner, and the loser if the rule has a use for it."""
        actors = self._actors(step)
        spots = {GREEN: Spot(8.5, 1.9, 3.3), RED: Spot(8.5, 5.8, 3.3)} if len(actors) > 1 else {}
        for row, color in actors.items():
            spot = spots.get(color, _WINNER)
            board.tile(
                f"{step.generation}.{row}", step.samples[row], spot, color=color, opacity=opacity
            )
            x, y = (10.6, spot.y) if spots else (spot.x, 1.2)
            board.words(color, "x" if color == GREEN else "z", x, y, color, 22)
        return [(color, spots.get(color, _WINNER)) for color in actors.values()]
