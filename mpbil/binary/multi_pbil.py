"""Multi-PBIL: many vectors of probabilities, to find every optimum."""

from collections.abc import Generator
from typing import Any

from numpy.typing import ArrayLike

from mpbil.binary._support.limits import MAX_CELLS, MAX_STRINGS, check_bits
from mpbil.binary._support.objective import Fitness, Objective
from mpbil.binary.adaptive.search import search
from mpbil.binary.adaptive.settings import BitSearchSettings
from mpbil.binary.adaptive.steps import BitRound
from mpbil.binary.creation import read_starts
from mpbil.binary.evolution import evolve
from mpbil.binary.settings import THESIS_PRESETS, MultiPbilSettings, thesis_settings
from mpbil.binary.steps import MultiPbilStep
from mpbil.core import Result, Seed, drain, make_rng
from mpbil.errors import InputError, check_choice
from mpbil.progress import Callback
from mpbil.rules import Rule
from mpbil.settings import override
from mpbil.user_function import Workers

MULTI_PBIL_PRESETS = ("adaptive", *THESIS_PRESETS)


def multi_pbil_settings(
    n_bits: int, preset: str = "adaptive", **overrides: Any
) -> BitSearchSettings | MultiPbilSettings:
    """The settings that `multi_pbil` uses for this preset and these keywords."""
    check_choice("preset", preset, MULTI_PBIL_PRESETS)
    if preset == "adaptive":
        if "elimination" in overrides:
            raise _needs_taught_preset("elimination")
        check_bits(n_bits)
        return override(BitSearchSettings(), overrides)
    return thesis_settings(n_bits, preset, **overrides)


def multi_pbil(
    fitness: Fitness,
    n_bits: int,
    *,
    preset: str = "adaptive",
    update: Rule | None = None,
    optimum: float | None = None,
    args: tuple[Any, ...] = (),
    x0: ArrayLike | None = None,
    maximise: bool = True,
    maxfev: int | None = None,
    rng: Seed = None,
    callback: Callback | None = None,
    workers: Workers = 1,
    disp: bool = False,
    **overrides: Any,
) -> Result:
    """Find the strings that maximise `fitness`, a function from bool (strings, n_bits) to values.

    `optimum` is the best value, if known. `preset` is "adaptive" (ours), "as_printed" (the thesis's
    Table 4) or "repaired" (its loop, with rates that work). Other keywords override its settings.
    The last two take rules of your own: `update(p, winner, alpha)` and `elimination(p, found)`.
    `x0` holds strings to start from, and `maximise=False` seeks the lowest value. `args`,
    `callback`, `workers` and `disp` are as in scipy.

    >>> from mpbil.binary import simulate_targets
    >>> targets = simulate_targets(5, 32, 8, rng=0)
    >>> targets.score(multi_pbil(targets, 32, optimum=32, rng=0).xl).n_found
    5
    """
    return drain(
        multi_pbil_steps(
            fitness,
            n_bits,
            preset=preset,
            update=update,
            optimum=optimum,
            args=args,
            x0=x0,
            maximise=maximise,
            maxfev=maxfev,
            rng=rng,
            callback=callback,
            workers=workers,
            disp=disp,
            **overrides,
        )
    )


def multi_pbil_steps(
    fitness: Fitness,
    n_bits: int,
    *,
    preset: str = "adaptive",
    update: Rule | None = None,
    optimum: float | None = None,
    args: tuple[Any, ...] = (),
    x0: ArrayLike | None = None,
    maximise: bool = True,
    maxfev: int | None = None,
    rng: Seed = None,
    callback: Callback | None = None,
    workers: Workers = 1,
    disp: bool = False,
    **overrides: Any,
) -> Generator[MultiPbilStep | BitRound, None, Result]:
    """`multi_pbil`, one creation or generation at a time; with `adaptive`, one round."""
    settings = multi_pbil_settings(n_bits, preset, **overrides)
    if isinstance(settings, BitSearchSettings):
        if update is not None:
            raise _needs_taught_preset("update")
        objective = Objective(fitness, n_bits, optimum, maxfev, 0, args, workers, maximise)
        places = min(MAX_STRINGS, MAX_CELLS // objective.n_bits)
        starts = read_starts(x0, objective.n_bits, "max", places)
        rounds = search(objective, settings, starts, make_rng(rng))
        return objective.followed(rounds, callback, disp)
    models = min(settings.population, settings.max_models)
    planned = settings.population + models * settings.samples * settings.generations
    objective = Objective(fitness, n_bits, optimum, maxfev, planned, args, workers, maximise)
    steps = evolve(objective, settings, make_rng(rng), update, x0)
    return objective.followed(steps, callback, disp)


def _needs_taught_preset(name: str) -> InputError:
    return InputError(
        "needs_taught_preset",
        "{name} changes a rule of the thesis's loop, which the preset adaptive does not run. "
        "Choose the preset repaired or as_printed.",
        name=name,
    )
