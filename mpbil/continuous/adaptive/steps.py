"""What the algorithms yield: frozen facts, with points and values in the user's units.

Points are rows. A value of inf stands for anything that was not a finite number, and for a point
that the budget left unevaluated. `nfev` counts the evaluations of the whole run so far.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from mpbil.core import Bits, Floats, Ints


class Origin(IntEnum):
    """Where one coordinate of an improvisation came from."""

    MEMORY = 0
    ADJUSTED = 1  # from the memory, then nudged
    RANDOM = 2
    ARCHIVE = 3  # from a minimum of an earlier round


class Action(IntEnum):
    """How an iteration of Hooke-Jeeves ended for one start."""

    MOVE = 0  # exploring around the base found a better point
    PATTERN = 1  # exploring around the pattern point did
    SHRINK = 2  # nothing better around the base: halve the step
    DONE = 3  # nothing better, and the step is at the tolerance
    DROPPED = 4  # it cannot catch up with the best value
    RETREAT = 5  # nothing better around the pattern point: back to the base, with the same step


class Skip(IntEnum):
    """Why a group got no search."""

    KNOWN = 0  # no hill lies between it and a minimum already found
    NOT_FINITE = 1  # none of its members has a finite value
    CROWDED = 2  # the round had more groups than searches, and better ones came first


@dataclass(frozen=True)
class HarmonyStart:
    """A fresh random memory. It opens each round."""

    round: int  # from 0
    memory: Floats  # (size, dims)
    values: Floats  # (size,)
    nfev: int


@dataclass(frozen=True)
class HarmonyLog:
    """One Harmony Search: a row for each member of the first memory, then for each improvisation.

    Steps read their facts from here, so none needs its own copy of the memory. A row never changes
    once its step is out.
    """

    size: int
    points: Floats
    values: Floats
    slots: Ints  # the slot that each row took, or -1

    def members(self, rows: int) -> Ints:
        """The row that holds each slot once `rows` rows have been played."""
        holder = np.zeros(self.size + 1, dtype=np.intp)  # the spare slot takes the rejected
        np.maximum.at(holder, self.slots[:rows], np.arange(rows))
        return holder[:-1]


@dataclass(frozen=True)
class Choices:
    """How each row of a `HarmonyLog` was made and judged."""

    origins: Ints
    donors: Ints
    nudges: Floats
    to_beat: Floats


@dataclass(frozen=True, slots=True)
class Improvisation:
    """A batch of candidates, built from the memory as it was before the batch."""

    log: HarmonyLog
    choices: Choices
    rows: slice
    nfev: int

    @property
    def count(self) -> int:
        """Improvisations so far in this round, these included."""
        return int(self.rows.stop) - self.log.size

    @property
    def candidates(self) -> Floats:
        """(batch, dims): the donor's coordinate plus the nudge, clipped to the box."""
        return self.log.points[self.rows]

    @property
    def candidate_values(self) -> Floats:
        return self.log.values[self.rows]

    @property
    def origins(self) -> Ints:
        """(batch, dims) of `Origin`."""
        return self.choices.origins[self.rows]

    @property
    def donors(self) -> Ints:
        """(batch, dims): a memory slot, a row of `RoundEnd.archive`, or -1 for random."""
        return self.choices.donors[self.rows]

    @property
    def nudges(self) -> Floats:
        """(batch, dims), 0 where there was none."""
        return self.choices.nudges[self.rows]

    @property
    def replaced(self) -> Ints:
        """The slot that each candidate took, or -1 if it was rejected."""
        return self.log.slots[self.rows]

    @property
    def to_beat(self) -> Floats:
        """The worst value in the memory at each candidate's turn."""
        return self.choices.to_beat[self.rows]

    @property
    def memory(self) -> Floats:
        """The memory after this step, (size, dims)."""
        return self.log.points[self.log.members(self.rows.stop)]

    @property
    def values(self) -> Floats:
        """The values of `memory`."""
        return self.log.values[self.log.members(self.rows.stop)]


@dataclass(frozen=True)
class Groups:
    """The swarm in groups, and where the local searches start. Indices are rows of `points`."""

    points: Floats  # (n, dims): the memory; in `adaptive` the part kept, best first
    values: Floats
    labels: Ints  # (n,)
    starts: Ints  # Hooke-Jeeves start i sets out from points[starts[i]]
    skipped: Ints  # one member of each group that gets no search
    skip_reasons: Ints  # of Skip
    links: Ints | None  # hill-valley: each point's better neighbour in its valley, or -1
    clustering: None  # spectral: the outcome of k-means, with the winning restart
    nfev: int
    second_looks: int = 0  # this many last points are earlier finds, each a group and a start


@dataclass(frozen=True)
class HookeJeevesStep:
    """One iteration of the starts that are still searching; each array has a row for each.

    Exploring begins at `origin`. Along each axis in turn it tries + step, then - step if that was
    no better, and goes on from the probe that it kept. Probes are clipped to the box.
    """

    iteration: int  # from 0
    ids: Ints  # (active,): which starts these are
    base_before: Floats  # (active, dims)
    value_before: Floats
    leaped: Bits  # whether `origin` is a pattern point; otherwise it is the base
    origin: Floats  # (active, dims)
    origin_value: Floats
    probes: Floats  # (active, axes, 2, dims): the + and the - probe of each axis
    probe_values: Floats  # (active, axes, 2); NaN where the probe was not tried
    kept: Ints  # (active, axes): 0 for the + probe, 1 for the - probe, -1 for neither
    base: Floats
    value: Floats
    step_before: Floats  # (active, axes)
    step: Floats
    actions: Ints  # (active,) of Action
    nfev: int


@dataclass(frozen=True)
class RoundEnd:
    """Where this round's searches ended, and all the distinct minima so far, best first."""

    round: int
    ends: Floats  # (starts, dims)
    end_values: Floats
    xl: Floats  # global
    funl: Floats
    xl_local: Floats
    funl_local: Floats
    nfev: int

    @property
    def archive(self) -> Floats:
        """The global minima, then the local ones."""
        return np.concatenate([self.xl, self.xl_local])


type Step = HarmonyStart | Improvisation | Groups | HookeJeevesStep | RoundEnd


@dataclass(frozen=True)
class HarmonySettings:
    memory_size: int
    improvisations: int
    memory_rate: float
    adjust_rate: float
    bandwidth: float


@dataclass(frozen=True)
class HookeJeevesSettings:
    step: float
    tolerance: float
    pattern_moves: bool
