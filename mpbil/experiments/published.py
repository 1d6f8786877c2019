"""The figures that the two sources print. data/published/README.md credits them."""

import csv
from functools import cache
from pathlib import Path
from typing import NamedTuple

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


class TargetFigures(NamedTuple):
    """Tables 6 to 14, under the thesis's names."""

    DMi: float
    DMa: float
    Med: float
    DP: float


class ZTest(NamedTuple):
    Med: float
    sample_mean: float
    DP: float
    z: float


class PaperRow(NamedTuple):
    reference: tuple[float, float]
    answer: tuple[float, float]
    error: float  # relative


@cache
def _table(name: str) -> list[dict[str, str]]:
    with (DATA / "published" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@cache
def _by_cell(name: str, *columns: str) -> dict[Cell, tuple[float, ...]]:
    """A table with no column of distances holds for them all."""
    return {
        Cell(int(row["bits"]), int(row["targets"]), distance): _numbers(row, *columns)
        for row in _table(name)
        for distance in DISTANCES
        if int(row.get("min_distance", distance)) == distance
    }


def _numbers(row: dict[str, str], *columns: str) -> tuple[float, ...]:
    return tuple(float(row[column]) for column in columns)


def _figure(name: str, column: str, cell: Cell) -> float | None:
    return _by_cell(name, column).get(cell, [None])[0]


def success(method: str, cell: Cell) -> float | None:
    """The thesis's percent for its own Multi-PBIL, or its own GA, whichever the method is like."""
    name = _SUCCESS_TABLES.get(METHODS[method].optimiser)
    return _figure(name, "success_percent", cell) if name else None


def evaluations(method: str, cell: Cell) -> int | None:
    """What the thesis's settings allow: 500 strings for 200 generations, in each model."""
    if success(method, cell) is None:
        return None
    return 500 * 200 * (MODELS[cell.n_bits] if METHODS[method].optimiser == "multi_pbil" else 1)


def seconds_per_model(cell: Cell) -> float | None:
    return _figure("seconds_per_model", "seconds", cell)


def eliminated_percent(cell: Cell) -> tuple[float, ...] | None:
    quarters = "gen_1_50", "gen_51_100", "gen_101_150", "gen_151_200"
    return _by_cell("eliminated_percent", *quarters).get(cell)


def sigma(cell: Cell) -> float | None:
    """The niche radius of Tables 19 to 21, which depends on the length and the count alone."""
    like = Cell(cell.n_bits, cell.n_targets, DISTANCES[0])
    return _figure("sharing_ga_success", "sigma_share", like)


def target_figures(cell: Cell) -> TargetFigures | None:
    figures = _by_cell("multi_pbil_success", *TargetFigures._fields).get(cell)
    return TargetFigures(*figures) if figures else None


@cache
def z_tests() -> dict[Cell, ZTest]:
    return {cell: ZTest(*row) for cell, row in _by_cell("z_tests", *ZTest._fields).items()}


def solutions(function: str) -> list[PaperRow]:
    """The paper's Table 1 or 2."""
    columns = "ref_x1", "ref_x2", "found_x1", "found_x2", "relative_error"
    rows = [
        _numbers(r, *columns) for r in _table("pipeline_solutions") if r["function"] == function
    ]
    return [PaperRow((x1, x2), (y1, y2), error) for x1, x2, y1, y2, error in rows]
