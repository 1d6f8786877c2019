"""Solutions often come in sets that swap terms or signs. One evaluation tests each such image."""

from collections.abc import Iterator
from itertools import combinations, pairwise

import numpy as np

from mpbil.continuous.adaptive.equations.archive import Archive
from mpbil.continuous.adaptive.equations.verdict import Solution
from mpbil.core import Floats, Ints

MAX_PAIRED = 10  # with more variables, only neighbouring ones are paired
MAX_SHARED = 2  # variables before or after the terms, such as a baseline
MAX_IMAGES = 1000  # of one solution at a time
MARGIN = 1e3  # times a solution's zero level, since an image may exchange the equations
SAME = 1e-9  # of the box's width


class Mirrors:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self._symmetries = dict(enumerate(_symmetries(archive.system.dims)))

    @np.errstate(all="ignore")
    def images(self, solution: Solution) -> list[tuple[Floats, Floats, int]]:
        """Each image that is as low, its residuals, and when it was met."""
        system, known = self.archive.system, self.archive.points
        level = solution.value + solution.slack + MARGIN**2 * solution.level @ solution.level
        orbit = [(solution.point, solution.residuals, 0)]
        for point, _, _ in orbit:
            for key, (order, signs) in list(self._symmetries.items()):
                image = point[order] * signs
                if len(orbit) > MAX_IMAGES or (system.clip(image) != image).any():
                    continue
                if np.abs((known - image) / system.width).max(axis=1).min(initial=1) < SAME:
                    continue
                if (residuals := system.at(image)) @ residuals <= level:
                    orbit.append((image, residuals, system.nfev))
                    known = np.vstack([known, image])
                else:  # so it is no symmetry of this problem
                    del self._symmetries[key]
        return orbit[1:]


def _symmetries(dims: int) -> list[tuple[Ints, Floats]]:
    """Orders and signs of the variables, the likeliest first."""
    same, plus = np.arange(dims), np.ones(dims)
    pairs = [[a, b] for a, b in combinations(range(dims), 2) if dims <= MAX_PAIRED or b == a + 1]
    orders = [_swap(same, *terms) for terms in _neighbouring_terms(dims)]
    orders += [same[::-1], np.roll(same, 1), *(_swap(same, a, b) for a, b in pairs)]
    flips = [same.tolist(), *([place] for place in range(dims)), *pairs]
    candidates = [(order, plus) for order in orders]
    candidates += [(same, np.where(np.isin(same, flip), -1.0, 1.0)) for flip in flips]
    distinct = {(*order, *signs): (order, signs) for order, signs in candidates}
    return list(distinct.values()) if dims else []


def _neighbouring_terms(dims: int) -> Iterator[tuple[Ints, Ints]]:
    """The places of two terms, in the layouts a1 b1 a2 b2 and a1 a2 b1 b2."""
    for shared in range(MAX_SHARED + 1):
        for length in range(2, min(MAX_PAIRED, dims // 2) + 1):
            terms, left = divmod(dims - shared, length)
            for first in {0, shared} if terms > 1 and not left else ():
                places = np.arange(first, first + terms * length)
                for table in places.reshape(terms, length), places.reshape(length, terms).T:
                    yield from pairwise(table)


def _swap(order: Ints, first: Ints | int, second: Ints | int) -> Ints:
    swapped = order.copy()
    swapped[first], swapped[second] = order[second], order[first]
    return swapped
