"""The paper's pipeline: Harmony Search, spectral map, k-means, Hooke-Jeeves."""

from collections.abc import Generator

import numpy as np

from mpbil.continuous._support.archive import Archive
from mpbil.continuous._support.problem import Problem
from mpbil.continuous.harmony import improvise
from mpbil.continuous.hooke_jeeves import descend, same_within
from mpbil.continuous.results import MinimaResult, summary
from mpbil.continuous.settings import PaperSettings
from mpbil.continuous.spectral import map_and_cluster
from mpbil.continuous.steps import Groups, Skip, Step
from mpbil.core import Floats, Ints


def paper_steps(
    problem: Problem, settings: PaperSettings, rng: np.random.Generator
) -> Generator[Step, None, MinimaResult]:
    swarm, values = yield from improvise(problem, settings, rng)
    groups = yield from map_and_cluster(swarm, problem.scale, settings.kernel_width, settings, rng)

    drawn = _one_of_each(groups.labels, values, rng)
    usable = np.isfinite(values[drawn])
    starts, skipped = drawn[usable], drawn[~usable]
    reasons = np.full(len(skipped), Skip.NOT_FINITE)
    yield Groups(swarm, values, groups.labels, starts, skipped, reasons, None, groups, problem.nfev)

    ends = yield from descend(problem, swarm[starts], values[starts], settings)
    archive = Archive(problem)
    archive.add(ends.points, ends.values, ends.doubts, same_within(settings))
    yield (end := archive.round_end(0, ends))
    return MinimaResult(
        **summary(problem, ends.stop, 1, end.xl, end.funl),
        xl_local=end.xl_local,
        funl_local=end.funl_local,
        shape="flat" if problem.looks_flat and problem.found_finite else "points",
    )


def _one_of_each(labels: Ints, values: Floats, rng: np.random.Generator) -> Ints:
    """A random member of each group; one with a finite value, if there is any."""
    order = np.argsort(rng.random(len(labels)) + np.isinf(values))
    return order[np.unique(labels[order], return_index=True)[1]]
