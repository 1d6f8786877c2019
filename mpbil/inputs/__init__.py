"""What people type, paste and upload: formulas, bounds, targets, points and saved problems."""

from mpbil.inputs.bounds import parse_bounds
from mpbil.inputs.files.points import parse_points, read_points
from mpbil.inputs.files.targets import bit_strings, parse_targets, read_targets
from mpbil.inputs.formula import (
    BitFormula,
    Equations,
    Formula,
    parse_bit_formula,
    parse_equations,
    parse_formula,
)
from mpbil.inputs.limits import Limits
from mpbil.inputs.saved import Problem, dump_problem, load_problem

__all__ = [
    "BitFormula",
    "Equations",
    "Formula",
    "Limits",
    "Problem",
    "bit_strings",
    "dump_problem",
    "load_problem",
    "parse_bit_formula",
    "parse_bounds",
    "parse_equations",
    "parse_formula",
    "parse_points",
    "parse_targets",
    "read_points",
    "read_targets",
]
