"""The adaptive search: scatter and descend in rounds, until the evidence says that all are found."""

from collections.abc import Generator

import numpy as np

from mpbil.continuous._support.limits import check_size
from mpbil.continuous.adaptive.archive import Archive
from mpbil.continuous.adaptive.cloud import usual_population
from mpbil.continuous.adaptive.continuum import shape_of_minima
from mpbil.continuous.adaptive.descent import descend
from mpbil.continuous.adaptive.examine import falls_without_end, noise_band
from mpbil.continuous.adaptive.ground import Ground
from mpbil.continuous.adaptive.report import report
from mpbil.continuous.adaptive.settings import MinimaSearchSettings
from mpbil.continuous.adaptive.starts import Dips, Sample, draw_sample
from mpbil.continuous.adaptive.steps import Evidence, Scatter, SearchStep, Verdict
from mpbil.continuous.adaptive.wave import Wave
from mpbil.continuous.results import MinimaResult, Shape
from mpbil.core import Ints

_FEWEST_ROUNDS = 5
_WAVE = 8  # searches in a round's first wave, and from the third round on at least
_CAREFUL_ROUNDS = (3, 4)  # their first waves are not cut short
_QUIET = 1.5  # times the evaluations that it took to find the last new global minimum
_SURVEY = 50_000  # evaluations that a rich or a level function gets at least
_RICH = 0.25  # a function is rich while this share of a round's searches meet no known minimum
_LEVEL = 0.9  # and level if this share of a sample ties with the best or has no value
_LARGEST_SAMPLE = 2**19  # over 2^dims: finding neighbours is dear in many dimensions
_MOST_NUMBERS = 2_000_000  # in the matrices of one wave
_HOP_SHARE = 2


def search(run: Run) -> Generator[SearchStep, None, MinimaResult]:
    while True:
        sample = yield from run.scatter()  # line: scatter
        for wave in run.waves_from(sample):  # line: starts
            yield from descend(wave, run.archive, run.rng)  # line: descend
            yield from run.record(wave)  # line: record
        for wave, population in run.hops_if_rich():  # line: rich
            yield from descend(wave, run.archive, run.rng, population)  # line: hop
            yield from run.record(wave)
        evidence = yield from run.weigh()  # line: weigh
        if stop := run.reason_to_stop(evidence):  # line: stop
            return run.result(stop, evidence.enough)


class Run:
    """The state of one search."""

    def __init__(
        self, ground: Ground, settings: MinimaSearchSettings, rng: np.random.Generator
    ) -> None:
        self.ground, self.problem, self.settings, self.rng = ground, ground.problem, settings, rng
        self.archive, self.dips = Archive(ground), Dips(ground)
        self.size = settings.sample_size or max(32, 16 * ground.dims)
        check_size("sample_size", self.size, ground.dims)
        self.largest = max(self.size, 512, min(_LARGEST_SAMPLE >> ground.dims, 2**16))
        self.default_budget = 250_000 + 20_000 * ground.dims
        self.round_ends: list[int] = []  # the evaluations spent by the end of each
        self.full_rounds = self.drawn = self.searches = self.returns = 0
        self.rich = self.level = self.unbounded = False
        self.shape: Shape = "points"
        self.to_beat = np.inf  # a minimum lower than this is a new best, to be examined

    @property
    def left(self) -> int:
        return self.problem.maxfev - self.problem.nfev

    @property
    def over(self) -> bool:
        spent = not self.problem.has_budget and self.problem.nfev > self.default_budget
        return spent or self.problem.exhausted or self.unbounded

    def scatter(self) -> Generator[Scatter, None, Sample]:
        ground, problem = self.ground, self.problem
        wanted = min(self.size, self.largest)
        size = min(wanted, max(self.left // 3, _WAVE))
        self.full_rounds, self.drawn = self.full_rounds + (size == wanted), self.drawn + size
        given = ground.to_places(problem.starts[: 0 if self.round_ends else None])
        sample = Sample.of(ground, np.vstack([given, draw_sample(self.archive, size, self.rng)]))
        self.searches = self.returns = 0
        if size == wanted:
            above = sample.values[(sample.values > problem.best_value) & (sample.values < np.inf)]
            self.level = len(above) < (1 - _LEVEL) * size
            if len(above) and not self.archive.spread:
                self.archive.spread = float(np.sort(above)[len(above) // 2]) - problem.best_value
        points = ground.to_points(sample.places)
        yield Scatter(len(self.round_ends), points, sample.values, sample.lows, problem.nfev)
        return sample

    def waves_from(self, sample: Sample) -> Generator[Wave]:
        """Best first, in growing waves, for as long as they are cheap or find something."""
        if self.problem.looks_flat:
            return
        given = 0 if self.round_ends else len(self.problem.starts)
        number = len(self.round_ends)
        fewest = min(2 << number, _WAVE)
        starts = sample.starts(self.archive, given, fewest, self.settings.arrivals, self.rng)
        began, count = self.problem.nfev, _WAVE
        while len(starts) and not self.over:
            before = self.problem.nfev
            rows, starts = np.split(starts, [self._affordable(count, began)])
            wave = sample.wave(self.ground, rows)
            wave.careful = number in _CAREFUL_ROUNDS and before == began
            yield wave
            fruitful = self.shape == "points" and self._last_news() > before
            dear = self.problem.nfev - began > max(self.size, 1000)
            if dear and not fruitful and self.searches >= max(given, _WAVE):
                return
            count *= 2

    def _affordable(self, count: int, began: int) -> int:
        """Searches advance together, so the budget must see a whole wave to its end."""
        dims = self.ground.dims
        spent = self.problem.nfev - began
        cost = spent / self.searches if self.searches else 10 * (dims + 1) ** 1.5
        return max(1, min(count, int(self.left / (2 * cost + 1)), _MOST_NUMBERS // dims**2))

    def hops_if_rich(self) -> Generator[tuple[Wave, int]]:
        if self.searches >= _WAVE:
            self.rich = self.returns < (1 - _RICH) * self.searches and self.shape == "points"
        if not self.rich or len(self.round_ends) < 3:
            return
        began, self.searches = self.problem.nfev, 0
        while self.problem.nfev - began < _HOP_SHARE * self.size and not self.over:
            population = int(usual_population(self.ground.dims) * 2 ** self.rng.uniform(0.5, 2.5))
            count = self._affordable(_WAVE, began)
            before = self.problem.nfev
            yield self.dips.hops(self.archive, count, self.settings.arrivals, self.rng), population
            if self.problem.nfev == before:
                return

    def record(self, wave: Wave) -> Generator[SearchStep]:
        archive = self.archive
        self.searches += len(wave.states)
        self.returns += archive.add(wave)
        self.dips.add(wave)
        if archive.n_global and archive.values[0] < self.to_beat:
            self._examine_best()
        if archive.n_global and self.shape == "points" and self.round_ends and not self.over:
            self.shape = shape_of_minima(archive, self.rng)
        yield archive.tally()

    def _examine_best(self) -> None:
        ground, archive = self.ground, self.archive
        place, value, noise = archive.places[0], float(archive.values[0]), 0.0
        if not archive.smooth[0]:
            self.unbounded = falls_without_end(ground, place, archive.spread)
            noise = noise_band(ground, place, self.rng)
            again = self.problem.evaluate(ground.to_points(place[None]))[0]
            archive.random = bool(noise and value != again < np.inf)
        self.to_beat, self.shape = value - float(archive.doubts[0]) - noise, "points"
        archive.allow_for(noise)

    def _last_news(self) -> int:
        found_at: Ints = self.archive.found_at[: self.archive.n_global]
        if not len(found_at):
            return 0
        return int(found_at.max() if self.shape == "points" else found_at.min())

    def weigh(self) -> Generator[Verdict, None, Evidence]:
        archive, nfev, news = self.archive, self.problem.nfev, self._last_news()
        self.round_ends.append(nfev)
        self.size = min(2 * self.size, 2**16)
        hits = archive.hits[: archive.n_global]
        fewest = int(hits.min() if self.shape == "points" else hits.sum()) if len(hits) else 0
        quiet = nfev - news, int(_QUIET * news)
        if patience := self.settings.patience:
            quiet = sum(end >= news for end in self.round_ends) - 1, patience
        wary = (self.rich or self.level) and not patience
        evidence = Evidence(
            rounds=(self.full_rounds, 1 if patience else _FEWEST_ROUNDS),
            arrivals=(fewest * archive.holds(self.problem.best_value), self.settings.arrivals),
            quiet=quiet,
            survey=(max(nfev, self.drawn), _SURVEY * wary),
        )
        yield Verdict(len(self.round_ends) - 1, evidence, nfev)
        return evidence

    def reason_to_stop(self, evidence: Evidence) -> str | None:
        problem = self.problem
        if self.unbounded:
            return "unbounded"
        if evidence.enough and self.shape != "points":
            return "continuum"
        if problem.exhausted:
            return "maxfev"
        if evidence.enough and (self.settings.patience or not problem.has_budget):
            return "no_new_minima"
        if not problem.nfev and len(self.round_ends) >= _FEWEST_ROUNDS:
            return "infeasible"
        barren = problem.looks_flat or not problem.found_finite
        if barren and self.drawn > (self.default_budget if problem.has_budget else _SURVEY):
            return "flat"
        return "effort" if self.over else None

    def result(self, stop: str = "running", enough: bool = False) -> MinimaResult:
        return report(self.archive, stop, enough, len(self.round_ends), self.shape)
