"""`mpbil minima`: all the global minima, or maxima, of a formula in a box."""

import argparse
import math
import sys
from collections.abc import Sequence
from functools import partial

import numpy as np

from mpbil.commands import search
from mpbil.continuous import MINIMA_PRESETS, MinimaResult, find_minima
from mpbil.continuous._support.problem import Func
from mpbil.core import Floats
from mpbil.inputs import Formula, parse_bounds, parse_formula

_DIGITS = 7  # in a table
_TINY = 1e-7  # of a variable's range
_TIE = 1e-13  # of a value

type Rows = list[list[float]]  # coordinates, then the value


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FORMULA --bounds LOW HIGH [LOW HIGH ...] [options]"
    parser.add_argument("formula", metavar="FORMULA", help='in quotes, such as "cos(x)^2 + y^2"')
    parser.add_argument(
        "--bounds",
        nargs="+",
        action="extend",
        required=True,
        metavar="LOW HIGH",
        help="one pair for all variables, or a pair for each",
    )
    parser.add_argument("--maximise", "--maximize", action="store_true", help="find the maxima")
    parser.add_argument("--local", action="store_true", help="also list the local optima met")
    search.add_search_options(parser, MINIMA_PRESETS, find_minima)


def run(args: argparse.Namespace) -> int:
    formula = parse_formula(args.formula.strip())
    bounds = parse_bounds(" ".join(args.bounds), formula.dims)
    keywords = search.search_keywords(args, MINIMA_PRESETS[args.preset])
    result = find_minima(formula, bounds, vectorized=True, maximise=args.maximise, **keywords)
    if formula.has_plain_log:
        print("mpbil: log is the natural logarithm; write log10 for base 10.", file=sys.stderr)
    listed = slice(0 if result.stop == "flat" else None)  # There any point is as good as another.
    optima = {"global": _rows(result.xl[listed], result.funl[listed])}
    if args.local:
        optima["local"] = _rows(result.xl_local, result.funl_local)

    if args.format == "json":
        problem = {"formula": formula.text, "variables": formula.variables, "bounds": bounds}
        search.print_json(
            args, result, problem | {"maximise": args.maximise} | _json(result, optima)
        )
    else:
        table: list[Sequence[object]] = [[*formula.variables, "value", *["kind"] * args.local]]
        for kind, rows in optima.items():
            shown: Sequence[Sequence[object]] = rows
            if args.format == "table":
                shown = _readable(
                    rows, bounds, formula, -1 if args.maximise else 1, kind == "global"
                )
            table += [[*row, *[kind] * args.local] for row in shown]
        search.print_rows(args, table, f"{_headline(args, result)} {search.effort(args, result)}")
    return 0 if result.success else search.NOT_FOUND


def _headline(args: argparse.Namespace, result: MinimaResult) -> str:
    if not result.success:
        return "No success after"
    count, stem = len(result.xl), "max" if args.maximise else "min"
    if result.shape != "points":
        return f"Found a {result.shape} of global {stem}ima in"
    return f"Found {count} global {stem}{'imum' if count == 1 else 'ima'} in"


def _rows(points: Floats, values: Floats) -> Rows:
    # Adding zero turns -0.0 into 0.0.
    return [[*x, value + 0.0] for x, value in zip(points.tolist(), values.tolist(), strict=True)]


def _json(result: MinimaResult, optima: dict[str, Rows]) -> dict[str, object]:
    listed: dict[str, list[dict[str, object]]] = {
        kind: [{"x": row[:-1], "value": row[-1]} for row in rows] for kind, rows in optima.items()
    }
    for optimum, hits, at in zip(listed["global"], result.hits, result.found_at, strict=False):
        optimum |= {"hits": int(hits), "found_at": int(at)}
    return {"shape": result.shape, **listed}


def _readable(
    rows: Rows, bounds: Sequence[tuple[float, float]], formula: Formula, sign: int, by_place: bool
) -> list[list[str]]:
    """Seven digits of each coordinate and of its range, or as many as tell the rows apart."""
    widths = np.ptp(bounds, axis=1).tolist()
    points = [_with_zeros(row[:-1], widths, lambda x: sign * formula(x)) for row in rows]
    for digits in range(_DIGITS, 18):
        rounded = [
            tuple(map(partial(_rounded, digits=digits), point, widths, strict=True))
            for point in points
        ]
        if len(set(rounded)) == len(rounded):
            break
    lines = list(zip(rounded, (row[-1] for row in rows), strict=True))
    return [
        [*(repr(x).removesuffix(".0") for x in point), f"{value:.10g}"]
        for point, value in (sorted(lines) if by_place else lines)
    ]


@np.errstate(all="ignore")
def _with_zeros(point: list[float], widths: list[float], func: Func) -> list[float]:
    """A coordinate that is tiny for its range is 0, if the function is as good there."""
    value = func(np.array(point))
    for axis, width in enumerate(widths):
        zeroed = [*point[:axis], 0.0, *point[axis + 1 :]]
        if abs(point[axis]) < _TINY * width and func(np.array(zeroed)) <= value + _TIE * abs(value):
            point = zeroed
    return point


def _rounded(x: float, width: float, digits: int) -> float:
    size = min(abs(x), width)
    return round(x, digits - 1 - math.floor(math.log10(size))) if size else x
