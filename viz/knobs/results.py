"""The knobs of the results page."""

from mpbil.experiments.published import DISTANCES, LENGTHS, PAPER_RUNS, TARGET_COUNTS
from mpbil.experiments.subsets import RACES
from mpbil.experiments.trials import BINARY_METHODS
from mpbil.settings import Choice, Whole
from viz.knob import Knob, Typed, pick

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
# Knobs of the stages, with the values to try that the knob sweep_NAME starts at.
SWEPT = frozendict(
    creation_factor="40 45 50 55 60 65 70 80",
    learning_rate="0.02 0.05 0.1 0.2 0.4 0.6 0.9",
    elimination_threshold="0.5 0.6 0.7 0.8 0.9 1",
    generations="10 15 20 25 30 40 60",
    ga_sigma="0.05 0.15 0.25 0.35 0.5 0.7 0.9",
    improvisations="0 100 300 1000 3000 10000",
    kernel_width="0.005 0.01 0.02 0.05 0.1 0.2 0.5 1",
)
BUDGETS = ("20000", "50000", "100000", "200000", "500000", "1000000", "50000000")


KNOBS = (
    pick("section", "results", *SECTIONS),
    pick("algorithm", "results", *BINARY_METHODS),
    pick("cell_bits", "results", *map(str, LENGTHS)),
    pick("cell_targets", "results", *map(str, TARGET_COUNTS)),
    pick("cell_distance", "results", *map(str, DISTANCES)),
    Knob("cell_runs", "results", Whole(1, 50), 3),
    pick("paper_function", "results", *PAPER_RUNS),
    Knob("race", "results", Choice(tuple(RACES)), "many"),
    Knob("budget", "results", Choice(BUDGETS), "100000"),
    pick("reference", "results", *BINARY_METHODS),
    pick("swept", "results", *SWEPT),
    Knob("sweep_runs", "results", Whole(2, 30), 10),
    *(Knob(f"sweep_{key}", "results", Typed(200), values) for key, values in SWEPT.items()),
)
