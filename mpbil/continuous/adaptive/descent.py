"""Hooke-Jeeves pattern search, from many starts at once: probe, keep, leap, shrink."""

from collections.abc import Generator

import numpy as np

from mpbil.continuous._support.limits import check_size
from mpbil.continuous._support.problem import Problem, as_floats
from mpbil.continuous.adaptive.archive import Ends
from mpbil.continuous.adaptive.explore import explore
from mpbil.continuous.adaptive.steps import Action, HookeJeevesSettings, HookeJeevesStep, Step
from mpbil.core import Floats
from mpbil.errors import InputError

MAX_ITERATIONS = 20_000


def same_within(settings: HookeJeevesSettings) -> float:
    """Ends closer than this, in the unit box, are one minimum."""
    return min(100 * settings.tolerance, max(0.01, 2 * settings.tolerance))


def descend(
    problem: Problem,
    starts: Floats,
    values: Floats,
    settings: HookeJeevesSettings,
    shrink: float = 0.5,
) -> Generator[Step, None, Ends]:
    """Search from every start until its step is at the tolerance."""
    bases, values = starts.copy(), values.copy()
    leaps = np.zeros_like(bases)  # the last move, which a pattern move repeats
    shares = np.full(len(bases), settings.step)
    doubts = np.full(len(bases), np.inf)
    ids, iteration = np.arange(len(bases)), 0
    while len(ids) and not problem.exhausted and iteration < MAX_ITERATIONS:
        base, value, step = bases[ids], values[ids], shares[ids, None] * problem.width
        origin, origin_value = problem.clip(base + leaps[ids]), value.copy()
        leaped = (origin != base).any(axis=1)
        origin_value[leaped] = problem.evaluate(origin[leaped])
        found = explore(problem, origin, origin_value, step[:, None] * np.eye(problem.dims))

        # Probes that undo a leap land on the base but for rounding, which is no progress.
        went = (np.abs(found.points - base) > step * 1e-6).any(axis=1)
        better = (found.values < value) & (went | ~leaped)
        stuck = ~better & ~leaped & (not problem.exhausted)
        done = stuck & (shares[ids] <= settings.tolerance)
        bases[ids[better]], values[ids[better]] = found.points[better], found.values[better]
        leaps[ids] = (bases[ids] - base) * settings.pattern_moves
        shares[ids[stuck & ~done]] *= shrink
        doubts[ids[done]] = found.relief[done]

        actions = np.where(better, np.where(leaped, Action.PATTERN, Action.MOVE), Action.RETREAT)
        actions[stuck], actions[done] = Action.SHRINK, Action.DONE
        yield HookeJeevesStep(
            iteration=iteration,
            ids=ids,
            base_before=base,
            value_before=value,
            leaped=leaped,
            origin=origin,
            origin_value=origin_value,
            probes=found.probes,
            probe_values=found.probe_values,
            kept=found.kept,
            base=bases[ids],
            value=values[ids],
            step_before=step,
            step=shares[ids, None] * problem.width,
            actions=actions,
            nfev=problem.nfev,
        )
        ids, iteration = ids[~done], iteration + 1
    stop = "converged" if len(ids) == 0 else "maxfev" if problem.exhausted else "maxiter"
    return Ends(bases, values, doubts, iteration, stop)


def _check_starts(problem: Problem, x0: object) -> Floats:
    starts = np.atleast_2d(as_floats("x0", x0))
    if starts.ndim != 2 or starts.shape[1] != problem.dims or len(starts) == 0:
        raise InputError(
            "start_shape",
            "{name} must be a point of {dims} coordinates, or rows of such points.",
            name="x0",
            dims=problem.dims,
        )
    check_size("x0", len(starts), 2 * problem.dims**2)
    inside = ((problem.low <= starts) & (starts <= problem.high)).all(axis=1)
    if not inside.all():
        raise InputError(
            "start_outside",
            "{name} has the point {point}, which is outside the bounds. Move it or widen them.",
            name="x0",
            point=starts[inside.argmin()].tolist(),
        )
    return starts
