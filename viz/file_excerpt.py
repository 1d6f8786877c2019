"""The telling rows and columns of a visitor's table as HTML, with what is skipped in grey."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

from mpbil.inputs.files.cells import shown
from mpbil.inputs.files.table import Table


@dataclass(frozen=True)
class Excerpt:
    """All that a session keeps of a table, which may have a million cells."""

    html: str
    header: int
    last_row: int
    columns: list[int]  # counted from 1, as are the skipped ones
    titles: list[str]  # one for each column
    sheets: list[str]
    skipped_rows: list[int]
    skipped_columns: list[int]


def excerpt_of(table: Table, refused_row: object) -> Excerpt:
    skipped_rows, skipped_columns = table.skipped()
    return Excerpt(
        html=_html(table, skipped_rows, skipped_columns, refused_row),
        header=table.header,
        last_row=max(table.body, default=0),
        columns=[place + 1 for place in table.columns],
        titles=list(map(shown, table.titles)) or [""] * table.width,
        sheets=table.sheets,
        skipped_rows=skipped_rows,
        skipped_columns=skipped_columns,
    )


def _html(
    table: Table, skipped_rows: list[int], skipped_columns: list[int], refused: object
) -> str:
    numbers = list(table.rows)
    telling = {
        *numbers[:5],
        *numbers[-2:],
        *table.body[:2],
        *skipped_rows[:4],
        table.header,
        refused,
    }
    rows = _with_gaps(index for index, row in enumerate(numbers) if row in telling)
    width = max((table.width_of(numbers[index]) for index in rows if index is not None), default=0)
    wanted = {*range(12), width - 1, *(column - 1 for column in skipped_columns[:4])}
    places = _with_gaps(place for place in range(width) if place in wanted)
    lines = [
        "<tr><th></th>" + "".join(f"<th>{'…' if at is None else at + 1}</th>" for at in places)
    ]
    for index in rows:
        if index is None:
            lines.append("<tr><th>⋮</th>")
            continue
        row = numbers[index]
        cells = "".join(_cell(table, row, place) for place in places)
        lines.append(f"<tr{' class=refused' * (row == refused)}><th>{row}</th>{cells}")
    return f"<div class=file-table tabindex=0><table>{''.join(lines)}</table></div>"


def _cell(table: Table, row: int, place: int | None) -> str:
    if place is None:
        return "<td>…</td>"
    is_read = row in table.body and place in table.columns
    return f"<td{' class=skipped' * (not is_read)}>{escape(shown(*table.cells(row, [place])))}</td>"


def _with_gaps(indices: Iterable[int]) -> list[int | None]:
    """None stands for those that are left out."""
    marked: list[int | None] = []
    for index in indices:
        marked += [None, index] if marked and marked[-1] != index - 1 else [index]
    return marked
