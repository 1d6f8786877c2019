"""From a swarm to the starts of one adaptive round."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from mpbil.continuous._support.problem import Problem
from mpbil.continuous.adaptive.archive import Archive
from mpbil.continuous.adaptive.descent import descend
from mpbil.continuous.adaptive.hill_valley import label_trees, link_downhill
from mpbil.continuous.adaptive.near import nearest, squared_distances
from mpbil.continuous.adaptive.steps import Groups, HookeJeevesSettings, Skip, Step
from mpbil.core import Floats, Ints, drain

_GROUP_SIZE = 6  # spectral grouping errs toward too many groups
_SHORTEST_STEP, _LONGEST_STEP = 1e-3, 0.2
_FEWEST_STARTS = 12
_MOST_SECOND_LOOKS = 16


def best_of(
    problem: Problem, swarm: Floats, values: Floats, archive: Archive, count: int
) -> tuple[Floats, Floats]:
    """The best points, best first, without repeats and without the minima already known."""
    rows = np.unique(swarm, axis=0, return_index=True)[1]
    rows = rows[np.isfinite(values[rows])]
    if len(archive.points) and len(rows):
        rows = rows[nearest(problem.to_unit(swarm[rows]), archive.unit, 1)[0][:, 0] > 1e-6]
    rows = np.sort(rows)
    rows = rows[values[rows].argsort(kind="stable")][:count]
    return swarm[rows], values[rows]


def group(
    problem: Problem,
    points: Floats,
    values: Floats,
    grouping: str,
    archive: Archive,
    allowance: int,
    rng: np.random.Generator,
) -> Generator[Step, None, Groups]:
    """Group the points, and start from each group's best unless its valley is known."""
    yield from ()
    links, clustering = link_downhill(problem, points, values), None
    labels = label_trees(links)
    leaders = np.sort(np.unique(labels, return_index=True)[1])
    known = archive.shares_valley(points[leaders], values[leaders])
    starts, crowded = np.split(leaders[~known], [allowance])
    skipped = np.concatenate([leaders[known], crowded])
    reasons = np.repeat([Skip.KNOWN, Skip.CROWDED], [known.sum(), len(crowded)])

    # In many dimensions a straight line seldom meets a hill, so some starts are left to chance.
    others = rng.permutation(np.setdiff1d(np.arange(len(points)), leaders))
    spare = min(allowance, _FEWEST_STARTS) - len(starts)
    starts = np.concatenate([starts, others[: max(spare, 0)]])
    return Groups(points, values, labels, starts, skipped, reasons, links, clustering, problem.nfev)


def with_second_looks(
    problem: Problem,
    groups: Groups,
    archive: Archive,
    allowance: int,
    recheck: bool,
    rng: np.random.Generator,
) -> Groups:
    """Add earlier finds as starts: the lowest point if in doubt, and some local minima."""
    if len(archive.points) == 0:
        return groups
    # Long steps along each axis, shrinking slowly, can hop from one dip into a deeper one.
    scan = HookeJeevesSettings(rng.uniform(0.8, 1), 0.01, pattern_moves=False)
    lowest = drain(descend(problem, problem.best_point[None], problem.best_values, scan, 0.92))
    unsettled = int(recheck or not archive.holds(lowest.values[0]))
    local = _promising(archive, min(allowance // 4, _MOST_SECOND_LOOKS), rng)

    added = np.arange(unsettled + len(local))
    links = groups.links
    return replace(
        groups,
        points=np.concatenate([groups.points, lowest.points[:unsettled], archive.points[local]]),
        values=np.concatenate([groups.values, lowest.values[:unsettled], archive.values[local]]),
        labels=np.concatenate([groups.labels, groups.labels.max(initial=-1) + 1 + added]),
        starts=np.concatenate([groups.starts, len(groups.points) + added]),
        links=None if links is None else np.concatenate([links, np.full(len(added), -1)]),
        second_looks=len(added),
        nfev=problem.nfev,
    )


def _promising(archive: Archive, count: int, rng: np.random.Generator) -> Ints:
    """Local minima that are low, and far from any better one: a deeper dip may lie beside them."""
    unit = archive.unit[: archive.n_global + 500]
    local = np.arange(archive.n_global, len(unit))
    squared = squared_distances(unit[local], unit)
    isolation = np.where(np.arange(len(unit)) < local[:, None], squared, np.inf).min(axis=1)
    merit = isolation * rng.random(len(local)) / np.arange(1, len(local) + 1)
    return local[np.argsort(-merit)[:count]]


def first_steps(
    problem: Problem, groups: Groups, archive: Archive, rng: np.random.Generator
) -> Floats:
    """Half of the way to the nearest neighbour; for a second look, a long step of random size."""
    others = np.concatenate([problem.to_unit(groups.points), archive.unit])
    steps = np.full(len(groups.starts), _LONGEST_STEP)
    again = groups.second_looks
    if len(others) > 1 and len(steps):
        steps = nearest(others[groups.starts], others, 2)[0][:, 1] / 2
    steps[len(steps) - again :] = _LONGEST_STEP / 20 ** rng.random(again)
    clipped: Floats = steps.clip(_SHORTEST_STEP, _LONGEST_STEP)
    return clipped
