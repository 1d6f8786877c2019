"""One declaration for each setting: its default and what it may be, as a field of a dataclass.

The calls, the command, the app's knobs and its links all check values against these.

>>> @dataclass(frozen=True)
... class Walk:
...     steps: int = whole(10, 1, 100)
>>> override(Walk(), {"steps": 1e2})
Walk(steps=100)
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any

import numpy as np

from mpbil.errors import InputError, check_choice, check_number, check_whole


@dataclass(frozen=True)
class Whole:
    low: int
    high: int

    def check(self, name: str, value: object) -> int:
        return check_whole(name, value, self.low, self.high)


@dataclass(frozen=True)
class Number:
    low: float
    high: float

    def check(self, name: str, value: object) -> float:
        return check_number(name, value, self.low, self.high)


@dataclass(frozen=True)
class Choice:
    options: tuple[str, ...]
    otherwise: Callable[[str, Any], object] | None = None  # checks a value that is no word

    def check(self, name: str, value: object) -> object:
        if self.otherwise and not isinstance(value, str):
            return self.otherwise(name, value)
        check_choice(name, value, self.options)
        return value


@dataclass(frozen=True)
class Switch:
    def check(self, name: str, value: object) -> bool:
        number = int(value) if isinstance(value, bool | np.bool_) else value
        return bool(check_whole(name, number, 0, 1))


type Allowed = Whole | Number | Choice | Switch


def whole(default: int | None, low: int, high: int) -> Any:
    """A default of None means that the algorithm decides, and lets a caller pass None too."""
    return _declared(default, Whole(low, high))


def number(default: float | None, low: float, high: float) -> Any:
    return _declared(default, Number(low, high))


def share(default: float) -> Any:
    return number(default, 0, 1)


def choice(*options: str, otherwise: Callable[[str, Any], object] | None = None) -> Any:
    """The first option is the default."""
    return _declared(options[0], Choice(options, otherwise))


def switch(default: bool) -> Any:
    return _declared(default, Switch())


def _declared(default: object, allowed: Allowed) -> Any:
    return field(default=default, metadata={"allowed": allowed})


@cache
def declarations(kind: type) -> frozendict[str, Allowed]:
    """What each setting may be. A subclass that only changes a default keeps the range."""
    return frozendict(
        (setting.name, setting.metadata["allowed"])
        for base in reversed(kind.__mro__[:-1])
        for setting in fields(base)
        if setting.metadata
    )


def override[Settings](settings: Settings, overrides: Mapping[str, object]) -> Settings:
    """`settings` with the keywords of a call checked and put in."""
    check_setting_names(overrides, settings)
    kind: type = type(settings)
    checked = {
        name: declarations(kind)[name].check(name, value)
        if value is not None or getattr(kind, name) is not None
        else None
        for name, value in overrides.items()
    }
    return replace(settings, **checked)  # type: ignore[type-var]


def check_setting_names(names: Collection[str], settings: object) -> None:
    for name in names:
        if name not in vars(settings):
            raise InputError(
                "unknown_setting",
                "{name} is not a setting here. The settings are {choices}.",
                name=name,
                choices=", ".join(vars(settings)),
            )
