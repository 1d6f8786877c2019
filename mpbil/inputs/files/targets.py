"""Target strings from a file: one string a row, or one bit a cell."""

import os
import re
from functools import lru_cache
from typing import Unpack

import numpy as np

from mpbil.binary.targets import TargetSet
from mpbil.core import Bits
from mpbil.errors import InputError
from mpbil.inputs.files.cells import BareNumber
from mpbil.inputs.files.doubts import bad_cell, data_rows, log_skipped, odd_one_out
from mpbil.inputs.files.grid import Choices, read_bytes
from mpbil.inputs.files.table import Table
from mpbil.inputs.limits import LIBRARY_LIMITS, Limits, check_shape

_ZERO = re.compile(r"0([.,]0+)?(e[-+]0+)?|false|falso", re.I)
_ONE = re.compile(r"1([.,]0+)?(e[-+]0+)?|true|verdadeiro", re.I)


def read_targets(
    path: str | os.PathLike[str], *, limits: Limits = LIBRARY_LIMITS, **choices: Unpack[Choices]
) -> TargetSet:
    """The targets in a text, CSV or .xlsx file. A repeated target counts once."""
    return parse_targets(read_bytes(path, limits), limits=limits, **choices)


def parse_targets(
    content: str | bytes, *, limits: Limits = LIBRARY_LIMITS, **choices: Unpack[Choices]
) -> TargetSet:
    """`read_targets` for pasted text, or for the bytes of an upload."""
    targets = targets_in(table := Table(content, limits, True, choices))
    log_skipped(table)
    return targets


def targets_in(table: Table) -> TargetSet:
    rows, bits = data_rows(table), int(table.choices.get("bits") or 0)
    check_shape(1, bits, *table.most)
    padded = 0 if table.columns[1:] else bits
    strings = {row: _string(table, row, cells or [""]).zfill(padded) for row, cells in rows.items()}
    if odd := odd_one_out({row: len(string) for row, string in strings.items()}, bits):
        raise InputError(
            "ragged_targets",
            "Row {row} has {length} bits where others have {usual}. Correct it, or if a "
            "spreadsheet dropped leading zeros, set bits to the targets' length.",
            row=odd[0],
            length=odd[1],
            usual=odd[2],
        )
    if not bits and all(type(first) is BareNumber and first[1:] for first, *_ in rows.values()):
        raise InputError(
            "targets_as_numbers",
            "From row {row} on, the targets are stored as numbers, which lose leading zeros. Set "
            "bits to their true length.",
            row=table.body[0],
        )
    table.body = sorted({strings[row]: row for row in reversed(strings)}.values())  # no repeats
    digits = np.frombuffer("".join(map(strings.__getitem__, table.body)).encode(), dtype=np.uint8)
    check_shape(len(table.body), len(digits) // len(table.body), *table.most)
    return TargetSet(digits.reshape(len(table.body), -1) == ord("1"))


def bit_strings(bits: Bits) -> list[str]:
    """Each row as text such as "0110"."""
    return [row.tobytes().decode() for row in bits.astype(np.uint8) + ord("0")]


@lru_cache(maxsize=16)
def _bits(cell: str) -> str:
    if not cell.strip("01 "):
        return cell.replace(" ", "")
    return "0" if _ZERO.fullmatch(cell) else "1" if _ONE.fullmatch(cell) else ""


def _string(table: Table, row: int, cells: list[str]) -> str:
    pieces = list(map(_bits, cells))
    if "" in pieces and re.fullmatch(r"[01.,]+e\+?[0-9]+", cells[pieces.index("")], re.I):
        raise InputError(
            "target_rounded",
            "Row {row} was taken for a number and lost digits. Enter the targets again as text.",
            row=row,
        )
    if "" in pieces:
        raise bad_cell(row, cells[pieces.index("")], "0110")
    # 0110 1001 is one string written in groups, unless it is all there is.
    are_groups = table.separator == " " and table.body[1:] and pieces[0][1:]
    is_split = len(string := "".join(pieces)) > len(pieces) > 1
    if is_split and not are_groups and not table.choices.get("columns"):
        raise InputError(
            "several_strings",
            "Row {row} has several cells of bits, which may be one target or more. Give each "
            "target a row, or set columns to those that make one target.",
            row=row,
        )
    return string
