"""Rows of cells from an .xlsx workbook."""

import io
import re
import warnings
import zipfile
from typing import Any

lazy from openpyxl import load_workbook

from mpbil.inputs.files.cells import BareNumber, clean, has_two_readings
from mpbil.inputs.limits import Limits

UNSTORED = "=…"  # a formula that was never computed
_BYTES_PER_CELL = 10  # fewer than any real cell takes; empty ones take none, yet cost time


def visible_sheets(data: bytes, limits: Limits) -> dict[str, list[list[str]]]:
    parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    limits.check_unpacked(sum(part.file_size for part in parts))  # zipfile never unpacks more
    sheets = _cells(data, limits, stored=False)
    if any(cell.data_type == "f" for rows in sheets.values() for row in rows for cell in row):
        for name, rows in _cells(data, limits, stored=True).items():
            for row, results in zip(sheets[name], rows, strict=True):
                for place, result in enumerate(results):
                    if result.value is not None or result.data_type != "n":
                        row[place] = result
    return {name: [list(map(_text, row)) for row in rows] for name, rows in sheets.items()}


def _cells(data: bytes, limits: Limits, stored: bool) -> dict[str, list[list[Any]]]:
    sheets: dict[str, list[list[Any]]] = {}
    size = 0
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions
        book: Any = load_workbook(io.BytesIO(data), read_only=True, data_only=stored)
        for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
            sheet.reset_dimensions()  # some programs write wrong ones
            for row in sheet.iter_rows():
                limits.check_unpacked(size := size + (1 + len(row)) * _BYTES_PER_CELL)
                sheets.setdefault(sheet.title, []).append(list(row))
    return sheets


def _text(cell: Any) -> str:
    value = cell.value
    if type(value) not in (int, float):
        return UNSTORED if cell.data_type == "f" else "" if value is None else clean(str(value))
    if abs(value) >= 1e15:  # a spreadsheet keeps 15 digits
        return f"{value:.16e}"
    if value != int(value):
        return str(value) + "0" * bool(has_two_readings(str(value)))
    if re.fullmatch("00+", cell.number_format or ""):  # the format 0000 shows 11 as 0011
        return str(int(value)).zfill(len(cell.number_format))
    return BareNumber(int(value))
