"""From a path, an upload or pasted text to numbered rows of cells. Only blank rows are left out."""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TypedDict

lazy from charset_normalizer import from_bytes

from mpbil.errors import InputError, check_choice
from mpbil.inputs.files.cells import clean, is_value
from mpbil.inputs.files.workbook import visible_sheets
from mpbil.inputs.limits import Limits, too_much_data

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SPARE = 100  # rows and columns of titles, names and notes
_BRACKETED = re.compile(r"^ *[(\[{]++([^][(){}\n,; ]*+[,; ][^][(){}\n]*+)[])}]++[,; ]*$", re.M)
_PAIR = re.compile(r"^(-?\d+),(\d+)$")  # in brackets, 1,5 is two numbers


class Choices(TypedDict, total=False):
    header: int | None  # the row that names the columns, counted from 1, or 0 for none
    last_row: int | None
    columns: str | Iterable[int | str] | None  # such as "2-4,7" or ["x", "y"]
    decimal: str | None
    sheet: str | None
    bits: int | None  # of a target; shorter ones get their leading zeros back


class Grid:
    def __init__(self, content: str | bytes, limits: Limits, bits: bool, choices: Choices) -> None:
        self.choices, self.bits = choices, bits
        self.most = limits.shape(bits)
        self.rows: dict[int, list[str]] = {}  # by the numbers that an editor shows
        self.sheets: list[str] = []  # that hold values
        self.separator = self.text = ""  # a workbook has neither
        try:
            for row, cells in enumerate(self._cells(content, limits), start=1):
                if any(cells):
                    self.rows[row] = cells
                size = max(len(self.rows), row // 10 * bool(self.text))  # blank lines take time too
                if size > self.most[0] + _SPARE or any(cells[self.most[1] + _SPARE :]):
                    raise too_much_data(*self.most)
        except InputError:
            raise
        except Exception as error:  # csv, zipfile, zlib, XML and openpyxl each have their own
            raise InputError(
                "file_format",
                "This is neither readable text nor an .xlsx workbook. Save it as CSV or .xlsx.",
            ) from error

    def _cells(self, content: str | bytes, limits: Limits) -> Iterable[list[str]]:
        limits.check_bytes(len(content))
        if isinstance(content, bytes) and content.startswith(b"PK\x03\x04"):
            sheets = visible_sheets(content, limits) or {"": []}
            sizes = {name: sum(any(map(is_value, row)) for row in sheets[name]) for name in sheets}
            self.sheets = [name for name in sheets if sizes[name] > 1]
            name = self.choices.get("sheet") or max(sizes, key=sizes.__getitem__)
            check_choice("sheet", name, sheets)
            return sheets[name]
        text = content if isinstance(content, str) else decode(content)
        text = io.StringIO(text.removeprefix("\ufeff").rstrip(), newline=None).read()
        text = re.sub(r"(\d[])]),? ?(?=[(\[]-?\d)", "\\1\n", text)  # a list of pairs on one line
        self.text = _BRACKETED.sub(lambda line: _PAIR.sub(r"\1, \2", line[1]), text)
        self.separator = _find_separator(self.text, self.choices.get("decimal"))
        clean_once = cache(clean)  # a table of bits has millions of cells, and two different ones
        return (list(map(clean_once, row)) for row in _split(self.text, self.separator))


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


def decode(data: bytes) -> str:
    # Numbers are no prose, so a sample of one character turns off the guess by letter statistics.
    text = from_bytes(data, steps=1, chunk_size=1, cp_isolation=_ENCODINGS).best()
    if text is None or "\x00" in str(text):
        raise ValueError("not text")
    return str(text)


def _split(text: str, separator: str) -> Iterator[list[str]]:
    lines = io.StringIO(re.sub(r"[^\S\n]", " ", text) if separator == " " else text)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _find_separator(text: str, decimal: str | None) -> str:
    """The first sign that splits lines cleanly about as often as any other does."""
    lines = re.findall(r"(?im)^.*?(?:[0-9]|true|fals|verd).*", text[:200_000])
    lines = [line for line in lines if not re.match(r"\s*(#|%|//)\s", line)] or lines
    sample = [line.strip()[:2000] for line in lines[:50]]
    signs = "\t;| " if decimal == "," and not re.search(r'",|,"|\d, \d', text) else "\t;|, "
    scores = {sign: sum(_is_clean(next(_split(line, sign))) for line in sample) for sign in signs}
    if best := max(scores.values()):
        return next(sign for sign in signs if 2 * scores[sign] >= best)
    edges = {edge for line in sample for edge in (line[0], line[-1])}  # empty cells beside a column
    return next((sign for sign in ";|," if sign in edges), "\t")


def _is_clean(raw_cells: list[str]) -> bool:
    """Split at its commas, "1,5;2,5" leaves the torn cell "5;2"."""
    cells = [cell for cell in map(clean, raw_cells) if cell]
    values = sum(1 for cell in cells if is_value(cell))
    odd = (cell for cell in cells if not is_value(cell) or (" " in cell and values > 1))
    is_torn = any(all(map(is_value, re.findall(r"[^\s,;|]+", cell)[-2:])) for cell in odd)
    return len(cells) > 1 and values > 0 and not is_torn
