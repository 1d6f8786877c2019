"""What the search knows about the best strings so far. It all starts afresh at a better value.

Optima form a *family* when one leads to another by a flip or a known move. Whoever reaches one
member finds them all, so a family's members share their arrivals.
"""

import numpy as np

from mpbil.binary._support.kernels import hamming, pack
from mpbil.binary._support.objective import Objective
from mpbil.core import Bits, Floats, Ints


class Optima:
    def __init__(self, objective: Objective) -> None:
        self.n_bits, self._ties = objective.n_bits, objective.ties
        self._forget()

    def _forget(self) -> None:
        self.level = self._ties.resets
        self.strings: Bits = np.zeros((0, self.n_bits), dtype=bool)
        self.words = pack(self.strings)
        self.family: Ints = np.zeros(0, dtype=int)  # the row of its first member
        self.repeats = 0  # arrivals at known optima since the last new one
        # The lowest value seen at each distance from the nearest optimum
        self.floor: Floats = np.full(self.n_bits + 1, np.inf)
        self.quiet = 0  # random scouts since the last wave that held an unexplained one
        self.credits: Ints = np.zeros(0, dtype=int)  # the scouts of those waves on each hill
        self.found_at: Ints = np.zeros(0, dtype=int)
        self.source: Ints = np.zeros(0, dtype=int)  # the row that spreading came from, or −1
        self._arrivals: Ints = np.zeros(0, dtype=int)

    def __len__(self) -> int:
        return len(self.family)

    def refresh(self) -> None:
        """Take in what the objective has met since the last call."""
        if self.level != self._ties.resets:
            self._forget()
        if len(new := self._ties.strings[len(self) :]):
            found_at = np.array([record.found_at for record in self._ties.records[len(self) :]])
            zeros = np.zeros(len(new), dtype=int)
            self.strings, self.words = self._ties.strings, np.hstack([self.words, pack(new)])
            self.family = np.append(self.family, np.arange(len(self), len(self.strings)))
            self.found_at = np.append(self.found_at, found_at)
            self.source = np.append(self.source, zeros - 1)
            self.credits = np.append(self.credits, zeros)
            self._arrivals = np.append(self._arrivals, zeros)
            self.repeats = 0

    def rows_of(self, strings: Bits, values: Floats) -> Ints:
        """Where each string stands among the optima, or −1."""
        self.refresh()
        rows, high = np.full(len(strings), -1), np.flatnonzero(values >= self._ties.level)
        rows[high] = [self._ties.rows.get(string.tobytes(), -1) for string in strings[high]]
        return rows

    def reached_by(self, ends: Bits, values: Floats) -> Ints:
        """As `rows_of`, but an end at the best value that is not listed counts for the nearest.

        The list may be full, or the values whole numbers finer than the floats that guide a search.
        """
        rows = self.rows_of(ends, values)
        if (unlisted := (rows < 0) & (values >= self._ties.level)).any():
            rows[unlisted] = hamming(pack(ends[unlisted]), self.words).argmin(axis=1)
        return rows

    def arrive(self, rows: Ints, known: int) -> float:
        """Count independent searches that ended at these optima, of which `known` were known.

        Returns the news in that: the nth arrival at a family is worth 1 / n.
        """
        np.add.at(self._arrivals, rows, 1)
        self.repeats += len(rows) if len(self) == known else 0
        return float((1 / self.hits[rows]).sum())

    def arrive_together(self, rows: Ints, known: int) -> float:
        """The same for one search that ended at several optima: it counts once at each family."""
        families, repeats = np.unique(self.family[rows]), self.repeats
        news = self.arrive(families, known)
        self.repeats = min(self.repeats, repeats + 1)
        return min(news, 1)

    def join(self, first: Ints, second: Ints) -> None:
        while (apart := self.family[first] != self.family[second]).any():
            first, second = first[apart], second[apart]
            older, newer = sorted(self.family[[first[0], second[0]]])
            self.family[self.family == newer] = older

    def note_scouts(self, nearest: Ints, n_random: int, all_explained: bool) -> None:
        np.add.at(self.credits, nearest, 1)
        self.quiet += n_random
        if not all_explained:
            self.credits[:], self.quiet = 0, 0

    @property
    def n_families(self) -> int:
        return int((self.family == np.arange(len(self))).sum())

    @property
    def hits(self) -> Ints:
        """For each optimum, the arrivals at its family. Meeting it in passing is a first one."""
        hits: Ints = np.bincount(self.family, self._arrivals).astype(int)[self.family]
        return np.maximum(hits, 1)
