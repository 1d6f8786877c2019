"""`find_minima`: all the global minima of a function in a box."""

from collections.abc import Generator

from mpbil.continuous._support.limits import check_size
from mpbil.continuous._support.problem import Func, Problem
from mpbil.continuous.adaptive.search import adaptive_steps
from mpbil.continuous.adaptive.settings import MinimaSearchSettings
from mpbil.continuous.paper import paper_steps
from mpbil.continuous.results import MinimaResult
from mpbil.continuous.settings import PaperSettings
from mpbil.continuous.steps import Step
from mpbil.core import Seed, drain, make_rng
from mpbil.errors import check_choice, check_whole
from mpbil.settings import override

MINIMA_PRESETS: frozendict[str, MinimaSearchSettings | PaperSettings] = frozendict(
    adaptive=MinimaSearchSettings(), paper=PaperSettings()
)


def minima_settings(preset: str, **overrides: object) -> MinimaSearchSettings | PaperSettings:
    """The settings that `find_minima` uses for this preset and these keywords.

    >>> minima_settings("paper", k=12).memory_size
    400
    """
    check_choice("preset", preset, MINIMA_PRESETS)
    return override(MINIMA_PRESETS[preset], overrides)


def find_minima(
    func: Func,
    bounds: object,
    *,
    preset: str = "adaptive",
    vectorized: bool = False,
    maxfev: int | None = None,
    rng: Seed = None,
    **settings: object,
) -> MinimaResult:
    """Find every global minimum of `func` within `bounds`, a (low, high) pair for each variable.

    `func` takes one point, or with `vectorized=True` an array of shape (dims, samples). Other
    keywords override the preset: see `minima_settings`.

    >>> result = find_minima(lambda x: (x[0] ** 2 - 1) ** 2, [(-2, 2)], rng=0)
    >>> sorted(result.xl.round(3).tolist())
    [[-1.0], [1.0]]
    """
    return drain(
        find_minima_steps(
            func, bounds, preset=preset, vectorized=vectorized, maxfev=maxfev, rng=rng, **settings
        )
    )


def find_minima_steps(
    func: Func,
    bounds: object,
    *,
    preset: str = "adaptive",
    vectorized: bool = False,
    maxfev: int | None = None,
    rng: Seed = None,
    **settings: object,
) -> Generator[Step, None, MinimaResult]:
    """`find_minima`, as the steps of its stages in order."""
    problem = Problem(func, bounds, vectorized, maxfev)
    chosen = minima_settings(preset, **settings)
    if isinstance(chosen, MinimaSearchSettings):
        check_whole("memory_size", chosen.memory_size, 8, chosen.max_memory_size)
        largest = chosen.max_memory_size * (chosen.sweeps + 1)
        check_size("max_memory_size * (sweeps + 1)", largest, problem.dims)
        return adaptive_steps(problem, chosen, make_rng(rng))
    return paper_steps(problem, chosen, make_rng(rng))
