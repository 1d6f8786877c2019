"""Whatever real numbers a user's function returns, as an array."""

import math
import numbers
import sys
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mpbil.core import Floats

_PLAIN = (float, np.float64, np.float32, np.int64, np.bool_, bool)


def real_numbers(answer: Any) -> NDArray[Any]:
    """`answer` with no digit lost: in a numeric dtype, or as objects that compare exactly.

    A masked value is NaN. In a list, an array of one element stands for that element. Anything
    that is no real number, or is ragged, raises TypeError or ValueError.

    >>> to_floats(real_numbers([np.array([0.5]), np.ma.masked, True])).tolist()
    [0.5, nan, 1.0]
    """
    if isinstance(answer, list | tuple):
        return _from_items(answer)
    if isinstance(answer, np.ma.MaskedArray) and np.ma.is_masked(answer):
        roomy = answer if answer.dtype.kind == "f" else answer.astype(object)
        return real_numbers(np.ma.filled(roomy, math.nan))
    array = np.asarray(answer)
    if array.dtype.kind in "biuf":
        return array
    if array.dtype != object:
        raise TypeError(f"{array.dtype} is not real")
    return np.array([_number(item) for item in array.flat], dtype=object).reshape(array.shape)


def to_floats(reals: NDArray[Any]) -> Floats:
    """A fresh float64 array. A finite number too large for a float becomes the largest float."""
    if reals.dtype != object and reals.dtype.itemsize <= 8:
        return reals.astype(float)
    return np.array([_float(item) for item in reals.flat]).reshape(reals.shape)


def _from_items(items: list[Any] | tuple[Any, ...]) -> NDArray[Any]:
    kinds = set(map(type, items))
    if len(kinds) == 1 and (kind := kinds.pop()) in _PLAIN:
        return np.array(items, dtype=kind)
    parts = [real_numbers(item) for item in items]
    parts = [part.reshape(()) if part.size == 1 else part for part in parts]
    # Mixing in a float would round a large whole number.
    exact = len({part.dtype.kind for part in parts}) > 1
    return np.stack(parts, dtype=object if exact else None)


def _number(item: Any) -> Any:
    if isinstance(item, Decimal):
        return math.nan if item.is_nan() else item
    if isinstance(item, np.ndarray | np.generic | list | tuple):
        return real_numbers(item).item()
    if isinstance(item, numbers.Real):
        return item
    if isinstance(item, complex) or not hasattr(item, "__float__"):
        raise TypeError(f"{type(item).__name__} is not real")
    return float(item)


def _float(number: Any) -> float:
    try:
        value = float(number)
    except OverflowError:
        value = math.inf if number > 0 else -math.inf
    overflowed = math.isinf(value) and number != value
    return math.copysign(sys.float_info.max, value) if overflowed else value
