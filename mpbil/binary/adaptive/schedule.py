"""Which way up the next round takes, and with how many founders.

Climbing goes on for as long as every climb arrives. After that the ways share the evaluations,
and the one that brings most news for its cost gets most. A way that fails tries harder next time.
"""

import math
from dataclasses import dataclass, replace

from mpbil.binary._support.limits import MAX_CELLS, MAX_STRINGS
from mpbil.binary.adaptive.learning import MAX_MIXED_BITS
from mpbil.binary.adaptive.settings import BitSearchSettings
from mpbil.binary.adaptive.steps import WayName

FAVOUR = 12  # the best way gets up to this many times the evaluations of another
GROWTH = 1.25  # of the number or the length of climbs and chains
POPULATION_GROWTH = 1.5
MAX_CLIMBS, MAX_CHAINS = 32, 128  # climbs, and chains of annealing, side by side
FEW_ARRIVE = 1 / 8  # below this share, chains grow longer and not more numerous
MEMORY = 0.25  # how much a way's record counts once the best value has been beaten


@dataclass
class Way:
    name: WayName
    founders: int
    hope: float  # the news that it is credited with before it has brought any
    sweeps: int = 0  # of annealing
    news: float = 0
    tried: float = 0  # the evaluations that `news` took
    due: float = 0  # its evaluations, each divided by its weight at the time
    last_cost: int = 0

    @property
    def rate(self) -> float:
        return (self.news + self.hope) / max(self.tried, 1)


WAYS = (
    Way("climb", founders=4, hope=0.25),
    Way("anneal", founders=12, hope=2, sweeps=4),
    Way("model", founders=24, hope=0.5),
    Way("mix", founders=32, hope=0.5),
)


class Schedule:
    def __init__(self, settings: BitSearchSettings, n_bits: int) -> None:
        mixing = settings.mixing and 2 < n_bits <= MAX_MIXED_BITS
        wanted = True, settings.annealing, settings.models, mixing
        self._ways = [replace(way) for way, on in zip(WAYS, wanted, strict=True) if on]
        self.max_founders = min(MAX_STRINGS, MAX_CELLS // (4 * n_bits))
        self.smooth = True  # every climb of the last round of climbs arrived

    def next_way(self) -> Way:
        if self.smooth:
            return self._ways[0]
        return min(self._ways, key=lambda way: way.due + way.last_cost / self._weight(way))

    def discount(self) -> None:
        for way in self._ways:
            way.news, way.tried = 0, way.tried * MEMORY

    def note(self, way: Way, cost: int, searches: int, arrived: int, new: int, news: float) -> None:
        """Of a round's `searches`, `arrived` ended at an optimum, and met `new` unknown ones."""
        way.news, way.tried, way.last_cost = way.news + news, way.tried + cost, cost
        more = math.ceil(way.founders * GROWTH)
        match way.name:
            case "climb":
                self.smooth = arrived == searches
                # Two climbs of one smooth hill are a waste, so their number follows the finds.
                way.founders = min(1 + new if self.smooth else more, MAX_CLIMBS)
            case "anneal" if arrived < FEW_ARRIVE * searches:
                way.sweeps = math.ceil(way.sweeps * GROWTH)
                way.founders = min(way.founders + 1, MAX_CHAINS)
            case "anneal":
                way.founders = min(more, MAX_CHAINS)
            case _ if not arrived:
                way.founders = math.ceil(way.founders * POPULATION_GROWTH)
        way.founders = min(way.founders, self.max_founders)
        if not self.smooth:
            way.due += cost / self._weight(way)

    def _weight(self, way: Way) -> float:
        best = max(other.rate for other in self._ways if other.tried or other is way)
        return max(1, FAVOUR * (way.rate / best) ** 2)
