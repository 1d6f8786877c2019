"""Harmony Search: each coordinate of a new point is remembered, nudged or drawn afresh."""

import heapq
from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np

from mpbil.continuous.problem import Func, Problem
from mpbil.continuous.results import HarmonyResult, summary
from mpbil.continuous.settings import HarmonySettings, check_size, override
from mpbil.continuous.steps import HarmonyLog, HarmonyStart, Improvisation, Origin, Step
from mpbil.core import Floats, Ints, Seed, drain, make_rng

_BLOCK = 1024  # improvisations whose random choices are drawn at once


@dataclass(frozen=True)
class Round:
    """What the adaptive pipeline adds to a plain search."""

    number: int = 0
    batch: int = 1
    archive: Floats | None = None  # known minima, whose coordinates some improvisations mix
    archive_share: float = 0


_ONLY_ROUND = Round()


def harmony_search(
    func: Func,
    bounds: object,
    *,
    vectorized: bool = False,
    maxfev: int | None = None,
    rng: Seed = None,
    **settings: object,
) -> HarmonyResult:
    """Gather a memory of low points of `func`. The keywords are those of `HarmonySettings`.

    >>> result = harmony_search(lambda x: x[0] ** 2, [(-1, 1)], memory_size=20, rng=0)
    >>> result.memory.shape, result.nfev, result.fun < 1e-6
    ((20, 1), 1020, True)
    """
    return drain(
        harmony_search_steps(
            func, bounds, vectorized=vectorized, maxfev=maxfev, rng=rng, **settings
        )
    )


def harmony_search_steps(
    func: Func,
    bounds: object,
    *,
    vectorized: bool = False,
    maxfev: int | None = None,
    rng: Seed = None,
    **settings: object,
) -> Generator[Step, None, HarmonyResult]:
    """`harmony_search`, as a `HarmonyStart` and then one `Improvisation` at a time."""
    problem = Problem(func, bounds, vectorized, maxfev)
    chosen = override(HarmonySettings(), settings)
    check_swarm(problem, chosen)
    generator = make_rng(rng)

    def run() -> Generator[Step, None, HarmonyResult]:
        memory, values = yield from improvise(problem, chosen, generator)
        made = max(0, problem.nfev - chosen.memory_size)
        complete = problem.nfev == chosen.memory_size + chosen.improvisations
        found = int(problem.found_finite)
        best = problem.best_point[None][:found], problem.best_values[:found]
        facts = summary(problem, "improvisations" if complete else "maxfev", made, *best)
        return HarmonyResult(**facts, memory=memory, values=values)

    return run()


def check_swarm(problem: Problem, settings: HarmonySettings) -> None:
    points = settings.memory_size + settings.improvisations
    check_size("memory_size + improvisations", points, problem.dims)


def improvise(
    problem: Problem,
    settings: HarmonySettings,
    rng: np.random.Generator,
    plan: Round = _ONLY_ROUND,
) -> Generator[Step, None, tuple[Floats, Floats]]:
    """Run the search, and return the memory and its values."""
    # With a stream of its own, a longer search leaves the draws of later stages as they were.
    rng = np.random.default_rng(rng.integers(2**63))
    size, axes = settings.memory_size, np.arange(problem.dims)
    memory = problem.from_unit(rng.random((size, problem.dims)))
    values = problem.evaluate(memory)
    yield HarmonyStart(plan.number, memory.copy(), values, problem.nfev)

    log = _open_log(memory, values, settings.improvisations)
    worst_first = [(-value, slot) for slot, value in enumerate(values.tolist())]
    heapq.heapify(worst_first)
    played = size
    for origins, donors, nudges, slots, fresh in _choices(problem, settings, rng, plan):
        if problem.exhausted:
            break
        candidates = problem.clip(np.where(slots < 0, fresh, memory[slots, axes] + nudges))
        scores = problem.evaluate(candidates)
        to_beat, first = [], played
        for candidate, score in zip(candidates, scores.tolist(), strict=True):
            worst, slot = worst_first[0]
            to_beat.append(-worst)
            if score < -worst:
                heapq.heapreplace(worst_first, (-score, slot))
                memory[slot] = log.points[played] = candidate
                log.values[played], log.slots[played] = score, slot
            played += 1
        yield Improvisation(
            played - size,
            candidates,
            scores,
            origins,
            donors,
            nudges,
            log.slots[first:played],
            np.array(to_beat),
            problem.nfev,
            log,
        )
    return memory, log.values[log.members(played)]


def _open_log(memory: Floats, values: Floats, improvisations: int) -> HarmonyLog:
    size, dims = memory.shape
    rows = size + improvisations
    log = HarmonyLog(size, np.zeros((rows, dims)), np.zeros(rows), np.full(rows, -1))
    log.points[:size], log.values[:size], log.slots[:size] = memory, values, np.arange(size)
    return log


def _choices(
    problem: Problem, settings: HarmonySettings, rng: np.random.Generator, plan: Round
) -> Iterator[tuple[Ints, Ints, Floats, Ints, Floats]]:
    """Each batch's origins, donors, nudges, memory slots (or -1) and other coordinates."""
    batch, archive = plan.batch, plan.archive
    block = batch * (1 + _BLOCK // batch)
    for done in range(0, settings.improvisations, block):
        rows = min(block, settings.improvisations - done)
        # Improvisations are the leading axis, so a short run draws the start of a long one.
        recall, adjust, pick, amount = np.moveaxis(rng.random((rows, 4, problem.dims)), 1, 0)
        remembered = recall < settings.memory_rate
        adjusted = remembered & (adjust < settings.adjust_rate)
        origins = np.select([adjusted, remembered], [Origin.ADJUSTED, Origin.MEMORY], Origin.RANDOM)
        slots = np.where(remembered, (pick * settings.memory_size).astype(np.intp), -1)
        nudges = np.where(adjusted, (2 * amount - 1) * settings.bandwidth * problem.width, 0.0)
        fresh, donors = problem.from_unit(amount), slots.copy()
        if archive is not None and len(archive) > 1:
            mixed = rng.random(rows) < plan.archive_share
            origins[mixed], slots[mixed], nudges[mixed] = Origin.ARCHIVE, -1, 0
            donors[mixed] = pick[mixed] * len(archive)
            fresh[mixed] = np.take_along_axis(archive, donors[mixed], axis=0)
        for first in range(0, rows, batch):
            part = slice(first, first + batch)
            yield origins[part], donors[part], nudges[part], slots[part], fresh[part]
