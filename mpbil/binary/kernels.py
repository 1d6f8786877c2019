"""The fast loops: drawing strings, and counting the bits in which strings differ.

All of it is integer arithmetic, so a seed gives the same run on every machine.
"""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from mpbil.core import Bits, Floats, Ints

Words: TypeAlias = NDArray[np.uint64]

CACHE_WORDS = 2**15  # 64-bit words of scratch that stay in the processor's cache


def blocks(count: int, size: int) -> Iterator[slice]:
    """Cut range(count) into slices of `size`, or of 1 if `size` is 0."""
    size = max(size, 1)
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def sample(p: Floats, count: int, rng: np.random.Generator) -> Bits:
    """Draw `count` strings from each vector: (..., n_bits) gives (..., count, n_bits).

    A bit costs 16 random bits instead of 64, so probabilities are rounded to 1/65536.
    """
    p = p[..., None, :]
    shape = (*p.shape[:-2], count, p.shape[-1])
    size = count * p.size
    words = rng.integers(2**64, size=-(-size // 4), dtype=np.uint64)
    draws = words.astype("<u8", copy=False).view("<u2")[:size].reshape(shape)
    thresholds = np.rint(p * 65536)
    strings: Bits = draws < np.minimum(thresholds, 65535).astype(np.uint16)
    certain = thresholds > 65535
    if certain.any():
        strings |= certain
    return strings


def pack(strings: Bits) -> Words:
    """Put 64 bits in a word: (strings, n_bits) gives (words, strings)."""
    count, n_bits = strings.shape
    padded = np.zeros((count, -(-n_bits // 64) * 64), dtype=bool)
    padded[:, :n_bits] = strings
    words = np.packbits(padded).view(np.uint64).reshape(count, padded.shape[1] // 64)
    return np.ascontiguousarray(words.T)


def hamming(first: Words, second: Words) -> NDArray[np.uint16]:
    """The distance from each packed string of `first` (rows) to each of `second` (columns)."""
    distances = np.empty((first.shape[1], second.shape[1]), dtype=np.uint16)
    for rows in blocks(len(distances), 2 * CACHE_WORDS // max(second.size, 1)):
        differing = np.bitwise_count(first[:, rows, None] ^ second[:, None, :])
        differing.sum(axis=0, dtype=np.uint16, out=distances[rows])
    return distances


def nearest_distance(strings: Words, targets: Words) -> Ints:
    """The distance from each packed string to the nearest packed target."""
    nearest = np.empty(strings.shape[1], dtype=np.int64)
    for rows in blocks(len(nearest), 16 * CACHE_WORDS // targets.shape[1]):
        nearest[rows] = hamming(targets, strings[:, rows]).min(axis=0)
    return nearest


def overlap(p: Floats, strings: Bits) -> Floats:
    """The dot product of each vector of probabilities with each string.

    On a grid of 2**-36 every partial sum is exact, whatever order BLAS adds them in.
    """
    products: Floats = np.rint(p * 2.0**36) @ strings.T.astype(float)
    return products / 2.0**36
