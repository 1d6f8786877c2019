"""Which rows and columns of a grid are data. Whatever may be data stays, to be read or refused."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import pairwise

from mpbil.errors import InputError, check_choice, check_whole
from mpbil.inputs.files.cells import counts_up, is_damaged, is_value, is_word, number, shown
from mpbil.inputs.files.grid import Choices, Grid
from mpbil.inputs.limits import Limits

_COMMENT = re.compile(r"(?:#+|%+|//|```)\s*")
_REMARK = re.compile(r"[^\d:]{3,}:")  # Source: is one, and T3: is a name
# Headers of whole numbers that only describe a row. A counter must also count.
_ID = r"(?:.*[ _.-])?id|id[ _].*|(?-i:.*[a-z]I[Dd])|#|index|índice|unnamed: 0"
is_label = re.compile(f"{_ID}|label|cluster|classe?|group|name|rótulo|grupo|nome", re.I).fullmatch
_is_counter = re.compile(r"n|n[or]\.?|n[º°]|i|row|linha|point|ponto|target|alvo", re.I).fullmatch
_stem = partial(re.compile("[0-9]+").sub, "")


class Table(Grid):
    """`body` has the numbers of the rows of data, and `columns` their cells' places, from 0."""

    def __init__(self, content: str | bytes, limits: Limits, bits: bool, choices: Choices) -> None:
        for name, value in choices.items():
            check_choice("keyword", name, Choices.__annotations__)
            if name in ("header", "last_row", "bits") and value is not None:
                check_whole(name, value, int(name != "header"), 2_000_000)
        check_choice("decimal", choices.get("decimal") or ".", (".", ","))
        super().__init__(content, limits, bits, choices)
        self.header = int(choices.get("header") or 0)
        last = choices.get("last_row") or max(self.rows, default=0)
        self.body = self._find_body([row for row in self.rows if self.header < row <= last])
        self.width = max(map(self.width_of, self.body), default=0)
        self.titles = self._find_titles()
        self.columns = self._chosen_columns() or list(filter(self._holds_data, range(self.width)))

    def cells(self, row: int, places: Iterable[int]) -> list[str]:
        cells = self.rows[row]
        return [cells[place] if place < len(cells) else "" for place in places]

    def column(self, place: int) -> list[str]:
        return ["".join(self.rows[row][place : place + 1]) for row in self.body]

    def width_of(self, row: int) -> int:
        return next(n for n in range(len(self.rows[row]), 0, -1) if self.rows[row][n - 1])

    def skipped(self) -> tuple[list[int], list[int]]:
        """The numbers of the rows and columns that hold something and are not read."""
        unused = sorted({*range(self.width)} - {*self.columns})
        columns = [at + 1 for at in unused if any(self.column(at) + self.titles[at : at + 1])]
        return sorted({*self.rows} - {*self.body}), columns

    def _find_body(self, rows: list[int]) -> list[int]:
        """The model is the first row with its values in the usual places."""
        sample = {row: enumerate(self.rows[row][:150]) for row in rows[:50] + rows[-50:]}
        places = {row: tuple(at for at, cell in sample[row] if is_value(cell)) for row in sample}
        if not (counts := Counter(filter(None, places.values()))):
            return []
        self._usual = max(counts, key=lambda usual: (counts[usual], len(usual)))
        self._model = next(row for row in places if places[row] == self._usual)
        self._spacing = min((below - row for row, below in pairwise(self.rows)), default=1)
        for row in rows[:-1] if self.choices.get("header") is None else []:
            if row <= self._model and self._is_header(row):
                self.header = row
        rows = [row for row in rows if row > self.header and not self._is_aside(row)]
        while rows[1:] and not self.header and self._is_note(rows[0], rows[1]):
            rows.pop(0)
        while rows[1:] and not self.choices.get("last_row") and self._is_note(rows[-1], rows[-2]):
            rows.pop()
        return rows

    def _is_header(self, row: int) -> bool:
        corner, *others = self.rows[row][: self.width_of(row)]
        cells = list(filter(None, self.cells(row, self._usual)))
        if any(map(is_value, cells)):  # pandas writes ,0,1, and no bit is a 2
            is_named = corner[1:] and (is_label(corner) or _is_counter(corner))
            is_index = (is_named or (not corner and self._usual[0] == 0)) and counts_up(others)
            is_series = self.bits and "2" in cells and counts_up(cells)
            return bool(not self.header and ((is_index and others[0] in "01") or is_series))
        if self._usual[0] and _stem(corner) == _stem(self.rows[self._model][0]) != corner:
            return False  # T1 above T2 names a row
        is_under = self.header and row - self.header == self._spacing
        if is_under and self.width_of(self.header) > self._usual[-1]:  # A,lost,lost is bad data
            has_name = self._usual[0] and self.rows[self._model][0]
            if has_name or len({*cells}) < len(cells):
                return False
        return 2 * sum(map(is_word, cells)) > len(cells)

    def _is_aside(self, row: int) -> bool:
        """A comment or the header again. #1 before values is a name, and #N/A a failed value."""
        cells, start = self.rows[row], self._usual[0]
        if _COMMENT.match(cells[0]) and not is_damaged(cells[0]):
            return not 0 < start < len(cells) or is_word(cells[start])
        return cells == self.rows.get(self.header) and any(map(is_word, cells))

    def _is_note(self, row: int, neighbour: int) -> bool:
        filled = list(filter(None, self.rows[row]))
        cells = list(filter(None, self.cells(row, self._usual)))
        text = " ".join(filled)
        if not is_word((cells or filled)[0]) or not is_word(text) or "\n" in text:
            return False  # A line end comes from a stray quotation mark, which swallows rows.
        model = self.rows[self._model]
        is_alike = self.width_of(row) == self.width_of(self._model)
        is_tabular = is_alike and filled[1:] and self.separator != " "
        is_apart = abs(row - neighbour) > self._spacing
        # Right beside the data, a few words may be a name and a slip. A title may be shorter.
        has_cells = len(self.rows[row]) > 1 or not self.text
        spaces = has_cells if row < neighbour else 1 + any(model[: self._usual[0]])
        is_phrase = text.count(" ") > spaces and not is_value(filled[-1])
        if row < neighbour and filled == self.rows[row][:1] and self._usual[0]:
            # Alone above a column of names, it is a title unless it could be one of them.
            is_short = " " not in text and len(text) <= len(model[0]) + 2
            return not (_stem(text) == _stem(model[0]) or (has_cells and is_short))
        is_remark = _REMARK.match(text) and ":" not in "".join(model)
        return bool(is_remark or ((is_apart or is_phrase) and not is_tabular))

    def _find_titles(self) -> list[str]:
        """The header's cells, if they line up with the columns."""
        if self.header not in self.rows:
            return []
        titles = self.rows[self.header][: self.width_of(self.header)]
        if (mark := _COMMENT.match(titles[0])) and (titles[0] != "#" or len(titles) != self.width):
            titles = re.findall(r"[^\s,;]+", " ".join(titles)[mark.end() :])  # as numpy writes it
        if len(titles) == self.width - 1 > 1 and counts_up(self.column(0)):  # and as R does
            return ["", *titles]
        if self.separator != " " and self.body and len(titles) > self._usual[-1]:
            self.width = max(self.width, len(titles))  # A column may lack a header, or values.
            titles += [""] * (self.width - len(titles))
        return titles if len(titles) == self.width else []

    def _holds_data(self, place: int) -> bool:
        title = self.titles[place] if self.titles else "?"
        if self.width > 1 and (is_label(title) or (not title and place == 0)):
            return not all(number(c).is_integer() or not is_value(c) for c in self.column(place))
        first = [cell.rstrip(".") for row in self.body[:3] for cell in self.cells(row, [place])]
        may_count = _is_counter(title) or (self.bits and "2" in first)
        if self.width > 1 and may_count and counts_up(self.column(place)):
            return False
        cells = first if any(map(is_value, first)) else list(filter(None, self.column(place)))
        return any(map(is_value, cells)) or 2 * sum(map(is_word, cells)) < len(cells)

    def _chosen_columns(self) -> list[int]:
        chosen, places = self.choices.get("columns"), list[int]()
        if isinstance(chosen, str) or not isinstance(chosen, Iterable):
            chosen = [] if chosen is None else str(chosen).split(",")
        for name in (str(name).strip() for name in chosen if self.body):
            span = re.fullmatch(r"([0-9]{1,6})(?:-([0-9]{1,6}))?", name)
            if span and 1 <= int(span[1]) <= int(span[2] or span[1]) <= self.width:
                places += range(int(span[1]) - 1, int(span[2] or span[1]))
            elif self.titles.count(name) == 1:
                places.append(self.titles.index(name))
            else:
                raise InputError(
                    "no_such_column",
                    "“{text}” is not one column. Give its header, or a number from 1 to {width}.",
                    text=shown(name),
                    width=self.width,
                )
        return list(dict.fromkeys(places))
