"""A parsed formula, and how it becomes a numpy function."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from mpbil.core import Floats
from mpbil.inputs.formula.vocabulary import CONSTANTS, FUNCTIONS


@dataclass(frozen=True)
class Number:
    value: float


@dataclass(frozen=True)
class Constant:
    name: str


@dataclass(frozen=True)
class Variable:
    name: str


@dataclass(frozen=True)
class Call:
    """A function of the vocabulary, or "negative". A power is a call of "pow"."""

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


type Node = Number | Constant | Variable | Call | Chain
type Evaluator = Callable[[Floats], Any]

_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
# Multiplying is many times faster than np.power, and these are most of the powers people type.
_SMALL_POWERS: dict[Node, Callable[[Any], Any]] = {
    Number(2): lambda base: base * base,
    Number(3): lambda base: base * base * base,
    Number(4): lambda base: (square := base * base) * square,
}


def evaluator(node: Node, variables: Sequence[str]) -> Evaluator:
    """Nested closures that compute `node` from one float64 value or array for each variable."""
    match node:
        case Number() | Constant():
            value = np.float64(node.value if isinstance(node, Number) else CONSTANTS[node.name])
            return lambda _: value
        case Variable(name):
            return operator.itemgetter(variables.index(name))
        case Call("pow", (base, exponent)) if exponent in _SMALL_POWERS:
            return _apply(_SMALL_POWERS[exponent], evaluator(base, variables))
        case Call(name, (argument,)):
            function = operator.neg if name == "negative" else FUNCTIONS[name]
            return _apply(function, evaluator(argument, variables))
        case Call(name, arguments):
            parts = [evaluator(argument, variables) for argument in arguments]
            return lambda values: reduce(FUNCTIONS[name], (part(values) for part in parts))
        case Chain(first, rest):
            steps = [(_OPERATORS[sign], evaluator(part, variables)) for sign, part in rest]
            return _fold(evaluator(first, variables), steps)


def _apply(function: Callable[[Any], Any], argument: Evaluator) -> Evaluator:
    return lambda values: function(argument(values))


def _fold(first: Evaluator, steps: list[tuple[Callable[[Any, Any], Any], Evaluator]]) -> Evaluator:
    def evaluate(values: Floats) -> Any:
        total = first(values)
        for combine, part in steps:
            total = combine(total, part(values))
        return total

    return evaluate
