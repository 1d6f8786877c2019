"""One recorded run of the adaptive search for minima, round by round."""

from dataclasses import dataclass, field, replace

import numpy as np

import mpbil
from mpbil.continuous import MinimaResult
from mpbil.continuous.adaptive.steps import MinimaTally, Scatter, State, Stride, Verdict
from mpbil.continuous.adaptive.stopping import default_budget
from mpbil.core import Bits, Floats, Ints
from viz.charts.images import spaced
from viz.knobs.minima_search import adaptive_options
from viz.runs.cache import shared, watch
from viz.runs.landscape import landscape_of
from viz.settings import Settings

WAYPOINTS = (0, 1, 2, 3, 4, 6, 9, 14, 25, 50, 100)  # the iterations kept of a path, and its end
_MOST_POINTS = 1200
_MOST_PATHS = 120
_MOST_MINIMA = 2000


@dataclass
class Paths:
    """A round's searches of one kind. Values are the ones minimised."""

    paths: Floats  # (searches, waypoints, dims), of the first searches only
    rough: Bits  # whether each of those went on as a cloud
    costs: Ints  # the evaluations spent by each waypoint of the first wave
    states: Ints  # how all of them ended
    tally: MinimaTally  # the minima known after them


@dataclass
class SearchRound:
    scatter: Scatter  # thinned; `size` and `lows` are the true counts
    size: int
    lows: int
    descents: dict[str, Paths] = field(default_factory=dict)  # "descend", then "hop"
    verdict: Verdict | None = None


@dataclass(frozen=True)
class MinimaRun:
    rounds: list[SearchRound]
    result: MinimaResult  # with values in the user's own sign


def minima_run(settings: Settings) -> MinimaRun:
    return _run(settings.only("seed", "function", "swarm"))


@shared
def _run(settings: Settings) -> MinimaRun:
    landscape = landscape_of(settings)
    steps = mpbil.find_minima_steps(
        lambda x: landscape.sign * landscape(x),
        landscape.bounds,
        vectorized=True,
        maximise=landscape.sign < 0,
        rng=settings.seed,
        **adaptive_options(settings),
    )
    recorder = _Recorder()
    budget = default_budget(landscape.dims)
    result = watch(steps, recorder.keep, lambda _: recorder.nfev / budget)
    return MinimaRun(recorder.rounds, result)


class _Recorder:
    def __init__(self) -> None:
        self.rounds: list[SearchRound] = []
        self.nfev = 0
        self._strides: list[Stride] = []

    def keep(self, step: object) -> None:
        match step:
            case Scatter():
                lows = step.lows[:_MOST_PATHS]
                rows = np.concatenate([lows, spaced(len(step.points), _MOST_POINTS)])
                shown = replace(step, points=step.points[rows], values=step.values[rows])
                shown = replace(shown, lows=np.arange(len(lows)))
                self.rounds.append(SearchRound(shown, len(step.points), len(step.lows)))
            case Stride():
                if step.iteration == 0:
                    self._strides, self._rough = [], np.zeros(len(step.states), dtype=bool)
                if step.iteration in WAYPOINTS:
                    self._strides.append(step)
                self._last, self.nfev = step, step.nfev
                self._rough |= step.states == State.CLOUD
            case MinimaTally():
                self._close_wave(step)
            case Verdict():
                self.rounds[-1].verdict = step

    def _close_wave(self, tally: MinimaTally) -> None:
        strides = self._strides + [self._last] * (len(WAYPOINTS) + 1 - len(self._strides))
        paths = np.stack([stride.points[:_MOST_PATHS] for stride in strides], axis=1)
        costs: Ints = np.array([stride.nfev for stride in strides])
        rough, states, some = self._rough, self._last.states, slice(_MOST_MINIMA)
        tally = replace(
            tally,
            points=tally.points[some],
            values=tally.values[some],
            hits=tally.hits[some],
            found_at=tally.found_at[some],
        )
        kind = "hop" if strides[0].states[0] == State.CLOUD else "descend"
        descents = self.rounds[-1].descents
        if earlier := descents.get(kind):
            paths, costs = np.concatenate([earlier.paths, paths]), earlier.costs
            rough = np.concatenate([earlier.rough, rough])
            states = np.concatenate([earlier.states, states])
        descents[kind] = Paths(paths[:_MOST_PATHS], rough[:_MOST_PATHS], costs, states, tally)
