"""The operators of the sharing GA (thesis 2.1)."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from mpbil.binary._support.kernels import between, sample
from mpbil.binary.settings import GaSettings
from mpbil.core import Bits, Floats, Ints
from mpbil.errors import InputError
from mpbil.rules import Rule, apply_rule, check_rule

type Crowding = Callable[[Ints], Floats]


def niche_counts(distances: Ints, radius: float) -> Floats:
    """Σⱼ sh(dᵢⱼ), with sh(d) = max(0, 1 − d/radius), in bits. Each string counts itself.

    >>> niche_counts(np.array([[0, 2], [2, 0]]), radius=8)
    array([1.75, 1.75])
    """
    radius = max(radius, 1)  # up to one bit, only clones share
    near = distances < math.ceil(radius)
    total = (distances * near).sum(axis=1, dtype=np.uint32)
    counts: Floats = near.view(np.uint8).sum(axis=1, dtype=np.uint16) - total / radius
    return counts


def sharing_weights(rule: Rule | None, sigma: float, n_bits: int) -> Floats:
    """sh(d) for each distance from 0 to `n_bits`. A rule gets d and σ as shares of the bits.

    >>> sharing_weights(None, 0.5, 4)
    array([1. , 0.5, 0. , 0. , 0. ])
    """
    sigma = max(sigma, 1 / n_bits)  # up to one bit, only clones share
    distances = np.arange(n_bits + 1) / n_bits
    if rule is None:
        return np.maximum(0, 1 - distances / sigma)
    call = partial(check_rule("sharing", rule, "distance", "sigma"), distances, sigma)
    weights = apply_rule("sharing", call, distances.shape, low=0)
    if weights[0] == 0:
        raise InputError(
            "rule_no_self",
            "The rule sharing returned 0 at distance 0, so fitness could be divided by zero. "
            "Each string counts itself: give distance 0 a weight above 0.",
        )
    return weights


def crowding_rule(rule: Rule | None, sigma: float, n_bits: int) -> Crowding:
    """From a table of distances in bits to niche counts, by the triangle or a caller's own rule."""
    if rule is None:
        return partial(niche_counts, radius=sigma * n_bits)
    weights = sharing_weights(rule, sigma, n_bits)
    return lambda distances: weights[distances].sum(axis=1)


def shared_fitness(merit: Floats, counts: Floats, beta: float) -> Floats:
    """F^β / niche count, times the constant that keeps it on the scale of F.

    >>> shared_fitness(np.array([100.0, 60.0]), np.array([10.0, 1.0]), beta=1)
    array([10., 60.])
    """
    top = merit.max() or 1.0
    shared: Floats = top * (merit / top) ** beta / counts
    return shared


def select_parents(shared: Floats, settings: GaSettings, rng: np.random.Generator) -> Ints:
    """Choose as many parents as there are individuals."""
    count = len(shared)
    if settings.selection == "tournament":
        contestants = rng.integers(count, size=(count, settings.tournament_size))
        winners: Ints = contestants[np.arange(count), shared[contestants].argmax(axis=1)]
        return winners
    wheel = np.cumsum(shared / shared.max() if shared.any() else np.ones(count))
    if settings.selection == "roulette":
        pointers = rng.random(count)
    else:  # stochastic universal sampling: one spin, and evenly spaced pointers
        pointers = (rng.random() + np.arange(count)) / count
    parents: Ints = np.searchsorted(wheel[:-1], pointers * wheel[-1], side="right")
    return parents


def choose_mates(parents: Ints, distances: Ints, candidates: int, rng: np.random.Generator) -> Ints:
    """For each parent, the nearest of some other parents, passing over its clones if it can."""
    count = len(parents)
    suitors = parents.take(rng.integers(count, size=(count, candidates), dtype=np.int32))
    apart = distances.take(parents[:, None] * len(distances) + suitors)
    apart = (apart - 1).view(f"u{apart.itemsize}")  # A clone's 0 wraps round to the farthest.
    mates: Ints = suitors[np.arange(count), apart.argmin(axis=1)]
    return mates


def crossover(parents: Bits, mates: Bits, crossed: Bits, rng: np.random.Generator) -> Bits:
    """One child a pair, by one-point, two-point or uniform crossover, weighted 1:1:2 (Table 5)."""
    count, n_bits = parents.shape
    kind = rng.integers(4, size=count)
    cuts = rng.integers(1, max(n_bits, 2), size=(2, count), dtype=np.int16)
    cuts[1, kind == 0] = n_bits
    from_mate = between(cuts[0], cuts[1], n_bits)
    uniform = kind >= 2
    from_mate[uniform] = sample(np.full(n_bits, 0.5), int(uniform.sum()), rng)
    from_mate[~crossed] = False
    children: Bits = parents ^ ((parents ^ mates) & from_mate)
    return children


def flip_bits(children: Bits, share: float, probability: float, rng: np.random.Generator) -> Bits:
    """Mutate about `share` of the children, flipping each of their bits with `probability`."""
    rows = np.flatnonzero(rng.random(len(children)) < share)
    mutated = children.copy()
    mutated[rows] ^= sample(np.full(children.shape[1], probability), len(rows), rng)
    return mutated
