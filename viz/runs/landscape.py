"""The function that the second lecture minimises: a built-in one, or the visitor's formula."""

from dataclasses import dataclass

import numpy as np

from mpbil.continuous import FUNCTIONS, KnownFunction
from mpbil.core import Floats
from mpbil.errors import InputError
from mpbil.inputs import Formula, parse_bounds, parse_formula
from mpbil.user_function import UserFunction
from viz.knob import Python
from viz.settings import Settings


@dataclass(frozen=True)
class Landscape:
    source: KnownFunction | Formula | Python
    bounds: tuple[tuple[float, float], ...]
    sign: int  # -1 where maxima are wanted: the stages then minimise -f

    def __call__(self, x: Floats) -> Floats:
        """The values to minimise, of one point or of the columns of `x`."""
        if isinstance(self.source, Python):
            values = UserFunction(self.source.func, "point")(x.reshape(self.dims, -1).T)
            return self.sign * values.reshape(x.shape[1:])
        func = self.source.func if isinstance(self.source, KnownFunction) else self.source
        with np.errstate(all="ignore"):
            return np.asarray(self.sign * func(x))

    @property
    def known(self) -> KnownFunction | None:
        """The answer key, which only a built-in function has."""
        return self.source if isinstance(self.source, KnownFunction) else None

    @property
    def dims(self) -> int:
        return len(self.bounds)

    @property
    def width(self) -> Floats:
        widths: Floats = np.ptp(self.bounds, axis=1)
        return np.where(widths > 0, widths, 1.0)


def landscape_of(settings: Settings) -> Landscape:
    if settings.function != "own":
        known = FUNCTIONS[settings.function]
        return Landscape(known, known.bounds, 1)
    if not settings.formula:
        raise InputError("no_own_formula", "Type your formula on the page “Your problem” first.")
    sign = -1 if settings.goal == "maximise" else 1
    if isinstance(settings.formula, Python):
        dims = settings.bounds.count(";") + 1
        return Landscape(settings.formula, parse_bounds(settings.bounds, dims), sign)
    formula = parse_formula(settings.formula)
    return Landscape(formula, parse_bounds(settings.bounds, formula.dims), sign)


def read_rows(written: str) -> Floats:
    """Points as links hold them: coordinates joined by commas, points by underscores."""
    try:
        rows = np.array([row.split(",") for row in written.replace("_", " ").split()], dtype=float)
    except ValueError:
        rows = np.array([np.nan])
    if not np.isfinite(rows).all():
        raise InputError("link_points", "The points must be rows of numbers, such as 1,2_3.5,4.")
    return rows


def write_rows(rows: Floats) -> str:
    return "_".join(
        ",".join(f"{value!r}".removesuffix(".0") for value in row) for row in rows.tolist()
    )
