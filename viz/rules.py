"""Operators that a student writes: a text knob, read by the safe interpreter, run by the engine."""

import inspect
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mpbil.core import Floats
from mpbil.errors import InputError
from viz.knob import Knob, Python, Typed
from viz.text import Phrase
lazy from mpbil.inputs.formula import RuleFormula, parse_rule
lazy from viz.player.typeset import Latex
lazy from viz.settings import Options, Settings

MAX_RULE = 300  # characters


@dataclass(frozen=True)
class Operator:
    keyword: str  # of the engine's call
    variables: tuple[str, ...] = ()  # none: only a notebook's function can stand in for it
    original: str = ""
    result: str = ""  # LaTeX of the left side
    high: float = math.inf  # its values lie from 0 to this
    ideas: tuple[str, ...] = ()  # to try; `rules.KEYWORD.ideas` in the texts names them


RULES = frozendict(
    update_rule=Operator(
        "update",
        ("p", "winner", "alpha", "loser"),
        "(1 - alpha)*p + alpha*winner",
        r"p \leftarrow",
        high=1,
        ideas=(
            "clip(p + alpha*(winner - p) + alpha/2*(winner - loser), 0, 1)",
            "clip(p + alpha*(winner - loser), 0, 1)",
            "clip((1 - alpha)*p + alpha*winner, 0.1, 0.9)",
        ),
    ),
    sharing_rule=Operator(
        "sharing",
        ("distance", "sigma"),
        "max(0, 1 - d/sigma)",
        r"\mathrm{sh}(d) =",
        ideas=("d < sigma", "max(0, 1 - (d/sigma)^2)", "exp(-d/sigma)"),
    ),
    kernel_rule=Operator(
        "kernel",
        ("distance", "sigma"),
        "exp(-d^2/(2*sigma^2))",
        "W_{ij} =",
        ideas=("1/(1 + (d/sigma)^2)", "d < sigma", "exp(-d/sigma)"),
    ),
    elimination_rule=Operator("elimination"),
)


def rule_knob(key: str, group: str, **more: Any) -> Knob:
    """Until it is turned, it shows the original as the text to start from."""
    original = RULES[key].original
    return Knob(
        key, group, Typed(MAX_RULE), usual=lambda _: original, widget=bool(original), **more
    )


def is_own(settings: Settings, key: str) -> bool:
    """Whether the run has another rule than the original. An empty box gives the original back."""
    written = getattr(settings, key)
    if isinstance(written, Python):
        return True
    return bool(RULES[key].variables) and _bare(written or "") not in (
        "",
        _bare(RULES[key].original),
    )


def rule_options(settings: Settings, key: str) -> Options:
    """The engine's keyword for a student's rule. A formula's `repr` rebuilds it in a script."""
    if not is_own(settings, key):
        return {}
    written = getattr(settings, key)
    rule = written.func if isinstance(written, Python) else _Explained(key, written)
    return {RULES[key].keyword: rule}


def rule_latex(
    settings: Settings,
    key: str,
    values: Mapping[str, float] = frozendict(),
    *,
    symbols: Mapping[str, str] = frozendict(),
    colors: Mapping[str, str] = frozendict(),
) -> Latex:
    """The right side of the rule in force, with `values` put in for its variables.

    `colors` gives a variable the colour of its mark, by a name of the palette such as "blue".
    """

    def paint(name: str, latex: str) -> str:
        return rf"\{colors[name]}{{{latex}}}" if name in colors else latex

    operator, written = RULES[key], getattr(settings, key)
    slots = {name: f"[[({name})]]" for name in values}
    if isinstance(written, Python):
        named = [name for name in operator.variables if name != "loser" or _takes(written, name)]
        letters = [
            _parsed(name, operator.variables).typeset(slots, symbols=symbols) for name in named
        ]
        arguments = ", ".join(map(paint, named, letters, strict=True))
        return Latex(rf"[[function]]({arguments})", {**values, "function": written.name})
    rule = _parsed(written if is_own(settings, key) else operator.original, operator.variables)
    return Latex(rule.typeset(slots, symbols=symbols, paint=paint), values)


def plain_latex(settings: Settings, key: str) -> str:
    """The whole formula in force, for a widget."""
    return f"{RULES[key].result} {rule_latex(settings, key).source}"


def _takes(function: Python, name: str) -> bool:
    return name in inspect.signature(function.func).parameters


def _bare(written: str) -> str:
    return re.sub(r"\s", "", written)


@lru_cache(maxsize=256)
def _parsed(written: str, variables: tuple[str, ...]) -> RuleFormula:
    return parse_rule(written, variables)


class _Explained:
    """A typed rule that, when it breaks, says on which numbers."""

    def __init__(self, key: str, written: str) -> None:
        self.key, self.rule = key, _parsed(written, RULES[key].variables)
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        self.__signature__ = inspect.Signature(
            [inspect.Parameter(name, kind) for name in self.rule.variables]
        )

    def __repr__(self) -> str:
        return f"mpbil.parse_rule({self.rule.text!r}, {self.rule.variables!r})"

    def __call__(self, *values: ArrayLike, **named: ArrayLike) -> Floats:
        answer = self.rule(*values, **named)
        rounding, high = 1e-12, min(RULES[self.key].high, 1e100)
        fits = (answer >= -rounding) & (answer <= high + rounding)
        if not fits.all():
            given = dict(zip(self.rule.variables, values, strict=False)) | named
            first = int(fits.argmin())
            at = {name: np.broadcast_to(given[name], fits.shape).flat[first] for name in given}
            raise self._broken(float(answer.flat[first]), at)
        return answer

    def _broken(self, value: float, at: Mapping[str, float]) -> InputError:
        names = self.rule.used or self.rule.variables[:1]
        where = _Listed(Phrase("rules.value", {"name": n, "value": float(at[n])}) for n in names)
        if not abs(value) < 1e100:
            return InputError(
                "own_rule_undefined",
                "Your rule has no usable value at {where}. Look for a division by zero, or a root "
                "or a logarithm of a negative number.",
                where=where,
            )
        if RULES[self.key].high == 1:
            return InputError(
                "own_rule_no_probability",
                "At {where} your rule gives {value:.4g}, but a probability lies from 0 to 1. "
                "Try clip(your rule, 0, 1).",
                where=where,
                value=value,
            )
        return InputError(
            "own_rule_negative",
            "At {where} your rule gives {value:.4g}, but a weight cannot be negative. "
            "Try max(0, your rule).",
            where=where,
            value=value,
        )


class _Listed(list[Phrase]):
    def __str__(self) -> str:
        return ", ".join(map(str, self))
