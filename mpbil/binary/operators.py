"""PBIL's operators. Each works on one vector of probabilities, or on one a row."""

import inspect
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from mpbil.binary._support.kernels import draws
from mpbil.core import Bits, Floats, Ints
from mpbil.rules import Rule, apply_rule, check_rule

type Update = Callable[[Floats, Bits, Bits, float], Floats]  # p, winner, loser, α


def similarity(first: ArrayLike, second: ArrayLike) -> Floats:
    """The percent of equal bits (thesis 4.2.2). Its Table 2 has 3 of 7:

    >>> round(similarity([1, 0, 1, 1, 0, 1, 0], [0, 1, 1, 1, 0, 0, 1]))
    43
    """
    equal = np.asarray(first) == np.asarray(second)
    percent: Floats = equal.sum(axis=-1) * 100 / equal.shape[-1]
    return percent


def learn(p: ArrayLike, toward: ArrayLike, rate: float) -> Floats:
    """p ← (1 − α)p + αx (thesis 4.4). Creation and mutation are the same move.

    >>> learn(learn([0.5], [1], 0.1), [1], 0.1)
    array([0.595])
    """
    moved: Floats = np.asarray(p) * (1.0 - rate) + np.asarray(toward) * float(rate)
    return moved


def mutate(p: Floats, probability: float, shift: float, rng: np.random.Generator) -> Floats:
    """Move each position, with `probability`, toward a random bit (thesis 4.5)."""
    positions = (draws(p.size, rng) < round(probability * 65536)).nonzero()[0]
    mutated = p.flatten()
    mutated[positions] = learn(mutated[positions], rng.random(len(positions)) < 0.5, shift)
    return mutated.reshape(p.shape)


def tournament(fitness: Floats, share: float) -> tuple[Ints, Ints]:
    """The best and the worst of a random share of the samples (thesis 5.2).

    Samples are independent, so the first few are as random a choice as any.
    """
    contestants = fitness[..., : max(1, round(share * fitness.shape[-1]))]
    return contestants.argmax(axis=-1), contestants.argmin(axis=-1)


def update_rule(rule: Rule | None) -> Update:
    """The thesis's update, or a caller's own, which sees one model at a time as floats."""
    if rule is None:
        return lambda p, winner, _, alpha: learn(p, winner, alpha)
    # A rule that names `loser` takes it wherever it likes, so then all four go by name.
    by_name = callable(rule) and "loser" in inspect.signature(rule).parameters
    if by_name:
        check_rule("update", rule, p=..., winner=..., alpha=..., loser=...)
    else:
        check_rule("update", rule, "p", "winner", "alpha")

    def update_one(p: Floats, winner: Floats, loser: Floats, alpha: float) -> Floats:
        if by_name:
            call = partial(rule, p=p, winner=winner, alpha=alpha, loser=loser)
        else:
            call = partial(rule, p, winner, alpha)
        return apply_rule("update", call, p.shape, 0, 1)

    def update(p: Floats, winner: Bits, loser: Bits, alpha: float) -> Floats:
        # Copies, since a rule may write on its arguments.
        models = np.stack([p, winner, loser], axis=-2).reshape(-1, 3, p.shape[-1])
        return np.reshape([update_one(old, x, y, alpha) for old, x, y in models], p.shape)

    return update
