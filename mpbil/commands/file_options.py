"""The options that settle how a file is read, which are the readers' own keywords."""

import argparse

from mpbil.inputs.files.grid import Choices


def add_file_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading the file", "Rows and columns count from 1.")
    group.add_argument("--header", type=int, metavar="ROW", help="the header's row; 0 for none")
    group.add_argument("--last-row", type=int, metavar="ROW", help="the last row of data")
    group.add_argument("--columns", metavar="LIST", help="numbers or headers, such as 2-9,12")
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    group.add_argument("--bits", type=int, help="the targets' length; restores leading zeros")


def file_choices(args: argparse.Namespace) -> Choices:
    return Choices(
        header=args.header,
        last_row=args.last_row,
        columns=args.columns,
        sheet=args.sheet,
        bits=args.bits,
    )
