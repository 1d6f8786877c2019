"""What a search for roots or best fits returns."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mpbil.continuous.adaptive.equations.search import Search
from mpbil.core import Bits, Result
from mpbil.evidence import estimate_unseen, evidence_in_words

MESSAGES = {
    "no_new_solutions": "The last two thirds of the starts found nothing new.",
    "continuum": "The {many} include a curve or a surface, of which {sample} points are listed.",
    "no_root": "The system seems to have none in the box: {starts:,} descents ended elsewhere, "
    "and the lowest sum of squares was {lowest:.3g}.",
    "flat": "The residuals look flat: they are the same at every point tried. If they vary in a "
    "small region, narrow the box.",
    "not_finite": "The residuals are not finite at any point tried.",
    "maxfev": "The evaluations that maxfev allows ran out before the search had finished.",
    "effort": "The search had not finished at the default budget; set maxfev to go on.",
}


@dataclass(frozen=True)
class SolutionsResult(Result):
    """`fun` and `funl` are sums of squares. Separate solutions come first in `xl`."""

    shape: Literal["points", "curve"]  # "curve" covers surfaces and regions too
    on_curve: Bits  # for each row of `xl`: whether it is only a sample of a curve


def report(search: Search) -> SolutionsResult:
    system, archive = search.system, search.archive
    separate = sorted(archive.separate, key=lambda solution: solution.value)
    listed = separate + sorted(archive.curve, key=lambda solution: solution.value)
    hits = np.array([solution.hits for solution in listed], dtype=int)
    xl = np.reshape([solution.point for solution in listed], (len(listed), system.dims))
    one, many = ("best fit", "best fits") if system.is_fit else ("root", "roots")
    stop = _stop(search)
    facts = {"many": many, "sample": len(archive.curve), "starts": search.nit}
    sentences = [MESSAGES[stop].format(**facts, lowest=system.best_value)]
    if archive.curve and stop != "continuum":
        sentences.insert(0, MESSAGES["continuum"].format(**facts))
    if separate or not (archive.curve or stop == "flat"):
        apart = "separate " * bool(archive.curve)
        sentences.insert(0, evidence_in_words(hits[: len(separate)], apart + one, apart + many))
    is_listed_best = listed and not archive.is_beaten
    return SolutionsResult(
        x=system.in_full(xl[0] if is_listed_best else system.best_point).copy(),
        fun=listed[0].value if is_listed_best else system.best_value,
        xl=system.in_full(xl),
        funl=np.array([solution.value for solution in listed]),
        nfev=system.nfev,
        nit=search.nit,
        success=stop in ("no_new_solutions", "continuum"),
        stop=stop,
        message=" ".join(sentences),
        shape="curve" if archive.curve else "points",
        on_curve=np.arange(len(listed)) >= len(separate),
        found_at=np.array([solution.found_at for solution in listed], dtype=int),
        hits=hits,
        unseen=math.inf if archive.curve else estimate_unseen(hits),
    )


def _stop(search: Search) -> str:
    system, archive = search.system, search.archive
    if not search.is_convinced:
        return "maxfev" if system.has_budget else "effort"
    if archive.curve:
        return "continuum"
    if archive.separate:
        return "no_new_solutions"
    if not system.has_been_finite:
        return "not_finite"
    return "flat" if system.looks_flat else "no_root"
