"""`mpbil targets`: run Multi-PBIL on the targets of a file, and report which it found."""

import argparse
import sys

from mpbil.binary import multi_pbil, multi_pbil_settings
from mpbil.binary.multi_pbil import MULTI_PBIL_PRESETS
from mpbil.commands import search
from mpbil.commands.file_options import add_file_options, file_choices
from mpbil.inputs import Limits, bit_strings, parse_targets, read_targets

_WIDEST = 64  # bits of a target that a table shows


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="text, CSV or .xlsx, one target a row; - for standard input"
    )
    add_file_options(parser)
    search.add_search_options(parser, MULTI_PBIL_PRESETS, multi_pbil)


def run(args: argparse.Namespace) -> int:
    if args.file == "-":
        targets = parse_targets(sys.stdin.buffer.read(Limits().max_bytes + 1), **file_choices(args))
    else:
        targets = read_targets(args.file.removeprefix(" "), **file_choices(args))
    n_bits = targets.n_bits
    keywords = search.search_keywords(args, multi_pbil_settings(n_bits, args.preset))
    result = multi_pbil(targets, n_bits, optimum=n_bits, **keywords)
    score = targets.score(result.xl)
    complete = result.success and score.n_found == len(targets)
    outcomes = list(zip(bit_strings(targets.bits), score.found.tolist(), strict=True))

    if args.format == "json":
        counts = {"n_bits": n_bits, "n_targets": len(targets), "n_found": score.n_found}
        listed = [{"bits": bits, "found": found} for bits, found in outcomes]
        search.print_json(args, result, {"success": complete, **counts, "targets": listed})
    else:
        rows = [
            (number, bits if args.format == "csv" else _shortened(bits), "yes" if found else "no")
            for number, (bits, found) in enumerate(outcomes, start=1)
        ]
        summary = (
            f"Found {score.n_found} of {len(targets)} distinct targets of {n_bits} bits in "
            + search.effort(args, result)
        )
        search.print_rows(args, [("target", "bits", "found"), *rows], summary)
    return 0 if complete else search.NOT_FOUND


def _shortened(bits: str) -> str:
    return bits if len(bits) <= _WIDEST else bits[: _WIDEST - 3] + "..."
