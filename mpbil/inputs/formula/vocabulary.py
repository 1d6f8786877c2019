"""The functions, constants and Greek letters that a formula may name."""

from collections.abc import Callable
from typing import Any

import numpy as np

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
}
TWO_OR_MORE: dict[str, Callable[..., Any]] = {
    "min": np.minimum,
    "max": np.maximum,
    "hypot": np.hypot,
}
FUNCTIONS = ONE_ARGUMENT | TWO_ARGUMENTS | TWO_OR_MORE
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
