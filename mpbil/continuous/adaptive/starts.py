"""Where searches start: the low points of a sample, and the dips that may hide deeper ones."""

from dataclasses import dataclass

import numpy as np

from mpbil.continuous._support.distances import nearest, squared_distances
from mpbil.continuous.adaptive.archive import Archive
from mpbil.continuous.adaptive.ground import Ground
from mpbil.continuous.adaptive.newton import LONGEST_STEP
from mpbil.continuous.adaptive.steps import State
from mpbil.continuous.adaptive.wave import Wave
from mpbil.core import Floats, Ints

_NEARBY_SHARE = 1 / 4  # of a sample is drawn around known minima, as far out as their neighbours
_CROSSED_SHARE = 1 / 8  # mixes their coordinates
_JITTER = 1e-3  # of a gap; by symmetry, an exact mix may be a saddle
_FEWEST_DONORS = 4
_ON_TOP = 0.02  # of a minimum's gap: a start this near it would be no independent arrival
_MOST_DIPS = 512
_HOP_HOPE = 20
_HOP_SIZES = (0.01, 0.2)  # of the box


def even_points(count: int, dims: int, rng: np.random.Generator) -> Floats:
    """A Kronecker sequence from a random origin: more even than chance in few dimensions."""
    ratio = 2.0
    for _ in range(40):  # the golden ratio's kin: the root of x^(dims + 1) = x + 1
        ratio = (1 + ratio) ** (1 / (dims + 1))
    strides = ratio ** -np.arange(1.0, dims + 1) if dims <= 5 else rng.random((count, dims))
    return (rng.random(dims) + np.arange(1, count + 1)[:, None] * strides) % 1


def draw_sample(archive: Archive, size: int, rng: np.random.Generator) -> Floats:
    ground, known = archive.ground, len(archive.values)
    guesses = np.empty((0, ground.dims))
    if known > 1:
        donors = min(known, max(archive.n_global, _FEWEST_DONORS))
        centres = rng.integers(donors, size=int(size * _NEARBY_SHARE))
        offsets = rng.standard_normal((len(centres), ground.dims)) / np.sqrt(ground.dims)
        nearby = archive.places[centres] + archive.gaps[centres, None] * offsets
        picks = np.unique(
            rng.integers(donors, size=(int(size * _CROSSED_SHARE), ground.dims)), axis=0
        )
        crossed = np.take_along_axis(archive.places, picks, axis=0)
        crossed += _JITTER * archive.gaps[picks] * rng.standard_normal(picks.shape)
        guesses = ground.clip(np.vstack([nearby, crossed]))
        distances, rows = archive.nearest(guesses)
        guesses = guesses[distances > _ON_TOP * archive.gaps[rows]]
    return np.vstack([guesses, ground.low + even_points(size - len(guesses), ground.dims, rng)])


@dataclass(frozen=True)
class Sample:
    places: Floats
    values: Floats
    turns: Ints
    spacings: Floats  # how far each point's neighbours are
    lows: Ints  # lower than all their neighbours, lowest first

    @classmethod
    def of(cls, ground: Ground, places: Floats) -> Sample:
        places, values, turns = ground.evaluate(places)
        distances, near = nearest(places, places, min(2 * ground.dims + 2, len(places)))
        order = values.argsort(kind="stable")
        ranks = order.argsort()
        # On level ground, only a point that has something higher beside it is low.
        low = (ranks <= ranks[near].min(axis=1)) & (values < values[near].max(axis=1))
        spacings = np.where(distances[:, -1] > 0, distances[:, -1] / 2, LONGEST_STEP)
        return cls(places, values, turns, np.minimum(spacings, LONGEST_STEP), order[low[order]])

    def starts(
        self, archive: Archive, given: int, fewest: int, arrivals: int, rng: np.random.Generator
    ) -> Ints:
        """The first `given` rows, the lows that may be news, the other lows, and some spares."""
        lows = self.lows[self.lows >= given]
        if len(archive.values) and len(lows):
            distances, rows = archive.nearest(self.places[lows])
            stale = (distances < 2 * self.spacings[lows]) & (archive.hits[rows] >= arrivals)
            lows = lows[
                (stale & (self.values[lows] >= archive.values[rows])).argsort(kind="stable")
            ]
        finite = self.values < np.inf
        chosen = np.concatenate([np.flatnonzero(finite[:given]), lows])
        finite[chosen] = False
        spares = rng.permutation(np.flatnonzero(finite))[: max(fewest - len(chosen), 0)]
        return np.concatenate([chosen, spares])

    def wave(self, ground: Ground, rows: Ints) -> Wave:
        starts = self.places[rows], self.values[rows], self.turns[rows]
        return Wave(ground, *starts, self.spacings[rows])


class Dips:
    """Where searches have ended or were dropped. On rugged ground a deeper dip may lie beside."""

    def __init__(self, ground: Ground) -> None:
        self.ground = ground
        self.places: Floats = np.empty((0, ground.dims))
        self.values: Floats = np.empty(0)

    def add(self, wave: Wave) -> None:
        kept = (wave.states != State.ARRIVED) & (wave.values < np.inf)
        self.places = np.concatenate([self.places, wave.places[kept]])
        self.values = np.concatenate([self.values, wave.values[kept]])

    def hops(self, archive: Archive, count: int, arrivals: int, rng: np.random.Generator) -> Wave:
        """Wide clouds around dips that are low, and far from any lower one."""
        order = self.values.argsort(kind="stable")[: archive.n_global + 4 * _MOST_DIPS]
        places, values = self.places[order], self.values[order]
        squared = squared_distances(places, places)
        isolations = np.sqrt(np.where(np.tri(len(order), k=-1), squared, 1).min(axis=1))
        kept = np.sort(np.argsort(-isolations)[:_MOST_DIPS])
        self.places, self.values = places, values = places[kept], values[kept]
        merits = isolations[kept] ** 2 * rng.random(len(kept))
        if archive.n_global:
            distances, rows = archive.nearest(places)
            settled = (rows < archive.n_global) & (archive.hits[rows] >= arrivals)
            merits[settled & (distances < _ON_TOP * archive.gaps[rows])] = 0
        merits /= np.maximum(1, (merits > 0).cumsum())
        seeds = np.argsort(-merits)[:count]
        sizes = np.exp(rng.uniform(*np.log(_HOP_SIZES), len(seeds)))
        centres = places[seeds] + sizes[:, None] * rng.standard_normal(places[seeds].shape) / 4
        wave = Wave(self.ground, *self.ground.evaluate(centres), sizes)
        wave.states[:], wave.hope = State.CLOUD, _HOP_HOPE
        return wave
