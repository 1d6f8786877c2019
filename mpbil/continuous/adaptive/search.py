"""The adaptive pipeline: scatter, group and polish in rounds, until nothing new turns up."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from mpbil.continuous._support.poles import falls_without_end
from mpbil.continuous._support.problem import Problem
from mpbil.continuous.adaptive.archive import Archive
from mpbil.continuous.adaptive.continuum import shape_of_minima
from mpbil.continuous.adaptive.follow_up import confirm_lesser, look_closely
from mpbil.continuous.adaptive.referee import Referee
from mpbil.continuous.adaptive.scatter import Round, improvise
from mpbil.continuous.adaptive.settings import MinimaSearchSettings
from mpbil.continuous.adaptive.starts import best_of, first_steps, group, with_second_looks
from mpbil.continuous.adaptive.steps import HarmonySettings, Step
from mpbil.continuous.adaptive.turning import descend_turning
from mpbil.continuous.results import UNPOLISHED, MinimaResult, Shape, summary

_PATIENCE = 4
_FEWEST_SEARCHES = 6
_FEWEST_DONORS = 4
_CLOSE_LOOKS = (1, 3)  # after this many quiet rounds


def adaptive_steps(
    problem: Problem, settings: MinimaSearchSettings, rng: np.random.Generator
) -> Generator[Step, None, MinimaResult]:
    archive = Archive(problem)
    shape: Shape = "points"
    size, rounds, searches, quiet, improved, stop = settings.memory_size, 0, 0, 0, False, None
    while stop is None:
        known, best = archive.n_global, problem.best_value
        donors = archive.points[: max(known, _FEWEST_DONORS)]
        plan = Round(rounds, size // 4, donors, settings.archive_share)
        # Every third round is a plain survey: a valley with steep sides has no low points to keep.
        survey = rounds % 3 == 1
        swarm = yield from improvise(problem, _harmony(settings, size, survey), rng, plan)
        points, values = best_of(problem, *swarm, archive, size if survey else size // 2)
        archive.note_spread(values[: size // 2])

        allowance = _allowance(problem, size, searches)
        groups = yield from group(
            problem, points, values, settings.grouping, archive, allowance, rng
        )
        groups = with_second_looks(problem, groups, archive, allowance, improved, rng)
        yield groups

        starts = groups.points[groups.starts], groups.values[groups.starts]
        steps = first_steps(problem, groups, archive, rng)
        careful = groups.starts >= len(points)  # the second looks
        referee = Referee(archive, len(steps), settings.tolerance)
        ends = yield from descend_turning(problem, *starts, steps, careful, referee, rng)
        archive.add_by_valley(ends)
        if quiet in _CLOSE_LOOKS and archive.n_global and shape == "points":
            look_closely(archive, min(8, 1 + allowance // 4), settings.tolerance, rng)
        improved = archive.beats(best)
        if improved and falls_without_end(problem, archive.spread):
            archive = Archive(problem)
            yield archive.round_end(rounds, ends)
            return _result(archive, "unbounded", rounds + 1, "points")
        if improved or shape == "points":
            shape = shape_of_minima(problem, archive, settings.tolerance, rng)

        news = improved or (shape == "points" and archive.n_global > known)
        rounds, searches, quiet = rounds + 1, searches + len(steps), 0 if news else quiet + 1
        size = min(2 * size, settings.max_memory_size)
        stop = _reason_to_stop(problem, settings, rounds, quiet, shape)
        if stop and not problem.has_budget:
            confirm_lesser(archive, settings.tolerance, rng)
        yield archive.round_end(rounds - 1, ends)

    # If the lowest point met ended no search, it is still the answer, though not a polished one.
    polished = archive.holds(problem.best_value)
    if not polished:
        archive.add(problem.best_point[None], problem.best_values, np.zeros(1), 0)
    result = _result(archive, stop, rounds, shape)
    if polished or problem.looks_flat or not problem.found_finite:
        return result
    return replace(result, success=False, message=f"{result.message} {UNPOLISHED}")


def _result(archive: Archive, stop: str, rounds: int, shape: Shape) -> MinimaResult:
    facts = summary(archive.problem, stop, rounds, *archive.best())
    xl_local, funl_local = archive.lesser()
    shape = "flat" if facts["stop"] == "flat" else shape
    return MinimaResult(**facts, xl_local=xl_local, funl_local=funl_local, shape=shape)


def _harmony(settings: MinimaSearchSettings, size: int, survey: bool) -> HarmonySettings:
    rates = settings.memory_rate, settings.adjust_rate, settings.bandwidth
    return HarmonySettings(size, 0 if survey else settings.sweeps * size, *rates)


def _allowance(problem: Problem, size: int, searches: int) -> int:
    """How many searches to start. They advance together, so the budget must see them all end."""
    cost = problem.nfev / searches if searches else 100 * problem.dims
    affordable = 1 + int((problem.maxfev - problem.nfev) / (1.5 * cost))
    return min(max(_FEWEST_SEARCHES, size // (problem.dims + 1)), affordable)


def _reason_to_stop(
    problem: Problem, settings: MinimaSearchSettings, rounds: int, quiet: int, shape: Shape
) -> str | None:
    if problem.exhausted:
        return "maxfev"
    pointless = shape != "points" or problem.looks_flat or not problem.found_finite
    may_stop = pointless or settings.patience is not None or not problem.has_budget
    settled = "no_new_minima" if shape == "points" else "continuum"
    # Minima that were slow to turn up hint at smaller basins still, so the wait grows with them.
    patience = settings.patience or (
        _PATIENCE if pointless else max(_PATIENCE, 2 * (rounds - quiet))
    )
    if may_stop and quiet >= patience:
        return settled
    if not problem.has_budget and rounds > 1 and problem.nfev > 200_000 + 10_000 * problem.dims:
        return settled if quiet else "effort"
    return None
