"""The adaptive bit search beside the `gomea` package, which is restarted at each optimum.

    python -m benchmarks.binary_gomea PYTHON   # an interpreter that has gomea, such as a 3.11

GOMEA is told the optimum's value, and is stopped from outside once it has met every optimum.
"""

import struct
import subprocess
import sys
from pathlib import Path

import numpy as np

from benchmarks.binary_problems import HELD_OUT, Case
from benchmarks.binary_search import SEEDS
from benchmarks.tables import row
from mpbil import multi_pbil

BUDGET = 100_000
NAMES = (
    "3-SAT, 50 variables",
    "spin glass, 8 × 8",
    "max-cut, 50 nodes",
    "NK landscape, 48 bits",
    "HIFF, 64 bits",
    "traps, 10 × 5",
    "knapsack, 50",
)


def gomea_finds(python: str, case: Case, seed: int) -> list[int]:
    """The evaluation that first met each optimum."""
    worker = Path(__file__).with_name("gomea_worker.py")
    command = [python, str(worker), *map(str, (case.n_bits, case.optimum - 1e-9, seed))]
    missing, finds, pipe = set(map(bytes, case.optima)), [], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child:
        assert child.stdin and child.stdout
        for evaluation in range(1, BUDGET + 1):
            if (string := child.stdout.read(case.n_bits)) in missing:
                missing.remove(string)
                finds.append(evaluation)
            if not missing:
                break
            value = np.asarray(case.fitness(np.frombuffer(string, bool).reshape(1, case.n_bits)))
            child.stdin.write(struct.pack("d", value.item()))
            child.stdin.flush()
        child.kill()
    return finds


def cells(finds: list[int], case: Case) -> tuple[object, ...]:
    first = f"{min(finds):,}" if finds else "–"
    return len(finds), first, f"{max(finds):,}" if len(finds) == len(case.optima) else "–"


if __name__ == "__main__":
    row(
        "Problem", "Optima", "We found", "First at", "Last at", "GOMEA found", "First at", "Last at"
    )
    for name in NAMES:
        case = HELD_OUT[name](SEEDS.start)
        result = multi_pbil(
            case.fitness, case.n_bits, optimum=case.optimum, maxfev=BUDGET, rng=SEEDS.start
        )
        theirs = gomea_finds(sys.argv[1], case, SEEDS.start)
        row(name, len(case.optima), *cells(result.found_at.tolist(), case), *cells(theirs, case))
