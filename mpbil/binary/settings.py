"""The settings of each binary algorithm, and their presets.

Each `*_settings` function returns what a run with the same arguments would use.

>>> thesis_settings(100, "as_printed", generations=50).learning_rate
0.005
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mpbil.binary._support.limits import MAX_GENERATIONS, MAX_STRINGS, check_bits, check_cells
from mpbil.errors import check_choice
from mpbil.rules import Rule, check_rule
from mpbil.settings import choice, number, override, share, whole

GA_PRESETS = ("tuned", "as_printed")
ELIMINATION_RULES = ("proximity", "euclidean", "sum_ratio", "explained", "none")


def _own_rule(name: str, rule: object) -> Rule:
    if not callable(rule):
        check_choice(name, rule, ELIMINATION_RULES)
    return check_rule(name, rule, "p", "found")


@dataclass(frozen=True)
class PbilSettings:
    learning_rate: float = share(0.1)  # α
    samples: int = whole(50, 1, MAX_STRINGS)  # strings that a model draws each generation
    tournament: float = share(1.0)  # the winner is the best of this share of the samples
    generations: int = whole(2000, 1, MAX_GENERATIONS)
    mutation_probability: float = share(0.02)  # Mut_Prob
    mutation_shift: float = share(0.05)  # Mut_Sh
    # with no `optimum`: generations without progress that end a model
    patience: int = whole(200, 1, MAX_GENERATIONS)


@dataclass(frozen=True)
class MultiPbilSettings(PbilSettings):
    """The thesis's loop. The defaults are the preset `repaired`."""

    population: int = whole(500, 1, MAX_STRINGS)
    first_population: str = choice("fair", "uniform_density")
    creation_factor: float = number(80.0, 0, 100)  # Fc, in percent
    compare_with: str = choice("every", "last")  # founder, or the "last" one only
    max_models: int = whole(MAX_STRINGS, 1, MAX_STRINGS)
    initial_blend: float = share(0.7)  # α₀
    elimination: str | Rule = choice(*ELIMINATION_RULES, otherwise=_own_rule)  # noqa: RUF009
    elimination_threshold: float = share(0.95)


@dataclass(frozen=True)
class GaSettings:
    """The defaults are the preset `as_printed`: Table 5, with σ for 10 targets from Table 19."""

    population: int = whole(500, 1, MAX_STRINGS)
    generations: int = whole(200, 1, MAX_GENERATIONS)
    sigma: float = share(0.73)  # the niche radius, as a share of the bits
    beta: float = number(1.0, 0, 10_000)  # the power that fitness is raised to before it is shared
    scaling: str = choice("raw", "bits")  # "bits" first frees fitness of its units and offset
    selection: str = choice("roulette", "sus", "tournament")
    tournament_size: int = whole(2, 1, 1000)
    # the mate is the nearest of this many that is no clone
    mate_candidates: int = whole(1, 1, 1000)
    crossover_probability: float = share(0.6)
    mutation_probability: float = share(0.1)  # the share of the children that mutate
    flip_probability: float = share(0.01)  # for each bit of such a child


@dataclass(frozen=True)
class ClimbSettings:
    restarts: int = whole(1000, 1, MAX_GENERATIONS)


THESIS_PRESETS = frozendict(
    repaired=MultiPbilSettings(),
    as_printed=MultiPbilSettings(  # Table 4
        learning_rate=0.005,
        samples=500,
        tournament=0.1,
        generations=200,
        initial_blend=0.005,
        elimination="sum_ratio",
    ),
)


def pbil_settings(n_bits: int, **overrides: Any) -> PbilSettings:
    return _override(PbilSettings(), check_bits(n_bits), overrides)


def thesis_settings(n_bits: int, preset: str, **overrides: Any) -> MultiPbilSettings:
    return _override(THESIS_PRESETS[preset], check_bits(n_bits), overrides)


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


def _override[Settings](preset: Settings, n_bits: int, overrides: Mapping[str, object]) -> Settings:
    settings = override(preset, overrides)
    for name in ("population", "samples"):
        check_cells(name, getattr(settings, name, 0), n_bits)
    return settings
