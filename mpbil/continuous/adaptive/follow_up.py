"""Two searches that set out from the archive: for close neighbours, and to confirm local minima."""

import numpy as np

from mpbil.continuous.adaptive.archive import Archive
from mpbil.continuous.adaptive.near import nearest
from mpbil.continuous.adaptive.referee import Referee
from mpbil.continuous.adaptive.turning import descend_turning
from mpbil.core import Floats, drain

_RADII = np.geomspace(1e-7, 1e-2, 34)  # in widths of the box
_FEWEST_RAYS, _MOST_RAYS = 32, 128
_CONFIRMED_COORDINATES = 128


@np.errstate(over="ignore", invalid="ignore")
def look_closely(archive: Archive, most: int, tolerance: float, rng: np.random.Generator) -> None:
    """Seek minima too near a known one for a swarm to tell apart, as in a very wide box.

    Along a ray from a lone minimum the function only rises. A dip is another valley.
    """
    problem = archive.problem
    known = archive.unit[: archive.n_global]
    crowded = len(known) > 1 and nearest(known, known, 2)[0][:, 1].min() < _RADII[-1]
    count = _MOST_RAYS if crowded else _FEWEST_RAYS
    origins = np.resize(rng.permutation(archive.n_global), count)
    directions = rng.normal(size=(count, 1, problem.dims))
    directions *= problem.width / np.linalg.norm(directions, axis=2, keepdims=True)
    rays = problem.clip(archive.points[origins, None] + _RADII[:, None] * directions)
    values = problem.evaluate(rays.reshape(-1, problem.dims)).reshape(count, -1)
    ray, place = np.nonzero(values[:, 1:] + archive.doubts[origins, None] < values[:, :-1])
    lowest = values[ray, place + 1].argsort(kind="stable")[:count]
    ray, place = ray[lowest], place[lowest] + 1
    unknown = np.flatnonzero(~archive.shares_valley(rays[ray, place], values[ray, place]))[:most]
    ray, place = ray[unknown], place[unknown]
    referee = Referee(archive, len(ray), tolerance, settled=_RADII[0])
    _search(archive, rays[ray, place], values[ray, place], _RADII[place] / 8, referee, rng)


def confirm_lesser(archive: Archive, tolerance: float, rng: np.random.Generator) -> None:
    """Finish the lowest searches that were dropped: some had only paused in a narrow valley."""
    points, values = archive.take_lesser(max(2, _CONFIRMED_COORDINATES // archive.problem.dims))
    steps = np.full(len(points), 1e-3)
    referee = Referee(archive, len(points), tolerance, patient=True)
    _search(archive, points, values, steps, referee, rng)


def _search(
    archive: Archive,
    starts: Floats,
    values: Floats,
    steps: Floats,
    referee: Referee,
    rng: np.random.Generator,
) -> None:
    careful = np.zeros(len(starts), dtype=bool)
    search = descend_turning(archive.problem, starts, values, steps, careful, referee, rng)
    archive.add_by_valley(drain(search))
