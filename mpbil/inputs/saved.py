"""A problem of the user's own as a small JSON file, for what does not fit in a link."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mpbil.binary.targets import TargetSet
from mpbil.core import Floats
from mpbil.errors import InputError
from mpbil.inputs.bounds import parse_bounds
from mpbil.inputs.files.cells import shown
from mpbil.inputs.files.grid import decode
from mpbil.inputs.files.targets import bit_strings, parse_targets
from mpbil.inputs.formula import MAX_LENGTH, BitFormula, Equations, Formula
from mpbil.inputs.limits import LIBRARY_LIMITS, Limits, check_shape

FORMAT = "mpbil-problem"
VERSION = 2
MAX_SETTINGS = 200
MAX_SETTING_LENGTH = 2000


@dataclass(frozen=True, eq=False)
class Problem:
    """Any of the parts may be missing. Compare two problems by what `dump_problem` gives."""

    formula: Formula | None = None
    bounds: str | None = None  # as typed; `parse_bounds` reads it
    maximise: bool = False
    targets: TargetSet | None = None
    points: Floats | None = None
    settings: Mapping[str, str] = field(default_factory=dict)  # the app's link keys
    version: int = VERSION  # of the file, and so of the defaults that `settings` leaves out
    equations: Equations | None = None
    equation_bounds: str | None = None
    fitness: BitFormula | None = None


def dump_problem(problem: Problem, *, limits: Limits = LIBRARY_LIMITS) -> bytes:
    """The file's bytes. What `load_problem` would refuse is refused now, while it can be cured."""
    parts = {
        "format": FORMAT,
        "version": problem.version,
        "formula": None if problem.formula is None else problem.formula.text,
        "bounds": problem.bounds,
        "maximise": problem.maximise,
        "targets": None if problem.targets is None else bit_strings(problem.targets.bits),
        "points": None if problem.points is None else problem.points.tolist(),
        "equations": problem.equations and problem.equations.text,
        "equation_bounds": problem.equation_bounds,
        "fitness": problem.fitness and problem.fitness.text,
        "n_bits": problem.fitness and problem.fitness.n_bits,
        "settings": dict(problem.settings),
    }
    lines = [f'  "{key}": {json.dumps(part)}' for key, part in parts.items() if part is not None]
    data = ("{\n" + ",\n".join(lines) + "\n}\n").encode()
    load_problem(data, limits=limits)
    return data


def load_problem(data: bytes, *, limits: Limits = LIBRARY_LIMITS) -> Problem:
    """Open what `dump_problem` saved, now or in an earlier version.

    >>> saved = dump_problem(Problem(Formula("x^2"), bounds="-1 1"))
    >>> load_problem(saved).formula
    Formula('x^2')
    """
    limits.check_bytes(len(data))
    parts = _parts(data)
    formula = Formula(parts["formula"]) if "formula" in parts else None
    if formula and "bounds" in parts:
        parse_bounds(parts["bounds"], formula.dims)
    equations = Equations(parts["equations"]) if "equations" in parts else None
    if equations and "equation_bounds" in parts:
        parse_bounds(parts["equation_bounds"], equations.dims)
    return Problem(
        formula=formula,
        bounds=parts.get("bounds"),
        maximise=parts.get("maximise", False),
        targets=_targets(parts["targets"], limits) if "targets" in parts else None,
        points=_points(parts["points"], limits) if "points" in parts else None,
        settings=_settings(parts.get("settings", {})),
        version=parts["version"],
        equations=equations,
        equation_bounds=parts.get("equation_bounds"),
        fitness=BitFormula(parts["fitness"], parts.get("n_bits")) if "fitness" in parts else None,
    )


_TYPES = {
    "format": str,
    "version": int,
    "formula": str,
    "bounds": str,
    "maximise": bool,
    "targets": list,
    "points": list,
    "equations": str,
    "equation_bounds": str,
    "fitness": str,
    "n_bits": int,
    "settings": dict,
}


def _parts(data: bytes) -> dict[str, Any]:
    try:
        parts = json.loads(decode(data))
    except ValueError, RecursionError:
        parts = None
    if not isinstance(parts, dict) or parts.get("format") != FORMAT:
        raise InputError(
            "problem_format",
            "This is not a saved problem, or it is damaged or cut short. Save the problem again.",
        )
    version = parts.get("version")
    if type(version) is not int or version < 1:
        raise _damaged("version")
    if version > VERSION:
        raise InputError(
            "problem_newer",
            "This problem was saved in version {version} of the format, and this mpbil reads up "
            "to version {known}. Update mpbil.",
            version=str(version)[:20],
            known=VERSION,
        )
    parts = {key: part for key, part in parts.items() if part is not None}
    for key, part in parts.items():
        if type(part) is not _TYPES.get(key) or (
            key.endswith("bounds") and len(str(part)) > MAX_LENGTH
        ):
            raise _damaged(key)
    return parts


def _damaged(key: str) -> InputError:
    return InputError(
        "problem_damaged",
        "The entry “{name}” of this saved problem is not valid. Correct it, or save the problem "
        "again.",
        name=shown(key),
    )


def _targets(strings: list[object], limits: Limits) -> TargetSet:
    if not all(isinstance(string, str) and string and not string.strip("01") for string in strings):
        raise _damaged("targets")
    if len({len(str(string)) for string in strings}) != 1:
        raise _damaged("targets")
    return parse_targets("\n".join(map(str, strings)), limits=limits)


def _points(rows: list[Any], limits: Limits) -> Floats:
    if not rows or not all(type(row) is list and len(row) == len(rows[0]) > 0 for row in rows):
        raise _damaged("points")
    check_shape(len(rows), len(rows[0]), limits.max_points, limits.max_dims)
    if not all(
        type(cell) in (int, float) and abs(cell) < 1.797e308 for row in rows for cell in row
    ):
        raise _damaged("points")
    return np.array(rows, dtype=float)


def _settings(settings: dict[str, Any]) -> dict[str, str]:
    texts = [*settings, *settings.values()]
    if len(settings) > MAX_SETTINGS or not all(
        isinstance(text, str) and len(text) <= MAX_SETTING_LENGTH for text in texts
    ):
        raise _damaged("settings")
    return settings
