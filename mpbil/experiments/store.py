"""Rows on disk: a file of JSON lines for each method, its settings first, then a line a run.

A line counts once its newline is written, so a kill in mid-write loses that one run and no other.
"""

import json
import os
import platform
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from mpbil.errors import InputError
from mpbil.experiments.rows import Row
from mpbil.experiments.trials import BINARY_METHODS, METHODS, Cell, Trial

FORMAT = 1


def rows_file(folder: str | os.PathLike[str], method: str) -> Path:
    return Path(folder) / f"{method}.jsonl"


def read_rows(folder: str | os.PathLike[str], methods: Collection[str] = METHODS) -> list[Row]:
    """Every whole row that a folder holds, each trial once."""
    files = [_read(rows_file(folder, method))[1] for method in methods]
    return list({row.trial: row for rows in files for row in rows}.values())


def check_resumable(folder: Path, method: str, trials: Collection[Trial]) -> list[Row]:
    """The saved rows of a method. They must all be among `trials`: an experiment can only grow."""
    path = rows_file(folder, method)
    header, rows = _read(path)
    if header and header["preset"] != _preset(method):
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
        _write(path, {"format": FORMAT, "method": method, "preset": _preset(method), **versions})


def append(folder: Path, row: Row) -> None:
    _write(rows_file(folder, row.trial.method), row.record())


def _write(path: Path, record: dict[str, Any]) -> None:
    with path.open("ab") as file:
        file.write(json.dumps(record, separators=(",", ":")).encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())


def _read(path: Path) -> tuple[dict[str, Any] | None, list[Row]]:
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
    header, rows = None, []
    for number, line in enumerate(lines, start=1):
        try:
            record = json.loads(line)
            if number > 1:
                rows.append(Row.from_record(record))
            elif record["format"] == FORMAT and record["preset"]:
                header = record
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
    return header, rows


def _preset(method: str) -> dict[str, Any]:
    """Its settings before any options; for a binary method, at each length of the thesis."""
    if method not in BINARY_METHODS:
        return Trial(method, "parsopoulos").settings()
    return {str(bits): Trial(method, Cell(bits, 1, 1)).settings() for bits in (100, 500, 1000)}
