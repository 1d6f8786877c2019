"""The settings of the results page. Like all others, their names are the keys of links."""

from dataclasses import dataclass
from typing import Any

from mpbil.experiments.published import DISTANCES, LENGTHS, PAPER_RUNS, TARGET_COUNTS
from mpbil.experiments.subsets import RACES
from mpbil.experiments.trials import BINARY_METHODS
from viz.knob import choice, setting, typed

SECTIONS = (
    "overview",
    "success",
    "target_sets",
    "models",
    "z_tests",
    "paper",
    "comparison",
    "sweep",
    "departures",
)
# Knobs of the stages. The values to try for each are in the field sweep_NAME.
SWEPT = (
    "creation_factor",
    "learning_rate",
    "elimination_threshold",
    "generations",
    "ga_sigma",
    "improvisations",
    "kernel_width",
)
BUDGETS = ("20000", "50000", "100000", "200000", "500000", "1000000", "50000000")


def _values(default: str) -> Any:
    return typed("results", r".*", 200, default)


@dataclass(frozen=True)
class ResultsSettings:
    section: str = choice("results", *SECTIONS)
    algorithm: str = choice("results", *BINARY_METHODS)
    cell_bits: str = choice("results", *map(str, LENGTHS))
    cell_targets: str = choice("results", *map(str, TARGET_COUNTS))
    cell_distance: str = choice("results", *map(str, DISTANCES))
    cell_runs: int = setting(3, "results", 1, 50)
    paper_function: str = choice("results", *PAPER_RUNS)
    race: str = setting("many", "results", options=tuple(RACES))
    budget: str = setting("100000", "results", options=BUDGETS)
    reference: str = choice("results", *BINARY_METHODS)

    swept: str = choice("results", *SWEPT)
    sweep_runs: int = setting(10, "results", 2, 30)
    sweep_creation_factor: str = _values("40 45 50 55 60 65 70 80")
    sweep_learning_rate: str = _values("0.02 0.05 0.1 0.2 0.4 0.6 0.9")
    sweep_elimination_threshold: str = _values("0.5 0.6 0.7 0.8 0.9 1")
    sweep_generations: str = _values("10 15 20 25 30 40 60")
    sweep_ga_sigma: str = _values("0.05 0.15 0.25 0.35 0.5 0.7 0.9")
    sweep_improvisations: str = _values("0 100 300 1000 3000 10000")
    sweep_kernel_width: str = _values("0.005 0.01 0.02 0.05 0.1 0.2 0.5 1")
