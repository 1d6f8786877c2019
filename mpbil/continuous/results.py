"""What the algorithms return, and the words for why they stopped."""

from dataclasses import dataclass
from typing import Any, Literal

from mpbil.continuous._support.problem import BoxProblem
from mpbil.core import Floats, Result

type Shape = Literal["points", "curve", "plateau", "flat"]  # "curve" covers surfaces too

MESSAGES = {
    "improvisations": "Made all the improvisations.",
    "converged": "Every search shrank its step to the tolerance.",
    "no_new_minima": "The last rounds found no new global minimum.",
    "continuum": "The minima are not separate points: they form a curve or a plateau.",
    "flat": "The function looks flat: every point tried has the same value. If it has a narrow "
    "well somewhere, narrow the box.",
    "not_finite": "The function has no finite value at any point tried.",
    "unbounded": "The function runs off without end near the best point, as at a pole. If it has "
    "an optimum there, narrow the box.",
    "maxfev": "The evaluations that maxfev allows ran out before the search had finished.",
    "maxiter": "A search was still moving at its last iteration.",
    "unpolished": "A point that ended no search is lower than every minimum reached, so those are "
    "only local. Ask for more groups, or a smaller tolerance.",
    "coarse": "The box is so wide that the last step was too long to settle the value, or to tell "
    "close minima apart. Narrow the box around the best point, or lower the tolerance.",
    "underflow": "The best points are 0 only because the function is too small there for floats, "
    "so they are no minima. Narrow the box, or search the logarithm of the function.",
    "effort": "The default budget ran out before the search had finished; set maxfev to go on.",
    "infeasible": "No point was found that satisfies the constraints.",
    "running": "The run is still going.",
}
# A run succeeds if it has an answer and ended by one of these rules.
FINISHED = ("improvisations", "converged", "no_new_minima", "continuum")


@dataclass(frozen=True)
class HarmonyResult(Result):
    memory: Floats
    values: Floats


@dataclass(frozen=True)
class HookeJeevesResult(Result):
    ends: Floats  # where each start ended, in the order of x0
    end_values: Floats


@dataclass(frozen=True)
class MinimaResult(Result):
    xl_local: Floats  # the distinct lesser minima met on the way, best first
    funl_local: Floats
    shape: Shape


def summary(problem: BoxProblem, stop: str, nit: int, xl: Floats, funl: Floats) -> dict[str, Any]:
    """The fields that every `Result` has, with values in the user's own sign."""
    if not problem.found_finite:
        stop = stop if stop == "infeasible" else "not_finite"
    elif problem.looks_flat:
        stop, xl, funl = "flat", problem.best_point[None], problem.best_values
    elif stop == "unbounded":
        xl, funl = xl[:0], funl[:0]
    return {
        "x": problem.best_point,
        "fun": problem.sign * problem.best_value,
        "xl": xl,
        "funl": problem.sign * funl,
        "nfev": problem.nfev,
        "nit": nit,
        "success": len(xl) > 0 and stop in FINISHED,
        "stop": stop,
        "message": MESSAGES[stop],
    }
