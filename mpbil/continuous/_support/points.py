"""The checks on a table of points to cluster."""

import numpy as np

from mpbil.continuous._support.limits import MAX_POINTS, check_size
from mpbil.continuous._support.problem import as_floats
from mpbil.core import Floats
from mpbil.errors import InputError


def check_points(points: object, name: str = "points") -> Floats:
    """`points` as rows of floats. A flat list is a list of points on a line."""
    rows = as_floats(name, points)
    if rows.ndim == 1:
        rows = rows[:, None]
    if rows.ndim != 2 or rows.size == 0 or len(rows) > MAX_POINTS:
        raise InputError(
            "points_shape",
            "{name} must be a table of 1 to {limit} points, one in each row.",
            name=name,
            limit=MAX_POINTS,
        )
    check_size(name, *rows.shape)
    usable = (np.abs(rows) <= 1e150).all(axis=1)  # squared distances must not overflow
    if not usable.all():
        raise InputError(
            "points_not_finite",
            "Row {row} of {name} has a value that is missing, infinite or beyond 1e150. "
            "Correct or remove it.",
            name=name,
            row=int(usable.argmin()) + 1,
        )
    return rows


def check_distinct(points: Floats, k: int) -> None:
    if len(np.unique(points[:, 0])) < k and (distinct := len(np.unique(points, axis=0))) < k:
        raise InputError(
            "too_few_points",
            "{name} is {k}, but there are only {distinct} distinct points. "
            "Ask for at most {distinct} groups.",
            name="k",
            k=k,
            distinct=distinct,
        )
