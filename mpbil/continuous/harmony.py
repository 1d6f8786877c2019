"""Harmony Search: each coordinate of a new point is remembered, nudged or drawn afresh."""

from collections.abc import Generator, Iterator

import numpy as np

from mpbil.continuous._support.harmony_memory import FRESH, Dice, HarmonyMemory, roll_dice
from mpbil.continuous._support.limits import check_size
from mpbil.continuous._support.problem import BoxProblem, Func
from mpbil.continuous.results import HarmonyResult, summary
from mpbil.continuous.settings import HarmonySettings
from mpbil.continuous.steps import HarmonyStart, Improvisation, Step
from mpbil.core import Floats, Seed, drain, make_rng
from mpbil.errors import check_whole
from mpbil.progress import Callback, follow
from mpbil.settings import override


def gather(
    problem: BoxProblem, memory: HarmonyMemory, settings: HarmonySettings, rng: np.random.Generator
) -> Generator[Step, None, HarmonyMemory]:
    box = np.transpose([problem.low, problem.high]).tolist()
    points, rolls = _draw(problem, settings, rng)
    memory.fill(points, problem.evaluate(points))  # line: fill
    yield HarmonyStart(*memory.first, problem.nfev)
    for dice in rolls:  # line: repeat
        point = np.empty(problem.dims)
        for axis, donor in enumerate(dice.donors):
            if donor != FRESH:
                x = memory.members[donor][axis]  # line: remember
                x += dice.nudges[axis]  # line: nudge
            else:
                x = dice.fresh[axis]  # line: draw
            low, high = box[axis]
            point[axis] = low if x < low else high if x > high else x
        value = problem.evaluate_one(point)  # line: evaluate
        slot, worst = memory.worst()
        if value < worst:  # line: compare
            memory.replace_worst(point, value)  # line: replace
        yield Improvisation(dice, point, value, slot, worst, problem.nfev, memory, memory.version)
    return memory


def harmony_search(
    func: Func,
    bounds: object,
    *,
    args: tuple[object, ...] = (),
    x0: object = None,
    maximise: bool = False,
    vectorized: bool = False,
    maxfev: int | None = None,
    rng: Seed = None,
    callback: Callback | None = None,
    disp: bool = False,
    **settings: object,
) -> HarmonyResult:
    """Gather a memory of low points of `func`. Other keywords are those of `HarmonySettings`.

    `x0`, one point or rows of points, joins the first memory.

    >>> result = harmony_search(lambda x: x[0] ** 2, [(-1, 1)], memory_size=20, rng=0)
    >>> result.memory.shape, result.nfev, result.fun < 1e-6
    ((20, 1), 1020, True)
    """
    return drain(
        harmony_search_steps(
            func,
            bounds,
            args=args,
            x0=x0,
            maximise=maximise,
            vectorized=vectorized,
            maxfev=maxfev,
            rng=rng,
            callback=callback,
            disp=disp,
            **settings,
        )
    )


def harmony_search_steps(
    func: Func,
    bounds: object,
    *,
    args: tuple[object, ...] = (),
    x0: object = None,
    maximise: bool = False,
    vectorized: bool = False,
    maxfev: int | None = None,
    rng: Seed = None,
    callback: Callback | None = None,
    disp: bool = False,
    **settings: object,
) -> Generator[Step, None, HarmonyResult]:
    """`harmony_search`, as a `HarmonyStart` and then one `Improvisation` at a time."""
    problem = BoxProblem(func, bounds, vectorized, maxfev, args=args, maximise=maximise, x0=x0)
    chosen = override(HarmonySettings(), settings)
    check_swarm(problem, chosen)
    planned = chosen.memory_size + chosen.improvisations
    generator, memory = make_rng(rng), HarmonyMemory()

    def run() -> Generator[Step, None, HarmonyResult]:
        yield from gather(problem, memory, chosen, generator)
        return so_far()

    def so_far() -> HarmonyResult:
        stop = "improvisations" if problem.nfev == planned else "maxfev"
        made, found = max(0, problem.nfev - chosen.memory_size), int(problem.found_finite)
        best = problem.best_point[None][:found], problem.best_values[:found]
        facts = summary(problem, stop, made, *best)
        points, values = memory.contents()
        return HarmonyResult(**facts, memory=points, values=problem.sign * values)

    return follow(run(), so_far, callback=callback, disp=disp, maxfev=min(planned, problem.maxfev))


def check_swarm(problem: BoxProblem, settings: HarmonySettings) -> None:
    points = settings.memory_size + settings.improvisations
    check_size("memory_size + improvisations", points, problem.dims)
    check_whole("len(x0)", len(problem.starts), 0, settings.memory_size)


def _draw(
    problem: BoxProblem, settings: HarmonySettings, rng: np.random.Generator
) -> tuple[Floats, Iterator[Dice]]:
    """The first memory, and the dice of as many improvisations as the budget allows."""
    # With a stream of its own, a longer search leaves the draws of later stages as they were.
    rng = np.random.default_rng(rng.integers(2**63))
    points = problem.from_unit(rng.random((settings.memory_size, problem.dims)))
    points[: len(problem.starts)] = problem.starts
    return points, roll_dice(
        problem,
        rng,
        count=min(settings.improvisations, problem.maxfev - problem.nfev - len(points)),
        members=len(points),
        memory_rate=settings.memory_rate,
        adjust_rate=settings.adjust_rate,
        bandwidth=settings.bandwidth,
    )
