"""The figures that the two sources print. data/published/README.md credits them."""

import csv
from functools import cache
from pathlib import Path
from typing import Any

from mpbil.experiments.trials import METHODS, Cell

DATA = Path(__file__).with_name("data")

LENGTHS = (100, 500, 1000)
TARGET_COUNTS = tuple(range(10, 101, 10))
DISTANCES = (5, 10, 20, 30, 40, 50)
MODELS = {100: 327, 500: 211, 1000: 170}  # thesis 5.4: the mean count with Fc = 80, by length
Z_LIMIT = -1.65  # Tables 22 to 27 reject below it
PAPER_RUNS = {  # the paper, section 5
    "cross_in_tray": {"memory_size": 100, "improvisations": 300, "k": 4},
    "parsopoulos": {"memory_size": 400, "improvisations": 500, "k": 12},
}
_SUCCESS_TABLES = {"multi_pbil": "multi_pbil_success", "sharing_ga": "sharing_ga_success"}


@cache
def table(name: str) -> list[dict[str, Any]]:
    """The rows of data/published/NAME.csv, with numbers as numbers."""
    with (DATA / "published" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return [{key: _value(text) for key, text in row.items()} for row in csv.DictReader(file)]


@cache
def by_cell(name: str) -> dict[Cell, dict[str, Any]]:
    return {Cell(row["bits"], row["targets"], row["min_distance"]): row for row in table(name)}


def success(method: str, cell: Cell) -> float | None:
    """The thesis's percent for its own Multi-PBIL, or its own GA, whichever the method is like."""
    name = _SUCCESS_TABLES.get(METHODS[method].optimiser)
    row = by_cell(name).get(cell) if name else None
    return row["success_percent"] if row else None


def evaluations(method: str, cell: Cell) -> int | None:
    """What the thesis's settings allow: 500 strings for 200 generations, in each model."""
    if success(method, cell) is None:
        return None
    return 500 * 200 * (MODELS[cell.n_bits] if METHODS[method].optimiser == "multi_pbil" else 1)


def seconds_per_model(cell: Cell) -> float | None:
    seconds = {(row["bits"], row["targets"]): row["seconds"] for row in table("seconds_per_model")}
    return seconds.get((cell.n_bits, cell.n_targets))


def eliminated_percent(cell: Cell) -> list[float] | None:
    row = by_cell("eliminated_percent").get(cell)
    return [value for key, value in row.items() if key.startswith("gen_")] if row else None


def sigma(cell: Cell) -> float | None:
    """The niche radius of Tables 19 to 21, which depends on the length and the count alone."""
    row = by_cell("sharing_ga_success").get(Cell(cell.n_bits, cell.n_targets, DISTANCES[0]))
    return row["sigma_share"] if row else None


def _value(text: str) -> float | str:
    if text[0].isalpha():
        return text
    return int(text) if text.isdigit() else float(text)
