"""All the optima of a typed formula or fitness, as the library's defaults find them."""

import mpbil
from mpbil.continuous import MinimaResult
from mpbil.core import Result
from mpbil.inputs import BitFormula, Formula
from viz.runs.cache import shared, watch
from viz.runs.gallery import BIT_BUDGET

_USUAL_COST = 20_000  # evaluations at which the progress bar is half way


@shared
def minima_of(
    formula: Formula, bounds: tuple[tuple[float, float], ...], maximise: bool, seed: int
) -> MinimaResult:
    steps = mpbil.find_minima_steps(formula, bounds, maximise=maximise, vectorized=True, rng=seed)
    return watch(steps, lambda _: None, _share_done)


@shared
def optima_of(fitness: BitFormula, seed: int) -> Result:
    steps = mpbil.multi_pbil_steps(fitness, fitness.n_bits, maxfev=BIT_BUDGET, rng=seed)
    return watch(steps, lambda _: None, _share_done)


def _share_done(step: object) -> float:
    spent: int = getattr(step, "nfev", 0)
    return spent / (spent + _USUAL_COST)
