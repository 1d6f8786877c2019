"""`mpbil roots`: all the roots of a system of equations in a box, or its best fits."""

import argparse
import json
import sys
from collections.abc import Sequence

from mpbil.commands import search
from mpbil.continuous.adaptive.equations.report import SolutionsResult
from mpbil.continuous.roots import find_least_squares, find_roots
from mpbil.errors import check_whole
from mpbil.inputs import parse_bounds, parse_equations
from mpbil.inputs.formula import MAX_LENGTH

_DIGITS = 10  # in a table
_ZERO = 1e-16  # of the box's width: a table shows a smaller coordinate as 0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s EQUATION [EQUATION ...] --bounds LOW HIGH [LOW HIGH ...] [options]"
    add = parser.add_argument
    add(
        "equations",
        nargs="+",
        metavar="EQUATION",
        help='in quotes, such as "x^2 + y = 11"; - reads them from standard input, one to a line',
    )
    add(
        "--bounds",
        nargs="+",
        action="extend",
        required=True,
        metavar="LOW HIGH",
        help="one pair for all variables, or a pair for each",
    )
    add("--least-squares", action="store_true", help="find the best fits, which need not be roots")
    add("--patience", type=float, default=1, metavar="N", help="search N times as long; default: 1")
    add("--seed", type=int, default=0, metavar="N", help="default: 0")
    add("--maxfev", type=search.number, metavar="N", help="most evaluations, such as 1e5")
    add("--format", choices=("table", "csv", "json"), default="table", help="default: table")


def run(args: argparse.Namespace) -> int:
    system = parse_equations("\n".join(map(_text, args.equations)))
    bounds = parse_bounds(" ".join(args.bounds), system.dims)
    solve = find_least_squares if args.least_squares else find_roots
    seed = check_whole("--seed", args.seed, 0, 2**64)
    result = solve(system, bounds, maxfev=args.maxfev, patience=args.patience, rng=seed)
    if system.has_plain_log:
        print("mpbil: log is the natural logarithm; write log10 for base 10.", file=sys.stderr)
    if args.format == "json":
        problem = {"equations": system.text, "variables": system.variables, "bounds": bounds}
        options = {"seed": seed, "maxfev": args.maxfev, "least_squares": args.least_squares}
        print(json.dumps(problem | options | _outcome(result), indent=2))
    else:
        summary = f"{result.message} That took {result.nfev:,} evaluations, with seed {seed}."
        search.print_rows(args, _table(args, result, system.variables, bounds), summary)
    return 0 if result.success else search.NOT_FOUND


def _text(word: str) -> str:
    if word != "-":
        return word.strip()
    return sys.stdin.buffer.read(4 * MAX_LENGTH + 4).decode("utf-8-sig", errors="replace")


def _outcome(result: SolutionsResult) -> dict[str, object]:
    columns = result.xl, result.funl, result.hits, result.found_at, result.on_curve
    keys = "x", "squares", "hits", "found_at", "on_curve"
    rows = zip(*(column.tolist() for column in columns), strict=True)
    facts = {key: getattr(result, key) for key in ("nfev", "success", "stop", "message", "shape")}
    return facts | {"solutions": [dict(zip(keys, row, strict=True)) for row in rows]}


def _table(
    args: argparse.Namespace,
    result: SolutionsResult,
    variables: Sequence[str],
    bounds: Sequence[tuple[float, float]],
) -> list[Sequence[object]]:
    points, squares = result.xl.tolist(), result.funl.tolist()
    if args.format == "table":
        zeros = [_ZERO * (high - low) for low, high in bounds]
        points = [
            [f"{x * (abs(x) > zero) + 0.0:.{_DIGITS}g}" for x, zero in zip(p, zeros, strict=True)]
            for p in points
        ]
        squares = [f"{value:.{_DIGITS if args.least_squares else 2}g}" for value in squares]
    has_kinds = result.shape == "curve"
    order = sorted(range(len(points)), key=lambda n: (result.on_curve[n], *map(float, points[n])))
    kinds = [["curve" if is_sample else "point"] * has_kinds for is_sample in result.on_curve]
    rows = [[*points[n], squares[n], int(result.hits[n]), *kinds[n]] for n in order]
    return [[*variables, "squares", "hits", *["kind"] * has_kinds], *rows]
