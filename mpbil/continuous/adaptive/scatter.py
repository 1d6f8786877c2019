"""Harmony Search: each coordinate of a new point is remembered, nudged or drawn afresh."""

from bisect import insort
from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from mpbil.continuous._support.limits import check_size
from mpbil.continuous._support.problem import Problem
from mpbil.continuous.adaptive.steps import (
    Choices,
    HarmonyLog,
    HarmonySettings,
    HarmonyStart,
    Improvisation,
    Origin,
    Step,
)
from mpbil.core import Floats, Ints

_BLOCK = 1024  # improvisations whose random choices are drawn at once


@dataclass(frozen=True)
class Round:
    """What the adaptive pipeline adds to a plain search."""

    number: int = 0
    batch: int | None = None  # None: one improvisation at a time
    archive: Floats | None = None  # known minima, whose coordinates some improvisations mix
    archive_share: float = 0


_ONLY_ROUND = Round()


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
    log, choices = _draw(problem, settings, plan, rng)
    log.values[:size] = problem.evaluate(log.points[:size])
    yield HarmonyStart(plan.number, log.points[:size], log.values[:size], problem.nfev)

    holder = np.arange(size)  # the row of the log that each slot of the memory holds
    ranking = sorted(zip(log.values[:size].tolist(), range(size), strict=True))  # worst last
    given = choices.origins >= Origin.RANDOM
    offset = problem.nfev - size  # evaluations minus rows
    first, last = size, min(len(log.points), problem.maxfev - offset)
    while first < last:
        length = plan.batch or _independent(choices.donors[first:last], ranking)
        rows = slice(first, min(first + length, last))
        sources = holder.take(choices.donors[rows], mode="clip")
        recalled = log.points[sources, axes] + choices.nudges[rows]
        log.points[rows] = problem.clip(np.where(given[rows], log.points[rows], recalled))
        log.values[rows] = values = problem.evaluate(log.points[rows])
        for row, value in enumerate(values.tolist(), first):
            worst, slot = ranking[-1]
            choices.to_beat[row] = worst
            if value < worst:
                ranking.pop()
                insort(ranking, (value, slot))
                holder[slot], log.slots[row] = row, slot
            if not plan.batch:
                yield Improvisation(log, choices, slice(row, row + 1), offset + row + 1)
        if plan.batch:
            yield Improvisation(log, choices, rows, problem.nfev)
        first = rows.stop
    return log.points[holder], log.values[holder]


def _independent(donors: Ints, ranking: list[tuple[float, int]]) -> int:
    """How many of the next improvisations use no member that an earlier one of them could replace.

    These can be built and evaluated together, with the same outcome as one by one.
    """
    at_risk: set[int] = set()
    for needed, (_, slot) in zip(donors, reversed(ranking), strict=False):
        if not at_risk.isdisjoint(needed.tolist()):
            break
        at_risk.add(slot)
    return len(at_risk)


def _draw(
    problem: Problem, settings: HarmonySettings, plan: Round, rng: np.random.Generator
) -> tuple[HarmonyLog, Choices]:
    """Make every random choice, since none depends on the memory. Points are random for now."""
    size, total = settings.memory_size, settings.memory_size + settings.improvisations
    shape = total, problem.dims
    points, nudges = np.zeros(shape), np.zeros(shape)
    origins, donors = np.full(shape, Origin.RANDOM, np.int8), np.full(shape, -1, np.int32)
    points[:size] = problem.from_unit(rng.random((size, problem.dims)))
    for first in range(size, total, _BLOCK):
        rows = np.arange(first, min(first + _BLOCK, total))
        # Improvisations are the leading axis, so a short run draws the start of a long one.
        recall, adjust, pick, amount = rng.random((len(rows), 4, problem.dims)).swapaxes(0, 1)
        remembered = recall < settings.memory_rate
        adjusted = remembered & (adjust < settings.adjust_rate)
        origins[rows] = np.where(remembered, adjusted, Origin.RANDOM)
        donors[rows] = np.where(remembered, pick * size, -1)
        nudges[rows] = np.where(adjusted, (2 * amount - 1) * settings.bandwidth * problem.width, 0)
        points[rows] = problem.from_unit(amount)
        if plan.archive is not None and len(plan.archive) > 1:
            mixed = rng.random(len(rows)) < plan.archive_share
            rows = rows[mixed]
            origins[rows], nudges[rows] = Origin.ARCHIVE, 0
            donors[rows] = pick[mixed] * len(plan.archive)
            points[rows] = np.take_along_axis(plan.archive, donors[rows], axis=0)
    slots = np.concatenate([np.arange(size), np.full(total - size, -1)])
    log = HarmonyLog(size, points, np.zeros(total), slots)
    return log, Choices(origins, donors, nudges, np.zeros(total))
