"""The one error that bad input raises, and the checks that every entry point shares."""

import math
import numbers
from collections.abc import Collection


class InputError(ValueError):
    """Bad input. The message names the cause and the cure.

    `code` and `facts` let an interface say the same thing in another language.
    """

    def __init__(self, code: str, template: str, **facts: object) -> None:
        super().__init__(template.format(**facts))
        self.code = code
        self.template = template
        self.facts = facts

    def __reduce__(self) -> tuple[object, ...]:
        # Workers of an experiment send errors back by pickle.
        return _rebuild, (self.code, self.template, self.facts)


def _rebuild(code: str, template: str, facts: dict[str, object]) -> InputError:
    return InputError(code, template, **facts)


def check_whole(name: str, value: object, low: int, high: int) -> int:
    """Return `value` as an int if it is a whole number from `low` to `high`; 1e5 counts."""
    whole = isinstance(value, numbers.Integral) or (isinstance(value, float) and value.is_integer())
    if whole and not isinstance(value, bool):
        number = int(value)  # type: ignore[call-overload]
        if low <= number <= high:
            return int(number)
    raise InputError(
        "whole_number",
        "{name} must be a whole number from {low} to {high}, not {value}.",
        name=name,
        low=low,
        high=high,
        value=value,
    )


def check_number(name: str, value: object, low: float, high: float) -> float:
    """Return `value` as a float if it is a finite number from `low` to `high`."""
    if isinstance(value, numbers.Real) and math.isfinite(value) and low <= float(value) <= high:
        return float(value)
    raise InputError(
        "number",
        "{name} must be a number from {low} to {high}, not {value}.",
        name=name,
        low=low,
        high=high,
        value=value,
    )


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(
            "choice",
            "{name} must be one of {choices}, not {value}.",
            name=name,
            choices=", ".join(choices),
            value=value,
        )
