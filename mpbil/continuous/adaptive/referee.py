"""When an adaptive search ends. No rule here depends on the units or the offset of f."""

import numpy as np

from mpbil.continuous.adaptive.archive import Archive
from mpbil.continuous.adaptive.explore import Exploration
from mpbil.core import Bits, Floats, Ints

_HOPELESS = 100  # reliefs above the best value
_NEAR = 1e-4  # of the spread of f; a search this near the best value is never hopeless
_NOISE = 1e-11  # of the spread of f; allows for rounding inside the user's function
_LATE = 1e-7  # of the box; steep walls inflate the spread, so the relief at this size caps it


class Referee:
    """Watches one batch of searches, and notes how exact each one's value is when it ends."""

    def __init__(
        self,
        archive: Archive,
        count: int,
        tolerance: float,
        *,
        settled: float = 1e-4,
        patient: bool = False,
    ) -> None:
        self.archive = archive
        self.tolerance = tolerance
        self.settled = settled  # of the box; no search is dropped while its cross is larger
        self.patient = patient  # it lets a hopeless search run to its end
        self.doubts = np.full(count, np.inf)
        self._finest = np.zeros(count)  # the last relief that was not zero
        self._late = np.zeros(count)  # the relief when the cross first fell below _LATE

    @np.errstate(over="ignore", invalid="ignore")
    def judge(
        self,
        ids: Ints,
        bases: Floats,
        values: Floats,
        sizes: Floats,
        extents: Floats,
        found: Exploration,
        straight: bool,
    ) -> tuple[Bits, Bits]:
        """Which searches are done, and which are dropped."""
        problem, spread, relief = self.archive.problem, self.archive.spread, found.relief
        if problem.exhausted:  # some probes were not paid for
            return np.zeros(len(ids), dtype=bool), np.zeros(len(ids), dtype=bool)
        spans = sizes * extents.max(axis=1)
        self._finest[ids] = finest = np.where(relief > 0, relief, self._finest[ids])
        self._late[ids] = np.where((spans < _LATE) & (self._late[ids] > 0), self._late[ids], relief)

        level = (relief <= np.abs(values) * 1e-15) & ~found.walled
        done = (level & straight) | (sizes <= self.tolerance)
        reach = np.maximum(_HOPELESS * finest, _NEAR * spread)
        hopeless = (
            (spans < self.settled) & (values - reach > problem.best_value) & (not self.patient)
        )
        repeat = self.archive.leads_to_known(bases, values, self.settled)

        ended = (done | hopeless) & ~repeat
        noise = np.minimum(self._late[ids], _NOISE * spread)
        self.doubts[ids[ended]] = np.maximum(10 * finest, noise)[ended]
        return done, hopeless | repeat
