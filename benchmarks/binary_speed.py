"""Time whole runs of the binary engine beside its peers, and weigh thesis-sized runs.

python -m benchmarks.binary_speed           # microseconds of CPU an evaluation, one thread
python -m benchmarks.binary_speed --memory  # peak resident memory, a process for each run
"""

import argparse
import multiprocessing
import resource
import time
from collections.abc import Callable
from functools import partial

from threadpoolctl import threadpool_limits

from mpbil import binary
from mpbil.core import Result

type Run = Callable[[], int | Result]

MODELS = 100


def microseconds(run: Run) -> float:
    """CPU time an evaluation, from the fastest of as many runs as fit in two seconds."""
    times, deadline = [], time.process_time() + 2
    while (start := time.process_time()) < deadline:
        outcome = run()
        nfev = outcome if isinstance(outcome, int) else outcome.nfev
        times.append((time.process_time() - start) / nfev * 1e6)
    return min(times)


def speed() -> None:
    from benchmarks import binary_peers as peers  # DEAP would add to the memory figures

    print("| Ours | Peer | Bits | Ours, µs | Peer, µs | Ratio |\n|---|---|--:|--:|--:|--:|")
    for n_bits in (100, 1000):
        targets = binary.simulate_targets(100, n_bits, 5, rng=0)
        # The plain loop's cost an evaluation is level, so its first 100 generations tell it.
        settings = binary.MultiPbilSettings(generations=100, population=MODELS)
        loop = partial(peers.textbook_multi_pbil, targets.bits, settings)
        compare(
            "Multi-PBIL, `repaired`",
            n_bits,
            partial(
                binary.multi_pbil,
                targets,
                n_bits,
                preset="repaired",
                population=MODELS,
                optimum=n_bits,
                rng=0,
            ),
            {
                "numpy, all models at once": partial(loop, 500),
                "numpy, blocks that fit the cache": partial(loop, 1000 // n_bits),
            },
        )
        compare(
            "PBIL",
            n_bits,
            partial(binary.pbil, targets, n_bits, generations=200, rng=0),
            {"DEAP": partial(peers.deap_pbil, targets.bits, binary.PbilSettings(generations=200))},
        )
        compare(
            "Sharing GA, `as_printed`",
            n_bits,
            partial(binary.sharing_ga, targets, n_bits, preset="as_printed", rng=0),
            {"DEAP": partial(peers.deap_sharing_ga, targets.bits, binary.GaSettings())},
        )


def compare(name: str, n_bits: int, ours: Run, others: dict[str, Run]) -> None:
    our_time = microseconds(ours)
    for peer, run in others.items():
        peer_time = microseconds(run)
        times = f"{our_time:.2f} | {peer_time:.2f} | {peer_time / our_time:.1f}"
        print(f"| {name} | {peer} | {n_bits} | {times} |", flush=True)


def weigh(method: str, preset: str) -> str:
    targets = binary.simulate_targets(100, 1000, 5, rng=0)
    result = getattr(binary, method)(targets, 1000, preset=preset, optimum=1000, rng=0)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts in kB
    figures = f"{result.nfev:,} | {len(result.xl)} | {time.process_time():.1f} | {megabytes:.0f}"
    return f"| `{method}` | `{preset}` | {figures} |"


def memory() -> None:
    print(
        "| Method | Preset | Evaluations | Found | CPU, s | Peak, MB |\n|---|---|--:|--:|--:|--:|"
    )
    runs = [("multi_pbil", preset) for preset in ("adaptive", "repaired", "as_printed")]
    runs += [("sharing_ga", preset) for preset in ("tuned", "as_printed")]
    for run in runs:
        with multiprocessing.get_context("spawn").Pool(1, threadpool_limits, (1,)) as pool:
            print(pool.apply(weigh, run), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memory", action="store_true")
    with threadpool_limits(1):
        memory() if parser.parse_args().memory else speed()
