"""Repeated seeded runs, their statistics, and the published tables to set them beside."""

from mpbil.experiments.export import summary_record, to_csv
from mpbil.experiments.measure import run_trial
from mpbil.experiments.plans import grid, paper_runs, sweep
from mpbil.experiments.rows import Row
from mpbil.experiments.runner import run_experiment
from mpbil.experiments.statistics import Estimate, Summary, found_within, paired_test, summarise
from mpbil.experiments.store import read_rows
from mpbil.experiments.subsets import shipped_rows
from mpbil.experiments.trials import METHODS, Cell, Trial

__all__ = [
    "METHODS",
    "Cell",
    "Estimate",
    "Row",
    "Summary",
    "Trial",
    "found_within",
    "grid",
    "paired_test",
    "paper_runs",
    "read_rows",
    "run_experiment",
    "run_trial",
    "shipped_rows",
    "summarise",
    "summary_record",
    "sweep",
    "to_csv",
]
