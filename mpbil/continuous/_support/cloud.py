"""The sums of k-means: fast on many points, and with ties that rounding does not decide."""

from functools import cached_property

import numpy as np
lazy from scipy import sparse

from mpbil.continuous._support.distances import squared_distances
from mpbil.core import Floats, Ints

_ROUNDING = 4e-15  # of a coordinate, after a few operations
_SUMMED = 1e-12  # of a distance, or of a sum of them
_FEW = 30_000  # up to this many differences, it is fastest to take them all
_BLOCK = 200_000  # scores held at once, which fit in the cache


class BlurredPoints:
    """Points in rows. Distances that differ by less than a point's `blur` tie, and the first wins.

    The blur is the rounding of the point's coordinates, unless the caller knows of a larger one.
    """

    def __init__(self, points: Floats, blur: float = 0.0) -> None:
        self.points = np.ascontiguousarray(points)
        varying = self.points[:, (self.points != self.points[0]).any(axis=0)]
        self.blur = np.maximum(_ROUNDING * np.linalg.norm(varying, axis=1), blur)
        self._last: tuple[Ints | None, Floats, Floats] = None, np.empty(0), np.empty(0)

    def __len__(self) -> int:
        return len(self.points)

    def nearest(self, centres: Floats, guess: Ints) -> Ints:
        """Each point's nearest centre. A good `guess`, or -1 for none, only saves time."""
        if self.points.size * len(centres) <= _FEW:
            return self._nearest_exactly(slice(None), centres)
        # A point keeps its centre while the centres' moves cannot use up its lead (Hamerly, 2010).
        old_labels, old_centres, leads = self._last
        if guess is old_labels:
            moves = np.linalg.norm(centres - old_centres, axis=1)
            leads = leads - (moves + moves.max())[guess]
        else:
            leads = np.zeros(len(self))
        labels, unsure = guess.copy(), np.flatnonzero(~(leads > 0))
        for rows in np.array_split(unsure, 1 + len(unsure) * len(centres) // _BLOCK):
            labels[rows], leads[rows] = self._nearest_roughly(rows, centres, guess[rows])
        doubtful = unsure[~(leads[unsure] > 0)]
        labels[doubtful] = self._nearest_exactly(doubtful, centres)
        self._last = labels, centres, leads
        return labels

    def means(self, labels: Ints, k: int) -> Floats:
        """Each group's mean; zeros for a group with no points."""
        sizes = np.maximum(np.bincount(labels, minlength=k), 1)[:, None]
        means: Floats = self._sums(self.points, labels, k) / sizes
        # The mean of equal numbers must be that number, which can take a second pass.
        member = np.zeros(k, dtype=np.intp)
        member[labels] = np.arange(len(labels))
        off = np.abs(means - self.points[member])
        if ((off > 0) & (off < 1e-10 * np.abs(means))).any():
            means += self._sums(self.points - means[labels], labels, k) / sizes
        return means

    def errors(self, centres: Floats, labels: Ints) -> Floats:
        """Each point's squared distance to its own centre."""
        offsets = self.points - centres[labels]
        return self._sharp(np.einsum("ij,ij->i", offsets, offsets))

    def squared_from(self, chosen: Ints | list[int]) -> Floats:
        """A row of squared distances to every point, for each chosen point."""
        if self.points.size <= 2 * _FEW:
            return self._sharp(squared_distances(self.points[chosen], self.points))
        lifted = self._lifted
        centred, norms = lifted[:-2, chosen].T, lifted[-1, chosen]
        squared: Floats = np.column_stack([-2 * centred, norms, np.ones(len(norms))]) @ lifted
        # The product loses the digits of distances that are tiny beside the cloud.
        for row, point, norm in zip(squared, chosen, norms, strict=True):
            close = np.flatnonzero(row < 1e-5 * norm + self._widest_blur**2)
            exact = squared_distances(self.points[[point]], self.points[close])[0]
            row[close] = exact * (exact > self._squared_blur[close])
        return squared

    def least(self, squared: Floats) -> int:
        """The first of these squared distances, or sums of them, that ties with the least."""
        return int(_first_least(np.sqrt(squared), self._typical_blur))

    def greatest(self, squared: Floats) -> int:
        return int(_first_least(-np.sqrt(squared), self._typical_blur))

    def is_less(self, inertia: float, other: float) -> bool:
        """Whether it is less by more than rounding, as it is not for the same groups renumbered."""
        return bool(self.least(np.array([other * (1 - 1e-9), inertia])))

    def _sharp(self, squared: Floats) -> Floats:
        squared *= squared > self._squared_blur
        return squared

    def _sums(self, rows: Floats, labels: Ints, k: int) -> Floats:
        if rows.size <= _FEW:
            return np.column_stack([np.bincount(labels, column, k) for column in rows.T])
        entries = np.ones(len(labels)), labels, np.arange(len(labels) + 1)
        return np.asarray(sparse.csc_array(entries, shape=(k, len(labels))) @ rows)

    def _nearest_exactly(self, rows: Ints | slice, centres: Floats) -> Ints:
        distances = np.sqrt(squared_distances(self.points[rows], centres))
        return _first_least(distances, self.blur[rows, None])

    @np.errstate(over="ignore", invalid="ignore")  # a centre that overflows leaves all in doubt
    def _nearest_roughly(self, rows: Ints, centres: Floats, guess: Ints) -> tuple[Ints, Floats]:
        """Labels from products in single precision, and how much nearer at least each centre is
        than any other. Where that lead is not positive, the label may be wrong."""
        lifted, unit = self._single
        centred = (centres - self._middle) / unit
        norms = (centred**2).sum(axis=1)
        rounding = (lifted.shape[1] + 4) * 2.0**-22
        # Each squared distance, lowered by the most that rounding can have added.
        lower = np.full(len(centres), 1 - rounding)
        factors = np.column_stack([-2 * centred, norms * lower, lower]).astype(np.float32)
        points = lifted.take(rows, axis=0)
        squared = factors @ points.T
        labels = guess if (guess >= 0).all() else squared.argmin(axis=0)
        places = labels * len(rows) + np.arange(len(rows))
        own = squared.ravel()[places] + 2 * rounding * (points[:, -1] + norms[labels]) + 1e-30
        squared.ravel()[places] = np.inf
        return labels, unit * (np.sqrt(squared.min(axis=0)) - np.sqrt(own)) - 2 * self.blur[rows]

    @cached_property
    def _squared_blur(self) -> Floats:
        return np.asarray(self.blur**2)

    @cached_property
    def _typical_blur(self) -> float:
        return float(np.median(self.blur))

    @cached_property
    def _widest_blur(self) -> float:
        return float(self.blur.max())

    @cached_property
    def _middle(self) -> Floats:
        middle: Floats = np.median(self.points[:: 1 + len(self) // 1000], axis=0)
        return middle

    @cached_property
    def _lifted(self) -> Floats:
        """A column (x, 1, ‖x‖²) for each centred point, so that distances are products."""
        centred = (self.points - self._middle).T
        return np.ascontiguousarray(np.vstack([centred, np.ones(len(self)), (centred**2).sum(0)]))

    @cached_property
    def _single(self) -> tuple[Floats, float]:
        """The same as rows in single precision, and their unit of length."""
        unit = float(np.sqrt(self._lifted[-1].max())) or 1.0
        scales = np.r_[np.full(self.points.shape[1], unit), 1, unit**2]
        return (self._lifted.T / scales).astype(np.float32, order="C"), unit


def _first_least(values: Floats, blur: float | Floats) -> Ints:
    least = values.min(axis=-1, keepdims=True)
    first: Ints = (values <= least + _SUMMED * np.abs(least) + blur).argmax(axis=-1)
    return first
