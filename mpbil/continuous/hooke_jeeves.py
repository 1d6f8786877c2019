"""Hooke-Jeeves pattern search, from many starts at once: probe, keep, leap, shrink."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from mpbil.continuous._support.ends import Ends, falls_without_end, finest_step, may_be_pole
from mpbil.continuous._support.limits import check_size
from mpbil.continuous._support.problem import BoxProblem, Func
from mpbil.continuous._support.searches import PatternSearch, still_going
from mpbil.continuous.explore import Iteration, explore
from mpbil.continuous.results import HookeJeevesResult, summary
from mpbil.continuous.settings import HookeJeevesSettings
from mpbil.continuous.steps import HookeJeevesStep, Step
from mpbil.core import Floats, drain
from mpbil.progress import Callback, follow
from mpbil.settings import override
from mpbil.user_function import Workers


def descend(
    problem: BoxProblem, searches: list[PatternSearch], settings: HookeJeevesSettings
) -> Generator[HookeJeevesStep]:
    while going := still_going(problem, searches):  # line: repeat
        now = Iteration(problem, going)
        origins, values = now.leap(settings.pattern_moves)  # line: leap
        found = explore(problem, origins, values, now.steps)  # line: explore
        for search, trip in zip(going, now.excursions(found), strict=True):
            if trip.is_better:  # line: compare
                search.move_to(trip)  # line: move
            elif trip.leaped or now.cut_short:
                search.stay_at_base()  # line: retreat
            elif search.step > settings.tolerance:
                search.halve_step(trip)  # line: shrink
            else:
                search.finish(trip)  # line: stop
        yield now.record(found)


def polish(
    problem: BoxProblem, searches: list[PatternSearch], settings: HookeJeevesSettings
) -> Generator[HookeJeevesStep, None, Ends]:
    """Descend, and say what the searches reached. Only a likely pole costs further evaluations."""
    yield from descend(problem, searches, settings)
    pole = may_be_pole(problem, searches)
    if pole and (finest := finest_step(problem)) < settings.tolerance:
        for search in searches:
            search.resume()
        yield from descend(problem, searches, replace(settings, tolerance=finest))
    if pole and falls_without_end(problem, searches):
        return Ends.none(problem, "unbounded")
    return Ends.of(problem, searches, settings.tolerance)


def hooke_jeeves(
    func: Func,
    x0: object,
    bounds: object,
    *,
    args: tuple[object, ...] = (),
    maximise: bool = False,
    vectorized: bool = False,
    maxfev: int | None = None,
    workers: Workers = 1,
    callback: Callback | None = None,
    disp: bool = False,
    **settings: object,
) -> HookeJeevesResult:
    """Descend from `x0`, one point or rows of points. Other keywords: `HookeJeevesSettings`.

    >>> hooke_jeeves(lambda x: x[0] ** 2 - 3, [4], [(0, 4)]).x.tolist()
    [0.0]
    """
    return drain(
        hooke_jeeves_steps(
            func,
            x0,
            bounds,
            args=args,
            maximise=maximise,
            vectorized=vectorized,
            maxfev=maxfev,
            workers=workers,
            callback=callback,
            disp=disp,
            **settings,
        )
    )


def hooke_jeeves_steps(
    func: Func,
    x0: object,
    bounds: object,
    *,
    args: tuple[object, ...] = (),
    maximise: bool = False,
    vectorized: bool = False,
    maxfev: int | None = None,
    workers: Workers = 1,
    callback: Callback | None = None,
    disp: bool = False,
    **settings: object,
) -> Generator[Step, None, HookeJeevesResult]:
    """`hooke_jeeves`, as one `HookeJeevesStep` for each iteration."""
    x0 = () if x0 is None else x0  # refused as a start of the wrong shape
    problem = BoxProblem(
        func, bounds, vectorized, maxfev, args=args, workers=workers, maximise=maximise, x0=x0
    )
    chosen = override(HookeJeevesSettings(), settings)
    check_size("x0", len(problem.starts), problem.dims, each=2 * problem.dims**2)  # their probes
    searches: list[PatternSearch] = []

    def run() -> Generator[Step, None, HookeJeevesResult]:
        searches.extend(set_out(problem.starts, problem.evaluate(problem.starts), chosen))
        return result((yield from polish(problem, searches, chosen)))

    def so_far() -> HookeJeevesResult:
        return result(Ends.of(problem, searches, chosen.tolerance))

    def result(ends: Ends) -> HookeJeevesResult:
        iterations = max(search.iterations for search in searches)
        facts = summary(problem, ends.stop, iterations, ends.best.points, ends.best.values)
        reached = np.array([search.base for search in searches])
        values = problem.sign * np.array([search.value for search in searches])
        return ends.evidenced(HookeJeevesResult(**facts, ends=reached, end_values=values))

    return follow(run(), so_far, callback=callback, disp=disp, maxfev=maxfev)


def set_out(starts: Floats, values: Floats, settings: HookeJeevesSettings) -> list[PatternSearch]:
    return [
        PatternSearch(number, start, start, value, settings.step)  # line: start
        for number, (start, value) in enumerate(zip(starts, values.tolist(), strict=True))
    ]
