"""Equations typed one to a line, as a function that returns their residuals."""

import re

import numpy as np
from numpy.typing import ArrayLike

from mpbil.core import Floats
from mpbil.errors import InputError
from mpbil.inputs.formula.function import Parsed, inequality
from mpbil.inputs.formula.latex import to_latex
from mpbil.inputs.formula.parser import Parser
from mpbil.inputs.formula.tokens import Token, split_outside_brackets, tidy
from mpbil.inputs.formula.tree import Chain, Node, evaluator, variables_in
from mpbil.inputs.formula.variables import order_variables, split_heading

MAX_EQUATIONS = 200
_HEADING = re.compile(r"[fghFGH]_?[0-9]* ?\([\w ,;]*\) ?:?")


class Equations(Parsed):
    """A function for `find_roots`: left side minus right side, for each equation.

    Attributes:
        latex_lines: each equation as it was read.
        squares: the text of a formula for the sum of their squares.
    """

    def __init__(self, text: str) -> None:
        super().__init__(text)
        listed, lines = _split(text)
        tokens: list[Token] = []
        sides: list[tuple[Node, Node]] = []
        for left, right in lines:
            left_tokens, right_tokens = self._tokens(left, listed), self._tokens(right, listed)
            tokens += left_tokens + right_tokens
            left_tree = Parser(left, left_tokens, listed).parse()
            sides.append((left_tree, Parser(right, right_tokens, listed).parse()))
        residuals = [Chain(left, (("-", right),)) for left, right in sides]
        used = set[str]().union(*map(variables_in, residuals))
        if not used:
            raise InputError(
                "equations_empty", "Type equations with unknowns, one to a line: x^2 + y = 11."
            )
        self.variables = order_variables(used, listed, "")
        if not listed:
            self._refuse_doubtful_e(tokens)
        self.latex_lines = tuple(f"{to_latex(left)} = {to_latex(right)}" for left, right in sides)
        self.latex = r"\begin{matrix}" + r" \\ ".join(self.latex_lines) + r"\end{matrix}"
        squares = (
            f"({left})^2" if right == "0" else f"({left}-({right}))^2" for left, right in lines
        )
        self.squares = f"f({', '.join(self.variables)}) = {' + '.join(squares)}"
        self._residuals = [evaluator(residual, self.variables) for residual in residuals]

    @np.errstate(all="ignore")
    def __call__(self, x: ArrayLike) -> Floats:
        """(equations,) for a point (dims,), or (equations, samples) for many (dims, samples)."""
        points = self._points(x)
        values = np.empty((len(self._residuals), *points.shape[1:]))
        for row, residual in enumerate(self._residuals):
            values[row] = residual(points)
        return values


def parse_equations(text: str) -> Equations:
    """Read equations, one to a line or between semicolons. With no "=", a line equals zero.

    >>> system = parse_equations("x^2 + y = 11; x + y^2 = 7")
    >>> system.variables, system([3, 1]).tolist()
    (('x', 'y'), [-1.0, -3.0])
    """
    return Equations(text)


def _split(text: str) -> tuple[tuple[str, ...], list[tuple[str, str]]]:
    """The variables that a heading lists, and the two sides of each equation."""
    listed: tuple[str, ...] = ()
    equations: list[tuple[str, str]] = []
    for line in text.splitlines():
        for piece in split_outside_brackets(tidy(line.partition("#")[0]), ";|,(?![0-9])"):
            if len(split_outside_brackets(piece, "[<>≤≥≠]")) > 1:
                raise inequality()
            sides = [side.strip() for side in split_outside_brackets(piece, "[=≡]")]
            if len(sides) > 1 and _HEADING.fullmatch(sides[0]):
                names = split_heading([sides.pop(0), ""])[0]
                listed = tuple(dict.fromkeys(listed + names))
            if sides != [""]:  # a = b = c is two equations
                equations += zip(sides, sides[1:] or ["0"], strict=False)
    if len(equations) > MAX_EQUATIONS:
        raise InputError(
            "equations_many",
            "There are {count} equations, and the limit is {limit}.",
            count=len(equations),
            limit=MAX_EQUATIONS,
        )
    return listed, equations
