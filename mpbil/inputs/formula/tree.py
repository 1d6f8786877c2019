"""A parsed formula, and how it becomes a numpy function."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from mpbil.core import Floats
from mpbil.inputs.formula.vocabulary import (
    COMPARISONS,
    CONSTANTS,
    FUNCTIONS,
    LOGIC,
    THREE_ARGUMENTS,
    real_power,
)


@dataclass(frozen=True)
class Numeral:
    value: float


@dataclass(frozen=True)
class Constant:
    name: str


@dataclass(frozen=True)
class Variable:
    name: str


@dataclass(frozen=True)
class Typeset:
    """What a variable is shown as: its symbol or its value, perhaps in a colour."""

    name: str
    latex: str
    is_number: bool


@dataclass(frozen=True)
class Call:
    """A function, comparison or logical word, or "negative" or "sum". A power is "pow"."""

    name: str
    arguments: tuple[Node, ...]


@dataclass(frozen=True)
class Chain:
    """A sum or a product, from left to right. Flat, so that a long one needs no deep recursion."""

    first: Node
    rest: tuple[tuple[str, Node], ...]

    @property
    def is_sum(self) -> bool:
        return self.rest[0][0] in "+-"


type Node = Numeral | Constant | Variable | Typeset | Call | Chain
type Evaluator = Callable[[Floats | Sequence[Floats]], Any]

_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_CALLS: dict[str, Callable[..., Any]] = {
    **FUNCTIONS,
    **COMPARISONS,
    **LOGIC,
    "negative": operator.neg,
    "not": lambda value: 1 - np.abs(np.sign(value)),
}
# Multiplying is many times faster than np.power, and these are most of the powers people type.
_SMALL_POWERS: dict[Node, Callable[[Any], Any]] = {
    Numeral(2): lambda base: base * base,
    Numeral(3): lambda base: base * base * base,
    Numeral(4): lambda base: (square := base * base) * square,
}


def variables_in(node: Node) -> set[str]:
    match node:
        case Variable(name):
            return {name}
        case Call(_, arguments):
            return set().union(*map(variables_in, arguments))
        case Chain(first, rest):
            return variables_in(first).union(*(variables_in(part) for _, part in rest))
    return set()


def substitute(node: Node, replacements: Mapping[str, Node]) -> Node:
    match node:
        case Variable(name):
            return replacements.get(name, node)
        case Call(name, arguments):
            return Call(name, tuple(substitute(part, replacements) for part in arguments))
        case Chain(first, rest):
            parts = tuple((sign, substitute(part, replacements)) for sign, part in rest)
            return Chain(substitute(first, replacements), parts)
    return node


def evaluator(node: Node, variables: Sequence[str]) -> Evaluator:
    """Nested closures that compute `node` from one float64 value or array for each variable."""
    match node:
        case Numeral() | Constant():
            value = np.float64(node.value if isinstance(node, Numeral) else CONSTANTS[node.name])
            return lambda _: value
        case Variable(name) | Typeset(name):
            return operator.itemgetter(variables.index(name))
        case Call("pow", (base, exponent)) if exponent in _SMALL_POWERS:
            return _apply(_SMALL_POWERS[exponent], evaluator(base, variables))
        case Call("pow" | "root" as name, (base, exponent)) if not variables_in(exponent):
            with np.errstate(all="ignore"):
                value = evaluator(exponent, ())(())
                power = real_power(float(value if name == "pow" else 1 / value))
            return _apply(power, evaluator(base, variables))
        case Call("sum"):
            return lambda values: np.sum(values, axis=0)
        case Call(name, (argument,)):
            return _apply(_CALLS[name], evaluator(argument, variables))
        case Call(name, arguments):
            parts = [evaluator(argument, variables) for argument in arguments]
            if name in THREE_ARGUMENTS:
                return lambda values: _CALLS[name](*(part(values) for part in parts))
            return lambda values: reduce(_CALLS[name], (part(values) for part in parts))
        case Chain(first, rest):
            steps = [(_OPERATORS[sign], evaluator(part, variables)) for sign, part in rest]
            return _fold(evaluator(first, variables), steps)


def _apply(function: Callable[[Any], Any], argument: Evaluator) -> Evaluator:
    return lambda values: function(argument(values))


def _fold(first: Evaluator, steps: list[tuple[Callable[[Any, Any], Any], Evaluator]]) -> Evaluator:
    def evaluate(values: Floats | Sequence[Floats]) -> Any:
        total = first(values)
        for combine, part in steps:
            total = combine(total, part(values))
        return total

    return evaluate
