"""Model creation (thesis 4.2): strings that are unlike the earlier founders found models."""

import numpy as np
from numpy.typing import ArrayLike

from mpbil.binary._support.kernels import hamming, pack, sample, similarity_lookup
from mpbil.binary._support.objective import Objective
from mpbil.binary.operators import learn
from mpbil.binary.settings import MultiPbilSettings
from mpbil.binary.steps import Creation
from mpbil.binary.targets import as_bits
from mpbil.core import Bits, Floats, Ints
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
    return Creation(1, ranked, fitness, *facts, objective.found, objective.nfev)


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


def draw_scouts(peaks: Bits, count: int, rng: np.random.Generator) -> Bits:
    """Strings to look for unknown hills: half are random, and half lie among neighbouring peaks.

    Random strings seldom fall on a hill that is hemmed in by others; blurred mixtures of those do.
    """
    n_peaks, n_bits = peaks.shape
    kind = np.arange(count) % (4 if n_peaks else 2)
    scouts = np.empty((count, n_bits), dtype=bool)
    for index, name in enumerate(("fair", "uniform_density")):
        scouts[kind == index] = first_population(name, int((kind == index).sum()), n_bits, rng)
    if n_mixed := int((kind >= 2).sum()):
        words = pack(peaks)
        first = rng.integers(n_peaks, size=n_mixed)
        by_distance = np.argsort(hamming(words[:, first], words), axis=1, kind="stable")
        # Ranks 1, 2 to 3, 4 to 7, ... are equally likely: near neighbours are favoured.
        ranks = np.minimum(n_peaks ** rng.random((2, n_mixed)), n_peaks - 1).astype(int)
        second, third = by_distance[np.arange(n_mixed), ranks]
        dice = rng.integers(3, size=(n_mixed, n_bits), dtype=np.uint8)
        mixed = (
            (peaks[first] & (dice == 0))
            | (peaks[second] & (dice == 1))
            | (peaks[third] & (dice == 2))
        )
        blur = sample(rng.random((n_mixed, 1)) / 2, n_bits, rng)[:, :, 0]
        scouts[kind >= 2] = mixed ^ blur
    return scouts


def better_half_mean(population: Bits, fitness: Floats) -> Floats:
    better_half = np.argsort(-fitness, kind="stable")[: max(1, len(population) // 2)]
    mean: Floats = population[better_half].mean(axis=0)
    return mean


def choose_founders(
    ranked: Bits,
    creation_factor: float,
    compare_with: str,
    max_models: int,
    eligible: int | None = None,
) -> tuple[Bits, Floats, Ints]:
    """Go down a ranked population, admitting each string whose similarity is below Fc.

    Only the first `eligible` strings can be admitted. Returns which were; and for each string,
    its similarity to the closest earlier founder that it was compared with, and that founder's row.
    """
    count, n_bits = ranked.shape
    words = pack(ranked)
    founded = np.zeros(count, dtype=bool)
    similarity = np.zeros(count)
    closest = np.full(count, -1)
    row = 0
    eligible = count if eligible is None else eligible
    for _ in range(min(max_models, eligible)):
        founded[row] = True
        later = slice(row + 1, None)
        percent = (float(n_bits) - hamming(words[:, [row]], words[:, later])[0]) * 100 / n_bits
        replaces = (percent > similarity[later]) | (row == 0 or compare_with == "last")
        similarity[later][replaces] = percent[replaces]
        closest[later][replaces] = row
        admitted = np.flatnonzero(similarity[row + 1 : eligible] < creation_factor)
        if not len(admitted):
            break
        row += 1 + int(admitted[0])
    return founded, similarity, closest
