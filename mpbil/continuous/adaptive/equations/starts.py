"""Where descents start: over the box, over its scales, on its faces, and among the solutions."""

from collections.abc import Iterator
from itertools import count, cycle
from typing import Literal

import numpy as np

from mpbil.continuous.adaptive.equations.archive import Archive
from mpbil.continuous.adaptive.equations.residuals import Residuals
from mpbil.core import Floats

type StartKind = Literal["given", "box", "near", "scales", "faces", "lowest", "mirror"]

TURNS: tuple[StartKind, ...] = ("box", "box", "near", "lowest", "scales", "box", "near", "faces")
DECADES = 8  # below the largest size in the box
NEAR_DECADES = 3
ON_FACES = 0.8  # the share of a start's coordinates that are moved
TOWARD_FACE = 0.95  # the share of the way that they go


def starts(archive: Archive, rng: np.random.Generator) -> Iterator[tuple[StartKind, Floats]]:
    """The user's own, and then no end of others. A turn with nothing to do goes to the box."""
    system = archive.system
    for point in system.starts:
        yield "given", point
    box, scales = _even_points(system, rng), _even_points(system, rng)
    faces = _on_faces(system, rng)
    for origin in cycle(TURNS):
        if origin == "near" and archive.separate:
            yield origin, _near(archive, rng)
        elif origin == "lowest" and archive.is_beaten and system.best_value < system.worst_value:
            yield origin, system.best_point
        elif origin == "scales":
            yield origin, _over_scales(system, next(scales), rng)
        elif origin == "faces":
            yield origin, next(faces)
        else:
            yield "box", next(box)


def _even_points(system: Residuals, rng: np.random.Generator) -> Iterator[Floats]:
    """A Kronecker sequence on the generalised golden ratio: even, however early it is cut."""
    ratio = 2.0
    for _ in range(50):
        ratio = (1 + ratio) ** (1 / (system.dims + 1))
    stride, shift = ratio ** -(1.0 + rng.permutation(system.dims)), rng.random(system.dims)
    return (system.clip(system.low + (shift + n * stride) % 1 * system.width) for n in count())


def _over_scales(system: Residuals, point: Floats, rng: np.random.Generator) -> Floats:
    """Shrunk by some decades toward zero, or toward the bound nearest to it."""
    zero = system.clip(np.zeros(system.dims))
    decades = DECADES * rng.random() ** 2 * rng.uniform(0.5, 1.5, system.dims)
    return system.clip(zero + (point - zero) * 10**-decades)


def _on_faces(system: Residuals, rng: np.random.Generator) -> Iterator[Floats]:
    """Most coordinates near zero or a bound, where the box cuts a solution's basin short.

    First comes each end of each axis, for the solutions in which only one variable is not zero.
    """
    dims, zero = system.dims, system.clip(np.zeros(system.dims))
    ends = np.vstack([np.where(np.eye(dims), bound, zero) for bound in (system.low, system.high)])
    axis_ends = iter(rng.permutation(ends[(ends != zero).any(axis=1)]))
    while True:
        point = rng.uniform(system.low, system.high)
        if (goal := next(axis_ends, None)) is None:
            bound = np.where(rng.random(dims) < 0.5, system.low, system.high)
            goal = np.where(rng.random(dims) < rng.random(), zero, bound)
            goal = np.where(rng.random(dims) < ON_FACES, goal, point)
        yield system.clip(point + TOWARD_FACE * (goal - point))


def _near(archive: Archive, rng: np.random.Generator) -> Floats:
    """As far from a rarely reached solution as its neighbour is: small basins keep company."""
    system = archive.system
    hits = np.array([solution.hits for solution in archive.separate])
    centre = archive.points[(rng.exponential(size=len(hits)) * (hits + 1.0) ** 2).argmin()]
    offsets = (archive.points - centre) / system.width
    gaps = np.sqrt(np.vecdot(offsets, offsets))
    gaps[gaps == 0] = np.inf
    direction = rng.normal(size=system.dims) / np.sqrt(system.dims)
    if gaps.min() == np.inf:
        offset = direction * 10 ** -rng.uniform(0, NEAR_DECADES)
    elif rng.random() < 0.5:  # on the line through the two
        offset = offsets[gaps.argmin()] * rng.uniform(-1.5, 1) + direction * gaps.min() / 10
    else:
        offset = direction * gaps.min()
    return system.fold(centre + offset * system.width)
