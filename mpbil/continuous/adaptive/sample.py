"""A round's sample, and which of its points the searches start from."""

from dataclasses import dataclass

import numpy as np

from mpbil.continuous._support.distances import nearest
from mpbil.continuous._support.problem import FAINT
from mpbil.continuous.adaptive.archive import ON_TOP, MinimaArchive
from mpbil.continuous.adaptive.ground import Ground
from mpbil.continuous.adaptive.newton import LONGEST_STEP
from mpbil.continuous.adaptive.wave import Descents
from mpbil.core import Floats, Ints

_NEARBY_SHARE = 1 / 4  # of a sample is drawn around known minima, as far out as their neighbours
_CROSSED_SHARE = 1 / 8  # mixes their coordinates
_JITTER = 1e-3  # of a gap; by symmetry, an exact mix may be a saddle
_FEWEST_DONORS = 4  # local minima make up this number
_LATTICE_DIMS = 5  # in more, a short Kronecker sequence is less even than chance
_MOST_NEIGHBOURS = 42


def even_points(count: int, dims: int, rng: np.random.Generator) -> Floats:
    """Points of the unit box: a Kronecker sequence from a random origin."""
    if dims > _LATTICE_DIMS:
        return rng.random((count, dims))
    ratio = 2.0
    for _ in range(40):  # the golden ratio's kin: the root of x^(dims + 1) = x + 1
        ratio = (1 + ratio) ** (1 / (dims + 1))
    strides = ratio ** -np.arange(1.0, dims + 1)
    return np.asarray((rng.random(dims) + np.outer(np.arange(count), strides)) % 1)


def draw_sample(archive: MinimaArchive, size: int, rng: np.random.Generator) -> Floats:
    ground, dims = archive.ground, archive.ground.dims
    guesses: Floats = np.empty((0, dims))
    if len(archive.values) > 1:
        donors = min(len(archive.values), max(archive.n_global, _FEWEST_DONORS))
        centres = rng.integers(donors, size=int(size * _NEARBY_SHARE))
        offsets = rng.standard_normal((len(centres), dims)) / np.sqrt(dims)
        nearby = archive.places[centres] + archive.gaps[centres, None] * offsets
        picks = np.unique(rng.integers(donors, size=(int(size * _CROSSED_SHARE), dims)), axis=0)
        crossed = np.take_along_axis(archive.places, picks, axis=0)
        crossed += _JITTER * archive.gaps[picks] * rng.standard_normal(picks.shape)
        guesses = ground.clip(np.vstack([nearby, crossed]))
        # A start on top of a known minimum would be no independent arrival.
        distances, rows = archive.nearest(guesses)
        guesses = guesses[distances > ON_TOP * archive.gaps[rows]]
    return np.vstack([guesses, ground.low + even_points(size - len(guesses), dims, rng)])


@dataclass(frozen=True)
class Sample:
    ground: Ground
    given: int  # so many first rows are the user's own starts
    places: Floats
    values: Floats
    turns: Ints
    spacings: Floats  # half of the way to each point's furthest neighbour
    lows: Ints  # the rows that are lower than all their neighbours, lowest first

    @classmethod
    def of(cls, ground: Ground, given: Floats, drawn: Floats) -> Sample:
        places, values, turns = ground.evaluate(np.vstack([given, drawn]))
        count = min(2 * ground.dims + 2, _MOST_NEIGHBOURS, len(places))  # with the point itself
        distances, near = nearest(places, places, count)
        order = values.argsort(kind="stable")
        ranks = order.argsort()
        # On level ground, only a point that has something higher beside it is low.
        low = (ranks <= ranks[near].min(axis=1)) & (values < values[near].max(axis=1))
        if ground.problem.underflows:  # The edge of the zeros would take all of a round's searches.
            low &= (values > FAINT) | (values[near[:, 1:]] > FAINT).all(axis=1)
        spacings = np.where(distances[:, -1] > 0, distances[:, -1] / 2, 1).clip(max=LONGEST_STEP)
        return cls(ground, len(given), places, values, turns, spacings, order[low[order]])

    def starts(self, archive: MinimaArchive, fewest: int, rng: np.random.Generator) -> Ints:
        """The user's starts, the lows that may be news, the other lows, and spares up to `fewest`.

        Spares matter where one funnel holds several minima that no sample tells apart.
        """
        lows = self.lows[self.lows >= self.given]
        if len(archive.values) and len(lows):
            distances, rows = archive.nearest(self.places[lows])
            stale = (distances < 2 * self.spacings[lows]) & (archive.hits[rows] >= archive.arrivals)
            lows = lows[
                (stale & (self.values[lows] >= archive.values[rows])).argsort(kind="stable")
            ]
        unused = self.values < np.inf
        chosen = np.concatenate([np.flatnonzero(unused[: self.given]), lows])
        unused[chosen] = False
        spares = rng.permutation(np.flatnonzero(unused))[: max(fewest - len(chosen), 0)]
        return np.concatenate([chosen, spares])

    def wave(self, rows: Ints) -> Descents:
        starts = self.places[rows], self.values[rows], self.turns[rows]
        return Descents(self.ground, *starts, self.spacings[rows])
