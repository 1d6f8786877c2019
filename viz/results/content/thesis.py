"""The thesis's other tables: its target sets, its models and its Z tests."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from mpbil.binary import BitSearchSettings
from mpbil.experiments import METHODS, Cell, Row, Summary, published
from mpbil.experiments.statistics import z_score
from viz.results.plot import PUBLISHED, Plot, Series, exact, method_style
from viz.results.table import Column, Entry, Table
from viz.results.wording import Grid, Words

PRESETS = tuple(name for name in METHODS if METHODS[name].optimiser == "multi_pbil")
_STATISTICS = ("closest_pair", "farthest_pair", "mean_distance", "mean_ones", "ones_error")
_QUARTERS = (1, 2, 3, 4)


def _target_sets(grid: Grid, cell: Cell) -> list[Row]:
    """A row for each seed. Any method's will do, since a seed gives them all the same targets."""
    rows = {r.trial.seed: r for m in METHODS if (m, cell) in grid for r in grid[m, cell].rows}
    return [rows[seed] for seed in sorted(rows)]


def target_table(grid: Grid, cells: Sequence[Cell], words: Words) -> Table:
    rows = []
    for cell in cells:
        source = published.by_cell("multi_pbil_success").get(cell, {})
        sets, count = _target_sets(grid, cell), cell.n_targets
        means = [fmean(getattr(row, name) for row in sets) for name in _STATISTICS if sets]
        mark = "*" * any(row.construction == "hadamard" for row in sets)
        row: list[Entry | str] = [
            f"{count}{mark}",
            words.number(cell.min_distance),
            words.number(cell.n_bits * count / (2 * max(1, count - 1)), ".1f"),
            *(words.number(source.get(name)) for name in ("DMi", "DMa", "Med")),
            words.number(source.get("DP"), ".2f"),
            *([Entry(words.number(mean, ".1f")) for mean in means] or [words.unmeasured] * 5),
        ]
        rows.append(row)
    columns = [
        *words.plain("targets", "distance", "ceiling"),
        *words.published("DMi", "DMa", "Med", "DP"),
        *words.measured(*_STATISTICS),
    ]
    title = words("target_sets.table", n_bits=cells[0].n_bits)
    return Table(title, columns, rows, words("target_sets.note"))


def z_table(grid: Grid, cells: Sequence[Cell], words: Words) -> Table:
    """For those of the cells that the thesis tests."""
    rows = []
    for cell in cells:
        source, sets = published.by_cell("z_tests")[cell], _target_sets(grid, cell)
        again = z_score(source["sample_mean"], source["Med"], source["DP"], cell.n_targets)
        rows.append(
            [
                words.number(cell.n_targets),
                words.number(cell.min_distance),
                *(words.number(source[name]) for name in ("Med", "sample_mean")),
                *(words.number(source[name], ".2f") for name in ("DP", "z")),
                words(f"z_tests.{source['h0']}"),
                words.number(again, ".2f") + "*" * (abs(again - source["z"]) > 0.1),
                *(_measured_z(sets, words) if sets else [words.unmeasured] * 5),
            ]
        )
    columns = [
        *words.plain("targets", "distance"),
        *words.published("Med", "sample", "DP", "z", "h0"),
        *words.plain("z_again"),
        *words.measured("Med", "sample", "DP", "z", "rejections"),
    ]
    return Table(
        words("z_tests.table", n_bits=cells[0].n_bits), columns, rows, words("z_tests.note")
    )


def _measured_z(sets: list[Row], words: Words) -> list[str]:
    facts = [(row.sample_ones or 0, row.mean_ones or 0, row.ones_error or 0) for row in sets]
    scores = [z_score(*of_set, sets[0].total) for of_set in facts]
    sample, mean, error = facts[0]
    return [
        *(words.number(value, ".1f") for value in (mean, sample)),
        *(words.number(value, ".2f") for value in (error, scores[0])),
        words("part_of", part=sum(z < published.Z_LIMIT for z in scores), whole=len(scores)),
    ]


def _of_length(grid: Grid, preset: str, like: Cell, same_count: bool = False) -> list[Summary]:
    return [
        summary
        for (method, cell), summary in grid.items()
        if (method, cell.n_bits, cell.layout) == (preset, like.n_bits, like.layout)
        and (cell.n_targets == like.n_targets or not same_count)
    ]


def _preset_columns(words: Words) -> list[Column]:
    return [Column(words(f"presets.{preset}"), words("measured")) for preset in PRESETS]


def model_table(grid: Grid, lengths: Sequence[Cell], words: Words) -> Table:
    """`lengths` has a cell of each length."""
    rows = []
    for like in lengths:
        row: list[Entry | str] = [str(like.n_bits), words.number(published.MODELS.get(like.n_bits))]
        for preset in PRESETS:
            counts = [s.models.mean for s in _of_length(grid, preset, like) if s.models]
            ends = f"{words.count(min(counts))}–{words.count(max(counts))}" if counts else ""
            row.append(Entry(words.count(fmean(counts)), ends) if counts else words.unmeasured)
        rows.append(row)
    columns = [*words.plain("bits"), *words.published("thesis"), *_preset_columns(words)]
    return Table(
        words("models.count_table"),
        columns,
        rows,
        words("models.count_note", alive=BitSearchSettings.max_models),
    )


def _seconds(grid: Grid, preset: str, like: Cell) -> float | None:
    times = [s.seconds_per_model or 0 for s in _of_length(grid, preset, like, same_count=True)]
    return fmean(times) if times else None


def time_table(grid: Grid, cells: Sequence[Cell], words: Words) -> Table:
    rows = []
    for like in {cell.n_targets: cell for cell in cells}.values():
        times = [_seconds(grid, preset, like) for preset in PRESETS]
        row: list[Entry | str] = [
            words.number(like.n_targets),
            words.number(published.seconds_per_model(like)),
            *(words.unmeasured if time is None else words.number(time, ".4f") for time in times),
        ]
        rows.append(row)
    columns = [*words.plain("targets"), *words.published("thesis"), *_preset_columns(words)]
    title = words("models.time_table", n_bits=cells[0].n_bits)
    return Table(title, columns, rows, words("models.time_note"))


def elimination_table(grid: Grid, cells: Sequence[Cell], words: Words) -> Table:
    def quarters(percents: Sequence[float] | None) -> str:
        return " · ".join(words.number(percent, ".0f") for percent in percents or ()) or "–"

    rows = []
    for cell in cells:
        summaries = [grid.get((preset, cell)) for preset in PRESETS]
        row: list[Entry | str] = [
            words.number(cell.n_targets),
            words.number(cell.min_distance),
            quarters(published.eliminated_percent(cell)),
            *(quarters(s.eliminated_percent) if s else words.unmeasured for s in summaries),
        ]
        rows.append(row)
    columns = (
        words.plain("targets", "distance") + words.published("thesis") + _preset_columns(words)
    )
    title = words("models.elimination_table", n_bits=cells[0].n_bits)
    return Table(title, columns, rows, words("models.elimination_note"))


def elimination_plot(grid: Grid, cells: Sequence[Cell], words: Words) -> Plot:
    """The mean of the table's rows."""
    sources = {
        (words("overview.published.as_printed"), PUBLISHED): [
            published.eliminated_percent(cell) for cell in cells
        ]
    }
    for preset in PRESETS:
        summaries = [grid[preset, cell] for cell in cells if (preset, cell) in grid]
        percents = [list(summary.eliminated_percent or ()) for summary in summaries]
        sources[words.method(preset), method_style(preset)] = [*percents]
    series = [
        Series(*line, _QUARTERS, [exact(float(mean)) for mean in np.mean(known, axis=0)])
        for line, rows in sources.items()
        if (known := [row for row in rows if row])
    ]
    plot = Plot(words("models.plot"), words("axes.quarter"), words("axes.eliminated"), series)
    return replace(plot, x_ticks=_QUARTERS, x_span=(0.7, 4.3), dodge=0.04)
