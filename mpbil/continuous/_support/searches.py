"""The state of one Hooke-Jeeves search, with what it saw at each step that found nothing."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from mpbil.continuous._support.problem import BoxProblem
from mpbil.core import Floats

MAX_ITERATIONS = 20_000
DEFAULT_TOLERANCE = 1e-5  # of the box


class Action(IntEnum):
    """How an iteration of Hooke-Jeeves ended for one start."""

    MOVE = 0  # exploring around the base found a better point
    PATTERN = 1  # exploring around the pattern point did
    SHRINK = 2  # nothing better around the base: halve the step
    DONE = 3  # nothing better, and the step is at the tolerance
    RETREAT = 5  # nothing better around the pattern point: back to the base, with the same step


class Excursion(NamedTuple):
    """Where one search's exploration ended."""

    point: Floats
    value: float
    is_better: bool  # than the base
    leaped: bool
    probe_values: Floats  # (axes, 2)
    nfev: int


@dataclass(slots=True)
class PatternSearch:
    number: int
    base: Floats
    previous: Floats  # the base before the last iteration
    value: float
    step: float  # as a share of the box
    action: Action = Action.RETREAT
    iterations: int = 0
    stalls: list[Excursion] = field(default_factory=list)  # one for each step that found nothing

    def move_to(self, trip: Excursion) -> None:
        self.previous, self.base, self.value = self.base, trip.point, trip.value
        self.action = Action.PATTERN if trip.leaped else Action.MOVE

    def stay_at_base(self) -> None:
        self.previous, self.action = self.base, Action.RETREAT

    def halve_step(self, trip: Excursion) -> None:
        self.previous, self.step, self.action = self.base, self.step / 2, Action.SHRINK
        self.stalls.append(trip)

    def finish(self, trip: Excursion) -> None:
        self.previous, self.action = self.base, Action.DONE
        self.stalls.append(trip)

    def resume(self) -> None:
        if self.finished:
            self.halve_step(self.stalls.pop())

    @property
    def finished(self) -> bool:
        return self.action is Action.DONE


def still_going(problem: BoxProblem, searches: list[PatternSearch]) -> list[PatternSearch]:
    if problem.exhausted:
        return []
    return [s for s in searches if s.action is not Action.DONE and s.iterations < MAX_ITERATIONS]
