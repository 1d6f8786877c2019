"""The distinct minima found so far, which of them are global, and the arrivals at each."""

from typing import NamedTuple

import numpy as np
lazy from scipy.spatial import KDTree

from mpbil.continuous._support.problem import FAINT
from mpbil.continuous.adaptive.ground import Ground
from mpbil.continuous.adaptive.steps import MinimaTally, State
from mpbil.continuous.adaptive.wave import Descents
from mpbil.continuous.results import Shape
from mpbil.core import Bits, Floats, Ints

_THRIFTY_AFTER = 5000  # evaluations; until then even a search for a local minimum is finished
_ON_COURSE = 0.15  # of the way left: how far a step may land from the minimum that it is after
_AS_PROMISED = 0.3  # of the fall left: how far the promised fall may differ from it
ON_TOP = 0.02  # of the gap from a minimum to the next
_HILL = 3  # doubts: a lower bump parts no two ends
_WIDEST_GAP = 0.25  # of the box's diagonal
# Where to look for a hill between two ends. Halves would fall on a lattice of minima.
_BETWEEN = (0.447, 0.065, 0.92, 0.683, 0.301, 1e-2, 1 - 1e-2, 1e-3, 1 - 1e-3, 1e-5, 1 - 1e-5)


class LevelPair(NamedTuple):
    """Two ends that tie, with no hill between them."""

    places: Floats
    value: float
    margin: float


class MinimaArchive:
    """Each array has a row for each minimum: the global ones, then the local, best first."""

    def __init__(self, ground: Ground, arrivals: int) -> None:
        self.ground, self.arrivals = ground, arrivals
        self.places: Floats = np.empty((0, ground.dims))
        self.values, self.doubts, self.blurs, self.gaps = np.empty((4, 0))
        self.hits, self.found_at = np.empty((2, 0), dtype=int)
        self.smooth: Bits = np.empty(0, dtype=bool)  # a search proved it the bottom of a bowl
        self.n_global = 0
        self.noise = 0.0  # how far values scatter where the function should be constant
        self.random = False  # whether a second call at the best minimum gave another value
        self.spread = 0.0  # how far good points of the first samples lay above the best
        self.to_beat = np.inf  # a minimum lower than this is a new best, yet to be examined
        self.unbounded = False  # the best one is the edge of a pole
        self.shape: Shape = "points"
        self.level_pairs: list[LevelPair] = []  # not yet looked into

    @property
    def margins(self) -> Floats:
        """How much lower each minimum may really be."""
        return self.doubts + self.noise

    @property
    def thrifty(self) -> bool:
        return self.ground.problem.nfev > _THRIFTY_AFTER

    @property
    def has_underflowed(self) -> bool:
        """Whether the global minima are nothing but a stretch where the function fades to 0."""
        rises = self.doubts[: self.n_global] > FAINT
        is_true = self.smooth[: self.n_global] | rises
        return self.ground.problem.underflows and self.shape != "points" and not is_true.any()

    @property
    def last_news(self) -> int:
        """When the last global minimum was found. More points of a continuum are no news."""
        found_at = self.found_at[: self.n_global].tolist()
        return int((max if self.shape == "points" else min)(found_at, default=0))

    @np.errstate(over="ignore")
    def holds(self, value: float) -> bool:
        """Whether the best minimum is as low as `value`, at the precision reached."""
        return self.n_global > 0 and bool(self.values[0] - self.margins[0] <= value)

    def is_hopeless(self, floors: Floats) -> Bits:
        """Whether searches that will get no lower than `floors` may be dropped."""
        return (floors > self.ground.problem.best_value + self.noise) & self.thrifty

    def nearest(self, places: Floats) -> tuple[Floats, Ints]:
        distances, rows = self._tree.query(places)
        return np.asarray(distances), np.asarray(rows)

    def destinations(self, places: Floats, values: Floats, aims: Floats, falls: Floats) -> Ints:
        """The known minimum on which each step would land, at the promised value; or -1."""
        if not self.n_global:
            return np.full(len(places), -1)
        misses, rows = self.nearest(self.ground.clip(np.nan_to_num(aims)))
        ways = np.minimum(np.linalg.norm(places - self.places[rows], axis=1), self.gaps[rows])
        left = values - self.values[rows]
        on_course = (misses < _ON_COURSE * ways) & (np.abs(falls - left) < _AS_PROMISED * left)
        return np.where(on_course & self.smooth[rows], rows, -1)

    def is_settled_at(self, places: Floats) -> Bits:
        """Whether each place is a global minimum that has had all the arrivals that it needs."""
        if not self.n_global:
            return np.zeros(len(places), dtype=bool)
        distances, rows = self.nearest(places)
        settled: Bits = (rows < self.n_global) & (self.hits[rows] >= self.arrivals)
        return settled & (distances < ON_TOP * self.gaps[rows])

    def add(self, wave: Descents) -> int:
        """Take in a finished wave. Returns how many were dropped or met a new lesser minimum."""
        lesser = len(self.values) - self.n_global
        np.add.at(self.hits, wave.targets[wave.rows(State.ARRIVED)], 1)
        smooth, known = wave.states == State.SMOOTH, len(self.values)
        ended = np.flatnonzero(smooth | (wave.states == State.ROUGH))
        for name, column in {
            "places": wave.places,
            "values": wave.values,
            "doubts": wave.doubts,
            "blurs": wave.blurs,
            "found_at": wave.turns,
            "hits": np.ones_like(wave.turns),
            "smooth": smooth,
        }.items():
            setattr(self, name, np.concatenate([getattr(self, name), column[ended]]))
        if len(ended):
            self._merge(np.arange(len(self.values)) >= known)
            self._rank()
        return len(wave.rows(State.DROPPED)) + len(self.values) - self.n_global - lesser

    def allow_for(self, noise: float) -> None:
        """Ends that were told apart before the noise was known may be one minimum after all."""
        grown, self.noise = noise > 2 * self.noise, noise
        self._rank()
        self._merge(np.arange(len(self.values)) < self.n_global * grown)
        self._rank()

    @np.errstate(over="ignore")
    def _rank(self) -> None:
        """A minimum is global if it cannot be told from the lowest at the precision reached."""
        is_global = self.values - self.margins <= self.values.min()
        self._keep(np.lexsort((self.values, ~is_global)))
        self.n_global = int(is_global.sum())
        self._tree = KDTree(self.places)
        self.gaps = np.minimum(
            self._tree.query(self.places, [2])[0][:, 0], _WIDEST_GAP * np.sqrt(self.ground.dims)
        )

    @np.errstate(over="ignore")
    def _merge(self, fresh: Bits) -> None:
        """Join each fresh end with its nearest minimum, for as long as no hill parts them."""
        while fresh.any() and len(fresh) > 1:
            pairs = KDTree(self.places).query(self.places[fresh], 2)[1]
            pairs = np.unique(np.sort(pairs, axis=1), axis=0)
            pairs = pairs[self._share_valley(pairs)]
            fresh, alive = np.zeros_like(fresh), np.ones_like(fresh)
            for pair in pairs.tolist():
                lower, higher = sorted(pair, key=self.values.__getitem__)
                if alive[lower] and alive[higher]:
                    alive[higher] = False
                    self._absorb(lower, higher)
                fresh[pair] = True
            self._keep(np.flatnonzero(alive))
            fresh = fresh[alive]

    def _absorb(self, lower: int, higher: int) -> None:
        if self.values[higher] - self.doubts[higher] - self.noise > self.values[lower]:
            return  # It had stopped short, so it is no arrival.
        self.hits[lower] += self.hits[higher]
        self.found_at[lower] = min(self.found_at[lower], self.found_at[higher])
        self.smooth[lower] |= self.smooth[higher]
        if np.abs(self.places[lower] - self.places[higher]).max() > self.blurs[lower]:
            pair = [lower, higher]
            margin = _HILL * self.doubts[pair].max() + self.noise
            self.level_pairs.append(LevelPair(self.places[pair], self.values[lower], margin))

    def _share_valley(self, pairs: Ints) -> Bits:
        """The hill-valley test. With the budget spent, ends that are very near count as one."""
        these, those = self.places[pairs.T]
        distances = np.abs(those - these).max(axis=1)
        same: Bits = distances <= self.blurs[pairs].max(axis=1)
        ceilings = (self.values + _HILL * self.doubts + self.noise)[pairs].max(axis=1)
        level = np.flatnonzero(~same)
        for share in _BETWEEN:
            if len(level):
                between = these[level] + share * (those - these)[level]
                tried, values, _ = self.ground.evaluate(between)
                # Forbidden ground parts them too, unless the way round it is short.
                values[np.abs(tried - between).max(axis=1) > distances[level] / 5] = np.inf
                if self.ground.problem.exhausted:
                    values[distances[level] < ON_TOP * _WIDEST_GAP] = -np.inf
                level = level[values <= ceilings[level]]
        same[level] = True
        return same

    def _keep(self, rows: Ints) -> None:
        for name in ("places", "values", "doubts", "blurs", "found_at", "hits", "smooth"):
            setattr(self, name, getattr(self, name)[rows])

    @property
    def sure(self) -> Bits:
        """A cloud can stall on a ridge, so its end is a minimum once a second one ends there."""
        return self.smooth | (self.hits > 1) & (self.blurs > 0)

    @property
    def listed(self) -> Bits:
        return self.sure | (np.arange(len(self.values)) < self.n_global)

    def tally(self) -> MinimaTally:
        rows, nfev = self.listed, self.ground.problem.nfev
        points = self.ground.to_points(self.places[rows])
        columns = self.values[rows], self.hits[rows], self.found_at[rows]
        return MinimaTally(points, *columns, self.n_global, nfev)
