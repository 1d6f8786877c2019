"""What finished Hooke-Jeeves searches reached: ties, repeats, plateaus, noise and poles.

All of it is read from the probes of the crosses that found nothing better, and costs no evaluation.
The *rim* of such a cross, along an axis, is the lower of its two probes there.
"""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from mpbil.continuous._support.problem import BoxProblem
from mpbil.continuous._support.searches import DEFAULT_TOLERANCE, PatternSearch
from mpbil.core import Bits, Floats, Ints, Result

_LATE = 5  # the last halvings, from which an end is judged
_LONG = 13  # halvings enough to tell log|x|, a pole, from |x|^0.1, a cusp
_OVERFLOWING = -1e300
_SLOWEST_FLATTENING = 0.95  # for each halving: that of |x|^0.07
_WIDEST_VALLEY = 0.05  # of the box
_FINE = 0.1  # in the function's own units: points this far apart are two answers to a user
_EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True)
class Minima:
    """Distinct minima, best first."""

    points: Floats
    values: Floats
    found_at: Ints  # the evaluation by which the first search had ended there
    hits: Ints  # how many searches ended there

    def __getitem__(self, rows: Bits) -> Minima:
        return Minima(self.points[rows], self.values[rows], self.found_at[rows], self.hits[rows])


@dataclass(frozen=True)
class Ends:
    best: Minima
    lesser: Minima
    shape: Literal["points", "curve", "plateau"]
    stop: str
    noise: float = 0.0  # how far the values scatter

    @classmethod
    def none(cls, problem: BoxProblem, stop: str) -> Self:
        none = Minima(np.empty((0, problem.dims)), np.empty(0), *np.empty((2, 0), dtype=int))
        return cls(none, none, "points", stop)

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, problem: BoxProblem, searches: list[PatternSearch], tolerance: float) -> Self:
        going = not all(search.finished for search in searches)
        going |= problem.exhausted and not searches
        stop = "converged" if not going else "maxfev" if problem.exhausted else "maxiter"
        if not (crosses := _Crosses.of(problem, searches)):
            return cls.none(problem, stop)

        crawl, gain = crosses.crawl()
        noise = crosses.noise()
        radii = np.maximum(crawl, crosses.drowned_step(noise))
        owners = _owners(crosses.places[:, -1], np.maximum(_same_within(problem, tolerance), radii))
        kept, hits = np.unique(owners, return_counts=True)
        found_at = crosses.ended_at.copy()
        np.minimum.at(found_at, owners, crosses.ended_at)
        minima = Minima(crosses.ends[kept], crosses.values[kept, -1], found_at[kept], hits)

        floors = minima.values - (crosses.doubts() + gain + 2 * noise)[kept]  # how low each may be
        is_global = floors <= minima.values[0]
        if floors.min() > problem.best_value:  # A point that ended no search is lower than all.
            is_global[:], stop = False, stop if going else "unpolished"
        elif not going and _is_coarse(problem, crosses, noise):
            stop = "coarse"
        level = crosses.level_axes()[kept][:, problem.width > 0]
        on_plateau = level.all(axis=1) & level.any(axis=1)
        if stop == "converged" and problem.underflows and level[is_global].any(axis=1).all():
            stop = "underflow"
        ends = cls(minima[is_global], minima[~is_global & ~on_plateau], "points", stop, noise)
        if level[is_global].any():
            return replace(ends, shape="plateau" if on_plateau[is_global].any() else "curve")
        return ends

    def evidenced[Outcome: Result](self, result: Outcome) -> Outcome:
        """With any noise named, and `found_at` and `hits` unless it sets these minima aside."""
        if self.noise:
            noisy = f"The values are noisy or rough, by about {self.noise:.1g}."
            result = replace(result, message=f"{result.message} {noisy}")
        if result.stop != self.stop or len(result.xl) != len(self.best.hits):
            return result
        return replace(result, found_at=self.best.found_at, hits=self.best.hits)


def _same_within(problem: BoxProblem, tolerance: float) -> float:
    """100 tolerances, or as few as 10 where the box is so wide that they would span two answers."""
    fine = max(_FINE / problem.scale.max(), 10 * tolerance * problem.dims**0.5)
    return float(min(100 * tolerance, fine, max(0.01, 2 * tolerance)))


def _is_coarse(problem: BoxProblem, crosses: _Crosses, noise: float) -> bool:
    """Whether the width of the box, and not a loose tolerance, left the best value unsettled.

    Seen with a step of 100, (x² - 1)² is x⁴. Only the user's own units say that this is too long.
    """
    is_long = min(crosses.steps[-1], DEFAULT_TOLERANCE) * problem.width > _FINE
    end, climbs = crosses.ends[0], crosses.climbs[0, -2:]
    # A slope that runs into a bound ends there exactly, whatever the step.
    is_exact = ((end == problem.low) | (end == problem.high)) & (climbs[-1] > 0.45 * climbs[0])
    is_steep = climbs[-1] > _FINE**2 + 1e-6 * abs(problem.best_value) + 10 * noise
    return bool((is_long & is_steep & ~is_exact).any())


def may_be_pole(problem: BoxProblem, searches: list[PatternSearch]) -> bool:
    """Toward a minimum, each halving lowers the rim by less than the last. Toward a pole, not."""
    return _still_falling(problem, searches, _LATE, 0.6)


def falls_without_end(problem: BoxProblem, searches: list[PatternSearch]) -> bool:
    """The same test made strict, for searches that went down to the finest step."""
    return _still_falling(problem, searches, _LONG, 0.8)


def finest_step(problem: BoxProblem) -> float:
    """The smallest share of the box that is still many floats wide."""
    largest = np.maximum(np.abs(problem.low), np.abs(problem.high)) * (problem.width > 0)
    return max(1e-13, 256 * _EPSILON * float((largest / problem.scale).max()))


@np.errstate(all="ignore")
def _still_falling(
    problem: BoxProblem, searches: list[PatternSearch], halvings: int, pace: float
) -> bool:
    if problem.best_value < _OVERFLOWING:
        return True
    if not (crosses := _Crosses.of(problem, searches)):
        return False
    last = int((crosses.steps >= finest_step(problem) / 2).sum()) - 1
    if (halvings := min(halvings, last // 2)) < 3:
        return False
    rims = crosses.rims
    earlier = rims[:, last - 2 * halvings] - rims[:, last - halvings]
    later = rims[:, last - halvings] - rims[:, last]
    first_fall = np.fmax.reduce(np.abs(rims[:, 0] - rims[:, 1]), axis=1, initial=0, keepdims=True)
    rises = np.fmax(np.diff(rims[:, last - 2 * halvings : last + 1], axis=1), 0).sum(axis=1)
    falling = (
        (later > pace * np.abs(earlier))
        & (later > 0.01 * first_fall + 1e3 * _EPSILON * np.abs(rims[:, last]))  # past rounding
        & (later > 4 * rises)  # Noise goes up as often as down.
        & (crosses.climbs[:, last] > 0.05 * later)  # not a late slide down a narrow valley
        & (problem.low < crosses.ends)  # a bound ends the fall
        & (crosses.ends < problem.high)
    )
    return bool(falling.any())


class _Crosses:
    """The stalls of the finished searches, best search first: arrays are (search, stall, ...).

    All have the same steps, since each stall halves the step.
    """

    def __init__(self, problem: BoxProblem, searches: list[PatternSearch]) -> None:
        stalls = [search.stalls for search in searches]
        self.ends = np.array([search.base for search in searches])
        self.ended_at = np.array([row[-1].nfev for row in stalls])
        self.steps = searches[0].step * 2.0 ** np.arange(len(stalls[0]))[::-1]
        self.places = problem.to_unit(np.array([[stall.point for stall in row] for row in stalls]))
        self.values = np.array([[stall.value for stall in row] for row in stalls])
        probes = np.array([[stall.probe_values for stall in row] for row in stalls])
        probes[np.isinf(probes)] = np.nan
        self.probes = probes
        self.rims = np.fmin(probes[..., 0], probes[..., 1])
        self.climbs = np.fmax(probes[..., 0], probes[..., 1]) - self.values[..., None]

    @classmethod
    def of(cls, problem: BoxProblem, searches: list[PatternSearch]) -> Self | None:
        finished = [search for search in searches if search.finished and search.value < np.inf]
        return cls(problem, sorted(finished, key=lambda s: s.value)) if finished else None

    def _back(self, halvings: int) -> int:
        return max(0, len(self.steps) - 1 - halvings)

    def doubts(self) -> Floats:
        """What finer steps could still gain: a geometric series of ever flatter crosses."""
        early = self._back(8)
        reliefs = np.nansum(self.climbs, axis=2)
        halvings = max(1, len(self.steps) - 1 - early)
        flattening = np.nan_to_num((reliefs[:, -1] / reliefs[:, early]) ** (1 / halvings))
        series = self.climbs[:, -1] / (1 - np.minimum(flattening, _SLOWEST_FLATTENING))[:, None]
        if len(self.steps) > _LATE:  # Beside a cliff, one probe stays high while the rim settles.
            late = self.rims[:, self._back(_LATE) :]
            moved = np.fmax.reduce(late, axis=1) - np.fmin.reduce(late, axis=1)
            series = np.minimum(series, 4 * moved)
        doubts: Floats = np.nansum(series, axis=1) + 4 * _EPSILON * np.abs(self.values[:, -1])
        return doubts

    def noise(self) -> float:
        """How far the values scatter, or 0. Without noise, a probe falls as it nears the base."""
        late = self._back(_LATE)
        stayed = (np.diff(self.places[:, late:], axis=1) == 0).all(axis=2)
        rises = np.diff(self.probes[:, late:], axis=1)[stayed]
        rounding = 1e-12 * (np.abs(self.values).max() + np.nansum(self.climbs[:, 0], axis=1).max())
        bumps = rises[rises > rounding]
        is_usual = len(bumps) >= max(3, np.isfinite(rises).sum() / 8)
        return float(bumps.mean()) if is_usual and self.steps[late] < _WIDEST_VALLEY / 10 else 0.0

    def drowned_step(self, noise: float) -> Floats:
        """How far a search may be from its minimum: twice the longest step that noise can hide."""
        drowned = (self.climbs < 4 * noise).any(axis=2) & (noise > 0)
        longest: Floats = (self.steps * drowned).max(axis=1)
        return np.minimum(2 * longest, _WIDEST_VALLEY)

    def crawl(self) -> tuple[Floats, Floats]:
        """How far, in place and in value, a search may be from the end of a narrow valley.

        In a round valley it stalls within a step of the bottom, and both are 0. In a narrow one
        it stalls early, and each halving lets it go about half of the way that is left.
        """
        travels = np.linalg.norm(self.places - self.places[:, -1:], axis=2)
        in_steps = travels / self.steps / np.sqrt(self.places.shape[2])
        late = self._back(_LATE + 2)
        slowness = in_steps[:, late:].max(axis=1)
        crawled = slowness > 2
        reach = np.minimum(16 * slowness * self.steps[-1], _WIDEST_VALLEY)
        gains = self.values[:, self._back(3)] - self.values[:, -1]
        return reach * crawled, np.where(crawled & np.isfinite(gains), gains, 0)

    def level_axes(self) -> Bits:
        """(search, axis): whether the end lies on a level stretch that rounding did not make."""
        level = (self.rims[:, -2:] == self.values[:, -2:, None]).all(axis=1)
        # Rounding levels the bottom of a bowl, but only after climbs of a few floats.
        gentlest = np.where(self.climbs > 0, self.climbs, np.inf).min(axis=1)
        rounded = (gentlest < 1e3 * _EPSILON * np.abs(self.values[:, -1:])) & (
            self.climbs[:, 0] > 0
        )
        return np.asarray(level & ~rounded)


def _owners(places: Floats, radii: Floats) -> Ints:
    """For each end, the best end that it cannot be told from. They come best first."""
    owners = np.full(len(places), -1)
    while len(free := np.flatnonzero(owners < 0)):
        distances = np.linalg.norm(places[free] - places[free[0]], axis=1)
        owners[free[distances <= np.maximum(radii[free], radii[free[0]])]] = free[0]
    return owners
