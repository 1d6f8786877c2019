"""The value of every knob. The modules of viz/knobs declare them."""

from collections.abc import Collection, Mapping
from copy import replace
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, Self

from viz import knobs
from viz.knob import Knob

type Options = dict[str, Any]  # keywords for a call of the engine

KNOBS: Mapping[str, Knob] = {
    knob.key: knob
    for module in iter_modules(knobs.__path__)
    for knob in import_module(f"viz.knobs.{module.name}").KNOBS
}
# The visitor's own data, each with the knob that puts it to use.
OWN_DATA = {key: knob.own_switch for key, knob in KNOBS.items() if knob.own_switch}


class Settings:
    """Each knob is an attribute. Only those off their default are held: `repr` is a cache key."""

    __slots__ = ("changed",)

    def __init__(self, **values: Any) -> None:
        self.changed: Mapping[str, Any] = frozendict(
            (key, values[key]) for key in sorted(values) if values[key] != KNOBS[key].default
        )

    def __getattr__(self, key: str) -> Any:
        if key not in KNOBS:
            raise AttributeError(key)
        return self.changed.get(key, KNOBS[key].default)

    def __replace__(self, **values: Any) -> Self:
        return type(self)(**{**self.changed, **values})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Settings) and self.changed == other.changed

    def __hash__(self) -> int:
        return hash(self.changed)

    def __repr__(self) -> str:
        return f"Settings(**{dict(self.changed)})"

    def with_seed(self, seed: int) -> Settings:
        return replace(self, seed=seed)

    def only(self, *groups: str) -> Settings:
        """These groups as they are, and all else at its default, unused own data included."""
        kept = self._of(groups)
        return Settings(**{key: kept[key] for key in kept if self.uses(key)})

    def uses(self, key: str) -> bool:
        """False of a visitor's own data that is held, but not chosen."""
        return key not in OWN_DATA or getattr(self, OWN_DATA[key]) in KNOBS[key].own_options

    def taking(self, other: Settings, groups: Collection[str]) -> Settings:
        mine = {key: value for key, value in self.changed.items() if KNOBS[key].group not in groups}
        return Settings(**mine, **other._of(groups))

    def turned(self, **values: Any) -> Settings:
        """Set knobs, and reset those whose values would no longer make sense."""
        causes = {*values, *(KNOBS[key].group for key in values)}
        kept = [key for key in self.changed if causes.isdisjoint(KNOBS[key].stale_after)]
        return Settings(**{key: self.changed[key] for key in kept} | values)

    def resolved(self, key: str) -> Any:
        """The value that a knob has in effect, or None if the chosen preset has no such knob."""
        knob, value = KNOBS[key], getattr(self, key)
        if knob.default is not None:
            return value
        usual = knob.usual(self)
        return usual if value is None or usual is None else value

    def applies(self, key: str) -> bool:
        """Whether turning this knob could change anything, given the others."""
        return KNOBS[key].applies(self) and self.resolved(key) is not None

    def for_engine(self, *groups: str) -> Options:
        """The turned knobs of these groups that are settings of the engine, under its names."""
        return {
            name: KNOBS[key].for_engine(value)
            for key, value in self._of(groups).items()
            if (name := KNOBS[key].engine_name)
        }

    def _of(self, groups: Collection[str]) -> dict[str, Any]:
        return {key: value for key, value in self.changed.items() if KNOBS[key].group in groups}


def in_group(*groups: str) -> tuple[str, ...]:
    return tuple(key for group in groups for key, knob in KNOBS.items() if knob.group == group)


def read_settings(query: Mapping[str, str], base: Settings) -> tuple[Settings, list[str]]:
    """`base` with the values that a link writes, and the parts that no knob can take."""
    values, dropped = {}, []
    for key, written in query.items():
        value = KNOBS[key].parse(written) if key in KNOBS else None
        if value is not None or (key in KNOBS and not written and KNOBS[key].default is None):
            values[key] = value
        else:
            dropped.append(shortened(key, written))
    return replace(base, **values), dropped


def shortened(key: str, value: str) -> str:
    part = f"{key}={value}"
    return part if len(part) <= 40 else part[:39] + "…"
