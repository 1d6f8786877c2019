"""What the arrivals at the optima found say about the optima not found."""

import math

import numpy as np

from mpbil.core import Ints


def estimate_unseen(hits: Ints) -> float:
    """Chao's (1984) estimate of the optima never reached: once² / (2 · twice).

    It is a lower bound: an optimum that is far harder to reach than any found leaves no trace.
    One that was met only in passing counts as reached once. With no optimum it is NaN.

    >>> estimate_unseen(np.array([1, 1, 1, 1, 2, 2, 9])), estimate_unseen(np.array([3, 5]))
    (4.0, 0.0)
    """
    if not len(hits):
        return math.nan
    once, twice = int((hits <= 1).sum()), int((hits == 2).sum())
    return once**2 / (2 * max(twice, 1))


def evidence_in_words(hits: Ints, one: str, many: str) -> str:
    """The sentence for a result's message. `one` and `many` name what was found.

    >>> evidence_in_words(np.array([4, 7, 5]), "minimum", "minima")
    '3 minima, each reached at least 4 times.'
    >>> evidence_in_words(np.array([1, 1, 1, 1, 2, 2, 9]), "root", "roots")
    '7 roots, 4 of them reached only once: about 4 more may be missing.'
    """
    if not len(hits):
        return f"No {one} was found."
    fewest, once = max(int(hits.min()), 1), np.count_nonzero(hits <= 1)
    times = {1: "only once", 2: "twice"}.get(fewest, f"{fewest:,} times")
    if len(hits) == 1:
        return f"1 {one}, reached {times}."
    if not once:
        return f"{len(hits):,} {many}, each reached at least {times}."
    missing = math.ceil(estimate_unseen(hits))
    return (
        f"{len(hits):,} {many}, {once:,} of them reached only once: "
        f"about {missing:,} more may be missing."
    )
