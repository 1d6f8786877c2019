"""The thesis's other tables: its target sets, its models and its Z tests."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from mpbil.experiments import METHODS, Cell, Estimate, Row, Summary, published
from mpbil.experiments.statistics import z_score
from viz.results import ByCell, method_name, of_method, say
from viz.results.plot import PUBLISHED, Plot, Ruler, Series, method_style
from viz.results.table import Entry, Joined, Tabular, given, if_measured, ours, part_of, theirs

PRESETS = ("repaired", "as_printed")  # those that run the thesis's loop
Z_GAP = 0.1  # beyond what the rounding of the printed inputs explains
_STATISTICS = ("closest_pair", "farthest_pair", "mean_distance", "mean_ones", "ones_error")
_QUARTERS = (1, 2, 3, 4)


def target_sets(grid: ByCell, cell: Cell) -> list[Row]:
    """A row for each seed. Any method's will do, since a seed gives them all the same targets."""
    rows = {r.trial.seed: r for m in METHODS if (m, cell) in grid for r in grid[m, cell].rows}
    return [rows[seed] for seed in sorted(rows)]


def target_table(grid: ByCell, cells: Sequence[Cell]) -> Tabular:
    rows = []
    for cell in cells:
        source, sets, count = (
            published.target_figures(cell),
            target_sets(grid, cell),
            cell.n_targets,
        )
        tight = any(row.construction == "hadamard" for row in sets)
        means = {name: fmean(getattr(row, name) for row in sets) for name in _STATISTICS if sets}
        rows.append([
            given("targets", count, note=say("target_sets.hadamard") if tight else None),
            given("distance", cell.min_distance),
            given("ceiling", cell.n_bits * count / (2 * max(1, count - 1)), ".1f"),
            *(theirs(name, getattr(source, name, None)) for name in ("DMi", "DMa", "Med", "DP")),
            *(if_measured(name, means.get(name), ".1f") for name in _STATISTICS),
        ])  # fmt: skip
    return _of_bits("target_sets", cells, rows)


def measured_z(row: Row) -> float:
    return z_score(row.sample_ones or 0, row.mean_ones or 0, row.ones_error or 0, row.total)


def recomputed_z(cell: Cell) -> float:
    source = published.z_tests()[cell]
    return z_score(source.sample_mean, source.Med, source.DP, cell.n_targets)


def z_table(grid: ByCell, cells: Sequence[Cell]) -> Tabular:
    """For cells that the thesis tests, and that some method has run."""
    rows = []
    for cell in cells:
        source, sets, again = published.z_tests()[cell], target_sets(grid, cell), recomputed_z(cell)
        differs = say("z_tests.differs") if abs(again - source.z) > Z_GAP else None
        h0 = "reject" if source.z < published.Z_LIMIT else "accept"
        rejections = sum(measured_z(row) < published.Z_LIMIT for row in sets)
        rows.append([
            given("targets", cell.n_targets),
            given("distance", cell.min_distance),
            *map(theirs, source._fields, source, ("g", "g", ".2f", ".2f"), strict=True),
            theirs("h0", say(f"z_tests.{h0}")),
            given("z_again", again, ".2f", note=differs),
            ours("Med", sets[0].mean_ones, ".1f"),
            ours("sample_mean", sets[0].sample_ones, ".1f"),
            ours("DP", sets[0].ones_error, ".2f"),
            ours("z", measured_z(sets[0]), ".2f"),
            ours("rejections", part_of(rejections, len(sets))),
        ])  # fmt: skip
    return _of_bits("z_tests", cells, rows)


def _like(grid: ByCell, preset: str, like: Cell, *sizes: str) -> list[Summary]:
    """Of the cells that share these sizes with `like`."""
    cells = of_method(grid, preset, like.layout)
    return [cells[c] for c in cells if all(vars(c)[size] == vars(like)[size] for size in sizes)]


def model_table(grid: ByCell, cells: Sequence[Cell]) -> Tabular:
    rows = []
    for n_bits, like in {cell.n_bits: cell for cell in cells}.items():
        row = [given("bits", n_bits), theirs("thesis", published.MODELS.get(n_bits))]
        for preset in PRESETS:
            counts = [s.models.mean for s in _like(grid, preset, like, "n_bits") if s.models]
            spread = Estimate(fmean(counts), min(counts), max(counts)) if counts else None
            row.append(if_measured(preset, spread, "count"))
        rows.append(row)
    return Tabular("models", say("models.table"), rows, say("models.note"))


def time_table(grid: ByCell, cells: Sequence[Cell]) -> Tabular:
    rows = []
    for count, like in {cell.n_targets: cell for cell in cells}.items():
        row = [given("targets", count), theirs("thesis", published.seconds_per_model(like))]
        for preset in PRESETS:
            same = _like(grid, preset, like, "n_bits", "n_targets")
            times = [summary.seconds_per_model or 0 for summary in same]
            row.append(if_measured(preset, fmean(times) if times else None, ".4f"))
        rows.append(row)
    return _of_bits("time_per_model", cells, rows)


def _eliminated(grid: ByCell, source: str, cell: Cell) -> Sequence[float] | None:
    if source == "thesis":
        return published.eliminated_percent(cell)
    return grid[source, cell].eliminated_percent if (source, cell) in grid else None


def elimination_table(grid: ByCell, cells: Sequence[Cell]) -> Tabular:
    rows = []
    for cell in cells:
        row = [given("targets", cell.n_targets), given("distance", cell.min_distance)]
        for source in ("thesis", *PRESETS):
            percents = enumerate(_eliminated(grid, source, cell) or (), start=1)
            quarters: dict[str, float | None] = {f"q{n}": percent for n, percent in percents}
            entry = theirs if source == "thesis" else if_measured
            row.append(entry(source, Joined("quarters", quarters) if quarters else None, ".0f"))
        rows.append(row)
    return _of_bits("eliminations", cells, rows)


def elimination_plot(grid: ByCell, cells: Sequence[Cell]) -> Plot:
    """The mean of the table's rows."""
    lines = {"thesis": (say("overview.published.as_printed"), PUBLISHED)}
    lines |= {preset: (method_name(preset), method_style(preset)) for preset in PRESETS}
    series = [
        Series(*line, list(zip(_QUARTERS, np.mean(known, axis=0).tolist(), strict=True)))
        for source, line in lines.items()
        if (known := [row for cell in cells if (row := _eliminated(grid, source, cell))])
    ]
    rulers = Ruler(say("axes.quarter"), (0.7, 4.3), _QUARTERS), Ruler(say("axes.eliminated"))
    return Plot(say("eliminations.plot"), rulers, series, dodge=0.04)


def _of_bits(name: str, cells: Sequence[Cell], rows: list[list[Entry]]) -> Tabular:
    n_bits = cells[0].n_bits
    return Tabular(
        f"{name}_{n_bits}", say(f"{name}.table", n_bits=n_bits), rows, say(f"{name}.note")
    )
