"""From the archive to the result, with the evidence in words."""

import math
from dataclasses import replace

import numpy as np

from mpbil.continuous.adaptive.archive import MinimaArchive
from mpbil.continuous.adaptive.examine import NOISE_BAND
from mpbil.continuous.results import MinimaResult, summary
from mpbil.evidence import estimate_unseen, evidence_in_words

_ENOUGH = "By the time that maxfev was spent, no new global minimum had turned up for long."
_UNPOLISHED = "No search ended at the best point, so it may not be a minimum."
_NOISY = "The function has noise of about {:.1g}, so values within {:.1g} count as equal."
_ROUNDING = 1e-9  # of the size of f: less noise than this, unless it is random, needs no word


def report(archive: MinimaArchive, stop: str, enough: bool, rounds: int) -> MinimaResult:
    problem, tally, shape = archive.ground.problem, archive.tally(), archive.shape
    count, polished = tally.n_global, archive.holds(problem.best_value)
    xl, funl = tally.points[:count], tally.values[:count]
    hits, found_at = tally.hits[:count], tally.found_at[:count]
    if not polished:  # The lowest point met is still the answer, and all the minima are lesser.
        count, kept = 0, slice(int(problem.found_finite))
        xl, funl = problem.best_point[None][kept], problem.best_values[kept]
        hits, found_at = np.array([0])[kept], np.array([problem.best_at])[kept]
    sure = archive.sure[archive.listed] & (stop != "unbounded")
    sure[:count] = False
    facts = summary(problem, stop, rounds, xl, funl)
    result = MinimaResult(
        **facts,
        xl_local=tally.points[sure],
        funl_local=problem.sign * tally.values[sure],
        shape="flat" if facts["stop"] == "flat" else shape,
        found_at=found_at[: len(facts["xl"])],
        hits=hits[: len(facts["xl"])],
    )
    if result.stop != stop or stop in ("flat", "unbounded", "infeasible", "underflow"):
        return result

    sentences = [_ENOUGH if enough and stop == "maxfev" else result.message]
    counted = polished and shape == "points"
    if counted:
        sentences.insert(0, evidence_in_words(hits, "minimum", "minima"))
    if not polished:
        sentences.append(_UNPOLISHED)
    if archive.random or archive.noise > _ROUNDING * max(archive.spread, abs(problem.best_value)):
        sentences.append(_NOISY.format(archive.noise / NOISE_BAND, archive.noise))
    message = " ".join(sentences)
    if problem.sign < 0:
        message = message.replace("minimum", "maximum").replace("minima", "maxima")
    unseen = estimate_unseen(hits) if counted else math.nan
    return replace(result, success=enough, message=message, unseen=unseen)
