"""The settings of each binary algorithm, and their presets.

Each `*_settings` function returns what a run with the same arguments would use.

>>> multi_pbil_settings(100, "as_printed", generations=50).learning_rate
0.005
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, TypeVar, overload

from mpbil.binary.limits import MAX_GENERATIONS, MAX_STRINGS, check_bits, check_cells
from mpbil.errors import check_choice, check_number, check_setting_names, check_whole

MULTI_PBIL_PRESETS = ("adaptive", "repaired", "as_printed")
GA_PRESETS = ("tuned", "as_printed")
FIRST_POPULATIONS = ("uniform_density", "fair")
COMPARISONS = ("every", "last")
ELIMINATION_RULES = ("proximity", "euclidean", "sum_ratio", "explained", "none")
SELECTIONS = ("sus", "roulette", "tournament")
SCALINGS = ("bits", "raw")


@dataclass(frozen=True)
class PbilSettings:
    learning_rate: float = 0.1  # α
    samples: int = 50  # strings that a model draws each generation
    tournament: float = 1.0  # the winner is the best of this share of the samples
    generations: int = 2000
    mutation_probability: float = 0.02  # Mut_Prob
    mutation_shift: float = 0.05  # Mut_Sh
    patience: int = 200  # with no `optimum`: generations without progress that end a model


@dataclass(frozen=True)
class MultiPbilSettings(PbilSettings):
    """The thesis's loop. The defaults are the preset `repaired`."""

    population: int = 500
    first_population: str = "uniform_density"
    creation_factor: float = 80.0  # Fc, in percent
    compare_with: str = "every"  # founder, or the "last" one only
    max_models: int = MAX_STRINGS
    initial_blend: float = 0.7  # α₀
    elimination: str = "proximity"
    elimination_threshold: float = 0.95


@dataclass(frozen=True)
class AdaptiveSettings:
    """The preset `adaptive`. One set of values serves every length and number of optima."""

    learning_rate: float = 0.3
    samples: int = 12
    population: int = 500  # scouts in a wave
    creation_factor: float = 80.0
    max_models: int = 8  # alive at once
    initial_blend: float = 0.5  # a model starts this far from its founder toward 0.5
    settled: float = 0.98  # the mean certainty at which a model climbs the rest by single flips
    patience: int = 30  # generations without progress after which it does so anyway
    quiet_scouts: int = 350  # for each known peak: the explained scouts in a row that end the run
    restarts: int = 10_000  # the most models that may climb to a lesser peak or a known optimum


@dataclass(frozen=True)
class GaSettings:
    """The defaults are the preset `as_printed`: Table 5, with σ for 10 targets from Table 19."""

    population: int = 500
    generations: int = 200
    sigma: float = 0.73  # the niche radius, as a share of the bits
    beta: float = 1.0  # the power that fitness is raised to before it is shared
    scaling: str = "raw"  # or "bits": fitness is first freed of its units and offset
    selection: str = "roulette"
    tournament_size: int = 2
    mate_candidates: int = 1  # the mate is the nearest of this many that is no clone
    crossover_probability: float = 0.6
    mutation_probability: float = 0.1  # the share of the children that mutate
    flip_probability: float = 0.01  # for each bit of such a child


@dataclass(frozen=True)
class ClimbSettings:
    restarts: int = 1000


def pbil_settings(n_bits: int, **overrides: Any) -> PbilSettings:
    return _override(PbilSettings(), check_bits(n_bits), overrides)


@overload
def multi_pbil_settings(
    n_bits: int, preset: Literal["adaptive"] = ..., **overrides: Any
) -> AdaptiveSettings: ...
@overload
def multi_pbil_settings(
    n_bits: int, preset: Literal["repaired", "as_printed"], **overrides: Any
) -> MultiPbilSettings: ...
@overload
def multi_pbil_settings(
    n_bits: int, preset: str, **overrides: Any
) -> AdaptiveSettings | MultiPbilSettings: ...
def multi_pbil_settings(
    n_bits: int, preset: str = "adaptive", **overrides: Any
) -> AdaptiveSettings | MultiPbilSettings:
    n_bits = check_bits(n_bits)
    check_choice("preset", preset, MULTI_PBIL_PRESETS)
    if preset == "adaptive":
        settings = _override(AdaptiveSettings(), n_bits, overrides)
        check_cells("max_models × samples", settings.max_models * settings.samples, n_bits)
        return settings
    return _override(_TABLE_4 if preset == "as_printed" else MultiPbilSettings(), n_bits, overrides)


def sharing_ga_settings(n_bits: int, preset: str = "tuned", **overrides: Any) -> GaSettings:
    n_bits = check_bits(n_bits)
    check_choice("preset", preset, GA_PRESETS)
    tuned = GaSettings(
        generations=min(max(200, 10 * n_bits - 1), 999),
        sigma=0.35,
        beta=round(1.6 * n_bits**0.5, 1),
        scaling="bits",
        selection="sus",
        mate_candidates=100,
        mutation_probability=0.5,
        flip_probability=min(0.5, 1 / n_bits),
    )
    return _override(tuned if preset == "tuned" else GaSettings(), n_bits, overrides)


def hill_climb_settings(n_bits: int, maxfev: int | None = None, **overrides: Any) -> ClimbSettings:
    """Given `maxfev`, the climber restarts until that is spent."""
    preset = ClimbSettings() if maxfev is None else ClimbSettings(restarts=MAX_GENERATIONS)
    return _override(preset, check_bits(n_bits), overrides)


_TABLE_4 = MultiPbilSettings(
    learning_rate=0.005,
    samples=500,
    tournament=0.1,
    generations=200,
    first_population="fair",
    initial_blend=0.005,
    elimination="sum_ratio",
)


def _one_of(name: str, value: object, choices: tuple[str, ...]) -> object:
    check_choice(name, value, choices)
    return value


_share = partial(check_number, low=0, high=1)
_strings = partial(check_whole, low=1, high=MAX_STRINGS)
_entrants = partial(check_whole, low=1, high=1000)
_rounds = partial(check_whole, low=1, high=MAX_GENERATIONS)
_CHECKS: dict[str, Callable[[str, object], object]] = {
    "beta": partial(check_number, low=0, high=10_000),
    "compare_with": partial(_one_of, choices=COMPARISONS),
    "creation_factor": partial(check_number, low=0, high=100),
    "crossover_probability": _share,
    "elimination": partial(_one_of, choices=ELIMINATION_RULES),
    "elimination_threshold": _share,
    "first_population": partial(_one_of, choices=FIRST_POPULATIONS),
    "flip_probability": _share,
    "generations": _rounds,
    "initial_blend": _share,
    "learning_rate": _share,
    "mate_candidates": _entrants,
    "max_models": _strings,
    "mutation_probability": _share,
    "mutation_shift": _share,
    "patience": _rounds,
    "population": _strings,
    "quiet_scouts": _rounds,
    "restarts": _rounds,
    "samples": _strings,
    "scaling": partial(_one_of, choices=SCALINGS),
    "selection": partial(_one_of, choices=SELECTIONS),
    "settled": partial(check_number, low=0.5, high=1),
    "sigma": _share,
    "tournament": _share,
    "tournament_size": _entrants,
}

Settings = TypeVar("Settings", bound=PbilSettings | AdaptiveSettings | GaSettings | ClimbSettings)


def _override(preset: Settings, n_bits: int, overrides: Mapping[str, object]) -> Settings:
    check_setting_names(overrides, preset)
    checked: dict[str, Any] = {name: _CHECKS[name](name, overrides[name]) for name in overrides}
    settings = replace(preset, **checked)
    for name in ("population", "samples"):
        check_cells(name, getattr(settings, name, 0), n_bits)
    return settings
