"""Hooke-Jeeves with a cross of probes that turns and learns the valley's shape.

Three values on a line fix a parabola. Its lowest point says where to leap, and its curvature
whether that arm of the cross should be shorter or longer. The rule for the arms is that of
Glasmachers and Krause's Hessian estimation evolution strategy.
"""

from collections.abc import Generator

import numpy as np

from mpbil.continuous._support.problem import Problem
from mpbil.continuous.adaptive.archive import Ends
from mpbil.continuous.adaptive.explore import Exploration, explore
from mpbil.continuous.adaptive.referee import Referee
from mpbil.continuous.adaptive.steps import Action, HookeJeevesStep, Step
from mpbil.core import Bits, Floats

_STRAIGHT_EVERY = 6  # iterations; probing along the box's own axes frees a variable from a bound
_LONGEST_LEAP = 3  # arms
_LEAP_SLACK = 2  # a leap may land this many ripples above the base, and so cross small hills
_LARGEST = 2  # times the first size, which keeps a search near its start
_TRUST = 10  # curvatures that differ by a larger factor count as differing by this one
_LEARNING = 0.4  # 0.5 would make the arms equally curved at once
# The cross grows if more than this share of its arms find a better point, and it shrinks at least
# this much when the base stays. A careful search shrinks slowly: that suits cusps and rough ground.
_BRISK, _CAREFUL = (0.2, 0.85), (0.1, 0.95)


def descend_turning(
    problem: Problem,
    starts: Floats,
    values: Floats,
    first_sizes: Floats,
    careful: Bits,
    referee: Referee,
    rng: np.random.Generator,
) -> Generator[Step, None, Ends]:
    """Search from every start until the referee ends it. Sizes are shares of the box."""
    count, dims = starts.shape
    bases, values, aims, ripples = starts.copy(), values.copy(), starts.copy(), np.zeros(count)
    sizes, shapes = first_sizes.copy(), np.tile(np.eye(dims), (count, 1, 1))
    ids, iteration = np.arange(count), 0
    while len(ids) and not problem.exhausted and iteration < 1000 + 100 * dims:
        base, value, straight = bases[ids], values[ids], iteration % _STRAIGHT_EVERY == 0
        origin, origin_value, leaped = _leap(problem, base, value, aims[ids], ripples[ids])
        shape = np.linalg.qr(rng.normal(size=(dims, dims)))[0] @ shapes[ids]
        extents = np.linalg.norm(shape, axis=1)
        free = ((problem.low < origin) & (origin < problem.high))[:, None]
        cross = np.eye(dims) * extents[:, None] if straight else shape * free
        arms = cross * sizes[ids, None, None] * problem.width
        found = explore(problem, origin, origin_value, arms, both_sides=True)

        better = found.values < value
        bases[ids[better]], values[ids[better]] = found.points[better], found.values[better]
        lowest, curvatures = _parabolas(found)
        aims[ids] = problem.clip(
            found.points + np.einsum("sa,sad->sd", lowest - found.offsets, arms)
        )
        growth = np.ones(len(ids))
        if not straight:
            shapes[ids] = np.where(free, shape * _stretch(curvatures)[:, :, None], shape)
            ripples[ids] = _ripple(curvatures)
            # With some variables held by bounds, the learnt shape can shrink along all the others.
            reach = (extents * free[:, 0]).max(axis=1)
            reach[(reach == 0) | (reach > 1)] = 1
            room = _LARGEST * first_sizes[ids] / (sizes[ids] * reach)
            growth = np.minimum(_growth(found, lowest, better, careful[ids]), room)
        sizes[ids] *= growth

        done, dropped = referee.judge(
            ids, bases[ids], values[ids], sizes[ids], extents, found, straight
        )
        actions = np.where(better, np.where(leaped, Action.PATTERN, Action.MOVE), Action.SHRINK)
        actions[dropped], actions[done] = Action.DROPPED, Action.DONE
        lengths = np.hypot.reduce(np.abs(arms), axis=2)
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
            step_before=lengths,
            step=lengths * growth[:, None],
            actions=actions,
            nfev=problem.nfev,
        )
        ids, iteration = ids[~(done | dropped)], iteration + 1
    stop = "converged" if len(ids) == 0 else "maxfev" if problem.exhausted else "maxiter"
    return Ends(bases, values, referee.doubts, iteration, stop)


@np.errstate(over="ignore")
def _leap(
    problem: Problem, base: Floats, value: Floats, aim: Floats, ripple: Floats
) -> tuple[Floats, Floats, Bits]:
    """The point to explore from: the aim, unless that is clearly worse than the base."""
    leaped, aim_value = (aim != base).any(axis=1), value.copy()
    aim_value[leaped] = problem.evaluate(aim[leaped])
    leaped &= (aim_value - value) / _LEAP_SLACK <= ripple
    return np.where(leaped[:, None], aim, base), np.where(leaped, aim_value, value), leaped


@np.errstate(all="ignore")
def _parabolas(found: Exploration) -> tuple[Floats, Floats]:
    """For each arm: where its parabola is lowest, in arms from the centre, and its curvature."""
    forward, backward = np.moveaxis(found.climbs, 2, 0)
    curvatures = forward + backward
    lowest = np.clip((backward - forward) / curvatures / 2, -_LONGEST_LEAP, _LONGEST_LEAP)
    return np.where((curvatures > 0) & (curvatures < np.inf), lowest, found.offsets), curvatures


def _growth(found: Exploration, lowest: Floats, better: Bits, careful: Bits) -> Floats:
    """The factor for the size of each cross."""
    enough, shrink = np.where(careful[:, None], _CAREFUL, _BRISK).T
    growth = np.exp((found.kept >= 0).mean(axis=1) - enough)
    growth = np.where(better, growth, np.minimum(growth, shrink))
    # When every parabola is lowest near the centre, the cross can close in at once. Less so in
    # many dimensions, where a cusp looks the same.
    closing = np.maximum(4 * np.abs(lowest).max(axis=1), 0.1 ** min(1, 3 / lowest.shape[1]))
    factors: Floats = np.where(found.walled | careful, growth, np.minimum(growth, closing))
    return factors


@np.errstate(all="ignore")
def _stretch(curvatures: Floats) -> Floats:
    """Factors, with product 1, that shorten the sharply curved arms and lengthen the flat ones."""
    shares = np.where(curvatures < np.inf, curvatures / curvatures.max(axis=1, keepdims=True), 1)
    logs = np.log(np.fmin(np.fmax(shares, 1 / _TRUST), 1))
    factors: Floats = np.exp((logs.mean(axis=1, keepdims=True) - logs) * _LEARNING)
    return factors


@np.errstate(over="ignore")
def _ripple(curvatures: Floats) -> Floats:
    """How far f departs from a straight line within one arm."""
    ripple: Floats = np.where(np.isfinite(curvatures), np.abs(curvatures), 0).mean(axis=1) / 2
    return ripple
