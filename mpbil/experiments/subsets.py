"""The two fixed experiments of `mpbil reproduce`: the quick one, and the one that is shipped."""

from collections.abc import Collection
from functools import cache
from typing import Any

from mpbil.experiments.plans import grid, paper_runs
from mpbil.experiments.published import DATA
from mpbil.experiments.rows import Row
from mpbil.experiments.store import read_rows
from mpbil.experiments.trials import BINARY_METHODS, METHODS, MINIMA_METHODS, Cell, Options, Trial

MEASURED = DATA / "measured"

# The problems of the fair comparison, on which the methods run ten times.
RACES = {
    "few": Cell(100, 10, 5),
    "many": Cell(100, 100, 5),
    "uniform": Cell(100, 100, 5, "uniform"),
    "clustered": Cell(100, 100, 5, "clustered"),
    "long": Cell(500, 50, 30),
}
# Other readings of the paper, each one change from `minima_paper`; the last is its very words.
READINGS: dict[str, Options] = {
    "as_read": {},
    "eigengap": {"k": None},
    "random_centres": {"init": "random", "restarts": 1},
    "fiedler": {"cluster_on": "fiedler"},
    "no_pattern_moves": {"pattern_moves": False},
    "literal": {"init": "random", "restarts": 1, "cluster_on": "fiedler", "pattern_moves": False},
}
_QUICK_OF_SLOW: dict[str, Options] = {
    "ga_tuned": {"n_targets": 10, "min_distance": 5},
    "as_printed": {"n_targets": 10, "min_distance": 5, "runs": 1},
}
_NINE: Options = {"n_targets": (10, 50, 100), "min_distance": (5, 30, 50)}  # Tables 16 to 18


def quick(
    methods: Collection[str] = METHODS, layout: str = "spread", **changes: Any
) -> list[Trial]:
    """Six cells for a fast method, one for a slow one, and the paper's two functions.

    `changes` are keywords of `grid` and `paper_runs`: runs, seed and options.
    """
    trials = []
    for method in methods:
        if method in MINIMA_METHODS:
            trials += paper_runs(method, **{"runs": 10, **changes})
        else:
            part = _QUICK_OF_SLOW.get(method, {"n_targets": (10, 50, 100), "min_distance": (5, 30)})
            trials += grid(method, n_bits=100, layout=layout, **{**part, **changes})
    return trials


def shipped() -> list[Trial]:
    """What the results page shows. The slower a method, the fewer its cells."""
    broad = ("repaired", "ga_as_printed", "hill_climb")
    trials = [
        *grid("adaptive", runs=5),
        *grid(broad, n_bits=100),
        *grid(("ga_tuned", "ga_as_printed", "hill_climb"), **_NINE),
        *grid("repaired", n_bits=500, **_NINE),
        *grid("repaired", n_bits=1000, runs=2, **_NINE),
        *grid("as_printed", n_bits=100, runs=2, **_NINE),
        *paper_runs(MINIMA_METHODS),
    ]
    for n_bits in (500, 1000):
        for n_targets, distance in ((10, 50), (50, 30), (100, 5)):
            trials += _runs("as_printed", Cell(n_bits, n_targets, distance), 2)
    for method in BINARY_METHODS:
        for name, cell in RACES.items():
            if method != "as_printed" or name in ("few", "many"):
                trials += _runs(method, cell, 10)
    for options in READINGS.values():
        trials += paper_runs(options=options)
    return list(dict.fromkeys(trials))


@cache
def shipped_rows(method: str) -> list[Row]:
    return read_rows(MEASURED, [method])


def _runs(method: str, cell: Cell, runs: int) -> list[Trial]:
    return grid(method, runs=runs, **vars(cell))
