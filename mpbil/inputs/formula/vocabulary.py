"""The functions, constants and Greek letters that a formula may name."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

_LARGEST_ROOT = 999


def real_power(exponent: float) -> Callable[[Any], Any]:
    """The power as a calculator takes it: an odd root of a negative number is real."""
    ratio = Fraction(exponent).limit_denominator(_LARGEST_ROOT) if np.isfinite(exponent) else 0
    is_exact = abs(ratio - exponent) <= 4 * np.spacing(abs(exponent))
    if not is_exact or ratio.denominator == 1 or ratio.denominator % 2 == 0:
        return lambda base: np.power(base, exponent)
    if ratio.denominator == 3:  # 64 ** (1/3) is not quite 4
        return lambda base: np.power(np.cbrt(base), float(ratio.numerator))
    if ratio.numerator % 2 == 0:
        return lambda base: np.power(np.abs(base), exponent)
    return lambda base: np.copysign(np.power(np.abs(base), exponent), base)


def _truth(test: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """1 or 0, and undefined if either side is."""
    return lambda left, right: test(left, right) + 0 * np.sign(left) * np.sign(right)


ONE_ARGUMENT: dict[str, Callable[..., Any]] = {
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "cot": lambda angle: 1 / np.tan(angle),
    "sec": lambda angle: 1 / np.cos(angle),
    "csc": lambda angle: 1 / np.sin(angle),
    "arcsin": np.arcsin,
    "arccos": np.arccos,
    "arctan": np.arctan,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
    "arcsinh": np.arcsinh,
    "arccosh": np.arccosh,
    "arctanh": np.arctanh,
    "exp": np.exp,
    "ln": np.log,
    "log10": np.log10,
    "log2": np.log2,
    "sqrt": np.sqrt,
    "cbrt": np.cbrt,
    "abs": np.abs,
    "sign": np.sign,
    "floor": np.floor,
    "ceil": np.ceil,
    "round": np.rint,
}
TWO_ARGUMENTS: dict[str, Callable[..., Any]] = {
    "pow": np.power,
    "mod": np.mod,
    "arctan2": np.arctan2,
    "root": lambda base, degree: np.power(base, 1 / degree),
}
THREE_ARGUMENTS: dict[str, Callable[..., Any]] = {
    "clip": np.clip,
    "where": lambda test, yes, no: np.where(test, yes, no) + 0 * np.sign(test),
}
TWO_OR_MORE: dict[str, Callable[..., Any]] = {
    "min": np.minimum,
    "max": np.maximum,
    "hypot": np.hypot,
}
FUNCTIONS = ONE_ARGUMENT | TWO_ARGUMENTS | THREE_ARGUMENTS | TWO_OR_MORE
COMPARISONS = {
    "<": _truth(np.less),
    "≤": _truth(np.less_equal),
    ">": _truth(np.greater),
    "≥": _truth(np.greater_equal),
    "≡": _truth(np.equal),
    "≠": _truth(np.not_equal),
}
LOGIC = {"or": _truth(np.logical_or), "xor": _truth(np.logical_xor), "and": _truth(np.logical_and)}
KEYWORDS = {word: word for word in (*LOGIC, "not", "if", "else")} | {
    "ou": "or",
    "∨": "or",
    "⊕": "xor",
    "⊻": "xor",
    "∧": "and",
    "&": "and",
    "não": "not",
    "nao": "not",
    "¬": "not",
    "~": "not",
    "!": "not",
    "se": "if",
    "senão": "else",
}
CONSTANTS = {"pi": np.pi, "e": np.e}

# As Python, numpy, calculators and Portuguese textbooks write them.
_OTHER_SPELLINGS = {
    "sin": "sen seno",
    "cos": "cosseno coseno",
    "tan": "tg tangente",
    "cot": "cotg cotan",
    "csc": "cosec cossec",
    "arcsin": "asin arcsen asen",
    "arccos": "acos",
    "arctan": "atan arctg",
    "sinh": "senh",
    "tanh": "tgh",
    "arcsinh": "asinh arcsenh",
    "arccosh": "acosh",
    "arctanh": "atanh arctgh",
    "ln": "log",
    "log10": "log_10",
    "log2": "log_2",
    "sqrt": "raiz",
    "abs": "fabs absolute",
    "sign": "sgn sinal",
    "floor": "piso",
    "ceil": "teto",
    "pow": "power",
    "root": "nthroot",
    "clip": "clamp",
    "arctan2": "atan2",
    "min": "minimum mín mínimo minimo",
    "max": "maximum máx máximo maximo",
    "pi": "π",
}
SPELLINGS = {name: name for name in FUNCTIONS | CONSTANTS} | {
    spelling: name for name, others in _OTHER_SPELLINGS.items() for spelling in others.split()
}

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau "
    "upsilon phi chi psi omega"
)
GREEK = dict(zip("αβγδεζηθικλμνξρστυφχψω", _GREEK_NAMES.split(), strict=True))
