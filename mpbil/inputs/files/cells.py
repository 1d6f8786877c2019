"""What one cell holds. Cells stay text until the end, so that 0011 keeps its zeros."""

import re
from typing import NamedTuple


class Row(NamedTuple):
    number: int  # as an editor or a spreadsheet shows it
    cells: list[str]
    separator: str  # "" in a workbook


_PLAIN = str.maketrans("−–’\u00a0\u202f\u2009", "--''''", "\ufeff\u200b\u200e\x1a")
_VALUE = re.compile(
    r"[-+]?[.,]?[0-9][0-9.,']*+(?<!,)(?:e[-+]?[0-9]+)?|true|false|verdadeiro|falso", re.I
)
_WRAPPED = re.compile(r'="(.*)"|\'(.*?)\'?|0b([01]+)')  # ways to make a spreadsheet keep text


def clean(cell: str) -> str:
    cell = cell.strip()
    if not cell.isascii() or "\x1a" in cell:
        cell = cell.translate(_PLAIN).strip()
    if wrapped := _WRAPPED.fullmatch(cell):
        return "".join(wrapped.groups(""))
    return cell


def is_value(cell: str) -> bool:
    """Whether the cell looks like a number or bits, in whatever convention."""
    return bool(_VALUE.fullmatch(cell)) or (" " in cell and not cell.strip("01 "))


def is_name(cell: str) -> bool:
    """Whether the cell is a word or a label such as x1, and not a slip such as 01O1 or 3 kg."""
    if is_value(cell) or re.fullmatch(r"[-+]?[0-9][0-9.,]* ?\S{0,3}|\w{0,2}[$€£].*[0-9]", cell):
        return False
    return bool(re.search(r"[^\W\d]{2}|^[^\W\d].{0,4}$|^\D+$", cell))


def shown(cell: str) -> str:
    """The cell as a message quotes it: short, and on one line."""
    text = "".join(character if character.isprintable() else "?" for character in cell[:30])
    return text + "…" * (len(cell) > 30)
