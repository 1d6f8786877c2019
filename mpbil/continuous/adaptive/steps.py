"""What the adaptive search yields. Points are rows in the user's units; values are minimised."""

from dataclasses import dataclass
from enum import IntEnum

from mpbil.core import Floats, Ints


class State(IntEnum):
    """What has become of one local search."""

    NEWTON = 0  # going on by quasi-Newton steps
    CLOUD = 1  # going on as a Gaussian cloud, since the ground is not smooth
    SMOOTH = 2  # ended at the bottom of a bowl
    ROUGH = 3  # ended at a kink, an edge, a level spot or in noise
    ARRIVED = 4  # cut short, as it was plainly heading for a known minimum
    DROPPED = 5  # it cannot catch up with the best value


@dataclass(frozen=True)
class MinimaEvidence:
    """The stopping rule's four tests. Each compares what the run has with what it needs."""

    rounds: tuple[int, int]
    arrivals: tuple[int, int]  # at the global minimum that has fewest
    quiet: tuple[int, int]  # evaluations (with `patience`, rounds) since the last new one
    survey: tuple[int, int]  # evaluations in all; needed only if the function is rich or level

    @property
    def enough(self) -> bool:
        return all(has >= needs for has, needs in vars(self).values())


@dataclass(frozen=True)
class Scatter:
    """A fresh sample. It opens each round."""

    points: Floats
    values: Floats
    lows: Ints  # the rows that are lower than all their neighbours
    nfev: int


@dataclass(frozen=True)
class Stride:
    """One iteration of a wave of searches. A wave's first stride holds its starts."""

    iteration: int
    points: Floats  # each search's lowest point so far
    values: Floats
    states: Ints
    nfev: int


@dataclass(frozen=True)
class MinimaTally:
    """The minima known after a wave, global ones first."""

    points: Floats
    values: Floats
    hits: Ints
    found_at: Ints
    n_global: int
    nfev: int


@dataclass(frozen=True)
class Verdict:
    """It closes each round."""

    evidence: MinimaEvidence
    nfev: int


type SearchStep = Scatter | Stride | MinimaTally | Verdict
