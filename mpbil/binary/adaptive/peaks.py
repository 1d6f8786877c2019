"""The peaks found so far, and the fitness that they account for.

Flipping each bit of a peak once shows that it is a peak, and gives the price of each bit. The
peak then *predicts* any string: its height, less the prices of the bits that differ. A string
is *explained* when it scores just what the best prediction says. One that scores more stands on
a hill that is still unknown. One that scores less shows that a peak's slopes are not straight,
and that peak predicts no more.
"""

import numpy as np

from mpbil.binary._support.kernels import CACHE_WORDS, blocks
from mpbil.binary._support.objective import Objective
from mpbil.core import Bits, Floats

_SLACK = 0.1  # in bits: a prediction that is this close is right
_GRID = 2.0**24  # prices on this grid add up exactly, in whatever order BLAS takes them
# A penalty near the largest float overflows when priced; such a peak then predicts nothing.
_allow_overflow = np.errstate(over="ignore", invalid="ignore")


class Peaks:
    def __init__(self, objective: Objective) -> None:
        self.strings: Bits = np.zeros((0, objective.n_bits), dtype=bool)
        self.unit = 0.0  # what one bit is worth: the median price at the first peak that predicts
        self._objective = objective
        self._heights: list[float] = []
        self._visited: set[bytes] = set()
        # In units, peak j predicts intercepts[j] + weights[j] · string.
        self._weights = np.zeros((0, objective.n_bits))
        self._intercepts = np.zeros(0)

    def __contains__(self, string: Bits) -> bool:
        return string.tobytes() in self._visited

    @property
    def can_predict(self) -> bool:
        return len(self._intercepts) > 0

    def highest(self, count: int) -> Bits:
        return self.strings[np.argsort(np.negative(self._heights), kind="stable")[:count]]

    def nearest(self, string: Bits) -> Bits:
        peak: Bits = self.strings[(self.strings != string).sum(axis=1).argmin()]
        return peak

    @_allow_overflow
    def surprise(self, strings: Bits, fitness: Floats) -> Floats:
        """By how many bits' worth each string beats its prediction: 0 if it is explained.

        It is inf while no peak predicts, and -inf for a string whose fitness is not finite.
        """
        finite = np.flatnonzero(np.isfinite(fitness))
        surprise = np.full(len(fitness), -np.inf)
        surprise[finite] = np.inf
        if not self.can_predict:
            return surprise
        refuted = np.zeros(len(self._intercepts), dtype=bool)
        for part in blocks(len(finite), 32 * CACHE_WORDS // max(self._weights.shape)):
            rows = finite[part]
            predictions = self._weights @ strings[rows].astype(float).T
            predictions += self._intercepts[:, None]
            actual = fitness[rows] / self.unit
            excess = actual - predictions.max(axis=0)
            surprise[rows] = np.where(excess > _SLACK, excess.round(2), 0)
            low = excess < -_SLACK
            refuted |= (actual[low] - predictions[:, low] < -_SLACK).any(axis=1)
        if refuted.any():
            self._weights, self._intercepts = self._weights[~refuted], self._intercepts[~refuted]
            return self.surprise(strings, fitness)
        return surprise

    def climb(self, string: Bits, value: float) -> tuple[Bits, bool]:
        """Go up by single flips. Returns the top, and whether it is new."""
        objective = self._objective
        while string not in self and objective.remaining > objective.n_bits:
            flipped = self._flip_each_bit(string)
            gains = flipped > value + objective.tolerance
            if not gains.any():
                self._add(string, value, flipped)
                return string, True
            # Leap by all the good flips at once, unless the best one alone does better.
            leap = string ^ gains
            string = string ^ (np.arange(len(string)) == flipped.argmax())
            value = float(flipped.max())
            if gains.sum() > 1 and (leap_value := float(objective(leap[None])[0])) > value:
                string, value = leap, leap_value
        new = string not in self
        self._visited.add(string.tobytes())
        return string, new

    def visit_found(self) -> None:
        """Look around each optimum that no model reached: one met by chance, or on a plateau."""
        objective = self._objective
        while self._visited and not objective.is_full:
            best = objective.best
            pending = [string for string in objective.found if string not in self]
            if not pending:
                return
            for string in pending:
                if not objective.is_full and best >= objective.level:
                    self.climb(string, best)

    def _flip_each_bit(self, string: Bits) -> Floats:
        values = []
        for part in blocks(len(string), 16 * CACHE_WORDS // len(string)):
            neighbours = string ^ np.eye(part.stop - part.start, len(string), part.start, bool)
            values.append(self._objective(neighbours))
        return np.concatenate(values)

    @_allow_overflow
    def _add(self, peak: Bits, height: float, flipped: Floats) -> None:
        self._visited.add(peak.tobytes())
        if not np.isfinite(height):
            return
        prices = height - flipped
        sloping = prices > self._objective.tolerance
        if not sloping.all() and self.surprise(peak[None], np.array([height]))[0] == 0:
            return  # one more string on a known plateau
        self.strings = np.vstack([self.strings, peak])
        self._heights.append(height)
        if sloping.any() and np.isfinite(prices).all() and self._adds_up(peak, height, prices):
            self.unit = self.unit if self.can_predict else float(np.median(prices[sloping]))
            prices = np.rint(prices / self.unit * _GRID) / _GRID
            self._weights = np.vstack([self._weights, np.where(peak, prices, -prices)])
            self._intercepts = np.append(self._intercepts, height / self.unit - prices[peak].sum())

    def _adds_up(self, peak: Bits, height: float, prices: Floats) -> bool:
        """Whether flipping two bits mostly costs the sum of their prices, in a few trials."""
        n_bits, trials = len(peak), min(16, len(peak), self._objective.remaining)
        if not trials:
            return False
        first = np.arange(trials)[:, None] * n_bits // trials
        flips = (np.arange(n_bits) - first) % n_bits < 2
        expected = (flips * prices).sum(axis=1)
        error = np.abs(height - self._objective(peak ^ flips) - expected)
        return bool(np.mean(error <= _SLACK * expected / 2 + self._objective.tolerance) >= 0.75)
