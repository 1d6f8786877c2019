"""A formula as a function of a point, and what every kind of typed formula shares."""

import re
from collections.abc import Collection, Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mpbil.core import Floats
from mpbil.errors import InputError
from mpbil.inputs.formula.latex import to_latex, variable_latex
from mpbil.inputs.formula.parser import Parser
from mpbil.inputs.formula.tokens import Token, split_outside_brackets, tidy, tokenise
from mpbil.inputs.formula.tree import Call, Node, evaluator, variables_in
from mpbil.inputs.formula.variables import not_a_function, order_variables, split_heading
from mpbil.inputs.formula.vocabulary import COMPARISONS

MAX_LENGTH = 10_000


class Parsed:
    """Something read from text. Two are equal if they were read from equal arguments.

    Attributes:
        text: as it was typed.
        variables: their names, in the order of a point's coordinates.
        latex: how the text was read.
        has_plain_log: whether it says "log", which is read as the natural logarithm.
    """

    variables: tuple[str, ...]
    latex: str

    def __init__(self, text: str, *options: object) -> None:
        if not isinstance(text, str) or not text.strip():
            raise InputError("formula_empty", "Type a formula as text, such as x^2 + y^2.")
        if len(text) > MAX_LENGTH:
            raise InputError(
                "formula_long",
                "The formula has {count} characters, and the limit is {limit}.",
                count=len(text),
                limit=MAX_LENGTH,
            )
        self.text = text
        self.has_plain_log = False
        self._arguments = (text, *options)

    @property
    def dims(self) -> int:
        return len(self.variables)

    @property
    def latex_variables(self) -> tuple[str, ...]:
        return tuple(map(variable_latex, self.variables))

    def _tokens(self, body: str, listed: Collection[str]) -> list[Token]:
        tokens = tokenise(body, listed)
        self.has_plain_log |= any(
            re.fullmatch(r"(?i)\\?log", body[token.start : token.end]) for token in tokens
        )
        return tokens

    def _refuse_doubtful_e(self, tokens: Iterable[Token]) -> None:
        if {"c", "d"} <= set(self.variables) and any(token.value == "e" for token in tokens):
            raise InputError(
                "formula_letter_e",
                "e can be a variable here, or the number 2.718... List the variables first, with "
                "or without e: f({variables}) = ...",
                variables=", ".join(self.variables),
            )

    def _points(self, x: ArrayLike) -> Floats:
        points = np.asarray(x, dtype=np.float64)
        if points.ndim == 0:
            points = points.reshape(1)
        if len(points) != self.dims:
            raise InputError(
                "formula_point",
                "The formula has the variables {variables}, so a point and the bounds need {dims} "
                "entries, not {count}.",
                variables=", ".join(self.variables),
                dims=self.dims,
                count=len(points),
            )
        return points

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash(self._arguments)

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), self._arguments

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self._arguments))})"


class Formula(Parsed):
    """A function for `find_minima`, vectorized or not. Its `latex` has no "f(x) =".

    Attributes:
        is_constant: whether the expression mentions no variable.
    """

    def __init__(self, text: str) -> None:
        super().__init__(text)
        listed, name, body = split_heading(split_outside_brackets(tidy(text), "="))
        tokens = self._tokens(body, listed)
        tree = Parser(body, tokens, listed).parse()
        is_bare = len(split_outside_brackets(body, f"[{''.join(COMPARISONS)}]")) > 1
        if is_bare and isinstance(tree, Call) and tree.name in (*COMPARISONS, "and"):
            raise not_a_function() if tree.name == "≡" else inequality()
        self._adopt(tree, order_variables(variables_in(tree), listed, name))
        if not listed:
            self._refuse_doubtful_e(tokens)

    def _adopt(self, tree: Node, variables: tuple[str, ...]) -> None:
        self.variables = variables
        self.latex = to_latex(tree)
        self.is_constant = not variables_in(tree)
        self._evaluate = evaluator(tree, variables)

    @np.errstate(all="ignore")
    def __call__(self, x: ArrayLike) -> Any:
        """A float for a point (dims,), or an array for many (dims, samples); NaN if undefined."""
        points = self._points(x)
        values = self._evaluate(points)
        # np.full spreads a constant, and keeps the formula "x" from returning the caller's array.
        return float(values) if points.ndim == 1 else np.full(points.shape[1:], values)


def parse_formula(text: str) -> Formula:
    """Read a formula in 1 to 50 variables; docs/formulas.md describes the language.

    >>> formula = parse_formula("2x² + sen(πy)")
    >>> formula.variables, formula([3, 0.5])
    (('x', 'y'), 19.0)
    """
    return Formula(text)


def inequality() -> InputError:
    return InputError(
        "formula_inequality",
        "An inequality cannot stand alone. Limit a variable with its bounds. In brackets, a "
        "comparison is a number: (x > 0) is 1 where it holds, and 0 elsewhere.",
    )
