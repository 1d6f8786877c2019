"""`mpbil grade`: the files that a class handed in, as one table of marks."""

import argparse
import csv
import io
import sys
from pathlib import Path

from mpbil.commands.app import find_the_app
from mpbil.errors import InputError
lazy from viz.lab import marking, work

DAMAGED = 1  # the exit status if any file could not be marked


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILES", help="files, or folders")
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="a new CSV file; default: print it"
    )


def run(args: argparse.Namespace) -> int:
    find_the_app()
    if args.out and args.out.exists():  # It may hold marks that a teacher has since typed in.
        raise InputError("out_exists", "{file} exists. Name a new file.", file=str(args.out))
    rows = [_row(file) for path in args.files for file in _files_of(path)]
    table = io.StringIO()
    writer = csv.DictWriter(table, ("file", *marking.COLUMNS, "problem"), lineterminator="\n")
    writer.writeheader()
    writer.writerows({name: _as_text(cell) for name, cell in row.items()} for row in rows)
    if args.out:
        args.out.write_text(table.getvalue(), encoding="utf-8-sig")  # The mark is for Excel.
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(table.getvalue().encode())
    return DAMAGED if any("problem" in row for row in rows) else 0


def _files_of(path: Path) -> list[Path]:
    return sorted(filter(Path.is_file, path.rglob("[!.]*"))) if path.is_dir() else [path]


def _row(file: Path) -> dict[str, str | int | None]:
    try:
        with file.open("rb") as opened:
            handed_in = work.read_work(opened.read(work.MAX_FILE_BYTES + 1))
        return {"file": str(file), **marking.marks(handed_in)}
    except (InputError, OSError) as error:
        problem = error.strerror if isinstance(error, OSError) else str(error)
        print(f"mpbil: {file}: {problem}", file=sys.stderr)
        return {"file": str(file), "problem": problem}


def _as_text(cell: str | int | None) -> str | int | None:
    """A spreadsheet would run a cell that starts like a formula."""
    if not isinstance(cell, str):
        return cell
    lines = "\n".join(cell.splitlines())
    return f"'{lines}" if lines.lstrip().startswith(("=", "+", "-", "@")) else lines
