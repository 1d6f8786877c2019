"""Columns in different units: evened out only where that shows groups, and hides none."""

from typing import Protocol

import numpy as np

from mpbil.continuous._support.eigen import TIE
from mpbil.core import Floats

_OTHER_UNITS = 50  # a column that spreads this much less than another hardly counts
_CLEAR = 20  # a jump in the eigenvalues that points with no groups seldom make
_CLEAR_ON_A_LINE = 1e5  # random points on a line have gaps by chance, but links still cross them


class _Mapped(Protocol):
    @property
    def points(self) -> Floats: ...
    @property
    def k(self) -> int: ...
    @property
    def eigenvalues(self) -> Floats: ...
    @property
    def eigenvectors(self) -> Floats: ...


def uneven_spreads(points: Floats) -> Floats | None:
    """Each column's spread, if they differ so much that some columns hardly count."""
    spreads, sizes = points.std(axis=0), np.abs(points).max(axis=0)
    varied = spreads > 1e-12 * sizes
    if varied.any() and spreads.max() > _OTHER_UNITS * spreads[varied].min():
        return np.where(varied, spreads, np.maximum(sizes, 1))
    return None


def shows_more(evened: _Mapped, as_given: _Mapped) -> bool:
    """Groups that are clear as the points stand may be split further, but never mixed."""
    spreads = as_given.points.std(axis=0)
    on_a_line = np.count_nonzero(_OTHER_UNITS * spreads > spreads.max()) == 1
    if _jump(as_given) < (_CLEAR_ON_A_LINE if on_a_line else _CLEAR):
        return _jump(evened) > min(_jump(as_given), _CLEAR)
    return _jump(evened) >= _CLEAR and evened.k > as_given.k and _refines(evened, as_given)


def _jump(mapped: _Mapped) -> float:
    """How many times the first eigenvalue left out exceeds the last one kept."""
    values, k = mapped.eigenvalues, mapped.k
    return float(values[k] / max(values[k - 1], TIE)) if 1 < k < len(values) else 1.0


def _refines(finer: _Mapped, coarser: _Mapped) -> bool:
    """Whether the finer groups only split the coarser: then their vectors add up to the others."""
    parts, wholes = finer.eigenvectors[:, : finer.k], coarser.eigenvectors[:, : coarser.k]
    rest = wholes - parts @ np.linalg.lstsq(parts, wholes)[0]
    return bool(((rest**2).sum(axis=0) < 0.01 * (wholes**2).sum(axis=0)).all())
