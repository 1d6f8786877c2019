"""Target strings from a file: one string a row, or one bit a cell."""

import os
import re
from functools import cache

import numpy as np

from mpbil.binary.targets import TargetSet
from mpbil.core import Bits
from mpbil.errors import InputError
from mpbil.inputs.files.cells import Row, shown
from mpbil.inputs.files.rows import read_bytes, read_rows
from mpbil.inputs.files.table import counts_up, empty_cell, find_table, odd_one_out
from mpbil.inputs.limits import LIBRARY_LIMITS, Limits, check_shape

_ZERO = re.compile(r"0([.,]0+)?(e[-+]0+)?|false|falso", re.I)
_ONE = re.compile(r"1([.,]0+)?(e[-+]0+)?|true|verdadeiro", re.I)


def read_targets(path: str | os.PathLike[str], *, limits: Limits = LIBRARY_LIMITS) -> TargetSet:
    """The targets in a text, CSV or .xlsx file. A repeated target counts once."""
    return parse_targets(read_bytes(path, limits), limits=limits)


def parse_targets(content: str | bytes, *, limits: Limits = LIBRARY_LIMITS) -> TargetSet:
    """`read_targets` for pasted text, or for the bytes of an upload.

    >>> parse_targets("name;bits\\nA;0011\\nB;1100").bits.astype(int).tolist()
    [[0, 0, 1, 1], [1, 1, 0, 0]]
    """
    rows = read_rows(content, limits, limits.max_targets, limits.max_bits)
    rows = _without_numbering(find_table(rows).rows)
    # 0110 1001 is one string written in groups, unless it is all there is.
    has_groups = len(rows) > 1 and rows[0].separator == " "
    strings = [_string(row, has_groups) for row in rows]
    if odd := odd_one_out(rows, [len(string) for string in strings]):
        row, length, usual = odd
        raise InputError(
            "ragged_targets",
            "Row {row} has {length} bits where others have {usual}. A spreadsheet may have dropped "
            "leading zeros: format the column as text and enter the targets again, or put one bit "
            "in each cell.",
            row=row.number,
            length=length,
            usual=usual,
        )
    distinct = list(dict.fromkeys(strings))
    check_shape(len(distinct), len(strings[0]), limits.max_targets, limits.max_bits)
    digits = np.frombuffer("".join(distinct).encode(), dtype=np.uint8)
    return TargetSet(digits.reshape(len(distinct), -1) == ord("1"))


def bit_strings(bits: Bits) -> list[str]:
    """Each row as text such as "0110"."""
    return [row.tobytes().decode() for row in bits.astype(np.uint8) + ord("0")]


def _without_numbering(rows: list[Row]) -> list[Row]:
    """Bits never count up to 2, so a first row or column that does only numbers the others."""
    if len(rows) > 1 and "2" in rows[0].cells and counts_up(rows[0].cells):
        rows = rows[1:]
    numbers = ["".join(row.cells[:1]).removesuffix(".") for row in rows]
    if counts_up(numbers) and all(len(row.cells) > 1 for row in rows):
        precedes_string = len(rows[0].cells) == 2 and len(_bits(rows[0].cells[1]) or "") > 1
        if "2" in numbers or precedes_string:
            return [row._replace(cells=row.cells[1:]) for row in rows]
    return rows


def _bits(cell: str) -> str | None:
    if not cell.strip("01 "):
        return cell.replace(" ", "")
    return "0" if _ZERO.fullmatch(cell) else "1" if _ONE.fullmatch(cell) else None


def _string(row: Row, has_groups: bool) -> str:
    pieces = list(map(cache(_bits), row.cells))
    if None in pieces:
        cell = row.cells[pieces.index(None)]
        if re.fullmatch(r"[01.,]+e\+?[0-9]+", cell, re.I):
            raise InputError(
                "target_rounded",
                "Row {row} has {text}: a spreadsheet took the target for a number and lost digits. "
                "Format the column as text and enter the targets again.",
                row=row.number,
                text=shown(cell),
            )
        raise InputError(
            "not_a_bit",
            "Row {row} has “{text}”, but a target is made of 0 and 1. Correct it or remove it.",
            row=row.number,
            text=shown(re.sub("^[01]{20,}(?=[01]{9})", "…", cell)),
        )
    if "" in pieces or not pieces:
        raise empty_cell(row)
    is_split = len(pieces) > 1 and max(map(len, filter(None, set(pieces)))) > 1
    if is_split and not has_groups:
        raise InputError(
            "several_strings",
            "Row {row} has several cells of bits, which may be one target or more. Give each "
            "target a row, with one string or with one bit a cell, and remove other columns.",
            row=row.number,
        )
    return "".join(filter(None, pieces))
