"""A search box as people type it: "-5 5", "[-π, π] × [0, 1]" or a list of numbers."""

import re

import numpy as np
from numpy.typing import ArrayLike

from mpbil.continuous._support.problem import BoxProblem
from mpbil.errors import InputError
from mpbil.inputs.ambiguity import ambiguous_comma
from mpbil.inputs.formula import MAX_LENGTH, Formula
from mpbil.inputs.formula.tokens import tidy

_REWRITES = [
    (r"(?<=[\])]) ?[x*] ?(?=[\[(])", " "),  # [0, 1] × [0, 2]
    (r"(?<=\])\^(?:\w+|\(\w+\))$", ""),  # [0, 1]^3
    (r"\.{2,}|…|:| (?:to|a|até) ", " "),
    (r" ?([*/^]) ?", r"\1"),
]
_CHARACTER = r"[^ ,;()\[\]]"
_VALUE = re.compile(rf"(?:{_CHARACTER}(?:\([^ ,;()]*\))?)+")
_DECIMAL_COMMA_VALUE = re.compile(rf"(?:[0-9],(?=[0-9])|{_CHARACTER}(?:\([^ ;()]*\))?)+")
_GROUP = re.compile(r"(?<![\w*/^-])[\[(]([^\[\]()]*)[\])]")


def parse_bounds(bounds: str | ArrayLike, dims: int) -> tuple[tuple[float, float], ...]:
    """A (low, high) pair for each of `dims` variables, from one pair for all or a pair each.

    >>> parse_bounds("[−5, 5]", 2)
    ((-5.0, 5.0), (-5.0, 5.0))
    >>> parse_bounds("0 1e3; -1/2 1/2", 2)
    ((0.0, 1000.0), (-0.5, 0.5))
    """
    values = _from_text(bounds, dims) if isinstance(bounds, str) else _from_numbers(bounds)
    if len(values) not in (2, 2 * dims):
        raise InputError(
            "bounds_count",
            "Give the bounds as one pair for all variables, such as -5 5, or as {dims} pairs, one "
            "for each variable. These have {count} numbers.",
            dims=dims,
            count=len(values),
        )
    pairs = tuple(zip(values[::2], values[1::2], strict=True)) * (2 * dims // len(values))
    BoxProblem(sum, pairs, vectorized=False, maxfev=None)  # refuses the boxes that a search would
    return pairs


def _from_numbers(bounds: ArrayLike) -> list[float]:
    try:
        array = np.asarray(bounds, dtype=np.float64)
    except TypeError, ValueError, OverflowError:
        raise _unreadable(str(bounds)) from None
    if array.ndim > 1 and array.shape[1:] != (2,):
        raise _unreadable(str(bounds))
    return [float(value) for value in array.flat]


def _from_text(text: str, dims: int) -> list[float]:
    if len(text) > MAX_LENGTH:
        raise _unreadable(text)
    text = tidy(text)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    words, decimals = _VALUE.findall(text), _DECIMAL_COMMA_VALUE.findall(text)
    brackets_hold_pairs = all(
        len(_DECIMAL_COMMA_VALUE.findall(group)) > 1 for group in _GROUP.findall(text)
    )
    if decimals != words and len(decimals) in (2, 2 * dims) and brackets_hold_pairs:
        if len(words) % 2 == 0 and len(words) <= 2 * dims:
            raise ambiguous_comma(*next(word for word in decimals if "," in word).split(",", 1))
        words = decimals
    return [_value(word) for word in words]


def _value(word: str) -> float:
    if re.search("[0-9]-", word):  # 0-10 is a range to its author, not minus ten
        raise _unreadable(word)
    try:
        formula = Formula(word)
    except InputError as error:
        raise (error if error.code == "ambiguous_number" else _unreadable(word)) from None
    if not formula.is_constant or "=" in word:
        raise _unreadable(word)
    return float(formula(0))


def _unreadable(text: str) -> InputError:
    return InputError(
        "bounds_unreadable",
        "“{text}” cannot be read as bounds. Give finite numbers with a space between them, such "
        "as -5 5 or 0 2pi.",
        text=text[:40],
    )
