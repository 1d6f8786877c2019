"""The values among a file's rows: without titles, the header, names, row numbers and notes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from mpbil.errors import InputError
from mpbil.inputs.files.cells import Row, is_name, is_value

_SAMPLE_ROWS = 50
_SAMPLE_COLUMNS = 100
# Headers of columns that describe a row. A counter does so only if it holds 1, 2, 3...
_LABELS = {"id", "label", "cluster", "class", "group", "name", "rótulo", "classe", "grupo", "nome"}
_INDEXES = {"", "#", "index", "índice", "unnamed: 0", "row", "linha"}
_COUNTERS = {"n", "no", "no.", "nº", "n°", "i", "point", "ponto", "target", "alvo", *_INDEXES}
_SUMMARIES = {"total", "totals", "sum", "mean", "average", "soma", "média"}


@dataclass(frozen=True)
class Table:
    header: list[str]  # the row just above the values, if there is one
    rows: list[Row]  # a missing value is ""; short rows stay short


def find_table(rows: list[Row]) -> Table:
    usual = _usual_columns(rows[:_SAMPLE_ROWS] + rows[-_SAMPLE_ROWS:])
    start = _first_data_row(rows, usual)
    body = rows[start:]
    while body and _is_note(body[-1]):
        body.pop()
    if not body:
        raise _no_data()
    header = rows[start - 1].cells if start else []
    is_adjacent = start > 0 and rows[start - 1].number + 1 == body[0].number
    body = [row for row in body if row.cells != header or not any(map(is_name, header))]
    unwanted = _descriptive_columns(header, body)
    if unwanted:
        body = [row._replace(cells=_without(row.cells, unwanted)) for row in body]
    if not any(row.cells for row in body):
        raise _no_data()
    return Table(_without(header, unwanted) if is_adjacent else [], body)


def _no_data() -> InputError:
    return InputError(
        "no_data",
        "No data was found. Give one row for each target (such as 0110) or point (such as 1.5 2).",
    )


def _value_columns(row: Row) -> tuple[int, ...]:
    return tuple(place for place, cell in enumerate(row.cells[:_SAMPLE_COLUMNS]) if is_value(cell))


def _usual_columns(rows: list[Row]) -> tuple[int, ...]:
    counts = Counter(filter(None, map(_value_columns, rows)))
    if not counts:
        raise _no_data()
    return max(counts, key=lambda columns: (counts[columns], len(columns)))


def _is_text(row: Row) -> bool:
    return not _value_columns(row) and any(map(is_name, row.cells))


def _first_data_row(rows: list[Row], usual: tuple[int, ...]) -> int:
    """A row that may be damaged data is kept, so that it gets a message."""
    above = list(takewhile(lambda row: _value_columns(row) != usual, rows))
    first = rows[len(above)]
    start = 0
    for place, row in enumerate(above):
        stands_apart = rows[place + 1].number > row.number + 1
        is_unlike = len(row.cells) != len(first.cells) and not is_name(first.cells[0])
        if _is_text(row) or (is_name(row.cells[0]) and (stands_apart or is_unlike)):
            start = place + 1
    return start + (start + 1 < len(rows) and _is_numbered_header(rows[start], rows[start + 1]))


def _is_numbered_header(row: Row, below: Row) -> bool:
    """Such as ",0,1", which pandas writes, or "name,1,2"."""
    corner, *others = row.cells
    is_label = corner.lower() in _LABELS | _COUNTERS and corner != below.cells[0]
    return is_label and (corner != "" or counts_up(others)) and len(corner) != 1


def _is_note(row: Row) -> bool:
    # A line end inside a cell may come from a quotation mark that swallowed the rows after it.
    is_summary = row.cells[0].lower().rstrip(":") in _SUMMARIES
    return (is_summary or _is_text(row)) and not any("\n" in cell for cell in row.cells)


def counts_up(cells: Sequence[str]) -> bool:
    start = int(bool(cells) and cells[0] != "0")
    return all(cell == str(number) for number, cell in enumerate(cells, start))


def _descriptive_columns(header: list[str], body: list[Row]) -> set[int]:
    """The columns of names, labels and row numbers."""
    width = max(len(row.cells) for row in body)
    titles = [title.lower() for title in header] if len(header) == width else [""] * width
    unwanted = {0} if _starts_with_row_numbers(header, body, width) else set()
    for place, title in enumerate(titles):
        if title in _LABELS or not any(map(is_value, _column(body, place))):
            cells = list(filter(None, _column(body, place)))
            if 2 * sum(is_name(cell) or cell.lstrip("-").isdigit() for cell in cells) >= len(cells):
                unwanted.add(place)
    return unwanted


def _column(body: list[Row], place: int) -> Iterator[str]:
    return (row.cells[place] for row in body if place < len(row.cells))


def _starts_with_row_numbers(header: list[str], body: list[Row], width: int) -> bool:
    numbers = list(_column(body, 0))
    if len(header) == width - 1 > 1:  # R gives them no header
        return counts_up(numbers)
    if len(header) != width or header[0].lower() not in _COUNTERS:
        return False
    is_index = width > 2 and header[0].lower() in _INDEXES and "".join(numbers).isdigit()
    return is_index or counts_up(numbers)


def _without(cells: list[str], unwanted: set[int]) -> list[str]:
    kept = [cell for place, cell in enumerate(cells) if place not in unwanted]
    while kept and not kept[-1]:
        kept.pop()
    return kept


def odd_one_out(rows: list[Row], lengths: list[int]) -> tuple[Row, int, int] | None:
    """The first row of an unusual length, that length, and the usual one."""
    counts = Counter(lengths)
    usual = max(counts, key=lambda length: (counts[length], length))
    pairs = zip(rows, lengths, strict=True)
    return next(((row, length, usual) for row, length in pairs if length != usual), None)


def empty_cell(row: Row) -> InputError:
    return InputError(
        "empty_cell", "Row {row} has an empty cell. Fill it, or remove the row.", row=row.number
    )
