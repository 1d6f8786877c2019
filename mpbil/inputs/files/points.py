"""Points from a file: one a row, with decimal points or decimal commas."""

import math
import os
import re

import numpy as np

from mpbil.core import Floats
from mpbil.errors import InputError
from mpbil.inputs.ambiguity import ambiguous_comma
from mpbil.inputs.files.cells import Row, shown
from mpbil.inputs.files.rows import read_bytes, read_rows
from mpbil.inputs.files.table import Table, empty_cell, find_table, odd_one_out
from mpbil.inputs.limits import LIBRARY_LIMITS, Limits, check_shape

_LONG_COUNT = 5  # rows; fewer may count up by chance
_EITHER = re.compile(r"[-+]?[1-9][0-9]{0,2}([.,])[0-9]{3}")  # 1,234: about one, or over a thousand
_NUMBER = r"[-+]?(?=[{0}]?[0-9])(?:[0-9]*|[1-9][0-9]?[0-9]?(?:[{1}'][0-9]{{3}})+)(?:[{0}][0-9]*)?"
_THOUSANDS = {".": ",", ",": "."}  # the mark for thousands that goes with each decimal mark
_WITH_MARK = {
    mark: re.compile(_NUMBER.format(mark, other) + "(?:[eE][-+]?[0-9]+)?")
    for mark, other in _THOUSANDS.items()
}


def read_points(path: str | os.PathLike[str], *, limits: Limits = LIBRARY_LIMITS) -> Floats:
    """The points in a text, CSV or .xlsx file, as an array (points, dims)."""
    return parse_points(read_bytes(path, limits), limits=limits)


def parse_points(content: str | bytes, *, limits: Limits = LIBRARY_LIMITS) -> Floats:
    """`read_points` for pasted text, or for the bytes of an upload.

    >>> parse_points("x;y\\n1,5;2,5\\n3;-4").tolist()
    [[1.5, 2.5], [3.0, -4.0]]
    """
    table = find_table(read_rows(content, limits, limits.max_points, limits.max_dims))
    rows = table.rows
    if odd := odd_one_out(rows, [len(row.cells) for row in rows]):
        row, length, usual = odd
        raise InputError(
            "ragged_points",
            "Row {row} has {length} values where others have {usual}. Fill it or remove it. If "
            "commas mark decimals, separate the values with semicolons.",
            row=row.number,
            length=length,
            usual=usual,
        )
    check_shape(len(rows), len(rows[0].cells), limits.max_points, limits.max_dims)
    _refuse_torn_decimals(table)
    _refuse_unnamed_row_numbers(table)
    marks = _decimal_marks(rows)
    return np.array([[_number(cell, row, marks) for cell in row.cells] for row in rows])


def _refuse_torn_decimals(table: Table) -> None:
    """1,5,2,5 under the header x,y is two numbers, and 3,05 is hardly 3 and 5."""
    first = table.rows[0]
    if first.separator != "," or len(first.cells) % 2:
        return
    if not all(cell.isdigit() for row in table.rows for cell in row.cells[1::2]):
        return
    is_doubled = 2 * len(table.header) == len(first.cells) and " " not in table.header[0]
    for row in table.rows:
        for whole, decimals in zip(row.cells[::2], row.cells[1::2], strict=True):
            if "." not in whole and (is_doubled or whole == "-0" or re.match("0.", decimals)):
                raise ambiguous_comma(shown(whole), shown(decimals))


def _refuse_unnamed_row_numbers(table: Table) -> None:
    """A first column that counts 1, 2, 3, ... may be a coordinate; only a header can tell."""
    firsts = [row.cells[0] for row in table.rows]
    if table.header or len(firsts) < _LONG_COUNT or len(table.rows[0].cells) < 3:
        return
    if any(firsts == [str(n + start) for n in range(len(firsts))] for start in (0, 1)):
        raise InputError(
            "ambiguous_row_numbers",
            "The first column counts the rows, so it may not be a coordinate. Add a header row, "
            "and name that column id to skip it or x to keep it.",
        )


def _decimal_marks(rows: list[Row]) -> set[str]:
    """The marks that some cell proves to be decimal, as 0,5 and 1.234,5 do for the comma."""
    cells = [cell for row in rows for cell in row.cells]
    if not any("," in cell for cell in cells):
        return {"."}
    return {
        mark
        for mark, other in _THOUSANDS.items()
        for cell in cells
        if mark in cell
        and _WITH_MARK[mark].fullmatch(cell)
        and not _WITH_MARK[other].fullmatch(cell)
    }


def _number(cell: str, row: Row, marks: set[str]) -> float:
    if not cell:
        raise empty_cell(row)
    if len(marks) != 1 and _EITHER.fullmatch(cell):
        raise InputError(
            "ambiguous_cell",
            "Row {row} has {text}, where the mark may be for decimals or for thousands. Write "
            "decimals with a point, and thousands with no mark.",
            row=row.number,
            text=cell,
        )
    for mark in (*marks, ".", ","):
        if _WITH_MARK[mark].fullmatch(cell):
            number = float(cell.replace(_THOUSANDS[mark], "").replace("'", "").replace(mark, "."))
            if math.isfinite(number):
                return number
    raise InputError(
        "not_a_number",
        "Row {row} has “{text}”, which is not a plain finite number. Correct it or remove it.",
        row=row.number,
        text=shown(cell),
    )
