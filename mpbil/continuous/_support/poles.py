"""Whether the lowest point met is a minimum at all, or the edge of a pole such as 1/x has."""

import numpy as np

from mpbil.continuous._support.problem import Problem

_RADII = np.array([1e-5, 1e-7, 1e-9, 1e-11])  # in widths of the box
_OVERFLOWING = -1e307


@np.errstate(over="ignore", invalid="ignore")
def falls_without_end(problem: Problem, spread: float) -> bool:
    """Toward a minimum, each closer look gains less than the last. Toward a pole it does not."""
    point, best = problem.best_point, problem.best_value
    directions = np.concatenate([np.diag(problem.width), -np.diag(problem.width)])
    values = np.array([problem.evaluate(problem.clip(point + r * directions)) for r in _RADII])
    gains = values[:-1] - values[1:]
    steady = (gains[0] > 0) & (gains[1:] > 0.95 * gains[:-1]).all(axis=0)
    deep = values[0] - best > 0.01 * spread  # rounding noise can be steady by chance
    inside = np.tile((problem.low < point) & (point < problem.high), 2)  # a bound ends the fall
    return best < _OVERFLOWING or bool((steady & deep & inside).any())
