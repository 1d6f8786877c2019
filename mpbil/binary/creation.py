"""Model creation (thesis 4.2): strings that are unlike the earlier founders found models."""

import numpy as np
from numpy.typing import ArrayLike

from mpbil.binary._support.kernels import sample, similarity_lookup
from mpbil.binary._support.objective import Objective
from mpbil.binary.operators import learn
from mpbil.binary.settings import MultiPbilSettings
from mpbil.binary.steps import Creation
from mpbil.binary.targets import as_bits
from mpbil.core import Bits, Floats
from mpbil.errors import InputError


def create_models(
    objective: Objective, settings: MultiPbilSettings, x0: Bits | None, rng: np.random.Generator
) -> Creation:
    size, n_bits = min(settings.population, objective.remaining), objective.n_bits
    strings = first_population(settings.first_population, size, n_bits, rng, x0)  # line: draw
    ranked, fitness = best_first(strings, objective(strings))  # line: rank
    mean = ranked[: max(1, size // 2)].mean(axis=0)  # of the better half

    similarities = similarity_lookup(ranked)
    founded = np.arange(size) == 0  # line: first
    similarity, closest = np.zeros(size), np.full(size, -1)
    for candidate in range(1, size):  # line: each
        founders = founded.nonzero()[0]
        judges = founders if settings.compare_with == "every" else founders[-1:]
        percents = similarities(candidate, judges)  # line: compare
        similarity[candidate], closest[candidate] = percents.max(), judges[percents.argmax()]
        if similarity[candidate] < settings.creation_factor:  # line: test
            founded[candidate] = len(founders) < settings.max_models  # line: admit

    p = learn(ranked[founded], mean, settings.initial_blend)  # line: blend
    facts = founded, similarity, closest, np.arange(len(p)), p, mean
    return Creation(ranked, fitness, *facts, objective.found, objective.nfev)


def first_population(
    kind: str, count: int, n_bits: int, rng: np.random.Generator, x0: Bits | None = None
) -> Bits:
    """Strings of "fair" bits, or each with its own density of ones ("uniform_density").

    The rows of `x0` take the first places.
    """
    density = np.full(count, 0.5) if kind == "fair" else rng.random(count)
    strings = sample(density[:, None], n_bits, rng)[:, :, 0]
    if x0 is not None:
        strings[: len(x0)] = x0[:count]
    return strings


def read_starts(x0: ArrayLike | None, n_bits: int, name: str, places: int) -> Bits | None:
    """The keyword `x0` as rows of bits, of which the setting `name` has room for `places`."""
    if x0 is None:
        return None
    starts = np.atleast_2d(as_bits("x0", x0))
    if starts.shape[1] != n_bits or len(starts) > places:
        raise InputError(
            "starts_shape",
            "x0 is {count} × {length} bits. It must be strings of n_bits = {n_bits} bits, and no "
            "more of them than {name} = {places}.",
            count=len(starts),
            length=starts.shape[1],
            n_bits=n_bits,
            name=name,
            places=places,
        )
    return starts


def best_first(strings: Bits, fitness: Floats) -> tuple[Bits, Floats]:
    order = np.argsort(-fitness, kind="stable")
    return strings[order], fitness[order]
