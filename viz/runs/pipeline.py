"""One recorded run of `find_minima`, which all the pages of the second lecture share."""

from dataclasses import dataclass, field, replace

import mpbil
from mpbil.continuous import MinimaResult
from mpbil.continuous.cluster_steps import Embedding, KMeansStep
from mpbil.continuous.steps import (
    Groups,
    HarmonyStart,
    HookeJeevesStep,
    Improvisation,
    RoundEnd,
    Step,
)
from viz.knobs.searches import check_swarm_size, minima_options
from viz.runs.cache import shared, watch
from viz.runs.clustering import Graph, graph_of
from viz.runs.landscape import landscape_of
from viz.runs.thinning import Thinner
from viz.settings import Settings

KEPT_ROUNDS = 10  # later rounds keep only how they ended
RUN_GROUPS = ("seed", "function", "swarm", "stop", "map", "kmeans", "polish")


@dataclass
class Round:
    start: HarmonyStart
    improvisations: list[Improvisation] = field(default_factory=list)
    graph: Graph | None = None
    kmeans: list[KMeansStep] = field(default_factory=list)  # the restart that won
    groups: Groups | None = None
    searches: list[HookeJeevesStep] = field(default_factory=list)


@dataclass(frozen=True)
class PipelineRun:
    rounds: list[Round]
    ends: list[RoundEnd]
    result: MinimaResult

    def round(self, number: int) -> Round:
        """Counted from 1; the last one with groups, if there are not so many."""
        whole = [kept for kept in self.rounds if kept.groups] or self.rounds
        return whole[min(number, len(whole)) - 1]


def pipeline_run(settings: Settings) -> PipelineRun:
    return _run(settings.only(*RUN_GROUPS))


@shared
def _run(settings: Settings) -> PipelineRun:
    landscape = landscape_of(settings)
    check_swarm_size(settings, landscape.dims)
    steps = mpbil.find_minima_steps(
        landscape, landscape.bounds, vectorized=True, rng=settings.seed, **minima_options(settings)
    )
    recorder = _Recorder()
    result = watch(steps, recorder.keep, recorder.share_done)
    recorder.close_round()
    return PipelineRun(recorder.rounds, recorder.ends, result)


class _Recorder:
    def __init__(self) -> None:
        self.rounds: list[Round] = []
        self.ends: list[RoundEnd] = []
        self.open: Round | None = None

    def keep(self, step: Step) -> None:
        if isinstance(step, RoundEnd):
            self.ends.append(step)
            self.close_round()
        elif isinstance(step, HarmonyStart) and len(self.rounds) < KEPT_ROUNDS:
            self.close_round()
            self.open = Round(step)
            self.rounds.append(self.open)
            self.improvised = Thinner[Improvisation, Improvisation](lambda kept: kept, 620, 10**10)
            self.searched = Thinner(_first_two_axes, most=200, budget=2_000_000)
        elif self.open:
            self._keep_in(self.open, step)

    def _keep_in(self, current: Round, step: Step) -> None:
        match step:
            case Improvisation():
                self.improvised.add(step)
            case Embedding():
                current.graph = graph_of(step)
            case KMeansStep():
                current.kmeans.append(step)
            case Groups():
                current.groups = step
                won = step.clustering.restart if step.clustering else None
                current.kmeans = [kept for kept in current.kmeans if kept.restart == won]
            case HookeJeevesStep():
                self.searched.add(step)

    def close_round(self) -> None:
        if self.open:
            self.open.improvisations = self.improvised.finish()
            self.open.searches = self.searched.finish()
            self.open = None

    def share_done(self, _: Step) -> float:
        """A run that stops by itself has no known length, so each round closes part of the gap."""
        return 1 - 0.9 * 0.8 ** len(self.ends)


def _first_two_axes(step: HookeJeevesStep) -> HookeJeevesStep:
    """The picture shows no other probes, and in fifty dimensions they are most of a step."""
    return replace(step, probes=step.probes[:, :2, :, :2].copy())
