"""`mpbil minima`: all the global minima, or maxima, of a formula in a box."""

import argparse
import math
import sys
from collections.abc import Sequence

from mpbil.commands import search
from mpbil.continuous import MINIMA_PRESETS, find_minima
from mpbil.core import Floats
from mpbil.inputs import parse_bounds, parse_formula

_DIGITS = 7  # of the box's width, in a table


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
    sign = -1 if args.maximise else 1
    keywords = search.search_keywords(args, MINIMA_PRESETS[args.preset])
    result = find_minima(lambda x: sign * formula(x), bounds, vectorized=True, **keywords)
    if formula.has_plain_log:
        print("mpbil: log is the natural logarithm; write log10 for base 10.", file=sys.stderr)
    optima = {"global": _rows(result.xl, sign * result.funl)}
    if args.local:
        optima["local"] = _rows(result.xl_local, sign * result.funl_local)

    if args.format == "json":
        problem = {"formula": formula.text, "variables": formula.variables, "bounds": bounds}
        listed = {
            kind: [{"x": row[:-1], "value": row[-1]} for row in rows]
            for kind, rows in optima.items()
        }
        search.print_json(args, result, {**problem, "maximise": args.maximise, **listed})
    else:
        table: list[Sequence[object]] = [[*formula.variables, "value", *["kind"] * args.local]]
        for kind, rows in optima.items():
            shown = rows if args.format == "csv" else _readable(rows, bounds, kind == "global")
            table += [[*row, *[kind] * args.local] for row in shown]
        noun = ("max" if args.maximise else "min") + ("imum" if len(result.xl) == 1 else "ima")
        summary = f"Found {len(result.xl)} global {noun} in {search.effort(args, result)}"
        search.print_rows(args, table, summary)
    return 0 if result.success else search.NOT_FOUND


def _rows(points: Floats, values: Floats) -> list[list[float]]:
    # Adding zero turns -0.0 into 0.0.
    return [[*x, value + 0.0] for x, value in zip(points.tolist(), values.tolist(), strict=True)]


def _readable(
    rows: list[list[float]], bounds: Sequence[tuple[float, float]], by_place: bool
) -> list[list[str]]:
    """Each coordinate to a precision that suits its range; equal optima from left to right."""
    places = [
        _DIGITS - 1 - math.floor(math.log10(high - low)) if high > low else 400
        for low, high in bounds
    ]
    rounded = [
        ([round(x, n) + 0.0 for x, n in zip(row, places, strict=False)], row[-1]) for row in rows
    ]
    return [
        [*(f"{x:.15g}" for x in point), f"{value:.10g}"]
        for point, value in (sorted(rounded) if by_place else rounded)
    ]
