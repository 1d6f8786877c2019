"""Typed formulas as functions. No user text is ever run as code."""

from mpbil.inputs.formula.bits import BitFormula, parse_bit_formula
from mpbil.inputs.formula.function import MAX_LENGTH, Formula, parse_formula
from mpbil.inputs.formula.rule import RuleFormula, parse_rule
from mpbil.inputs.formula.system import Equations, parse_equations

__all__ = [
    "MAX_LENGTH",
    "BitFormula",
    "Equations",
    "Formula",
    "RuleFormula",
    "parse_bit_formula",
    "parse_equations",
    "parse_formula",
    "parse_rule",
]
