"""The adaptive search: scatter and descend in rounds, until the evidence is enough."""

from collections.abc import Generator

import numpy as np

from mpbil.continuous._support.limits import check_size
from mpbil.continuous.adaptive.archive import MinimaArchive
from mpbil.continuous.adaptive.continuum import shape_of_minima
from mpbil.continuous.adaptive.descent import descend
from mpbil.continuous.adaptive.examine import examine_best
from mpbil.continuous.adaptive.ground import Ground
from mpbil.continuous.adaptive.hops import Dips
from mpbil.continuous.adaptive.report import report
from mpbil.continuous.adaptive.sample import Sample, draw_sample
from mpbil.continuous.adaptive.settings import MinimaSearchSettings
from mpbil.continuous.adaptive.steps import MinimaTally, Scatter, SearchStep, Verdict
from mpbil.continuous.adaptive.stopping import StoppingRule
from mpbil.continuous.adaptive.wave import Descents
from mpbil.continuous.results import MinimaResult

_SAMPLE_PER_AXIS, _SMALLEST_SAMPLE = 16, 32  # in the first round
_LARGEST_SAMPLES = (512, 2**16)  # from ten dimensions down to three: neighbours are dear to find
_WAVE = 8  # searches in a round's first wave
_CAREFUL_ROUNDS = (3, 4)  # in their first waves no search is cut short
_CHEAP = 1000  # evaluations that a round's searches may always spend
_RICH = 0.25  # of a round's searches
_LEVEL = 0.9  # of a sample
_HOP_EFFORT = 8  # evaluations for each point that the round's sample would have without a limit
_DIPS = 100  # lowest points of a sample that may seed hops, besides its lows
_MOST_NUMBERS = 2_000_000  # in the matrices of one wave


def search(run: MinimaSearch) -> Generator[SearchStep, None, MinimaResult]:
    while True:
        yield run.scatter()  # line: scatter
        for wave in run.waves_from_lows():  # line: starts
            yield from descend(wave, run.archive, run.rng)  # line: descend
            yield run.record(wave)  # line: record
        for wave in run.hops_if_rich():  # line: rich
            yield from descend(wave, run.archive, run.rng)  # line: hop
            yield run.record(wave)
        evidence = run.rule.weigh()  # line: weigh
        yield Verdict(evidence, run.problem.nfev)
        if stop := run.rule.reason_to_stop(evidence):  # line: stop
            return run.result(stop, evidence.enough)


class MinimaSearch:
    """The state of one search, and how it shares out its evaluations."""

    def __init__(
        self, ground: Ground, settings: MinimaSearchSettings, rng: np.random.Generator
    ) -> None:
        self.ground, self.problem, self.rng = ground, ground.problem, rng
        self.archive = MinimaArchive(ground, settings.arrivals)
        self.dips, self.rule = Dips(self.archive), StoppingRule(self.archive, settings)
        usual = min(max(_SMALLEST_SAMPLE, _SAMPLE_PER_AXIS * ground.dims), _LARGEST_SAMPLES[0])
        self.first_size = settings.sample_size or usual
        check_size("sample_size", self.first_size, ground.dims)
        self.round = -1
        self.strays = 0  # this round's searches that were dropped, or met a new lesser minimum

    @property
    def effort(self) -> int:
        """The size of this round's sample, but for the cost of finding neighbours."""
        return min(self.first_size << self.round, _LARGEST_SAMPLES[1])

    def scatter(self) -> Scatter:
        ground, problem, archive = self.ground, self.problem, self.archive
        self.round, self.strays = self.round + 1, 0
        least, most = _LARGEST_SAMPLES
        wanted = min(self.effort, max(self.first_size, least, 8 * most >> ground.dims))
        size = min(wanted, max((problem.maxfev - problem.nfev) // 3, _WAVE))
        given = ground.to_places(problem.starts[: 0 if self.round else None])
        self.sample = sample = Sample.of(ground, given, draw_sample(archive, size, self.rng))
        seeds = np.union1d(sample.lows, sample.values.argsort(kind="stable")[:_DIPS])
        self.dips.add(sample.places[seeds], sample.values[seeds])

        self.full = 2 * size >= wanted  # A round that the budget has shrunk says little.
        self.rule.drawn += size
        values = sample.values
        above = np.sort(values[(problem.best_value < values) & (values < np.inf)])
        if self.full:
            self.rule.full_rounds += 1
            self.rule.level = len(above) < (1 - _LEVEL) * size
        if len(above) and not archive.spread:
            archive.spread = float(above[len(above) // 2]) - problem.best_value
        return Scatter(ground.to_points(sample.places), sample.values, sample.lows, problem.nfev)

    def waves_from_lows(self) -> Generator[Descents]:
        """Best first, in doubling waves, for as long as they are cheap or find something."""
        problem, rule, sample = self.problem, self.rule, self.sample
        fewest = 0 if problem.looks_flat else min(2 << self.round, _WAVE)
        starts = sample.starts(self.archive, fewest, self.rng)
        began, searches = problem.nfev, 0
        while searches < len(starts) and not rule.out_of_time:
            before, count = problem.nfev, self._affordable(_WAVE + searches, began, searches)
            wave = sample.wave(starts[searches : searches + count])
            wave.careful = self.round in _CAREFUL_ROUNDS and not searches
            wave.hasty = rule.rich and not wave.careful
            yield wave
            searches += len(wave.states)
            fruitful = self.archive.shape == "points" and self.archive.last_news > before
            dear = problem.nfev - began > max(self.effort, _CHEAP)
            if dear and not fruitful and searches >= max(sample.given, _WAVE):
                break
        if self.full and searches >= _WAVE / 2 and not problem.exhausted:
            rule.rich = self.strays > _RICH * searches and self.archive.shape == "points"

    def hops_if_rich(self) -> Generator[Descents]:
        began, searches = self.problem.nfev, 0
        allowance = _HOP_EFFORT * self.effort * (self.rule.rich and self.archive.thrifty)
        while self.problem.nfev - began + searches < allowance and not self.rule.out_of_time:
            wave = self.dips.hops(self._affordable(_WAVE, began, searches), self.rng)
            yield wave
            searches += len(wave.states)

    def _affordable(self, count: int, began: int, searches: int) -> int:
        """Searches advance together, so the budget must see a whole wave to its end."""
        problem, dims = self.problem, self.ground.dims
        cost = (problem.nfev - began) / searches if searches else 10 * (dims + 1) ** 1.5
        paid_for = int((problem.maxfev - problem.nfev) / (2 * cost + 1))
        return max(1, min(count, paid_for, _MOST_NUMBERS // dims**2))

    def record(self, wave: Descents) -> MinimaTally:
        archive = self.archive
        self.strays += archive.add(wave)
        self.dips.add(wave.places[wave.targets < 0], wave.values[wave.targets < 0])
        if archive.n_global and archive.values[0] < archive.to_beat:
            examine_best(archive, self.rng)
        if archive.n_global and archive.shape == "points" and self.round and not archive.unbounded:
            archive.shape = shape_of_minima(archive, self.rng)
        return archive.tally()

    def result(self, stop: str = "running", enough: bool = False) -> MinimaResult:
        return report(self.archive, stop, enough, len(self.rule.round_ends))
