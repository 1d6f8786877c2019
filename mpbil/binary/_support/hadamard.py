"""Strings that are half their length apart, where random draws cannot place them.

Any two rows of a Hadamard matrix of order n differ in exactly n/2 places. With their complements
they make 2n strings, which is the most that Plotkin's bound allows.
"""

import numpy as np

from mpbil.core import Bits

_MAX_ORDER = 2048


def hadamard_code(
    n_targets: int, n_bits: int, distance: int, rng: np.random.Generator
) -> Bits | None:
    """`n_targets` strings at least `distance` apart, or None if no matrix here gives them."""
    for order in range(4, min(2 * n_bits + 4, _MAX_ORDER + 1), 4):
        # All 2n strings; or the n rows alone, which can drop the column that they all share.
        for size, width in ((2 * order, order), (order, order - 1)):
            copies, rest = divmod(n_bits, width)
            reach = copies * order // 2 + max(0, order // 2 - (width - rest))
            if size >= n_targets and reach >= distance and (rows := hadamard(order)) is not None:
                rows = rows == rows[:, :1]
                code = np.vstack([rows, ~rows])[rng.permutation(size)[:n_targets], -width:]
                masked: Bits = code[:, rng.permutation(n_bits) % width] ^ (rng.random(n_bits) < 0.5)
                return masked
    return None


def hadamard(order: int) -> Bits | None:
    """A Hadamard matrix (True for +1) by Paley's or Sylvester's construction, if one applies."""
    if order == 1:
        return np.ones((1, 1), dtype=bool)
    if order % 4 == 0 and (squares := _square_differences(order - 1)) is not None:  # Paley I
        return np.pad(squares, (1, 0), constant_values=True)
    if order % 8 == 4 and (squares := _square_differences(order // 2 - 1)) is not None:  # Paley II
        signs = np.pad(squares, (1, 0), constant_values=True)
        diagonal = np.eye(len(signs), dtype=bool)
        return np.block(
            [[signs | diagonal, signs & ~diagonal], [signs & ~diagonal, ~signs & ~diagonal]]
        )
    if order % 2 == 0 and (half := hadamard(order // 2)) is not None:  # Sylvester
        return np.block([[half, half], [half, ~half]])
    return None


def _square_differences(size: int) -> Bits | None:
    """Whether a − b is a nonzero square in the field of `size` = p or p² elements, else None."""
    prime = next(factor for factor in range(2, size + 2) if size % factor == 0 or size == 1)
    if size not in (prime, prime * prime):
        return None
    is_square = np.zeros(prime, dtype=bool)
    is_square[np.arange(1, prime) ** 2 % prime] = True
    high, low = np.divmod(np.arange(size), prime)
    real, root = low[:, None] - low, high[:, None] - high
    # GF(p²) is the numbers a + b√r, for a non-square r. One is a square when a² − rb² is.
    non_square = 1 + int(is_square[1:].argmin())
    norm = real if size == prime else real**2 - non_square * root**2
    squares: Bits = is_square[norm % prime]
    return squares
