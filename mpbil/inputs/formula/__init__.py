"""A typed formula as a function of its variables. No user text is ever run as code."""

import re
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mpbil.errors import InputError
from mpbil.inputs.formula.latex import to_latex, variable_latex
from mpbil.inputs.formula.parser import Parser
from mpbil.inputs.formula.tokens import tidy, tokenise
from mpbil.inputs.formula.tree import evaluator
from mpbil.inputs.formula.variables import order_variables, split_heading

MAX_LENGTH = 10_000


class Formula:
    """A function for `find_minima`, vectorized or not. Formulas with equal text are equal.

    Attributes:
        text: the formula as it was typed.
        variables: their names, in the order of a point's coordinates.
        latex: the expression as it was read, without "f(x) =".
        latex_variables: the names as `latex` writes them.
        is_constant: whether the expression mentions no variable.
        has_plain_log: whether it says "log", which is read as the natural logarithm.
    """

    def __init__(self, text: str) -> None:
        _check_text(text)
        listed, name, body = split_heading(tidy(text))
        tokens = tokenise(body, listed)
        tree = Parser(body, tokens, listed).parse()
        used = {token.value for token in tokens if token.kind in ("variable", "word")}
        self.text = text
        self.variables = order_variables(used, listed, name)
        self.latex = to_latex(tree)
        self.latex_variables = tuple(map(variable_latex, self.variables))
        self.is_constant = not used
        self.has_plain_log = any(
            re.fullmatch(r"(?i)\\?log", body[token.start : token.end]) for token in tokens
        )
        self._evaluate = evaluator(tree, self.variables)
        if not listed and {"c", "d"} <= used and any(token.value == "e" for token in tokens):
            raise InputError(
                "formula_letter_e",
                "e can be a variable here, or the number 2.718... List the variables first, with "
                "or without e: f({variables}) = ...",
                variables=", ".join(self.variables),
            )

    @property
    def dims(self) -> int:
        return len(self.variables)

    @np.errstate(all="ignore")
    def __call__(self, x: ArrayLike) -> Any:
        """A float for a point (dims,), or an array for many (dims, samples); NaN if undefined."""
        points = np.asarray(x, dtype=np.float64)
        if points.ndim == 0:
            points = points.reshape(1)
        if len(points) != len(self.variables):
            raise InputError(
                "formula_point",
                "The formula has the variables {variables}, so a point and the bounds need {dims} "
                "entries, not {count}.",
                variables=", ".join(self.variables),
                dims=self.dims,
                count=len(points),
            )
        values = self._evaluate(points)
        # np.full spreads a constant, and keeps the formula "x" from returning the caller's array.
        return float(values) if points.ndim == 1 else np.full(points.shape[1:], values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __reduce__(self) -> tuple[type[Formula], tuple[str]]:
        return Formula, (self.text,)

    def __repr__(self) -> str:
        return f"Formula({self.text!r})"


def parse_formula(text: str) -> Formula:
    """Read a formula in 1 to 50 variables; docs/inputs.md describes the language.

    >>> formula = parse_formula("2x² + sen(πy)")
    >>> formula.variables, formula([3, 0.5])
    (('x', 'y'), 19.0)
    """
    return Formula(text)


def _check_text(text: object) -> None:
    if not isinstance(text, str) or not text.strip():
        raise InputError("formula_empty", "Type a formula as text, such as x^2 + y^2.")
    if len(text) > MAX_LENGTH:
        raise InputError(
            "formula_long",
            "The formula has {count} characters, and the limit is {limit}.",
            count=len(text),
            limit=MAX_LENGTH,
        )
