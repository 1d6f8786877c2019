"""Operators that a caller writes: `update`, `elimination`, `sharing` and `kernel`."""

import inspect
import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mpbil.core import Floats
from mpbil.errors import InputError

type Rule = Callable[..., ArrayLike]


def check_rule(name: str, rule: object, *parameters: str, **keywords: object) -> Rule:
    """Return `rule` if it is a function that can be called with these arguments."""
    try:
        inspect.signature(rule).bind(*parameters, **keywords)  # type: ignore[arg-type]
    except ValueError:
        pass  # some compiled functions do not say what they take
    except TypeError as error:
        raise InputError(
            "rule_signature",
            "{name} must be a function of ({parameters}).",
            name=name,
            parameters=", ".join([*parameters, *keywords]),
        ) from error
    return rule  # type: ignore[return-value]


def apply_rule(
    name: str,
    rule: Callable[[], ArrayLike],
    shape: tuple[int, ...],
    low: float = -math.inf,
    high: float = math.inf,
) -> Floats:
    """Call a rule, and return its answer if that is `shape` finite numbers from `low` to `high`.

    >>> apply_rule("update", lambda: [0.5, 1], (2,), 0, 1)
    array([0.5, 1. ])
    """
    with np.errstate(all="ignore"):  # a NaN gets the message below, not numpy's warning
        answer = rule()
    try:
        values = np.asarray(answer).astype(float, casting="same_kind")
    except (TypeError, ValueError) as error:
        raise InputError(
            "rule_type",
            "The rule {name} must return real numbers, but returned this: {value}.",
            name=name,
            value=repr(answer)[:60],
        ) from error
    if values.squeeze().shape != tuple(size for size in shape if size != 1):
        raise InputError(
            "rule_shape",
            "The rule {name} returned an array of shape {found}, and must return one of shape "
            "{shape}. Compute it element by element.",
            name=name,
            found=str(values.shape),
            shape=str(shape),
        )
    if not (finite := np.isfinite(values)).all():
        raise InputError(
            "rule_not_finite",
            "The rule {name} returned {value}. Look for a division by zero, or a root or a "
            "logarithm of a negative number.",
            name=name,
            value=str(values[~finite][0]).replace("nan", "NaN"),
        )
    inside = values.clip(low, high)
    if (excess := np.abs(values - inside)).max(initial=0) > 1e-12:  # more than rounding
        raise InputError(
            "rule_range",
            "The rule {name} returned {value}, outside [{low}, {high}]. Keep its values in that "
            "range, for example with clip.",
            name=name,
            value=float(f"{values.flat[excess.argmax()]:.12g}"),
            low=low,
            high=high,
        )
    return inside.reshape(shape)
