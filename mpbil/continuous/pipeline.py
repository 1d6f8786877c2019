"""`find_minima`: all the global minima of a function in a box."""

from collections.abc import Generator

from mpbil.continuous._support.problem import BoxProblem, Func
from mpbil.continuous.adaptive.ground import Ground
from mpbil.continuous.adaptive.search import MinimaSearch, search
from mpbil.continuous.adaptive.settings import MinimaSearchSettings
from mpbil.continuous.adaptive.steps import SearchStep
from mpbil.continuous.paper import paper_steps
from mpbil.continuous.results import MinimaResult
from mpbil.continuous.settings import PaperSettings
from mpbil.continuous.steps import Step
from mpbil.core import Seed, drain, make_rng
from mpbil.errors import InputError, check_choice
from mpbil.progress import Callback, follow
from mpbil.settings import override
from mpbil.user_function import Workers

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
    args: object = (),
    constraints: object = (),
    x0: object = None,
    maximise: bool = False,
    vectorized: bool = False,
    maxfev: int | None = None,
    rng: Seed = None,
    callback: Callback | None = None,
    workers: Workers = 1,
    disp: bool = False,
    **settings: object,
) -> MinimaResult:
    """Find every global minimum of `func` within `bounds`, a (low, high) pair for each variable.

    `func` takes one point, or with `vectorized=True` an array of shape (dims, samples). The named
    keywords mean what they do in `scipy.optimize`. Others override the preset: see
    `minima_settings`.

    >>> result = find_minima(lambda x: (x[0] ** 2 - 1) ** 2, [(-2, 2)], rng=0)
    >>> sorted(result.xl.round(3).tolist())
    [[-1.0], [1.0]]
    """
    steps = find_minima_steps(
        func,
        bounds,
        preset=preset,
        args=args,
        constraints=constraints,
        x0=x0,
        maximise=maximise,
        vectorized=vectorized,
        maxfev=maxfev,
        rng=rng,
        callback=callback,
        workers=workers,
        disp=disp,
        **settings,
    )
    return drain(steps)


def find_minima_steps(
    func: Func,
    bounds: object,
    *,
    preset: str = "adaptive",
    args: object = (),
    constraints: object = (),
    x0: object = None,
    maximise: bool = False,
    vectorized: bool = False,
    maxfev: int | None = None,
    rng: Seed = None,
    callback: Callback | None = None,
    workers: Workers = 1,
    disp: bool = False,
    **settings: object,
) -> Generator[Step | SearchStep, None, MinimaResult]:
    """`find_minima`, as its steps in order."""
    problem = BoxProblem(
        func, bounds, vectorized, maxfev, args=args, maximise=maximise, x0=x0, workers=workers
    )
    chosen = minima_settings(preset, **settings)
    if isinstance(chosen, MinimaSearchSettings):
        run = MinimaSearch(Ground(problem, constraints), chosen, make_rng(rng))
        budget = problem.maxfev if problem.has_budget else None
        return follow(search(run), run.result, callback=callback, disp=disp, maxfev=budget)
    if constraints:
        raise InputError(
            "constraints_preset",
            "The preset {preset} takes no constraints. Use the preset adaptive.",
            preset=preset,
        )
    return paper_steps(problem, chosen, make_rng(rng), callback=callback, disp=disp)
