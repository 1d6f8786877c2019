"""What the paper's stages yield: frozen facts, with points in the user's units.

Points are rows. Values are the ones being minimised: those of -func under `maximise`. A value of
inf stands for anything that was not a finite number, and for a point that the budget left
unevaluated. `nfev` counts the evaluations of the whole run so far.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from mpbil.continuous._support.harmony_memory import FRESH, Dice, HarmonyMemory
from mpbil.continuous._support.searches import Action as Action
from mpbil.continuous.cluster_steps import Clustering, ClusterStep
from mpbil.core import Bits, Floats, Ints


class Origin(IntEnum):
    """Where one coordinate of an improvisation came from."""

    MEMORY = 0
    ADJUSTED = 1  # from the memory, then nudged
    RANDOM = 2


@dataclass(frozen=True)
class HarmonyStart:
    """The first, random memory."""

    memory: Floats  # (size, dims)
    values: Floats  # (size,)
    nfev: int


class Improvisation(NamedTuple):
    """One new point, and the worst member, against which it was judged."""

    dice: Dice  # its `donors` and `nudges`
    point: Floats
    value: float
    slot: int  # of the worst member
    to_beat: float  # that member's value
    nfev: int
    history: HarmonyMemory  # which goes on changing: `memory` and `values` are this step's
    version: int

    @property
    def count(self) -> int:  # type: ignore[override]
        """Improvisations so far, this one included."""
        return self.nfev - len(self.history.members)

    @property
    def accepted(self) -> bool:
        """Whether the point took the worst member's slot."""
        return self.value < self.to_beat

    @property
    def origins(self) -> Ints:
        """An `Origin` for each coordinate."""
        return np.where(
            np.equal(self.dice.donors, FRESH), Origin.RANDOM, np.not_equal(self.dice.nudges, 0)
        )

    @property
    def memory(self) -> Floats:
        """The memory after this step, (size, dims)."""
        return self.history.contents(self.version)[0]

    @property
    def values(self) -> Floats:
        """The values of `memory`."""
        return self.history.contents(self.version)[1]


@dataclass(frozen=True)
class Groups:
    """The swarm in groups, and where the local searches start."""

    points: Floats  # (n, dims): the memory
    values: Floats
    labels: Ints  # (n,)
    starts: Ints  # search i sets out from points[starts[i]]; a group with no finite value has none
    clustering: Clustering  # the outcome of k-means, with the winning restart
    nfev: int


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
    actions: Ints  # (active,) of Action: MOVE, PATTERN, RETREAT, SHRINK or DONE
    nfev: int


type Step = HarmonyStart | Improvisation | ClusterStep | Groups | HookeJeevesStep
