"""Find all the optima of a problem, one step at a time or at full speed."""

from mpbil.core import Result
from mpbil.errors import InputError

__all__ = ["InputError", "Result"]
