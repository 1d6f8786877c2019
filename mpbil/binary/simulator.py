"""The target simulator (thesis 5.1 and 5.3): N strings of L bits, every two at least D apart."""

import math
from collections.abc import Callable

import numpy as np

from mpbil.binary._support.hadamard import hadamard_code
from mpbil.binary._support.kernels import hamming, pack, sample
from mpbil.binary._support.limits import MAX_TARGETS, check_bits, check_cells
from mpbil.binary.targets import TargetSet
from mpbil.core import Bits, Ints, Seed, make_rng
from mpbil.errors import InputError, check_choice, check_whole

LAYOUTS = ("spread", "uniform", "clustered")

# A layout gives up after this much work on candidates that fail. It is counted, not timed, so
# that a seed gives the same targets on any machine. A unit is about a nanosecond.
_PATIENCE = 4 * 10**8


def simulate_targets(
    n_targets: int, n_bits: int, min_distance: int, layout: str = "spread", rng: Seed = None
) -> TargetSet:
    """Make a problem. Its `construction` is the layout, or "hadamard" where the layout stalled.

    spread: the count of ones is uniform from `min_distance` to `n_bits`, and the second target is
    exactly `min_distance` from the first. uniform: fair bits, repaired where two are too close.
    clustered: each target is exactly `min_distance` from an earlier one.

    >>> simulate_targets(10, 100, 5, rng=0).statistics.min_distance
    5
    >>> simulate_targets(100, 100, 50, rng=0).construction
    'hadamard'
    """
    n_targets = check_whole("n_targets", n_targets, 1, MAX_TARGETS)
    n_bits = check_bits(n_bits)
    distance = check_whole("min_distance", min_distance, 1, n_bits)
    check_cells("n_targets", n_targets, n_bits)
    check_choice("layout", layout, LAYOUTS)
    # A stream of its own: a search given the same seed would otherwise draw these very strings.
    generator = make_rng(rng).spawn(1)[0]
    if n_targets > (most := most_targets(n_bits, distance)):
        raise InputError(
            "targets_impossible",
            "No {n_targets} strings of {n_bits} bits can all be {min_distance} bits apart: at most "
            "{most} can. Use fewer targets, more bits or a smaller min_distance.",
            n_targets=n_targets,
            n_bits=n_bits,
            min_distance=distance,
            most=most,
        )
    placed = place_targets(_PROPOSALS[layout], n_targets, n_bits, distance, generator)
    if len(placed) == n_targets:
        return TargetSet(placed, layout)
    code = hadamard_code(n_targets, n_bits, distance, generator)
    if code is None:
        raise InputError(
            "targets_unmet",
            "Only {placed} of {n_targets} targets of {n_bits} bits could be placed {min_distance} "
            "bits apart. Use fewer targets, more bits or a smaller min_distance.",
            placed=len(placed),
            n_targets=n_targets,
            n_bits=n_bits,
            min_distance=distance,
        )
    return TargetSet(code, "hadamard")


def most_targets(n_bits: int, distance: int) -> int:
    """An upper bound on the strings that can be `distance` apart: Plotkin's or Hamming's."""
    if distance % 2:  # a parity bit makes the distance even, and changes nothing else
        n_bits, distance = n_bits + 1, distance + 1
    if 2 * distance > n_bits:
        return 2 * (distance // (2 * distance - n_bits))
    plotkin: int = 4 * distance * 2 ** (n_bits - 2 * distance)
    if n_bits > 1000:  # Hamming's bound is then slow to compute, and far above any request
        return plotkin
    ball = sum(math.comb(n_bits - 1, radius) for radius in range(distance // 2))
    return min(plotkin, (1 << (n_bits - 1)) // ball)


# (targets placed, the last candidates, distance, rng) -> as many new candidates
Proposal = Callable[[Bits, Bits, int, np.random.Generator], Bits]


def place_targets(
    propose: Proposal, n_targets: int, n_bits: int, distance: int, rng: np.random.Generator
) -> Bits:
    """Add targets one by one, each the first candidate that is far enough from the others."""
    bits = np.zeros((n_targets, n_bits), dtype=bool)
    words = pack(bits)
    wasted = 0
    for count in range(n_targets):
        candidates = sample(np.full(n_bits, 0.5), 1, rng)
        while True:
            candidates = propose(bits[:count], candidates, distance, rng)  # line: draw
            fits = (hamming(pack(candidates), words[:, :count]) >= distance).all(axis=1)
            if fits.any():  # line: apart
                break
            wasted += 10**5 + len(candidates) * (30 * n_bits + 4 * count * len(words))
            if wasted > _PATIENCE:
                return bits[:count]
            if len(candidates) < 64:
                candidates = np.tile(candidates, (2, 1))
        bits[count] = candidates[fits.argmax()]
        words[:, [count]] = pack(bits[[count]])
    return bits


def _spread(placed: Bits, last: Bits, distance: int, rng: np.random.Generator) -> Bits:
    if len(placed) == 1:
        return _clustered(placed, last, distance, rng)
    count, n_bits = last.shape
    return _with_ones(rng.integers(distance, n_bits + 1, size=(count,)), n_bits, rng)


def _uniform(placed: Bits, last: Bits, distance: int, rng: np.random.Generator) -> Bits:
    """Repair as in 5.1: flip random bits shared with the nearest target, until it is far enough."""
    if len(last) == 1:  # the first attempt, which has not failed yet
        return last
    distances = hamming(pack(last), pack(placed))
    missing = distance - distances.min(axis=1).astype(int)
    repaired = last.copy()
    for row in np.flatnonzero(missing > 0):
        shared = np.flatnonzero(last[row] == placed[distances[row].argmin()])
        repaired[row, rng.permutation(shared)[: missing[row]]] ^= True
    return repaired


def _clustered(placed: Bits, last: Bits, distance: int, rng: np.random.Generator) -> Bits:
    if len(placed) == 0:
        return last
    count, n_bits = last.shape
    parents = placed[rng.integers(len(placed), size=count)]
    children: Bits = parents ^ _with_ones(np.full(count, distance), n_bits, rng)
    return children


def _with_ones(ones: Ints, n_bits: int, rng: np.random.Generator) -> Bits:
    return rng.permuted(np.arange(n_bits) < ones[:, None], axis=1)


_PROPOSALS: dict[str, Proposal] = {"spread": _spread, "uniform": _uniform, "clustered": _clustered}
