"""Points from a file: one a row, with decimal points or decimal commas."""

import os
import re
from itertools import batched
from typing import Unpack

import numpy as np

from mpbil.core import Floats
from mpbil.errors import InputError
from mpbil.inputs.files.cells import has_two_readings, number
from mpbil.inputs.files.doubts import bad_cell, data_rows, log_skipped, odd_one_out
from mpbil.inputs.files.grid import Choices, read_bytes
from mpbil.inputs.files.table import Table
from mpbil.inputs.limits import LIBRARY_LIMITS, Limits, check_shape

# A sign that is not followed by just three digits, or not preceded by one to three, is decimal.
_PROOF = r"{0}(?!\d{{3}}(?![\de]))|(?<![\d.,'])0?{0}|\d{{4}}{0}|\d(?!{0})[.,']\d{{3}}{0}"


def read_points(
    path: str | os.PathLike[str], *, limits: Limits = LIBRARY_LIMITS, **choices: Unpack[Choices]
) -> Floats:
    """The points in a text, CSV or .xlsx file, as an array (points, dims)."""
    return parse_points(read_bytes(path, limits), limits=limits, **choices)


def parse_points(
    content: str | bytes, *, limits: Limits = LIBRARY_LIMITS, **choices: Unpack[Choices]
) -> Floats:
    """`read_points` for pasted text, or for the bytes of an upload."""
    points = points_in(table := Table(content, limits, False, choices))
    log_skipped(table)
    return points


def points_in(table: Table) -> Floats:
    rows = data_rows(table)
    check_shape(len(rows), len(table.columns), *table.most)
    if odd := odd_one_out({row: len(cells) for row, cells in rows.items()}):
        raise InputError(
            "ragged_points",
            "Row {row} has {length} values where others have {usual}. Correct it, or set header, "
            "last_row or columns to leave it out. If commas mark decimals, set decimal to a comma.",
            row=odd[0],
            length=odd[1],
            usual=odd[2],
        )
    decimal = table.choices.get("decimal") or _decimal_sign(table, rows)
    points = np.array([[number(cell, decimal) for cell in row or [""]] for row in rows.values()])
    for index, place in np.argwhere(~np.isfinite(points)):
        raise bad_cell(row := table.body[index], [*rows[row], ""][place], "-2.5")
    return points


def _decimal_sign(table: Table, rows: dict[int, list[str]]) -> str:
    """The sign that some cell proves, as 0,5 and 1.234,5 do for the comma."""
    text, signs = " ".join(map(" ".join, rows.values())), []
    if table.separator in (",", " ") and "," not in text:  # Such files have no thousands.
        doubts = _torn_decimals(table, rows)
    else:
        doubts = [(row, cell) for row in rows for cell in rows[row] if has_two_readings(cell)]
        signs = [
            sign for sign in ".," if doubts and re.search(_PROOF.format(re.escape(sign)), text)
        ]
    if doubts and len(signs) != 1:
        raise InputError(
            "ambiguous_cell",
            "Row {row} has {text}, which can be read in two ways. Set decimal to the sign that "
            "marks decimals in this file, a point or a comma.",
            row=doubts[0][0],
            text=doubts[0][1][:30],
        )
    return signs[0] if doubts else "," if "," in text else "."


def _torn_decimals(table: Table, rows: dict[int, list[str]]) -> list[tuple[int, str]]:
    """1,5 alone on a line, 1,5,2,5 under the header x,y, or 3,05 anywhere."""
    if table.separator != "," or table.titles or re.search(r"\d, \d", table.text):
        return []
    pairs = [(row, ",".join(pair)) for row in rows for pair in batched(rows[row], 2, strict=False)]
    if not all(re.fullmatch(r"[-+]?(\d+|\d{1,3}(\.\d{3})+),\d+", pair) for _, pair in pairs):
        return []
    is_doubled = len(table.columns) in (2, 2 * len(table.rows.get(table.header, [])))
    return [(row, pair) for row, pair in pairs if is_doubled or re.search(r"^-0,|,0\d", pair)]
