"""A formula over the bits x1 to xn, as a fitness for `multi_pbil`."""

import re
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mpbil.errors import InputError, check_whole
from mpbil.inputs.formula.function import Formula, Parsed
from mpbil.inputs.formula.parser import Parser
from mpbil.inputs.formula.tokens import Token, split_outside_brackets, tidy
from mpbil.inputs.formula.tree import variables_in
from mpbil.inputs.formula.variables import order_variables, split_heading, split_index

MAX_FORMULA_BITS = 1000
_ALL_BITS = re.compile(r"(?i)(?:np\.)?(?:sum|soma) ?\( ?x ?\)|[Σ∑] ?x(?:_?i)?\b")
_RUN = re.compile(  # x1 + x2 + ... + x9
    r"(?<![\w*/^)-])(?<![*/^-] )[xX]_?(?P<first>[0-9]{1,4}) *\+ ?(?:\.{2,}|…|⋯) ?\+ ?"
    r"[xX]_?(?P<last>[0-9]{1,4})(?![\w(]| *[*/^])"
)


class BitFormula(Formula):
    """The fitness of one string (n_bits,), or of many (samples, n_bits)."""

    def __init__(self, text: str, n_bits: int | None = None) -> None:
        Parsed.__init__(self, text, n_bits)
        if n_bits is not None:
            n_bits = check_whole("n_bits", n_bits, 1, MAX_FORMULA_BITS)
        listed, body = _split(tidy(text))
        body = _RUN.sub(_spell_out, body)
        # The sum is masked by a number of its own length, so that messages quote the typed text.
        sums = {found.start(): found.end() for found in _ALL_BITS.finditer(body)}
        masked = _ALL_BITS.sub(lambda found: "1".ljust(len(found[0])), body)
        tokens = [
            Token("sum", "sum", token.start, sums[token.start]) if token.start in sums else token
            for token in self._tokens(masked, listed)
        ]
        tree = Parser(body, tokens, listed, over_bits=True).parse()
        used = variables_in(tree)
        if listed or any(split_index(name)[0] != "x" or name == "x" for name in used):
            variables = order_variables(used, listed, "")
            if "x" in used and len(variables) == 1:
                raise _no_bits()
        else:
            variables = _numbered({split_index(name)[1] or 0 for name in used}, n_bits)
        if n_bits not in (None, len(variables)):
            raise InputError(
                "formula_bit_count",
                "The formula needs {count} bits, not {n_bits}.",
                count=len(variables),
                n_bits=n_bits,
            )
        self._adopt(tree, variables)
        self.is_constant &= not sums
        if not listed:
            self._refuse_doubtful_e(tokens)

    @property
    def n_bits(self) -> int:
        return self.dims

    def __call__(self, x: ArrayLike) -> Any:
        return super().__call__(np.array(np.transpose(x), dtype=float, order="C"))


def parse_bit_formula(text: str, n_bits: int | None = None) -> BitFormula:
    """Read a fitness over x1 to xn. Without `n_bits`, the highest index is the last bit.

    >>> parse_bit_formula("(x1 or not x2) + (x2 or x3)")([0, 1, 0])
    1.0
    >>> parse_bit_formula("sum(x)", 4)([1, 1, 0, 1])
    3.0
    """
    return BitFormula(text, n_bits)


def _split(text: str) -> tuple[tuple[str, ...], str]:
    """The bits that a heading lists, and the body. x1 + x2 = 1 is a test, and has no heading."""
    sides = split_outside_brackets(text, "=")
    heading = re.fullmatch(r"(?![xX]_?[0-9])[^\W\d]\w* ?(?:\((?P<names>[^()]*)\))? ?:?", sides[0])
    if len(sides) == 1 or not heading or _ALL_BITS.match(text):
        return (), "≡".join(sides)
    body = "≡".join(sides[1:])
    if re.fullmatch(r" ?[xX]? ?|.*(?:\.\.|…).*", heading["names"] or ""):  # f(x), f(x1, ..., x9)
        return (), body
    return split_heading([sides[0], body])[0], body


def _spell_out(run: re.Match[str]) -> str:
    indices = range(int(run["first"]), int(run["last"]) + 1)
    before = re.search(r"[xX]_?([0-9]+) *\+ ?$", run.string[: run.start()])
    has_stride = before is not None and indices.start - int(before[1]) > 1  # x1 + x3 + ... + x9
    if has_stride or not 1 < len(indices) <= MAX_FORMULA_BITS:
        return run[0]
    return " + ".join(f"x{index}" for index in indices)


def _numbered(indices: set[int], n_bits: int | None) -> tuple[str, ...]:
    if not indices and n_bits is None:
        raise _no_bits()
    first = 0 if 0 in indices else 1
    count = max(max(indices, default=0) + 1 - first, n_bits or 0)
    check_whole("n_bits", count, 1, MAX_FORMULA_BITS)
    return tuple(f"x{first + place}" for place in range(count))


def _no_bits() -> InputError:
    return InputError(
        "formula_no_bits",
        "Name the bits x1, x2, x3 and so on. For sum(x) alone, give the number of bits.",
    )
