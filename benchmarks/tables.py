"""Benchmarks that print Markdown tables: a row at a time, and the table chosen by its name."""

import argparse
from collections.abc import Callable


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_chosen(description: str | None, *tables: Callable[[], None]) -> None:
    by_name = {table.__name__: table for table in tables}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("table", choices=by_name)
    by_name[parser.parse_args().table]()
