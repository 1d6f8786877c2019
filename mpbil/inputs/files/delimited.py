"""Rows of cells from text, whichever sign separates them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice

lazy from charset_normalizer import from_bytes

from mpbil.errors import InputError
from mpbil.inputs.files.cells import clean, is_value

_SEPARATORS = "\t;|, "  # the least likely to be there for another reason comes first
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SAMPLE_CHARACTERS = 200_000
_SAMPLE_LINES = 50
_SAMPLE_WIDTH = 2000


def decode(data: bytes) -> str:

    # Numbers are no prose, so a sample of one character turns off the guess by letter statistics.
    text = from_bytes(data, steps=1, chunk_size=1, cp_isolation=_ENCODINGS).best()
    if text is None or "\x00" in str(text):
        raise unreadable_file()
    return str(text)


def unreadable_file() -> InputError:
    return InputError(
        "file_format",
        "This is neither readable text nor an .xlsx workbook. Save it as CSV (UTF-8) or .xlsx.",
    )


def text_rows(text: str, separator: str) -> Iterator[list[str]]:
    """The cells of each line, with none for a comment."""
    try:
        yield from _split(_lines(text.rstrip(f" \r\n{separator}")), separator)
    except csv.Error:  # a cell of more than 128 kB
        raise unreadable_file() from None


def _lines(text: str) -> Iterator[str]:
    for line in io.StringIO(text.removeprefix("\ufeff"), newline=None):
        yield "\n" if re.match(r"\s*(#(?![A-Z,;\t])|//|%)", line) else line


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (re.sub(r"[^\S\n]", " ", line) for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def find_separator(text: str) -> str:
    """The first sign that splits lines cleanly about as often as any other does."""
    opening = _lines(text[:_SAMPLE_CHARACTERS])
    with_values = (line for line in opening if re.search("[0-9]|(?i:true|fals|verd)", line))
    sample = [line.strip()[:_SAMPLE_WIDTH] for line in islice(with_values, _SAMPLE_LINES)]
    scores = {
        separator: sum(_is_clean_split(next(_split([line], separator))) for line in sample)
        for separator in _SEPARATORS
    }
    best = max(scores.values())
    if best == 0:  # one column, though perhaps with empty cells beside it
        edges = {edge for line in sample for edge in (line[0], line.rstrip()[-1])}
        return next((sign for sign in ";|," if sign in edges), "\t")
    return next(separator for separator, score in scores.items() if 2 * score >= best)


def _is_clean_split(raw_cells: list[str]) -> bool:
    """Split at its commas, "1,5;2,5" leaves the torn cell "5;2"."""
    cells = [cell for cell in map(clean, raw_cells) if cell]
    values = sum(map(is_value, cells))
    for cell in cells:
        may_be_torn = not is_value(cell) or (" " in cell and values > 1)
        if may_be_torn and all(map(is_value, re.findall(r"[^\s,;|]+", cell)[-2:])):
            return False
    return len(cells) > 1 and values > 0
