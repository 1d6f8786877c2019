"""PBIL's operators. Each works on one vector of probabilities, or on one a row."""

import numpy as np
from numpy.typing import ArrayLike

from mpbil.binary._support.kernels import draws
from mpbil.core import Floats, Ints


def similarity(first: ArrayLike, second: ArrayLike) -> Floats:
    """The percent of equal bits (thesis 4.2.2). Its Table 2 has 3 of 7:

    >>> round(similarity([1, 0, 1, 1, 0, 1, 0], [0, 1, 1, 1, 0, 0, 1]))
    43
    """
    equal = np.equal(first, second)
    percent: Floats = equal.sum(axis=-1) * 100 / equal.shape[-1]
    return percent


def learn(p: ArrayLike, toward: ArrayLike, rate: float) -> Floats:
    """p ← (1 − α)p + αx (thesis 4.4). Creation and mutation are the same move.

    >>> learn(learn([0.5], [1], 0.1), [1], 0.1)
    array([0.595])
    """
    moved: Floats = np.multiply(p, 1.0 - rate) + np.multiply(toward, float(rate))
    return moved


def mutate(p: Floats, probability: float, shift: float, rng: np.random.Generator) -> Floats:
    """Move each position, with `probability`, toward a random bit (thesis 4.5)."""
    positions = (draws(p.size, rng) < round(probability * 65536)).nonzero()[0]
    mutated = p.flatten()
    mutated[positions] = learn(mutated[positions], rng.random(len(positions)) < 0.5, shift)
    return mutated.reshape(p.shape)


def select_winner(fitness: Floats, tournament: float) -> Ints:
    """The best of a random share of the samples (thesis 5.2).

    Samples are independent, so the first few are as random a choice as any.
    """
    contestants = max(1, round(tournament * fitness.shape[-1]))
    winners: Ints = fitness[..., :contestants].argmax(axis=-1)
    return winners
