"""A knob: one key of a link and one widget. An algorithm's come from its declared settings."""

import re
import uuid
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from mpbil.errors import InputError
from mpbil.settings import Choice, Number, Switch, Whole, declarations
lazy from viz.settings import Settings

NUMBERS = r"[-+0-9.e,_ ]*"  # coordinates joined by commas, points by underscores or spaces
_YES_NO = Choice(("yes", "no"))


@dataclass(frozen=True)
class Typed:
    """Text of up to `high` characters."""

    high: int
    pattern: str = r".*"


@dataclass(frozen=True)
class Knob:
    key: str
    group: str  # stages depend on whole groups
    allowed: Whole | Number | Choice | Typed
    default: Any = None  # None leaves the value to `usual`
    usual: Callable[[Settings], Any] = lambda _: None  # the preset's value; None if it has none
    applies: Callable[[Settings], bool] = lambda _: True  # whether turning it changes anything
    stale_after: tuple[str, ...] = ()  # the keys and groups whose turning resets it
    engine_name: str | None = None
    own_switch: str | None = None  # of a visitor's own data: the knob that puts it to use,
    own_options: tuple[str, ...] = ("own",)  # when it stands at one of these
    widget: bool = True  # whether "More settings" offers it

    @property
    def options(self) -> tuple[str, ...]:
        return self.allowed.options if isinstance(self.allowed, Choice) else ()

    def parse(self, written: str) -> Any:
        """The value that a link or a lesson means, or None if this knob cannot take it."""
        match self.allowed:
            case Choice(options):
                return written if written in options else None
            case Typed(high, pattern):
                fits = len(written) <= high and re.fullmatch(pattern, written, re.DOTALL)
                return written if fits else None
            case limits:
                try:
                    return limits.check(
                        self.key, (int if type(limits) is Whole else float)(written)
                    )
                except ValueError, InputError:
                    return None

    def for_engine(self, value: Any) -> Any:
        return value == "yes" if self.allowed == _YES_NO else value


def pick(key: str, group: str, *options: str, **more: Any) -> Knob:
    """The first option is the default."""
    return Knob(key, group, Choice(options), options[0], **more)


def engine_knobs(
    kind: type,
    group: str,
    preset: Callable[[Settings], object],
    *,
    prefix: str = "",
    keys: Mapping[str, str] = frozendict(),
    limits: Mapping[str, tuple[float, float]] = frozendict(),
    without: tuple[str, ...] = (),
    **more: Any,
) -> Iterator[Knob]:
    """A knob for each setting of `kind`, which stands at the value of `preset` until it is turned.

    `limits` are the app's tighter ranges, and `keys` the names that differ from the engine's.
    """
    preset = lru_cache(maxsize=8)(preset)  # A rerun asks for many knobs of the same settings.
    for name, declared in declarations(kind).items():
        if name not in without:
            allowed = _YES_NO if isinstance(declared, Switch) else declared
            if name in limits and isinstance(allowed, Whole | Number):
                allowed = type(allowed)(*limits[name])  # type: ignore[arg-type]
            knob = Knob(keys.get(name, prefix + name), group, allowed, engine_name=name, **more)
            yield replace(knob, usual=_from_preset(preset, name, allowed))


def _from_preset(
    preset: Callable[[Settings], object], name: str, allowed: Whole | Number | Choice
) -> Callable[[Settings], Any]:
    def usual(settings: Settings) -> Any:
        chosen = vars(preset(settings))
        if name not in chosen:
            return None
        if isinstance(allowed, Choice):
            return ("yes" if chosen[name] else "no") if allowed == _YES_NO else chosen[name]
        return min(chosen[name] or 0, allowed.high)  # A knob shows "it decides" as 0.

    return usual


@dataclass(frozen=True, eq=False)
class Python:
    """A notebook's own function, which stands in a text knob in place of a typed formula."""

    func: Callable[..., Any] = field(repr=False)
    # Runs are cached by `repr`, and a function may have changed since it was last played.
    serial: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def name(self) -> str:
        name = getattr(self.func, "__name__", "")
        return name if name.isidentifier() else "f"

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.func(*args, **kwargs)

    def __str__(self) -> str:
        return self.name
