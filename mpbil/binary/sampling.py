"""One generation's samples of many models, a few models at a time: all would not fit in memory."""

from typing import NamedTuple

import numpy as np

from mpbil.binary._support.kernels import CACHE_WORDS, blocks, nearest_distance, pack, sample
from mpbil.binary._support.objective import Objective
from mpbil.binary.operators import tournament
from mpbil.binary.settings import MultiPbilSettings
from mpbil.core import Bits, Floats


class Draw(NamedTuple):
    """What is kept of each model's samples."""

    winners: Bits
    winner_fitness: Floats
    losers: Bits
    best: Bits  # which is not the winner if it took no part in the tournament
    best_fitness: Floats
    explained: Floats  # the share of the samples, under that rule of elimination only
    known: int  # optima that were found before these samples


def sample_and_select(
    objective: Objective, p: Floats, settings: MultiPbilSettings, rng: np.random.Generator
) -> Draw:
    known, parts = len(objective.found), []
    for models in blocks(len(p), 16 * CACHE_WORDS // (settings.samples * objective.n_bits)):
        samples = sample(p[models], settings.samples, rng)
        strings = samples.reshape(-1, objective.n_bits)
        fitness = objective(strings).reshape(samples.shape[:2])
        rows = np.arange(len(samples))
        winner, loser = tournament(fitness, settings.tournament)
        chosen = rows, np.array([winner, loser, fitness.argmax(axis=1)])
        (winners, losers, best), values = samples[chosen], fitness[chosen]
        explained = np.zeros(len(rows))
        if settings.elimination == "explained" and len(objective.found):
            explained = (fitness == _predicted(objective, strings).reshape(fitness.shape)).mean(1)
        parts.append((winners, values[0], losers, best, values[2], explained))
    joined = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
    return Draw._make([*joined, known])


def _predicted(objective: Objective, strings: Bits) -> Floats:
    """Each string's match with the nearest found optimum.

    One that scores higher than this must be nearer to a target that is still missing.
    """
    return objective.best - nearest_distance(pack(strings), pack(objective.found))
