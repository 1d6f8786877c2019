"""One setting: what values it takes, and how to declare it as a field of the settings."""

import math
import re
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Knob:
    """A choice if it has options, text if it has a pattern, else a number of the type of `low`."""

    group: str  # stages depend on whole groups
    low: float = 0
    high: float = 1
    step: float | None = None  # of its slider; without one it is typed
    options: tuple[str, ...] = ()
    pattern: str | None = None

    def parse(self, written: str) -> Any:
        """The value that a link or a lesson means, or None if this knob cannot take it."""
        if self.options:
            return written if written in self.options else None
        if self.pattern:
            fits = len(written) <= self.high and re.fullmatch(self.pattern, written, re.DOTALL)
            return written if fits else None
        try:
            value = type(self.low)(written)
        except ValueError:
            return None
        return value if self.low <= value <= self.high and math.isfinite(value) else None


def setting(default: Any, group: str, *limits: Any, **kind: Any) -> Any:
    return field(default=default, metadata={"knob": Knob(group, *limits, **kind)})


def choice(group: str, *options: str) -> Any:
    return setting(options[0], group, options=options)


def typed(group: str, pattern: str, longest: int, default: str = "") -> Any:
    return setting(default, group, 0, longest, pattern=pattern)
