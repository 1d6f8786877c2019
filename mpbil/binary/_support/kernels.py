"""The fast loops: drawing strings, and counting the bits in which strings differ.

All of it is integer arithmetic, so a seed gives the same run on every machine.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from mpbil.core import Bits, Floats, Ints

type Words = NDArray[np.uint64]

CACHE_WORDS = 2**15  # 64-bit words of scratch that stay in the processor's cache

# Once glibc has freed a block of this size, it reuses the memory of smaller ones. Until then it
# returns each temporary array to the system, and page faults take a third of a run.
np.empty(2**22, dtype=np.uint8)


def blocks(count: int, size: int) -> Iterator[slice]:
    """Cut range(count) into slices of `size`, or of 1 if `size` is 0."""
    size = max(size, 1)
    for start in range(0, count, size):
        yield slice(start, min(start + size, count))


def draws(count: int, rng: np.random.Generator) -> NDArray[np.uint16]:
    """Random numbers below 65536, four from each word of the generator."""
    source = rng.bit_generator
    if isinstance(source, np.random.MT19937):  # its raw words have only 32 bits
        return rng.integers(65536, size=count, dtype=np.uint16)
    return source.random_raw(-(-count // 4)).astype("<u8", copy=False).view("<u2")[:count]


def sample(p: Floats, count: int, rng: np.random.Generator) -> Bits:
    """Draw `count` strings from each vector: (..., n_bits) gives (..., count, n_bits).

    A bit costs 16 random bits instead of 64, so probabilities are rounded to 1/65536.
    """
    thresholds = np.rint(p * 65536)[..., None, :]
    numbers = draws(count * p.size, rng).reshape(*p.shape[:-1], count, p.shape[-1])
    if thresholds.max(initial=0) < 65536:
        return numbers < thresholds.astype(np.uint16)
    return numbers < thresholds.astype(np.uint32)  # slower, but it holds p = 1


def between(first: Ints, second: Ints, n_bits: int) -> Bits:
    """For each pair of cuts, a row that is true from one cut up to the other."""
    tails = np.lib.stride_tricks.sliding_window_view(np.arange(2 * n_bits) >= n_bits, n_bits)[::-1]
    mask: Bits = tails[first] ^ tails[second]
    return mask


def pack(strings: Bits) -> Words:
    """Put 64 bits in a word: (strings, n_bits) gives (words, strings)."""
    count, n_bits = strings.shape
    n_words = -(-n_bits // 64)
    if n_bits % 8:
        padded = np.zeros((count, 64 * n_words), dtype=bool)
        padded[:, :n_bits] = strings
        packed = np.packbits(padded)
    else:  # whole bytes can be padded after packing, when they are an eighth of the size
        packed = np.zeros((count, 8 * n_words), dtype=np.uint8)
        packed[:, : n_bits // 8] = np.packbits(strings).reshape(count, n_bits // 8)
    return packed.view(np.uint64).reshape(count, n_words).T.copy()


def hamming(first: Words, second: Words) -> Ints:
    """The distance from each packed string of `first` (rows) to each of `second` (columns).

    The type is the narrowest that fits, which is unsigned: mind subtractions.
    """
    dtype = _distance_type(first)
    distances = np.empty((first.shape[1], second.shape[1]), dtype)
    for rows in blocks(len(distances), 8 * CACHE_WORDS // max(second.size, 1)):
        differing = _outer_xor(first[:, rows], second)
        np.add.reduce(np.bitwise_count(differing), axis=0, dtype=dtype, out=distances[rows])
    return distances


def pairwise(strings: Words) -> Ints:
    """`hamming(strings, strings)`, at about half the cost."""
    count = strings.shape[1]
    distances = np.empty((count, count), _distance_type(strings))
    for rows in blocks(count, 64):
        distances[rows, : rows.stop] = block = hamming(strings[:, rows], strings[:, : rows.stop])
        distances[: rows.stop, rows] = block.T
    return distances


def similarity_lookup(strings: Bits) -> Callable[[int, Ints], Floats]:
    """A function for the percent of bits that one of these strings shares with some others."""
    distances, n_bits = pairwise(pack(strings)), strings.shape[1]
    percents = np.arange(n_bits, -1, -1) * 100 / n_bits
    return lambda row, others: percents.take(distances[row].take(others))


def _distance_type(strings: Words) -> type[np.unsignedinteger]:
    return np.uint8 if len(strings) < 4 else np.uint16


def _outer_xor(first: Words, second: Words) -> Words:
    if not 128 <= second.shape[1] < 4096:
        return first[:, :, None] ^ second[:, None, :]
    with np.errstate():  # restores the buffer size
        np.setbufsize(128)  # numpy would copy rows of this length to a buffer, at thrice the cost
        return first[:, :, None] ^ second[:, None, :]


def nearest_distance(strings: Words, targets: Words) -> Ints:
    """The distance from each packed string to the nearest packed target."""
    (n_words, count), n_targets = strings.shape, targets.shape[1]
    worth_skipping = n_words >= 4 and n_targets >= 32 and count >= 32
    search = _by_leaders if worth_skipping else _by_all
    nearest = np.empty(count, dtype=np.int64)
    for part in blocks(count, 32 * CACHE_WORDS // n_targets):
        nearest[part] = search(strings[:, part], targets)
    return nearest


def _by_all(strings: Words, targets: Words) -> Ints:
    nearest: Ints = np.minimum.reduce(hamming(targets, strings), axis=0)
    return nearest


def _by_leaders(strings: Words, targets: Words) -> Ints:
    """Skip the targets that cannot be nearest. A model's samples come in a run, and are alike.

    Only the first string of a run, its leader, meets every target. A string r bits from its
    leader is at least d − r from a target that is d from the leader.
    """
    leads = np.ones(strings.shape[1], dtype=bool)
    leads[1:] = _paired(strings[:, 1:], strings[:, :-1]) > 8 * len(strings)  # an eighth of the bits
    run = leads.cumsum() - 1
    if 2 * run[-1] > len(run):
        return _by_all(strings, targets)
    leaders = strings.compress(leads, axis=1)
    table = hamming(leaders, targets)
    first_choice = table.argmin(axis=1)
    nearest = _paired(strings, targets.take(first_choice[run], axis=1))
    table[np.arange(len(table)), first_choice] = np.iinfo(table.dtype).max
    reach = nearest + _paired(strings, leaders.take(run, axis=1))
    rivals = np.flatnonzero(table.take(run, axis=0) < reach[:, None])
    if 4 * len(rivals) > len(run) * targets.shape[1]:
        return _by_all(strings, targets)
    for part in blocks(len(rivals), CACHE_WORDS // len(strings)):
        rows, columns = np.divmod(rivals[part], targets.shape[1])
        distances = _paired(strings.take(rows, axis=1), targets.take(columns, axis=1))
        np.minimum.at(nearest, rows, distances)
    return nearest


def _paired(first: Words, second: Words) -> Ints:
    distances: Ints = np.add.reduce(np.bitwise_count(first ^ second), axis=0, dtype=np.uint16)
    return distances


def overlap(p: Floats, strings: Bits) -> Floats:
    """The dot product of each vector of probabilities with each string.

    On a grid of 2**-36 every partial sum is exact, whatever order BLAS adds them in.
    """
    products: Floats = np.rint(p * 2.0**36) @ strings.T.astype(float)
    return products / 2.0**36
