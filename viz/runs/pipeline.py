"""One recorded run of the paper's pipeline, which the later pages of the second lecture share."""

import math
from dataclasses import dataclass, replace

import numpy as np

import mpbil
from mpbil.continuous import MinimaResult
from mpbil.continuous.cluster_steps import Embedding, KMeansStep
from mpbil.continuous.steps import Groups, HarmonyStart, HookeJeevesStep, Improvisation
from mpbil.core import Floats
from viz.knobs.searches import check_swarm_size, handed_on_early, paper_options
from viz.runs.cache import shared, watch
from viz.runs.landscape import Landscape, landscape_of
from viz.runs.swarm import SWARM_GROUPS, Swarm, SwarmRecorder
from viz.runs.thinning import Thinner
from viz.settings import Settings

RUN_GROUPS = (*SWARM_GROUPS, "stop", "map", "kmeans", "polish")
_USUAL_GROUPS = 10  # until the eigengap has decided
_MOST_NODES = 1000  # a larger swarm is merged into this many before it is mapped


@dataclass(frozen=True)
class PipelineRun:
    """Values are the ones minimised: `Landscape.sign` turns them back."""

    swarm: Swarm  # as far as it ran before it was handed on
    embedding: Embedding
    kmeans: list[KMeansStep]  # the restart that won
    groups: Groups
    searches: list[HookeJeevesStep]  # evenly thinned, if there were many
    paths: Floats  # (len(searches) + 1, starts, dims): the bases, from the starts on
    result: MinimaResult


def pipeline_run(settings: Settings) -> PipelineRun:
    return _run(settings.only(*RUN_GROUPS))


@shared
def _run(settings: Settings) -> PipelineRun:
    landscape = landscape_of(settings)
    check_swarm_size(settings, landscape.dims)
    steps = mpbil.find_minima_steps(
        landscape, landscape.bounds, vectorized=True, rng=settings.seed, **paper_options(settings)
    )
    recorder = _Recorder(settings, landscape)
    return recorder.finish(watch(steps, recorder.keep, recorder.share_done))


class _Recorder:
    def __init__(self, settings: Settings, landscape: Landscape) -> None:
        self._kmeans: list[KMeansStep] = []
        self._searches = Thinner(_first_two_axes, most=200, budget=2_000_000)
        self._restarts = settings.resolved("restarts")
        self._first_step = settings.resolved("first_step") * landscape.width
        ratio = settings.resolved("first_step") / settings.resolved("tolerance")
        self._halvings = max(1, math.log2(ratio))
        # Each stage's time in improvisations, as measured, so that one bar moves evenly over all.
        self._made = handed_on_early(settings) or settings.resolved("improvisations") or 1
        groups = settings.resolved("k") or _USUAL_GROUPS
        size = settings.resolved("memory_size")
        mapping = 3 * min(size, _MOST_NODES)
        grouping = self._restarts * groups * (1 + size / 300)
        polishing = 8 * landscape.dims * self._halvings * (1 + groups / 30)
        self._costs = self._made, mapping, grouping, polishing

    def keep(self, step: object) -> None:
        match step:
            case Improvisation():
                self._swarm.add(step)
            case HarmonyStart():
                self._swarm: SwarmRecorder = SwarmRecorder(step)
            case Embedding():
                self._embedding = step
            case KMeansStep():
                self._kmeans.append(step)
            case Groups():
                self._groups = step
                self._now = step.points[step.starts]
            case HookeJeevesStep():
                self._now[step.ids] = step.base
                self._searches.add(step)

    def share_done(self, step: object) -> float:
        match step:
            case Improvisation():
                stage, part = 0, step.count / self._made
            case KMeansStep():
                stage, part = 2, step.restart / self._restarts
            case HookeJeevesStep():  # The slowest search ends the run, and its step only shrinks.
                left = (step.step / self._first_step).max() or 1
                stage, part = 3, min(1, -math.log2(left) / self._halvings)
            case _:
                stage, part = {HarmonyStart: 0, Embedding: 2, Groups: 3}[type(step)], 0
        return float((sum(self._costs[:stage]) + part * self._costs[stage]) / sum(self._costs))

    def finish(self, result: MinimaResult) -> PipelineRun:
        groups, searches = self._groups, self._searches.finish()
        won = [step for step in self._kmeans if step.restart == groups.clustering.restart]
        # A search that has left the steps has ended, perhaps in a step that was not kept.
        paths = np.repeat(self._now[None], len(searches) + 1, axis=0)
        paths[0] = groups.points[groups.starts]
        for time, step in enumerate(searches, start=1):
            paths[time, step.ids] = step.base
        swarm = self._swarm.finish()
        return PipelineRun(swarm, self._embedding, won, groups, searches, paths, result)


def _first_two_axes(step: HookeJeevesStep) -> HookeJeevesStep:
    """The picture shows no other probes, and in fifty dimensions they are most of a step."""
    return replace(step, probes=step.probes[:, :2, :, :2].copy())
