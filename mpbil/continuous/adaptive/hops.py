"""Wide clouds for a rich function, whose ripples trap every search that sets out small."""

import numpy as np

from mpbil.continuous._support.distances import squared_distances
from mpbil.continuous.adaptive.archive import MinimaArchive
from mpbil.continuous.adaptive.steps import State
from mpbil.continuous.adaptive.wave import Descents
from mpbil.core import Floats

_MOST_DIPS = 512
_SIZES = (0.05, 0.2)  # of a dip's isolation
_SHIFT = 2  # sizes: how far from its dip a cloud is centred
_GROWTHS = (2**0.5, 2**1.5)  # of the usual population
_SAME_SPOT = 0.25  # of its isolation: a cloud that set out this near has tried the dip


class Dips:
    """Low points of the samples, and ends of searches. A deeper valley may lie beside one."""

    def __init__(self, archive: MinimaArchive) -> None:
        self.archive, self.ground = archive, archive.ground
        self.places: Floats = np.empty((0, self.ground.dims))
        self.values: Floats = np.empty(0)
        self.tried = self.places  # where the latest clouds set out

    def add(self, places: Floats, values: Floats) -> None:
        places, values = np.vstack([self.places, places]), np.hstack([self.values, values])
        kept = values.argsort(kind="stable")[: min(4 * _MOST_DIPS, (values < np.inf).sum())]
        self.places, self.values = places[kept], values[kept]

    def hops(self, count: int, rng: np.random.Generator) -> Descents:
        """Clouds around dips that are far from any lower one, and have seldom been tried."""
        isolations, dims = self._isolations(), self.ground.dims
        tries = squared_distances(self.places, self.tried) < (_SAME_SPOT * isolations[:, None]) ** 2
        merits = isolations**2 * rng.random(len(isolations)) / (1 + tries.sum(axis=1))
        merits[self.archive.is_settled_at(self.places)] = 0
        seeds = np.argsort(-merits)[:count]
        self.tried = np.concatenate([self.places[seeds], self.tried[:_MOST_DIPS]])

        small, large = np.log(_SIZES)
        sizes = isolations[seeds] / np.sqrt(dims) * np.exp(rng.uniform(small, large, len(seeds)))
        shifts = _SHIFT * sizes[:, None] * rng.standard_normal((len(seeds), dims))
        wave = Descents(self.ground, *self.ground.evaluate(self.places[seeds] + shifts), sizes)
        wave.states[:], wave.hops, wave.hasty = State.CLOUD, True, True
        wave.growth = np.exp(rng.uniform(*np.log(_GROWTHS)))
        return wave

    def _isolations(self) -> Floats:
        """Each dip's distance to a lower one (Preuss, 2010). The least isolated are forgotten."""
        squared = squared_distances(self.places, self.places)
        lower = np.tri(len(squared), k=-1, dtype=bool)
        isolations = np.sqrt(squared.min(axis=1, where=lower, initial=self.ground.dims / 4))
        kept = np.sort(np.argsort(-isolations)[:_MOST_DIPS])
        self.places, self.values = self.places[kept], self.values[kept]
        return np.maximum(isolations[kept], self.ground.grain(self.places).max(axis=1))
