"""Two ways up for strings that each go alone: climbing and annealing."""

import numpy as np

from mpbil.binary._support.limits import MAX_CELLS
from mpbil.binary.adaptive.memory import Memory
from mpbil.core import Bits, Floats

CHUNKS = 8  # a climb tries this share of the bits at a time
# The share of harmful flips that annealing takes: HOT at first, and COLD / sweeps at last
HOT, COLD = 0.08, 0.04
MOST = 0.75
_LOSSES = 512  # enough to set a temperature by


def climb(
    memory: Memory, strings: Bits, values: Floats, rng: np.random.Generator
) -> tuple[Bits, Floats]:
    """Go up until no flip helps. Each string leaps by all the good flips of a chunk of bits."""
    strings, values = strings.copy(), values.copy()
    count, n_bits = strings.shape
    n_chunks = min(n_bits, max(CHUNKS, 4 * count * n_bits**2 // MAX_CELLS))
    chunks = np.array_split(rng.permutation(n_bits), n_chunks)
    idle, turn = np.zeros(count, dtype=int), 0
    while len(rows := np.flatnonzero(idle < n_chunks)):
        bits, turn = chunks[turn % n_chunks], turn + 1
        trials = np.repeat(strings[rows, None], len(bits), axis=1)
        trials[:, np.arange(len(bits)), bits] ^= True
        flipped = memory(trials.reshape(-1, n_bits)).reshape(len(rows), -1)
        gains = flipped > values[rows, None]
        idle[rows] += 1
        if len(up := np.flatnonzero(gains.any(axis=1))):
            rising, best = rows[up], flipped[up].argmax(axis=1)
            leaps = strings[rising]
            leaps[:, bits] ^= gains[up]
            leapt, stepped = memory(leaps), flipped[up, best]
            strings[rising] = np.where((leapt >= stepped)[:, None], leaps, trials[up, best])
            values[rising], idle[rising] = np.maximum(leapt, stepped), 0
    return strings, values


@np.errstate(invalid="ignore", over="ignore")  # a loss between infinite values is NaN, and taken
def anneal(
    memory: Memory, strings: Bits, values: Floats, sweeps: int, rng: np.random.Generator
) -> tuple[Bits, Floats]:
    """Metropolis chains. The losses of each sweep set the next one's temperature.

    When most chains hold equally many ones, a constraint probably fixes that number and no single
    flip can help. Most turns then exchange a one for a zero.
    """
    strings, values = strings.copy(), values.copy()
    count, n_bits = strings.shape
    heat = 0.0
    for share in [*np.geomspace(HOT, COLD / sweeps, sweeps), 0]:
        exchanging = np.bincount(strings.sum(axis=1)).max() >= MOST * count
        allowances = heat * rng.standard_exponential((n_bits, count))
        losses = np.empty((n_bits, count))
        for turn, bit in enumerate(rng.permutation(n_bits).tolist()):
            trials = strings.copy()
            if exchanging and rng.random() < MOST:
                unlike = (strings != strings[:, [bit]]) * rng.random(strings.shape)
                trials[np.arange(count), unlike.argmax(axis=1)] = strings[:, bit]
            trials[:, bit] = ~strings[:, bit]
            tried = memory(trials)
            taken = ~(np.subtract(values, tried, out=losses[turn]) > allowances[turn])
            np.copyto(strings, trials, where=taken[:, None])
            np.copyto(values, tried, where=taken)
        heat = _heat(losses, share)
    return strings, values


def _heat(losses: Floats, share: float) -> float:
    """The temperature at which `share` of these losses would be taken."""
    losses = np.sort(losses[(losses > 0) & (losses < np.inf)][-_LOSSES:])
    if not len(losses):
        return 0.0
    unit, heats = losses[int(share * len(losses))], np.geomspace(1 / 12, 2, 24)
    taken = np.exp(-(losses / unit) / heats[:, None]).mean(axis=1)
    return float(unit * np.interp(share, taken, heats))
