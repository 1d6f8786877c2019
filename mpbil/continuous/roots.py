"""`find_roots` and `find_least_squares`: every solution of a system or a fit, in a box."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from mpbil.continuous._support.problem import BoxProblem
from mpbil.continuous.adaptive.constraints import Constraints
from mpbil.continuous.adaptive.equations.report import SolutionsResult, report
from mpbil.continuous.adaptive.equations.residuals import Residuals
from mpbil.continuous.adaptive.equations.search import Attempt, Search
from mpbil.continuous.pipeline import find_minima
from mpbil.continuous.results import MinimaResult
from mpbil.core import Result, Seed, drain, make_rng
from mpbil.errors import check_number
from mpbil.progress import Callback, follow
from mpbil.user_function import Layout, UserFunction, Workers

MAX_PATIENCE = 10_000


def find_roots(
    func: Callable[..., Any],
    bounds: object,
    *,
    args: object = (),
    constraints: object = (),
    x0: object = None,
    vectorized: bool = False,
    maxfev: int | None = None,
    patience: float = 1,
    rng: Seed = None,
    callback: Callback | None = None,
    workers: Workers = 1,
    disp: bool = False,
) -> SolutionsResult:
    """Find every point within `bounds` at which all the residuals that `func` returns are zero.

    With `vectorized=True`, `func` takes (dims, samples) and returns (equations, samples).
    `patience` multiplies the starts that must find nothing new before the search stops. The other
    keywords mean what they do in `scipy.optimize`.

    >>> result = find_roots(lambda x: [x[0] ** 2 + x[1] ** 2 - 2, x[0] - x[1]], [(-2, 2)] * 2)
    >>> sorted(result.xl.round(9).tolist())
    [[-1.0, -1.0], [1.0, 1.0]]
    """
    return drain(
        find_roots_steps(
            func,
            bounds,
            args=args,
            constraints=constraints,
            x0=x0,
            vectorized=vectorized,
            maxfev=maxfev,
            patience=patience,
            rng=rng,
            callback=callback,
            workers=workers,
            disp=disp,
        )
    )


def find_roots_steps(
    func: Callable[..., Any],
    bounds: object,
    *,
    args: object = (),
    constraints: object = (),
    x0: object = None,
    vectorized: bool = False,
    maxfev: int | None = None,
    patience: float = 1,
    rng: Seed = None,
    callback: Callback | None = None,
    workers: Workers = 1,
    disp: bool = False,
    least_squares: bool = False,
) -> Generator[Attempt, None, SolutionsResult]:
    """`find_roots`, one descent at a time; or `find_least_squares` with no constraints."""
    problem = BoxProblem(func, bounds, vectorized, maxfev, x0=x0)
    layout: Layout = "columns" if vectorized else "point"
    function = UserFunction(func, layout, args=args, workers=workers, vector=True)
    limits = Constraints.read(constraints, problem, np.asarray)
    system = Residuals(problem, function, limits, is_fit=least_squares)
    search = Search(system, check_number("patience", patience, 1, MAX_PATIENCE), make_rng(rng))

    def steps() -> Generator[Attempt, None, SolutionsResult]:
        yield from search.steps()
        return report(search)

    return follow(steps(), lambda: report(search), callback=callback, disp=disp)


def find_least_squares(
    func: Callable[..., Any],
    bounds: object,
    *,
    args: object = (),
    constraints: object = (),
    x0: object = None,
    vectorized: bool = False,
    maxfev: int | None = None,
    patience: float = 1,
    rng: Seed = None,
    callback: Callback | None = None,
    workers: Workers = 1,
    disp: bool = False,
) -> SolutionsResult:
    """Find every global minimum of the sum of squares of the residuals that `func` returns.

    The keywords are those of `find_roots`. With `constraints`, the search is that of
    `find_minima`, which can follow their edges.

    >>> result = find_least_squares(lambda x: x[0] ** 2 - np.array([3, 5]), [(-3, 3)])
    >>> sorted(result.xl.round(6).tolist()), round(result.fun, 6)
    ([[-2.0], [2.0]], 2.0)
    """
    shared: dict[str, Any] = {"args": args, "x0": x0, "vectorized": vectorized, "maxfev": maxfev}
    shared |= {"rng": rng, "callback": callback, "workers": workers, "disp": disp}
    if constraints and callable(func):
        squares = _SumOfSquares(func, vectorized)
        return _as_solutions(find_minima(squares, bounds, constraints=constraints, **shared))
    return drain(find_roots_steps(func, bounds, patience=patience, least_squares=True, **shared))


@dataclass(frozen=True)
class _SumOfSquares:
    func: Callable[..., Any]
    vectorized: bool

    def __call__(self, x: Any, *args: object) -> Any:
        layout: Layout = "columns" if self.vectorized else "point"
        rows = UserFunction(self.func, layout, args=args, vector=True)(np.atleast_2d(x.T))
        return np.vecdot(rows, rows)


def _as_solutions(result: MinimaResult) -> SolutionsResult:
    is_curve = result.shape != "points"
    return SolutionsResult(
        **{field.name: getattr(result, field.name) for field in fields(Result)},
        shape="curve" if is_curve else "points",
        on_curve=np.full(len(result.xl), is_curve),
    )
