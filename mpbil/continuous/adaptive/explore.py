"""The exploratory move of Hooke-Jeeves, for many points at once."""

from dataclasses import dataclass

import numpy as np

from mpbil.continuous._support.problem import Problem
from mpbil.core import Bits, Floats, Ints

_SIDES = np.array([[1.0], [-1.0]])


@dataclass(frozen=True)
class Exploration:
    points: Floats  # where it ended
    values: Floats
    probes: Floats  # (count, axes, 2, dims)
    probe_values: Floats  # (count, axes, 2); NaN if not tried
    centre_values: Floats  # (count, axes): the value that each pair of probes had to beat
    kept: Ints  # (count, axes): the side kept, or -1

    @property
    def offsets(self) -> Ints:
        """How far it went along each arm: 1, -1 or 0."""
        return np.where(self.kept < 0, 0, 1 - 2 * self.kept)

    @property
    def walled(self) -> Bits:
        """Whether some probe found no finite value."""
        return np.asarray(np.isinf(self.probe_values).any(axis=(1, 2)))

    @property
    @np.errstate(invalid="ignore", over="ignore")
    def climbs(self) -> Floats:
        """How much worse each probe was than the point that it left."""
        return self.probe_values - self.centre_values[:, :, None]

    @property
    @np.errstate(over="ignore")
    def relief(self) -> Floats:
        """How much f varies within one step. It bounds what a finer search could still gain."""
        sizes = np.abs(self.climbs)
        total: Floats = np.where(sizes < np.inf, sizes, 0).max(axis=2).sum(axis=1)
        return total


def explore(
    problem: Problem, points: Floats, values: Floats, arms: Floats, *, both_sides: bool = False
) -> Exploration:
    """Along each arm in turn, probe forward and backward, and go on from the best point.

    Unless `both_sides`, the backward probe is made only where the forward one was no better.
    """
    count, axes, dims = arms.shape
    everyone = np.arange(count)
    probes = arms[:, :, None] * _SIDES
    probe_values = np.full((count, axes, 2), np.nan)
    centre_values, kept = np.empty((count, axes)), np.empty((count, axes), dtype=np.intp)
    for axis in range(axes):
        pair = probes[:, axis] = problem.clip(points[:, None] + probes[:, axis])
        tried = probe_values[:, axis]
        if both_sides:
            tried[:] = problem.evaluate(pair.reshape(-1, dims)).reshape(count, 2)
        else:
            new = (pair != points[:, None]).any(axis=2)  # a bound can clip a probe to nothing
            tried[new[:, 0], 0] = problem.evaluate(pair[new[:, 0], 0])
            back = new[:, 1] & ~(tried[:, 0] < values)
            tried[back, 1] = problem.evaluate(pair[back, 1])
        best = np.fmin(values, np.fmin(tried[:, 0], tried[:, 1]))
        better, side = best < values, (tried[:, 0] != best).astype(np.intp)
        centre_values[:, axis], kept[:, axis] = values, np.where(better, side, -1)
        points, values = np.where(better[:, None], pair[everyone, side], points), best
    return Exploration(points, values, probes, probe_values, centre_values, kept)
