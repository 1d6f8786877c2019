"""Rows of cells from an .xlsx workbook."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any

lazy from openpyxl import load_workbook

from mpbil.errors import InputError
from mpbil.inputs.files.cells import clean, is_value, shown
from mpbil.inputs.files.delimited import unreadable_file
from mpbil.inputs.limits import Limits

ZIP_SIGNATURE = b"PK\x03\x04"
_BYTES_PER_CELL = 10  # fewer than any real cell takes; empty ones take none, yet cost time


def workbook_rows(data: bytes, limits: Limits) -> list[list[str]]:
    """The cells of the one visible sheet that holds data."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # zipfile never unpacks more than these declared sizes.
            _check_unpacked(sum(member.file_size for member in archive.infolist()), limits)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            sheets = dict(_sheets(data, limits))
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib, the XML parser and openpyxl each have their own
        raise unreadable_file() from error
    sizes = {title: sum(map(_has_value, rows)) for title, rows in sheets.items()}
    with_data = [title for title, size in sizes.items() if size > 1]
    if len(with_data) > 1:
        raise InputError(
            "several_sheets",
            "Several sheets hold numbers: {sheets}. Save the one you want as a file of its own.",
            sheets=", ".join(map(shown, with_data[:5])),
        )
    return sheets[max(sizes, key=sizes.__getitem__)] if sheets else []


def _check_unpacked(size: int, limits: Limits) -> None:
    if size > limits.max_unpacked_bytes:
        raise InputError(
            "workbook_large",
            "Unpacked, the workbook is larger than the limit of {limit} MB. Save the data as CSV.",
            limit=f"{limits.max_unpacked_bytes / 1e6:g}",
        )


def _sheets(data: bytes, limits: Limits) -> Iterator[tuple[str, list[list[str]]]]:

    cells = 0
    with closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as workbook:
        sheet: Any
        for sheet in workbook.worksheets:
            if sheet.sheet_state != "visible":
                continue
            sheet.reset_dimensions()  # some programs write wrong ones
            rows = []
            for row in sheet.iter_rows():
                cells += 1 + len(row)
                _check_unpacked(cells * _BYTES_PER_CELL, limits)
                rows.append([_text(cell) for cell in row])
            yield sheet.title, rows


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if abs(value) < 1e15 and value == int(value):  # a spreadsheet keeps 15 digits
        zeros = cell.number_format or ""  # the format 0000 shows 11 as 0011
        return str(int(value)).zfill(0 if zeros.strip("0") else len(zeros))
    return f"{value:.16e}"  # exact, and never mistaken for thousands


def _has_value(cells: list[str]) -> bool:
    return any(is_value(clean(cell)) for cell in cells)
