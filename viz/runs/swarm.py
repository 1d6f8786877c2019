"""One recorded Harmony Search: every point that it made, and when each was in the memory."""

from dataclasses import dataclass

import numpy as np

import mpbil
from mpbil.continuous.steps import HarmonyStart, Improvisation, Step
from mpbil.core import Floats, Ints
from viz.knobs.searches import check_swarm_size, swarm_options
from viz.runs.cache import shared, watch
from viz.runs.landscape import landscape_of
from viz.settings import Settings

SWARM_GROUPS = ("seed", "function", "swarm")


@dataclass(frozen=True)
class Swarm:
    """A row for each member of the first memory, then for each improvisation.

    Time is the number of improvisations made. Values are the ones minimised.
    """

    size: int
    points: Floats
    values: Floats
    born: Ints
    died: Ints  # a rejected point dies as it is born
    slots: Ints  # the slot that each took, or tried for
    rivals: Ints  # the row of the worst member that each was judged against
    donors: Ints  # (rows, dims): the row that lent each coordinate, or -1
    nudges: Floats

    @property
    def total(self) -> int:
        return len(self.points) - self.size

    def members(self, time: int) -> Ints:
        """The rows in the memory, in the order of their slots."""
        rows = np.flatnonzero((self.born <= time) & (time < self.died))
        return rows[self.slots[rows].argsort()]


class SwarmRecorder:
    def __init__(self, start: HarmonyStart) -> None:
        self._start = start
        self._steps: list[Improvisation] = []
        self.add = self._steps.append

    def finish(self) -> Swarm:
        start, steps = self._start, self._steps
        size, dims = start.memory.shape
        rows = size + len(steps)
        born = np.maximum(np.arange(rows) - size + 1, 0)
        died, rivals = np.full(rows, len(steps) + 1), np.full(rows, -1)
        donors, nudges = np.full((rows, dims), -1, np.int32), np.zeros((rows, dims))
        holders = np.append(np.arange(size), -1)  # A fresh coordinate's donor is slot -1.
        for row, step in enumerate(steps, start=size):
            donors[row], nudges[row] = holders.take(step.dice.donors), step.dice.nudges
            rivals[row] = rival = holders[step.slot]
            died[rival if step.accepted else row] = born[row]
            if step.accepted:
                holders[step.slot] = row
        points = np.array([*start.memory, *(step.point for step in steps)])
        values = np.array([*start.values, *(step.value for step in steps)])
        slots = np.array([*range(size), *(step.slot for step in steps)])
        return Swarm(size, points, values, born, died, slots, rivals, donors, nudges)


def swarm_run(settings: Settings) -> Swarm:
    """The whole search, however early its swarm is handed on."""
    return _run(settings.only(*SWARM_GROUPS))


@shared
def _run(settings: Settings) -> Swarm:
    landscape, options = landscape_of(settings), swarm_options(settings)
    check_swarm_size(settings, landscape.dims)
    steps = mpbil.harmony_search_steps(
        landscape, landscape.bounds, vectorized=True, rng=settings.seed, **options
    )
    start = next(steps)
    assert isinstance(start, HarmonyStart)
    recorder, planned = SwarmRecorder(start), settings.resolved("improvisations")

    def keep(step: Step) -> None:
        assert isinstance(step, Improvisation)
        recorder.add(step)

    watch(steps, keep, lambda step: getattr(step, "count", 0) / planned)
    return recorder.finish()
