"""The paper's pipeline: Harmony Search, spectral map, k-means, Hooke-Jeeves."""

from collections.abc import Generator

import numpy as np

from mpbil.continuous._support.ends import Ends
from mpbil.continuous._support.harmony_memory import HarmonyMemory
from mpbil.continuous._support.problem import BoxProblem
from mpbil.continuous._support.searches import PatternSearch
from mpbil.continuous.harmony import check_swarm, gather
from mpbil.continuous.hooke_jeeves import polish, set_out
from mpbil.continuous.kmeans import settle_k
from mpbil.continuous.results import MinimaResult, summary
from mpbil.continuous.settings import PaperSettings
from mpbil.continuous.spectral import map_and_cluster
from mpbil.continuous.steps import Groups, Step
from mpbil.core import Floats, Ints
from mpbil.errors import check_whole
from mpbil.progress import Callback, follow


def scatter_group_polish(
    problem: BoxProblem,
    settings: PaperSettings,
    rng: np.random.Generator,
    searches: list[PatternSearch],
) -> Generator[Step, None, MinimaResult]:
    memory = yield from gather(problem, HarmonyMemory(), settings, rng)  # line: swarm
    swarm, values = memory.contents()
    sigma, box = settings.kernel_width, problem.scale
    groups = yield from map_and_cluster(swarm, box, sigma, settings, rng)  # line: group
    starts = one_of_each(groups.labels, values, rng)  # line: choose
    yield Groups(swarm, values, groups.labels, starts, groups, problem.nfev)
    searches += set_out(swarm[starts], values[starts], settings)
    ends = yield from polish(problem, searches, settings)  # line: polish
    return _distinct_minima(problem, ends)  # line: report


def one_of_each(labels: Ints, values: Floats, rng: np.random.Generator) -> Ints:
    """A random member with a finite value from each group that has one."""
    order = np.argsort(rng.random(len(labels)) + np.isinf(values))
    drawn = order[np.unique(labels[order], return_index=True)[1]]
    return drawn[np.isfinite(values[drawn])]


def paper_steps(
    problem: BoxProblem,
    settings: PaperSettings,
    rng: np.random.Generator,
    *,
    callback: Callback | None = None,
    disp: bool = False,
) -> Generator[Step, None, MinimaResult]:
    """Check the settings at once, and return the steps of the run."""
    check_swarm(problem, settings)
    settings = settle_k(settings, settings.memory_size)
    check_whole("k", settings.k or 1, 1, settings.memory_size)
    searches: list[PatternSearch] = []
    return follow(
        scatter_group_polish(problem, settings, rng, searches),
        lambda: _distinct_minima(problem, Ends.of(problem, searches, settings.tolerance)),
        callback=callback,
        disp=disp,
        maxfev=problem.maxfev if problem.has_budget else None,
    )


def _distinct_minima(problem: BoxProblem, ends: Ends) -> MinimaResult:
    facts = summary(problem, ends.stop, 1, ends.best.points, ends.best.values)
    return ends.evidenced(
        MinimaResult(
            **facts,
            xl_local=ends.lesser.points,
            funl_local=problem.sign * ends.lesser.values,
            shape="flat" if facts["stop"] == "flat" else ends.shape,
        )
    )
