"""Two ways up for a population that learns: a PBIL model, and mixing by linked groups of bits."""

import numpy as np
lazy from scipy.cluster import hierarchy

from mpbil.binary._support.kernels import sample
from mpbil.binary.adaptive.memory import Memory
from mpbil.binary.operators import learn
from mpbil.core import Bits, Floats

LEARNING_RATE = 0.5
PATIENCE = 10  # generations in which a model's elite does not rise
MAX_MIXED_BITS = 2000  # the tree of groups takes n_bits² of memory


def evolve_model(
    memory: Memory, elite: Bits, values: Floats, rng: np.random.Generator
) -> tuple[Bits, Floats]:
    """PBIL whose vector learns from the best distinct strings that it has drawn.

    Returns those that tie for first place.
    """
    size, margin = len(elite), 0.5 / elite.shape[1]
    p: Floats = elite.mean(axis=0)
    idle = 0
    while idle < PATIENCE:
        samples = sample(p.clip(margin, 1 - margin), 2 * size, rng)
        pool, fitness = np.vstack([samples, elite]), np.append(memory(samples), values)
        distinct = np.array([*dict(zip(memory.keys(pool), range(len(pool)), strict=True)).values()])
        kept = distinct[np.argsort(-fitness[distinct], kind="stable")[:size]]
        idle = 0 if fitness[kept[-1]] > values.min() else idle + 1
        elite, values = pool[kept], fitness[kept]
        p = learn(p, elite.mean(axis=0), LEARNING_RATE)
    return elite[values == values[0]], values[values == values[0]]


def mix(
    memory: Memory, strings: Bits, values: Floats, rng: np.random.Generator
) -> tuple[Bits, Floats]:
    """Thierens and Bosman's optimal mixing: copy a group of bits from a donor, unless it harms."""
    strings, values, count = strings.copy(), values.copy(), len(strings)
    while True:
        before = values.copy()
        winners = rng.integers(count, size=(2, count)).max(axis=0)
        donors = strings[np.argsort(values, kind="stable")[winners]]
        for group in rng.permutation(linked_groups(donors)):
            trials = np.where(group, donors[rng.integers(count, size=count)], strings)
            tried = memory(trials)
            np.copyto(strings, trials, where=(tried >= values)[:, None])
            np.maximum(values, tried, out=values)
        if (values > before).sum() <= count // 8 and values.max() == before.max():
            return strings, values


def linked_groups(strings: Bits) -> Bits:
    """A mask for each cluster of the bits, which are joined in order of their correlation."""
    count, n_bits = strings.shape
    columns = strings.astype(float)
    ones = columns.sum(axis=0)
    variance = np.maximum(ones * (count - ones), 1)
    covariance = count * (columns.T @ columns) - np.outer(ones, ones)
    unlike = 1 - covariance**2 / np.outer(variance, variance)
    tree = hierarchy.linkage(unlike[np.triu_indices(n_bits, 1)], "average")
    groups = np.eye(2 * n_bits - 1, n_bits, dtype=bool)
    for row, pair in enumerate(tree[:, :2].astype(int).tolist(), start=n_bits):
        groups[row] = groups[pair[0]] | groups[pair[1]]
    return groups[n_bits:-1]
