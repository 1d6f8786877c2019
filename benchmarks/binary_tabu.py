"""Plain tabu search (Glover, 1989), the peer of the adaptive search on bit problems."""

import numpy as np

from benchmarks.binary_problems import Case

TENURE = 10  # a flipped bit stays put for a tenth of n_bits, plus 1 to this many, iterations
RESTART = 20  # iterations for each bit with no gain, after which it starts from a random string


def tabu_search(case: Case, maxfev: int, seed: int) -> tuple[int, int]:
    """How many optima it meets, and the evaluation of the last, or `maxfev` if it misses one.

    It takes the best flip that is not tabu, or that beats its record. It is stopped from outside.
    """
    rng, n_bits = np.random.default_rng(seed), case.n_bits
    flips, missing = np.eye(n_bits, dtype=bool), set(map(bytes, case.optima))
    level, idle = case.optimum - 1e-9, RESTART * n_bits
    for iteration in range(maxfev // n_bits):
        if idle >= RESTART * n_bits:
            string, free_at, record = rng.random(n_bits) < 0.5, np.zeros(n_bits), -np.inf
        neighbours = string ^ flips
        values = np.asarray(case.fitness(neighbours), dtype=float)
        for bit in np.flatnonzero(values >= level):
            missing.discard(bytes(neighbours[bit]))
            if not missing:
                return len(case.optima), iteration * n_bits + int(bit) + 1
        allowed = (free_at <= iteration) | (values > record)
        order = rng.permutation(np.flatnonzero(allowed) if allowed.any() else n_bits)
        bit = order[values[order].argmax()]
        string, free_at[bit] = neighbours[bit], iteration + n_bits // 10 + 2 + rng.integers(TENURE)
        record, idle = max(record, values[bit]), 0 if values[bit] > record else idle + 1
    return len(case.optima) - len(missing), maxfev
