"""From a path, an upload or pasted text to the rows that hold anything."""

import os
from functools import cache
from pathlib import Path

from mpbil.errors import InputError
from mpbil.inputs.files.cells import Row, clean
from mpbil.inputs.files.delimited import decode, find_separator, text_rows, unreadable_file
from mpbil.inputs.files.workbook import ZIP_SIGNATURE, workbook_rows
from mpbil.inputs.limits import Limits, too_much_data

_SPARE = 100  # rows and columns of titles, names and notes
_LINES_PER_ROW = 10  # blank lines take time too


def read_bytes(path: str | os.PathLike[str], limits: Limits) -> bytes:
    """No more of the file than it takes to see that it is too large."""
    try:
        with Path(path).expanduser().open("rb") as file:
            return file.read(limits.max_bytes + 1)
    except (OSError, TypeError, ValueError, RuntimeError) as error:
        raise InputError(
            "file_missing",
            "The file {path} cannot be opened. Check its name, and that you may read it.",
            path=repr(str(path)[:200]),
        ) from error


def read_rows(content: str | bytes, limits: Limits, max_rows: int, max_columns: int) -> list[Row]:
    """The rows that are not blank, without their last empty cells. Stops early past the limits."""
    if not isinstance(content, str | bytes):
        raise unreadable_file()
    limits.check_bytes(len(content))
    if isinstance(content, bytes) and content.startswith(ZIP_SIGNATURE):
        separator, source = "", iter(workbook_rows(content, limits))
    else:
        text = content if isinstance(content, str) else decode(content)
        separator = find_separator(text)
        source = text_rows(text, separator)
    rows: list[Row] = []
    clean_once = cache(clean)  # a table of bits has millions of cells, and two different ones
    for number, raw_cells in enumerate(source, start=1):
        cells = list(map(clean_once, raw_cells))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(number, cells, separator))
        is_endless = bool(separator) and number > _LINES_PER_ROW * (max_rows + _SPARE)
        if is_endless or len(rows) > max_rows + _SPARE or len(cells) > max_columns + _SPARE:
            raise too_much_data(max_rows, max_columns)
    return rows
