"""Model creation (thesis 4.2): strings that are unlike the earlier founders found models."""

import numpy as np

from mpbil.binary.kernels import hamming, pack, sample
from mpbil.core import Bits, Floats, Ints


def first_population(kind: str, count: int, n_bits: int, rng: np.random.Generator) -> Bits:
    """Strings of "fair" bits, or each with its own density of ones ("uniform_density")."""
    density = np.full(count, 0.5) if kind == "fair" else rng.random(count)
    return sample(density[:, None], n_bits, rng)[:, :, 0]


def better_half_mean(population: Bits, fitness: Floats) -> Floats:
    better_half = np.argsort(-fitness, kind="stable")[: max(1, len(population) // 2)]
    mean: Floats = population[better_half].mean(axis=0)
    return mean


def choose_founders(
    ranked: Bits, creation_factor: float, compare_with: str, max_models: int
) -> tuple[Bits, Floats, Ints]:
    """Go down a ranked population, admitting each string whose similarity is below Fc.

    Returns which strings were admitted; and for each string, its similarity to the closest
    earlier founder that it was compared with, and that founder's row.
    """
    count, n_bits = ranked.shape
    words = pack(ranked)
    founded = np.zeros(count, dtype=bool)
    similarity = np.zeros(count)
    closest = np.full(count, -1)
    row = 0
    for _ in range(max_models):
        founded[row] = True
        later = slice(row + 1, None)
        percent = (n_bits - hamming(words[:, [row]], words[:, later])[0]) * 100.0 / n_bits
        replaces = (percent > similarity[later]) | (row == 0 or compare_with == "last")
        similarity[later][replaces] = percent[replaces]
        closest[later][replaces] = row
        admitted = np.flatnonzero(similarity[later] < creation_factor)
        if not len(admitted):
            break
        row += 1 + int(admitted[0])
    return founded, similarity, closest
