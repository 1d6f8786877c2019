"""The `mpbil` command: choose a subcommand, run it, and end without a traceback."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from mpbil.errors import InputError

# Each is a module of mpbil.commands with add_arguments(parser) and run(args) -> exit status.
# Their options are all long (--seed), because a word with one dash is a value: see _shield.
COMMANDS = {
    "app": "open the app in a browser (the default)",
    "minima": "find all the global minima of a formula",
    "roots": "find all the roots of a system of equations",
    "targets": "find the target strings of a file with Multi-PBIL",
    "grade": "mark the lab files that a class handed in",
    "reproduce": "repeat the published experiments, and write tables and figures",
}
BAD_INPUT = 2
INTERRUPTED = 130  # as a shell reports SIGINT
PIPE_CLOSED = 141  # and SIGPIPE


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        _complain(f"{message.rstrip('.')}. See {self.prog} --help.")
        sys.exit(BAD_INPUT)


def main(argv: Sequence[str] | None = None) -> int:
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _drop_output()
        return PIPE_CLOSED
    except (InputError, OSError) as error:
        _complain(str(error))
        return BAD_INPUT
    return status


def _run(words: list[str]) -> int:
    if not words or (words[0].startswith("--") and words[0] != "--help"):
        words = ["app", *words]
    parser = _Parser(prog="mpbil", description="Find all the optima of a problem.")
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if name == words[0]:  # the others are never imported
            command = import_module(f"mpbil.commands.{name}")
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    args = parser.parse_args([words[0], *map(_shield, words[1:])])
    status: int = args.run(args)
    return status


def _shield(word: str) -> str:
    """argparse takes -pi and -x^2 for options, unless a space comes first."""
    is_value = word.startswith("-") and not word.startswith("--") and word not in ("-", "-h")
    return f" {word}" if is_value else word


def _complain(message: str) -> None:
    print("mpbil:", *message.split(), file=sys.stderr)


def _drop_output() -> None:
    """Python flushes stdout again as it exits, and would report the same failure."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
