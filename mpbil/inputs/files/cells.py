"""What one cell holds. Cells stay text until the end, so that 0011 keeps its zeros."""

import math
import re

_PLAIN = str.maketrans("−–’\u00a0\u202f\u2009", "--''''", "\ufeff\u200b\u200e")
_WRAPPED = re.compile(r'="(.*)"|\'(.*?)\'?|0b([01]+)')  # ways to make a spreadsheet keep text
_VALUE = r"[-+]?[.,]?[0-9][0-9.,']*+(?<!,)(?:e[-+]?[0-9]+)?|[01][01 ]*|true|false|verdadeiro|falso"
_MISSING = r"[-+]?(?:n[./]?[ad]\.?|nan|inf|infinity)|<na>|null|none|missing|err:\d+|[-?.—∞]"
_FAILED = r"#[A-ZÚ/0]+[!?]|#N/[AD]|=[^=].*"  # a spreadsheet's formula
_MISTYPED = r"[-+<>~(]?(?:\w?[$€£]\W?)?\.?\d\S*(?: \S+)?|[-\d.,OIl ]{3,}|\D{,2}[01]{4}.*"
_NUMBER = r"[-+]?(?=[{0}]?[0-9])(?:[0-9]*|[1-9][0-9]?[0-9]?(?:[{1}'][0-9]{{3}})+)(?:[{0}][0-9]*)?"
_THOUSANDS = {".": ",", ",": "."}  # the mark for thousands that goes with each decimal sign
_NUMBERS = {d: re.compile(_NUMBER.format(d, t) + r"([eE][-+]?\d+)?") for d, t in _THOUSANDS.items()}

is_value = re.compile(_VALUE, re.I).fullmatch  # a number or bits, in whatever convention
is_damaged = re.compile(f"{_MISSING}|{_FAILED}|{_MISTYPED}", re.I).fullmatch  # NA, 3 kg, O011
_is_plain = re.compile(r"-?[0-9]++\.?[0-9]*+").fullmatch
is_whole = re.compile(r"[-+]?[0-9]+").fullmatch
has_two_readings = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}").fullmatch  # 1,234


class BareNumber(str):
    """A workbook's whole number, which has lost any leading zeros."""


def clean(cell: str) -> str:
    cell = (cell if cell.isascii() else cell.translate(_PLAIN)).strip().strip("\x1a")
    return "".join(wrapped.groups("")) if (wrapped := _WRAPPED.fullmatch(cell)) else cell


def is_word(cell: str) -> bool:
    """Whether the cell is text that nobody meant as a value."""
    return bool(cell) and not is_value(cell) and not is_damaged(cell)


def number(cell: str, decimal: str = ".") -> float:
    """The cell's number, or NaN. `decimal` settles a cell that has two readings."""
    if _is_plain(plain := cell.replace(decimal, ".")) and (decimal == "." or "." not in cell):
        return float(plain)  # the usual case, in half the time
    for sign in (decimal, _THOUSANDS[decimal]):
        if _NUMBERS[sign].fullmatch(cell):
            return float(cell.replace(_THOUSANDS[sign], "").replace("'", "").replace(sign, "."))
    return math.nan


def counts_up(cells: list[str]) -> bool:
    first = number(cells[0]) if cells else math.nan
    return first.is_integer() and all(number(cell) == first + n for n, cell in enumerate(cells))


def shown(cell: str) -> str:
    """The cell as a message quotes it: short, and on one line."""
    text = "".join(character if character.isprintable() else "?" for character in cell[:30])
    return text + "…" * (len(cell) > 30)
