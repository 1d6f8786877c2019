"""What `minima` and `targets` share: the options of a search, and printing its result."""

import argparse
import csv
import inspect
import json
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from mpbil.core import Result
from mpbil.errors import check_whole
from mpbil.settings import check_setting_names

NOT_FOUND = 1  # the exit status of a search that ran but fell short


def add_search_options(
    parser: argparse.ArgumentParser, presets: Collection[str], solver: Callable[..., Result]
) -> None:
    default = inspect.signature(solver).parameters["preset"].default
    parser.add_argument("--preset", choices=presets, default=default, help=f"default: {default}")
    add_set_option(parser.add_argument)
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    parser.add_argument("--maxfev", type=number, metavar="N", help="most evaluations, such as 1e5")
    parser.add_argument(
        "--format", choices=("table", "csv", "json"), default="table", help="default: table"
    )


def add_set_option(add: Callable[..., object]) -> None:
    add(
        "--set",
        nargs="+",
        action="extend",
        type=_assignment,
        metavar="NAME=VALUE",
        help="settings that override the preset",
    )


def _assignment(written: str) -> tuple[str, Any]:
    name, _, value = written.partition("=")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value  # a word, such as roulette


def number(text: str) -> float:
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 1e18 else value


def search_keywords(args: argparse.Namespace, preset: object) -> dict[str, Any]:
    """`preset` is the chosen one's settings: only their names can be set."""
    settings = dict(args.set or ())
    check_setting_names(settings, preset)
    seed = check_whole("--seed", args.seed, 0, 2**64)
    return {"preset": args.preset, "maxfev": args.maxfev, "rng": seed, **settings}


def print_json(args: argparse.Namespace, result: Result, facts: Mapping[str, object]) -> None:
    run = {"preset": args.preset, "settings": dict(args.set or ()), "seed": args.seed}
    run |= {"maxfev": args.maxfev, "nfev": result.nfev}
    outcome = {"success": result.success, "stop": result.stop, "message": result.message}
    print(json.dumps({**run, **outcome, **facts}, indent=2, allow_nan=False))


def print_rows(args: argparse.Namespace, rows: Sequence[Sequence[object]], summary: str) -> None:
    """The first row is the header. Beside CSV, the summary goes to stderr."""
    if args.format == "csv":
        csv.writer(sys.stdout, lineterminator="\n").writerows(rows)
        print(summary, file=sys.stderr)
        return
    if len(rows) > 1:
        widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
        for row in rows:
            print(
                "  ".join(str(cell).rjust(width) for cell, width in zip(row, widths, strict=True))
            )
        print()
    print(summary)


def effort(args: argparse.Namespace, result: Result) -> str:
    return f"{result.nfev:,} evaluations, preset {args.preset}, seed {args.seed}. {result.message}"
