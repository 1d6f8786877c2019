"""Multi-PBIL: many vectors of probabilities, to find every optimum."""

from collections.abc import Generator
from typing import Any

from mpbil.binary._support.objective import Fitness, Objective
from mpbil.binary.adaptive.search import search
from mpbil.binary.adaptive.settings import BitSearchSettings, bit_search_settings
from mpbil.binary.evolution import evolve
from mpbil.binary.settings import THESIS_PRESETS, MultiPbilSettings, thesis_settings
from mpbil.binary.steps import MultiPbilStep
from mpbil.core import Result, Seed, drain, make_rng
from mpbil.errors import check_choice

MULTI_PBIL_PRESETS = ("adaptive", *THESIS_PRESETS)


def multi_pbil_settings(
    n_bits: int, preset: str = "adaptive", **overrides: Any
) -> BitSearchSettings | MultiPbilSettings:
    """The settings that `multi_pbil` uses for this preset and these keywords."""
    check_choice("preset", preset, MULTI_PBIL_PRESETS)
    if preset == "adaptive":
        return bit_search_settings(n_bits, **overrides)
    return thesis_settings(n_bits, preset, **overrides)


def multi_pbil(
    fitness: Fitness,
    n_bits: int,
    *,
    preset: str = "adaptive",
    optimum: float | None = None,
    maxfev: int | None = None,
    rng: Seed = None,
    **overrides: Any,
) -> Result:
    """Find the strings that maximise `fitness`, a function from bool (strings, n_bits) to values.

    `optimum` is the best value, if known. `preset` is "adaptive" (ours), "as_printed" (the thesis's
    Table 4) or "repaired" (its loop, with rates that work). Other keywords override its settings.

    >>> from mpbil.binary import simulate_targets
    >>> targets = simulate_targets(5, 32, 8, rng=0)
    >>> targets.score(multi_pbil(targets, 32, optimum=32, rng=0).xl).n_found
    5
    """
    return drain(
        multi_pbil_steps(
            fitness, n_bits, preset=preset, optimum=optimum, maxfev=maxfev, rng=rng, **overrides
        )
    )


def multi_pbil_steps(
    fitness: Fitness,
    n_bits: int,
    *,
    preset: str = "adaptive",
    optimum: float | None = None,
    maxfev: int | None = None,
    rng: Seed = None,
    **overrides: Any,
) -> Generator[MultiPbilStep, None, Result]:
    """`multi_pbil`, one creation or generation at a time."""
    settings = multi_pbil_settings(n_bits, preset, **overrides)
    if isinstance(settings, BitSearchSettings):
        objective = Objective(fitness, n_bits, optimum, maxfev, planned=0)  # it stops by itself
        return search(objective, settings, make_rng(rng))
    models = min(settings.population, settings.max_models)
    planned = settings.population + models * settings.samples * settings.generations
    return evolve(Objective(fitness, n_bits, optimum, maxfev, planned), settings, make_rng(rng))
