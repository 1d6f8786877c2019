"""The facts that the adaptive search yields, one step a round. No array changes afterwards."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from mpbil.core import Bits, Floats, Ints

type WayName = Literal["climb", "anneal", "model", "mix"]


class Wave(NamedTuple):
    """Scouts, one a row."""

    strings: Bits
    values: Floats
    fresh: Bits  # drawn with no regard to the known optima
    explained: Bits  # a search from here would find nothing new

    def take(self, rows: Ints) -> Wave:
        return Wave._make(column[rows] for column in self)


class Check(NamedTuple):
    """One condition of a rule for stopping."""

    have: int
    need: int

    @property
    def holds(self) -> bool:
        return self.have >= self.need


class Evidence(NamedTuple):
    """A run stops when all the optima have been spread from, and `quiet` or the last three hold."""

    spread: Check  # optima from which every flip and move has been tried
    quiet: Check  # random scouts in a row that were explained
    arrivals: Check  # at the optimum that has fewest
    repeats: Check  # arrivals since the last new optimum
    evaluations: Check  # against a multiple of those that the last new optimum took

    @property
    def stop(self) -> str | None:
        if self.spread.holds and self.quiet.holds:
            return "all_explained"
        checks = self.spread, self.arrivals, self.repeats, self.evaluations
        return "no_new_optima" if all(check.holds for check in checks) else None


@dataclass(frozen=True)
class BitRound:
    """Scouts are sent, the chosen ones go up, and the optima are spread from.

    `found` starts afresh when its value is beaten, and is empty below a given `optimum`. A round
    that `maxfev` cuts short may have no scouts, and no ends.
    """

    number: int  # from 1
    way: WayName
    scouts: Wave
    founders: Ints  # rows of `scouts`
    ends: Bits  # one for each founder; of a model, the best strings of its elite
    end_values: Floats
    reached: Ints  # for each end, its row of `found`, or −1
    found: Bits  # in the order met
    found_at: Ints
    hits: Ints
    family: Ints  # for each of `found`, the row of the first member of its family
    source: Ints  # the row from which spreading found it, or −1
    fun: float  # the best value yet
    exhausted: bool  # it went on to try every string that was left
    evidence: Evidence
    nfev_scouted: int  # the evaluations spent when the scouts were in,
    nfev_arrived: int  # when the searches had ended,
    nfev: int  # and after spreading
