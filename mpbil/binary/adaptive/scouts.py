"""Scouts: the strings from which searches start, and what the known optima explain of them.

On smooth hills the fitness falls with the distance from the nearest optimum. So a scout that beats
some string no farther from the known optima stands on an unknown hill. The others are *explained*:
a search from them would only find a known optimum again. On rough problems few are.
"""

import numpy as np

from mpbil.binary._support.kernels import hamming, pack, sample
from mpbil.binary._support.limits import MAX_CELLS
from mpbil.binary.adaptive.memory import Memory
from mpbil.binary.adaptive.optima import Optima
from mpbil.binary.adaptive.steps import Wave
from mpbil.core import Bits, Ints

SCOUTS_A_FOUNDER = 2
MAX_WAVE = 2048
MAX_WAVES = 16
_CENTRES = 64  # optima around which one wave's mixtures lie


class Scouts:
    def __init__(
        self, memory: Memory, optima: Optima, explaining: bool, rng: np.random.Generator
    ) -> None:
        self._memory, self._optima, self._explaining, self._rng = memory, optima, explaining, rng
        self._largest = min(MAX_WAVE, MAX_CELLS // optima.n_bits)
        self._extra = 0  # a wave grows while too few of its scouts are unexplained
        self._worst = np.inf

    def send(self, wanted: int, to_climb: bool, misled: bool) -> tuple[Wave, Ints]:
        """A wave, and the rows of its founders: the unexplained first, in random order.

        Only unexplained scouts climb, unless that test has `misled`. The other ways need all their
        founders, off the lowest plateau if a few waves can find them, and fresh.
        """
        wave = self._wave(wanted, among_optima=to_climb)
        for _ in range(0 if to_climb else MAX_WAVES):
            if (wave.values > self._worst).sum() < wanted and wave.strings.size < MAX_CELLS:
                more = self._wave(wanted, among_optima=False)
                wave = Wave._make(map(np.concatenate, zip(wave, more, strict=True)))
        sloping = wave.values > self._worst
        promising = sloping if misled and not wave.explained.all() else ~wave.explained
        founders = np.argsort(-(2 * promising + sloping + self._rng.random(len(sloping))))[:wanted]
        return wave, founders[promising[founders]] if to_climb else founders

    def judge(self, strings: Bits, n_fresh: int) -> Wave:
        values, optima, fresh = (
            self._memory(strings),
            self._optima,
            np.arange(len(strings)) < n_fresh,
        )
        optima.refresh()
        self._worst = min(self._worst, float(values.min()))
        sloping = values > self._worst  # the lowest plateau leads nowhere, and shows nothing
        explained = ~sloping
        if self._explaining and len(optima):
            distances = hamming(pack(strings), optima.words)
            nearest = distances.argmin(axis=1)
            distance = distances[np.arange(len(strings)), nearest]
            np.minimum.at(optima.floor, distance, values)
            floor = np.minimum.accumulate(optima.floor)[distance]
            explained = values <= floor + self._memory.objective.tolerance
            optima.note_scouts(
                nearest[sloping], int((fresh & sloping).sum()), bool(explained.all())
            )
        return Wave(strings, values, fresh, explained)

    def _wave(self, wanted: int, among_optima: bool) -> Wave:
        count = min(SCOUTS_A_FOUNDER * wanted + self._extra, max(self._largest, wanted))
        n_mixed = count // 2 if among_optima and len(self._optima) else 0
        strings = self._fresh(count - n_mixed)
        if n_mixed:
            strings = np.vstack([strings, self._mixtures(n_mixed)])
        wave = self.judge(strings, count - n_mixed)
        enough = (~wave.explained).sum() >= wanted
        self._extra = self._extra // 2 if enough else min(self._extra + count // 2, self._largest)
        return wave

    def _fresh(self, count: int) -> Bits:
        """Half have fair bits, and half their own share of ones, to meet sparse constraints."""
        density = np.where(np.arange(count) % 2, self._rng.random(count), 0.5)
        return sample(density[:, None], self._optima.n_bits, self._rng)[:, :, 0]

    def _mixtures(self, count: int) -> Bits:
        """Blurred crosses of three neighbouring optima: random strings seldom fall among them."""
        rng, words, strings = self._rng, self._optima.words, self._optima.strings
        centres = rng.integers(len(strings), size=min(count, _CENTRES))
        by_distance = np.argsort(hamming(words[:, centres], words), axis=1, kind="stable")
        centre = np.arange(count) % len(centres)
        # Ranks 1, 2 to 3, 4 to 7, ... are equally likely: near neighbours are favoured.
        ranks = np.minimum(len(strings) ** rng.random((2, count)), len(strings) - 1).astype(int)
        first, second, third = strings[[centres[centre], *by_distance[centre, ranks]]]
        dice = rng.integers(3, size=first.shape, dtype=np.uint8)
        crosses = first & (dice == 0) | second & (dice == 1) | third & (dice == 2)
        blur = sample(rng.random((count, 1)) / 2, self._optima.n_bits, rng)[:, :, 0]
        mixtures: Bits = crosses ^ blur
        return mixtures
