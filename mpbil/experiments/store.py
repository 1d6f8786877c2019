"""Rows on disk: a file of JSON lines for each method, its settings first, then a line a run.

A line counts once its newline is written, so a kill in mid-write loses that one run and no other.
"""

import json
import os
import platform
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from mpbil.errors import InputError
from mpbil.experiments.published import LENGTHS
from mpbil.experiments.rows import Row
from mpbil.experiments.trials import BINARY_METHODS, METHODS, Cell, Options, Trial

FORMAT = 1

type Presets = dict[str, Options]  # by length in bits; a method for functions has one, under ""


def rows_file(folder: str | os.PathLike[str], method: str) -> Path:
    return Path(folder) / f"{method}.jsonl"


def read_rows(folder: str | os.PathLike[str], methods: Collection[str] = METHODS) -> list[Row]:
    """Every whole row that a folder holds, each trial once.

    Where a taught preset has changed since, the saved values are among the trial's options.
    """
    rows: list[Row] = []
    for method in methods:
        presets, saved = _read(rows_file(folder, method), method)
        moved = _moved(method, presets)
        rows += [_as_it_ran(row, moved) for row in saved] if any(moved.values()) else saved
    return list({row.trial: row for row in rows}.values())


def _as_it_ran(row: Row, moved: Presets) -> Row:
    trial = row.trial
    if trial.is_adaptive:  # No setting brings an earlier search back.
        return row
    length = str(trial.problem.n_bits) if isinstance(trial.problem, Cell) else ""
    first, *others = moved.values()
    at_all_lengths = {k: v for k, v in first.items() if all(o.get(k) == v for o in others)}
    then, known = moved.get(length, at_all_lengths), trial.preset()
    options = {name: value for name, value in then.items() if name in known} | {**trial.options}
    return replace(row, trial=replace(trial, options=options))


def _moved(method: str, saved: Presets) -> Presets:
    """The saved settings that today's preset lacks or has changed. New settings do not count."""
    today = _presets(method)
    return {
        length: dict(item for item in preset.items() if item not in today.get(length, {}).items())
        for length, preset in saved.items()
    }


def check_resumable(folder: Path, method: str, trials: Collection[Trial]) -> list[Row]:
    """The saved rows of a method. They must all be among `trials`: an experiment can only grow."""
    presets, rows = _read(path := rows_file(folder, method), method)
    if any(_moved(method, presets).values()):
        raise other_engine(path)
    for row in rows:
        if row.trial not in trials:
            raise InputError(
                "other_experiment",
                "{path} holds runs with other settings, such as {run}. Repeat those settings to "
                "resume it, choose another folder, or start afresh (--fresh).",
                path=path,
                run=json.dumps(row.trial.record()),
            )
    return rows


def other_engine(path: Path) -> InputError:
    return InputError(
        "other_engine",
        "{path} was made by a version of this method that gives other results. Choose another "
        "folder, or start afresh (--fresh).",
        path=path,
    )


def prepare(folder: Path, method: str) -> None:
    """Make a method's file ready for `append`: it has its header, and ends with a whole line."""
    folder.mkdir(parents=True, exist_ok=True)
    with (path := rows_file(folder, method)).open("a+b") as file:
        file.seek(0)
        file.truncate(whole := file.read().rfind(b"\n") + 1)
    if not whole:
        versions = {"python": platform.python_version(), "numpy": np.__version__}
        presets = _presets(method)
        preset = presets.get("", presets)
        _write(path, {"format": FORMAT, "method": method, "preset": preset, **versions})


def append(folder: Path, row: Row) -> None:
    _write(rows_file(folder, row.trial.method), row.record())


def _write(path: Path, record: Mapping[str, object]) -> None:
    with path.open("ab") as file:
        file.write(json.dumps(record, separators=(",", ":")).encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())


def _read(path: Path, method: str) -> tuple[Presets, list[Row]]:
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
    presets: Presets = {}
    rows = []
    for number, line in enumerate(lines, start=1):
        try:
            record = json.loads(line)
            if number > 1:
                rows.append(Row.from_record(record))
            elif record["format"] == FORMAT:
                saved = record["preset"] if method in BINARY_METHODS else {"": record["preset"]}
                presets = {length: {**preset} for length, preset in saved.items()}
            else:
                raise ValueError(line)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise InputError(
                "damaged_rows",
                "Line {line} of {path} is not in the format of saved rows. Delete that line, "
                "choose another folder, or start afresh (--fresh).",
                line=number,
                path=path,
            ) from error
    return presets, rows


def _presets(method: str) -> Presets:
    """Its settings before any options; for a binary method, at each length of the thesis."""
    if method not in BINARY_METHODS:
        return {"": Trial(method, "parsopoulos").preset()}
    return {str(bits): Trial(method, Cell(bits, 1, 1)).preset() for bits in LENGTHS}
