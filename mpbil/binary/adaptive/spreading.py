"""Spreading: from each optimum to others, by single flips and by the moves that optima teach.

The optima of real problems differ by blocks of bits that are nearly independent: a cluster of
spins, two items of equal weight. The difference between two near optima is such a block, a *move*.
"""

import numpy as np

from mpbil.binary._support.kernels import blocks, hamming
from mpbil.binary.adaptive.memory import Memory
from mpbil.binary.adaptive.optima import Optima
from mpbil.core import Bits, Ints

TRIES = 32  # a move is tried on this many optima, and as many again for each that it leads on from
_BATCH_BITS = 2**19
_TEACHERS = 256  # optima whose moves are learned at once


class Spreading:
    def __init__(
        self, memory: Memory, optima: Optima, with_moves: bool, rng: np.random.Generator
    ) -> None:
        self._memory, self._optima, self._with_moves, self._rng = memory, optima, with_moves, rng
        self._forget()

    @property
    def n_done(self) -> int:
        """How many optima have had every flip, and every move that is due."""
        if self._level != self._optima.level:
            return 0
        return min(len(self._flipped), int(self._tried[self._due() > 0].min(initial=self._taught)))

    @property
    def is_done(self) -> bool:
        return self.n_done == len(self._optima)

    def advance(self) -> None:
        """One batch of trials. Moves come first, because they find more for less."""
        if self._level != self._optima.level:
            self._forget()
        self._learn_moves()
        batch = max(1, min(_BATCH_BITS // self._optima.n_bits, self._memory.asked // 32))
        if (due := self._due()).any():
            self._try_moves(np.diff(np.minimum(due.cumsum(), batch), prepend=0))
        elif len(self._flipped) < len(self._optima):
            self._flip(max(1, batch // self._optima.n_bits))

    def _forget(self) -> None:
        self._level, n_bits = self._optima.level, self._optima.n_bits
        self._flipped: Ints = np.zeros(0, dtype=int)  # optima whose every bit has been flipped
        self._taught = 1  # the optima before this row have taught their moves
        self._moves = np.ones((int(self._with_moves), n_bits), dtype=bool)  # the complement first
        self._known = set(self._memory.keys(self._moves))
        self._teachers = np.full((len(self._moves), 2), -1)  # a move says nothing new about these
        self._tried = np.zeros(len(self._moves), dtype=int)  # on the optima before this row
        self._credit = np.full(len(self._moves), TRIES)

    def _learn_moves(self) -> None:
        """The difference of each new optimum from the nearest one that was found before it."""
        optima = self._optima
        rows = np.arange(self._taught, min(self._taught + _TEACHERS, len(optima)))
        self._taught += len(rows)
        if not (self._with_moves and len(rows)):
            return
        distances = hamming(optima.words[:, rows], optima.words[:, : self._taught])
        distances[:, rows[0] :][rows[:, None] <= rows] = np.iinfo(distances.dtype).max
        pairs = np.column_stack([rows, distances.argmin(axis=1)])
        moves = optima.strings[rows] ^ optima.strings[pairs[:, 1]]
        keys = self._memory.keys(moves)
        if new := [*{key: at for at, key in enumerate(keys) if key not in self._known}.values()]:
            self._known.update(keys)
            self._moves = np.vstack([self._moves, moves[new]])
            self._teachers = np.vstack([self._teachers, pairs[new]])
            self._tried = np.append(self._tried, [0] * len(new))
            self._credit = np.append(self._credit, [TRIES] * len(new))

    def _due(self) -> Ints:
        due: Ints = np.minimum(self._credit, len(self._optima)) - self._tried
        return due

    def _try_moves(self, counts: Ints) -> None:
        move = np.repeat(np.arange(len(counts)), counts)
        rows = np.arange(len(move)) - (counts.cumsum() - counts - self._tried)[move]
        self._tried += counts
        telling = (self._teachers[move] != rows[:, None]).all(axis=1)
        if telling.any():
            led_on = self._try(rows[telling], self._moves[move[telling]])
            np.add.at(self._credit, move[telling][led_on], TRIES)

    def _flip(self, count: int) -> None:
        """Each bit of some optima. Those that spreading did not find have most to show."""
        optima, n_bits = self._optima, self._optima.n_bits
        waiting = np.delete(np.arange(len(optima)), self._flipped)
        rank = (optima.source[waiting] >= 0) + self._rng.random(len(waiting))
        rows = waiting[np.argsort(rank)[:count]]
        self._flipped = np.append(self._flipped, rows)
        for part in blocks(n_bits, _BATCH_BITS // n_bits):
            flips = np.eye(part.stop - part.start, n_bits, part.start, dtype=bool)
            if self._level == optima.level:
                self._try(rows.repeat(len(flips)), np.tile(flips, (len(rows), 1)))

    def _try(self, rows: Ints, changes: Bits) -> Bits:
        """Change these optima, and return which of the changed strings are optima too."""
        optima, known = self._optima, len(self._optima)
        trials = optima.strings[rows] ^ changes
        reached = optima.rows_of(trials, self._memory(trials))
        if self._level == optima.level:
            optima.join(rows[reached >= 0], reached[reached >= 0])
            optima.source[reached[reached >= known]] = rows[reached >= known]
        return reached >= 0
