"""The settings of k-means and of spectral clustering."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mpbil.continuous._support.limits import MAX_GROUPS, MAX_POINTS
from mpbil.errors import check_choice, check_whole
from mpbil.rules import Rule, check_rule
from mpbil.settings import choice, whole

INITS = ("k-means++", "random")


def _point_indices(name: str, value: Any) -> tuple[int, ...]:
    if not np.iterable(value):
        check_choice(name, value, INITS)
    return tuple(check_whole(name, index, 0, MAX_POINTS - 1) for index in value)


def _own_kernel(name: str, value: object) -> Rule:
    return check_rule(name, value, "distance", "sigma")


@dataclass(frozen=True)
class KMeansSettings:
    # None: one group for each given centre, or else by the eigengap
    k: int | None = whole(None, 1, MAX_GROUPS)
    init: str | tuple[int, ...] = choice(*INITS, otherwise=_point_indices)  # or points to start on
    restarts: int = whole(10, 1, 1000)


@dataclass(frozen=True)
class SpectralSettings(KMeansSettings):
    restarts: int = 3  # groups in the map are tight, and k-means++ seldom misses one
    extra_eigenvalues: int = whole(0, 0, 100)  # computed past a given k, to show the spectrum
    laplacian: str = choice("normalised", "plain")
    cluster_on: str = choice("eigenvectors", "fiedler")  # the first k, or the picture's two
    # or a function f(distance, sigma)
    kernel: Rule | str = choice("gaussian", otherwise=_own_kernel)  # noqa: RUF009
