"""Whether the global minima are separate points, or run together as a curve or a plateau."""

import numpy as np

from mpbil.continuous._support.problem import Problem
from mpbil.continuous.adaptive.archive import Archive
from mpbil.continuous.adaptive.explore import explore
from mpbil.continuous.adaptive.near import nearest
from mpbil.continuous.adaptive.referee import Referee
from mpbil.continuous.adaptive.turning import descend_turning
from mpbil.continuous.results import Shape
from mpbil.core import Floats, drain

_BISECTIONS = 7
_FINEST = 1e-5


@np.errstate(over="ignore", invalid="ignore")
def shape_of_minima(
    problem: Problem, archive: Archive, tolerance: float, rng: np.random.Generator
) -> Shape:
    """On a curve of minima there is always one more between any two, however close they are."""
    pair = archive.widest_flat if archive.widest_flat is not None else _closest_pair(archive)
    if pair is None:
        return "points"
    this, that = pair
    blank = Archive(problem)  # a search must not be dropped for nearing a known minimum
    blank.spread = archive.spread
    for _ in range(_BISECTIONS):
        gap = float(np.linalg.norm((that - this) / problem.scale))
        middle = problem.clip(this + 0.447214 * (that - this))[None]
        start = middle, problem.evaluate(middle), np.array([gap / 20]), np.array([False])
        end = drain(descend_turning(problem, *start, Referee(blank, 1, tolerance), rng))
        distances = np.linalg.norm((np.array([this, that]) - end.points) / problem.scale, axis=1)
        is_global = end.values[0] - archive.doubts[: archive.n_global].max() <= archive.values[0]
        if not is_global or distances.min() < gap / 10:
            return "points"
        this, that = end.points[0], (this, that)[distances.argmin()]
        if gap < _FINEST:
            break
    arms = np.diag(problem.width)[None] * gap / 10
    around = explore(problem, end.points, end.values, arms, both_sides=True)
    return "plateau" if around.relief[0] <= abs(end.values[0]) * 1e-15 else "curve"


def _closest_pair(archive: Archive) -> Floats | None:
    if archive.n_global < 2:
        return None
    unit = archive.unit[: archive.n_global]
    gaps, near = nearest(unit, unit, 2)
    pair: Floats = archive.points[near[gaps[:, 1].argmin()]]
    return pair
