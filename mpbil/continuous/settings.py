"""Every setting and preset. Lengths are shares of the box's width along each axis."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar, overload

import numpy as np

from mpbil.errors import InputError, check_choice, check_number, check_setting_names, check_whole

MAX_POINTS = 50_000
MAX_ROUND_POINTS = 8192
MAX_GROUPS = 500
MAX_IMPROVISATIONS = 2_000_000
MAX_NUMBERS = 15_000_000  # points times dimensions, held at once

INITS = ("k-means++", "random")
LAPLACIANS = ("normalised", "plain")
GROUPINGS = ("hill_valley", "spectral")


@dataclass(frozen=True)
class HarmonySettings:
    memory_size: int = 400
    improvisations: int = 1000
    memory_rate: float = 0.95  # the chance that a coordinate comes from the memory
    adjust_rate: float = 0.7  # the chance that such a coordinate is then nudged
    bandwidth: float = 0.005  # the largest nudge


@dataclass(frozen=True)
class HookeJeevesSettings:
    step: float = 0.05
    tolerance: float = 1e-5  # a search ends when a step this small finds nothing better
    pattern_moves: bool = True


@dataclass(frozen=True)
class KMeansSettings:
    k: int | None = None  # None: one group for each given centre, or else by the eigengap
    init: str | tuple[int, ...] = "k-means++"  # or the indices of the points to start on
    restarts: int = 10


@dataclass(frozen=True)
class SpectralSettings(KMeansSettings):
    restarts: int = 3  # groups in the map are tight, and k-means++ seldom misses one
    extra_eigenvalues: int = 0  # computed past a given k, for those who look at the spectrum
    laplacian: str = "normalised"
    cluster_on: str = "eigenvectors"  # the first k, or "fiedler" for the two of the picture


@dataclass(frozen=True)
class PaperSettings(HarmonySettings, SpectralSettings, HookeJeevesSettings):
    kernel_width: float = 0.1  # σ
    restarts: int = 10
    extra_eigenvalues: int = 4


@dataclass(frozen=True)
class AdaptiveSettings:
    memory_size: int = 64  # in the first round; it doubles in each later one
    max_memory_size: int = 1024
    sweeps: int = 1  # improvisations in a round, in memories
    memory_rate: float = 0.7
    adjust_rate: float = 0.7
    bandwidth: float = 0.02
    archive_share: float = 0.25  # of the improvisations mix the coordinates of known minima
    grouping: str = "hill_valley"
    tolerance: float = 1e-13
    patience: int | None = None  # rounds with no new global minimum; None: it decides


MINIMA_PRESETS: Mapping[str, AdaptiveSettings | PaperSettings] = {
    "adaptive": AdaptiveSettings(),
    "paper": PaperSettings(),
}

Settings = TypeVar(
    "Settings", bound=AdaptiveSettings | HarmonySettings | HookeJeevesSettings | KMeansSettings
)

_WHOLE = {
    "memory_size": (2, MAX_POINTS),
    "improvisations": (0, MAX_IMPROVISATIONS),
    "max_memory_size": (2, MAX_ROUND_POINTS),
    "sweeps": (0, 20),
    "patience": (1, 1000),
    "k": (1, MAX_GROUPS),
    "restarts": (1, 1000),
    "extra_eigenvalues": (0, 100),
}
_NUMBERS = {
    "memory_rate": (0, 1),
    "adjust_rate": (0, 1),
    "bandwidth": (0, 1),
    "archive_share": (0, 1),
    "step": (1e-15, 1),
    "tolerance": (1e-15, 1),
    "kernel_width": (1e-6, 100),
}
_CHOICES = {
    "init": INITS,
    "laplacian": LAPLACIANS,
    "cluster_on": ("eigenvectors", "fiedler"),
    "grouping": GROUPINGS,
}


@overload
def minima_settings(preset: Literal["paper"], **overrides: object) -> PaperSettings: ...
@overload
def minima_settings(preset: Literal["adaptive"], **overrides: object) -> AdaptiveSettings: ...
@overload
def minima_settings(preset: str, **overrides: object) -> AdaptiveSettings | PaperSettings: ...
def minima_settings(preset: str, **overrides: object) -> AdaptiveSettings | PaperSettings:
    """The settings that `find_minima` uses for this preset and these keywords.

    >>> minima_settings("paper", k=12).memory_size
    400
    """
    check_choice("preset", preset, MINIMA_PRESETS)
    return override(MINIMA_PRESETS[preset], overrides)


def override(settings: Settings, overrides: Mapping[str, object]) -> Settings:
    """`settings` with the keywords of a call checked and put in."""
    check_setting_names(overrides, settings)
    return replace(settings, **{name: _checked(name, value) for name, value in overrides.items()})


def check_size(name: str, points: int, dims: int) -> None:
    if points * dims > MAX_NUMBERS:
        raise InputError(
            "too_many_coordinates",
            "{name}: {points} points in {dims} dimensions are too many. Use at most {limit}.",
            name=name,
            points=points,
            dims=dims,
            limit=MAX_NUMBERS // dims,
        )


def _checked(name: str, value: Any) -> Any:
    if name in ("k", "patience") and value is None:
        return None
    if (
        name == "init"
        and isinstance(value, list | tuple | range | np.ndarray)
        and np.iterable(value)
    ):
        return tuple(check_whole(name, index, 0, MAX_POINTS - 1) for index in value)
    if name in _WHOLE:
        return check_whole(name, value, *_WHOLE[name])
    if name in _NUMBERS:
        return check_number(name, value, *_NUMBERS[name])
    if name in _CHOICES:
        check_choice(name, value, _CHOICES[name])
        return value
    return bool(
        check_whole(name, int(value) if isinstance(value, bool | np.bool_) else value, 0, 1)
    )
