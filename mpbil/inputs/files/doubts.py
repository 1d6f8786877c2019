"""Tables that could be read two ways. Each message names the choice that settles it."""

import logging
import re
from collections import Counter
from itertools import groupby

import numpy as np

from mpbil.errors import InputError
from mpbil.inputs.files.cells import counts_up, is_value, is_whole, number, shown
from mpbil.inputs.files.table import Table, is_label
from mpbil.inputs.files.workbook import UNSTORED

_MOST_TOTALS = 3  # such as a sum, a mean and a deviation
_SUMMARY = r"(?:grand )?totals?|sum|mean|average|median|std|stdev|soma|média|mediana"
_is_summary = re.compile(f"(?:{_SUMMARY}):?", re.I).fullmatch
_is_coordinate = re.compile(r"[txyz]_?[0-9]*", re.I).fullmatch
_pieces = re.compile(r"[0-9]+:[0-9]{2}\b|[^\s:=#()]+").findall  # a time of day is one


def spans(numbers: list[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda at: at[1] - at[0])]
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def log_skipped(table: Table) -> None:
    parts = zip(("row", "column"), table.skipped(), strict=True)
    if said := " and ".join(f"{name}{'s' * (len(at) > 1)} {spans(at)}" for name, at in parts if at):
        logging.getLogger("mpbil.inputs").warning("Skipped %s.", said)


def data_rows(table: Table) -> dict[int, list[str]]:
    """The cells of data by row, without the last empty ones."""
    if table.sheets[1:] and not table.choices.get("sheet"):
        raise InputError(
            "several_sheets",
            "Several sheets hold numbers: {sheets}. Set sheet to the one you want.",
            sheets=", ".join(map(shown, table.sheets[:5])),
        )
    if not table.body or not table.columns:
        raise InputError("no_data", "No data was found. Give rows such as 0110, or 1.5 2.")
    rows = [table.cells(row, table.columns) for row in table.body]
    for row, cells in zip(table.body, rows, strict=True):
        while cells and not cells[-1]:
            cells.pop()
        if UNSTORED in cells:
            raise InputError(
                "formula_unstored",
                "Row {row} has a formula with no stored value. Save the file in a spreadsheet.",
                row=row,
            )
    if rows[1:] and table.choices.get("header") is None and not table.titles:
        _doubt_first_row(table, *rows)
    if rows[1:] and not table.choices.get("last_row"):
        del table.body[len(rows) - _totals(table, rows) :]
    if table.columns[1:] and not table.bits and not table.choices.get("columns"):
        _doubt_counters(table, rows[: len(table.body)])
    if not table.bits and not table.choices.get("columns"):
        _doubt_names(table)
    return dict(zip(table.body, rows, strict=False))


def _doubt_first_row(table: Table, first: list[str], *others: list[str]) -> None:
    is_alone = not table.bits and all(re.search("[.,]|[0-9]e", "".join(row)) for row in others)
    starts_series = re.match("0 |0$|(19|20).. ", " ".join(first)) and table.separator != " "
    if first and all(map(is_whole, first)) and (is_alone or (starts_series and counts_up(first))):
        raise InputError(
            "ambiguous_header",
            "Row {row} may be data or a header. Set header to {row} to skip it, or 0 to read it.",
            row=table.body[0],
        )


def _totals(table: Table, rows: list[list[str]]) -> int:
    """How many last rows both say that they are totals and add up. One of the two is a doubt."""
    for first in range(max(1, len(rows) - _MOST_TOTALS), len(rows)):
        above, last = rows[:first], rows[first]
        named = [any(map(_is_summary, table.rows[row])) for row in table.body[first:]]
        if all(named) and all(_adds_up(above, total) for total in rows[first:]):
            return len(named)
        # Bits, the corners of a square and points around the origin all add up by chance.
        is_telling = not table.bits and last not in above and {*last} != {"0"}
        is_telling &= sum(len(row) - row.count("0") for row in above) > len(last) + 1
        is_doubtful = named[0] or (is_telling and _adds_up(above, last))
        if is_doubtful and all(row and all(map(is_value, row)) for row in above):
            raise InputError(
                "ambiguous_total",
                "Row {row} may be data, or the columns' sums or means. Set last_row to {above} to "
                "skip it, or to {row} to read it.",
                row=table.body[-1],
                above=table.body[first - 1],
            )
    return 0


def _adds_up(above: list[list[str]], last: list[str]) -> bool:
    return all([*above, last]) and all(map(_ends_in_total, zip(*above, last, strict=False)))


@np.errstate(all="ignore")
def _ends_in_total(column: tuple[str, ...]) -> bool:
    readings = np.array([[number(cell, decimal) for cell in column] for decimal in ".,"])
    terms, last = readings[:, :-1], readings[:, -1]
    slack = terms.std(axis=1) / 200 + abs(last) / 1e12  # for a total that was rounded
    return bool((abs([terms.sum(axis=1), terms.mean(axis=1)] - last) <= slack).any())


def _doubt_counters(table: Table, rows: list[list[str]]) -> None:
    may_be_chance = not table.titles and all(all(map(is_whole, row)) for row in rows)
    for at in table.columns if len(rows) >= (5 if may_be_chance else 3) else []:
        is_coordinate = table.titles and _is_coordinate(table.titles[at])
        if not is_coordinate and counts_up(table.column(at)):
            raise InputError(
                "ambiguous_row_numbers",
                "From row {row} on, column {column} counts the rows, so it may be no coordinate. "
                "Set columns to {others} to skip it, or add {column} to read it.",
                row=table.body[0],
                column=at + 1,
                others=spans([other + 1 for other in table.columns if other != at]),
            )


def _doubt_names(table: Table) -> None:
    """A skipped cell beside the data may hold a coordinate too, as in `P1: 1.5, 2`."""
    for at, edge in (table.columns[0] - 1, -1), (table.columns[-1] + 1, 0):
        if not 0 <= at < table.width or (table.titles and is_label(table.titles[at])):
            continue
        cells = table.column(at)
        split = [pieces for pieces in map(_pieces, cells) if pieces[1:] and is_value(pieces[edge])]
        if 2 * len(split) <= len(cells):
            continue
        numbers = [pieces.pop(edge) for pieces in split]
        is_series = len({*map(tuple, split)}) == 1 and len({*numbers}) == len(numbers)  # Plot 7
        is_titled = table.titles and not _is_coordinate(table.titles[at])
        is_signed = re.search("[:=(]", cells[0])
        if is_signed or not all(map(is_whole, numbers)) or not (is_series or is_titled):
            row = next(
                row for row, cell in zip(table.body, cells, strict=True) if _pieces(cell)[1:]
            )
            raise InputError(
                "ambiguous_name",
                "Row {row} has “{text}”, which may be a name or hold a coordinate. Give the number "
                "a cell of its own to read it, or set columns to {others} to skip it.",
                row=row,
                text=shown(table.rows[row][at]),
                others=spans([other + 1 for other in table.columns]),
            )


def odd_one_out(lengths: dict[int, int], usual: int = 0) -> tuple[int, int, int] | None:
    """The first row of an unusual length, that length, and the usual one."""
    counts = Counter(lengths.values())
    usual = usual or max(counts, key=lambda length: (counts[length], length))
    return next(((row, length, usual) for row, length in lengths.items() if length != usual), None)


def bad_cell(row: int, cell: str, example: str) -> InputError:
    if not cell:
        return InputError("empty_cell", "Row {row} has an empty cell. Fill or remove it.", row=row)
    return InputError(
        "not_a_value",
        "Row {row} has “{text}” where a value such as {example} belongs. Correct it, or set "
        "header, last_row or columns to leave it out.",
        row=row,
        text=shown(re.sub("^[01]{20,}(?=[01]{9})", "…", cell)),
        example=example,
    )
