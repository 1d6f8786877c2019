"""Descent by a Gaussian cloud that learns its shape. It needs only the order of the values.

So it copes with kinks, cusps, walls, edges and noise, and a wide cloud averages ripples away. The
rule is the matrix adaptation of Beyer and Sendhoff (2017), with their learning rates.
"""

import math

import numpy as np

from mpbil.continuous._support.distances import squared_distances
from mpbil.continuous.adaptive.archive import MinimaArchive
from mpbil.continuous.adaptive.steps import State
from mpbil.continuous.adaptive.wave import Descents
from mpbil.core import Floats, Ints

_ASTRAY = 1000  # times its own relief: a cloud this far above its best point has lost it
_CLOSING = 0.1  # a stalled cloud shrinks by this, around its best point, until it finds better
_MEMORY = 0.9  # of its gains, from one generation to the next
_HOPE, _HASTY_HOPE = 1000, 5  # times its relief and late gains: the most that it may yet gain
_CONTRACTED = 0.1  # of its widest
_DIGITS_LEFT = 1e4  # grains
_NEAR = 0.01  # of a minimum's gap: a cloud that has closed in this far has arrived
_TABOO = 0.5  # and a hop this near a settled minimum will find nothing new


class Cloud:
    def __init__(self, wave: Descents, archive: MinimaArchive, rng: np.random.Generator) -> None:
        self.wave, self.archive, self.rng = wave, archive, rng
        count, dims = wave.places.shape
        self.population = population = int(wave.growth * (6 + int(3 * math.log(dims))))
        self.means, self.paths = wave.places.copy(), np.zeros((count, dims))
        self.shapes = np.tile(np.eye(dims), (count, 1, 1))
        self.idle, self.gains, self.widest = np.zeros((3, count))
        self.records = np.full(count, np.inf)  # the lowest median of a generation
        self.patience = 10 + 30 * dims / population  # generations
        self.last_iteration = wave.iteration + 1000 + 200 * dims
        wave.doubts[wave.rows(State.CLOUD)] = 0

        weights = np.log((population + 1) / 2 / np.arange(1, population // 2 + 1))
        self.weights = weights / weights.sum()
        self.parents = parents = 1 / (self.weights**2).sum()
        self.path_rate = (parents + 2) / (parents + dims + 5)
        self.rank_one_rate = 2 / ((dims + 1.3) ** 2 + parents)
        rank_mu_rate = 2 * (parents + 1 / parents - 2) / ((dims + 2) ** 2 + parents)
        self.rank_mu_rate = min(1 - self.rank_one_rate, rank_mu_rate)

    @np.errstate(all="ignore")
    def advance(self, rows: Ints) -> None:
        wave, ground = self.wave, self.wave.ground
        sizes, shapes, before = wave.sizes[rows], self.shapes[rows], wave.values[rows]
        draws = self.rng.standard_normal((len(rows), self.population, ground.dims))
        means, spans = self.means[rows, None], sizes[:, None, None] * shapes
        tried, values = wave.attempt(rows, wanted := means + draws @ spans.mT)
        if ground.problem.exhausted:
            return
        chosen = np.arange(len(rows))[:, None], values.argsort(axis=1)[:, : len(self.weights)]
        draws, tried, wanted, values = draws[chosen], tried[chosen], wanted[chosen], values[chosen]
        if (moved := (tried != wanted).any(axis=(1, 2))).any():
            draws[moved] = self._draws_of(tried[moved] - means[moved], spans[moved])
        self.means[rows] = self.weights @ tried
        self._adapt(rows, draws)
        self._close_if_stalled(rows, values, before)
        self._judge(rows, values[:, -1] - wave.values[rows])

    def _close_if_stalled(self, rows: Ints, values: Floats, before: Floats) -> None:
        """So every cloud ends on its best point, even in noise or among ties."""
        wave, best = self.wave, self.wave.values[rows]
        self.gains[rows] = np.where(before < np.inf, _MEMORY * self.gains[rows] + before - best, 0)
        progress = (values[:, -1] < self.records[rows]) | (best < before)
        self.records[rows] = np.minimum(self.records[rows], values[:, -1])
        self.idle[rows] = np.where(progress, 0, self.idle[rows] + 1)
        astray = ~(values[:, 0] - best <= _ASTRAY * (values[:, -1] - values[:, 0]))
        self.idle[rows[astray]] = np.inf
        stalled = rows[self.idle[rows] > self.patience]
        self.means[stalled], self.paths[stalled] = wave.places[stalled], 0
        wave.sizes[stalled] *= _CLOSING

    def _judge(self, rows: Ints, relief: Floats) -> None:
        """`relief` is how far the median of a generation lies above the best point."""
        wave, archive = self.wave, self.archive
        places, best = wave.places[rows], wave.values[rows]
        widths = wave.sizes[rows, None] * np.linalg.norm(self.shapes[rows], axis=2)
        grains = widths / wave.ground.grain(places).max(axis=1, keepdims=True)
        width = np.linalg.norm(widths, axis=1)
        self.widest[rows] = np.maximum(self.widest[rows], width)
        states = np.full(len(rows), State.CLOUD)

        # Relief says nothing while a cloud spreads, or once an axis has run out of digits.
        telling = (width < _CONTRACTED * self.widest[rows]) & (grains.min(axis=1) > _DIGITS_LEFT)
        hope = (_HASTY_HOPE if wave.hasty else _HOPE) * (relief + self.gains[rows])
        states[telling & archive.is_hopeless(best - hope)] = State.DROPPED
        if wave.hops:
            crowded = squared_distances(places, wave.places) < width[:, None] ** 2
            states[(crowded & (wave.values < best[:, None])).any(axis=1)] = State.DROPPED
        if archive.n_global and not wave.careful:
            distances, known = archive.nearest(places)
            reach = np.maximum(distances, width) / archive.gaps[known]
            reach[best < archive.values[known] - archive.noise] = np.inf
            taboo = (reach < _TABOO) & (archive.hits[known] >= archive.arrivals) & wave.hops
            arrived = (reach < _NEAR) & (archive.smooth | (archive.hits > 1))[known]
            states[taboo], states[arrived] = State.DROPPED, State.ARRIVED
            wave.targets[rows] = np.where(taboo | arrived, known, -1)
        tiny = grains.max(axis=1) <= 1
        states[tiny | (relief == 0)] = State.ROUGH
        states[(wave.iteration > self.last_iteration) | (tiny & (best == np.inf))] = State.DROPPED
        wave.states[rows] = states
        wave.doubts[rows] = np.where((relief > 0) & (relief < np.inf), relief, wave.doubts[rows])

    def _draws_of(self, offsets: Floats, spans: Floats) -> Floats:
        """The draws that would have given points that were moved to a bound or an edge."""
        draws = offsets @ np.linalg.pinv(spans).mT
        longest = math.sqrt(offsets.shape[2]) + 2  # as in Hansen's (2011) injected solutions
        shortened: Floats = (
            draws / np.maximum(1, np.linalg.norm(draws, axis=2) / longest)[..., None]
        )
        return shortened

    def _adapt(self, rows: Ints, draws: Floats) -> None:
        dims, rate = draws.shape[2], self.path_rate
        pull = math.sqrt(self.parents * rate * (2 - rate)) * (self.weights @ draws)
        self.paths[rows] = paths = (1 - rate) * self.paths[rows] + pull
        stretch = self.rank_one_rate / 2 * paths[:, :, None] * paths[:, None]
        stretch += self.rank_mu_rate / 2 * (draws.mT * self.weights) @ draws
        shapes = self.shapes[rows]
        kept = 1 - (self.rank_one_rate + self.rank_mu_rate) / 2
        self.shapes[rows] = kept * shapes + shapes @ stretch
        growth = np.minimum(rate / 2 * (np.vecdot(paths, paths) / dims - 1), 1)
        self.wave.sizes[rows] *= np.exp(growth)
