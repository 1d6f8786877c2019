"""What people type, paste and upload: formulas, bounds, targets, points and saved problems."""

from mpbil.inputs.bounds import parse_bounds
from mpbil.inputs.formula import Formula, parse_formula

__all__ = ["Formula", "parse_bounds", "parse_formula"]
