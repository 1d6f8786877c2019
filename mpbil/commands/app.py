"""`mpbil app`: serve the app to this computer, or to a classroom."""

import argparse
import os
import socket
import sys
from pathlib import Path

lazy from streamlit.web import cli

from mpbil.errors import InputError, check_whole
lazy from viz import lessons
lazy from viz.stages import STAGES

_LOOPBACK, _EVERYWHERE = "127.0.0.1", "0.0.0.0"
_PACKAGE = Path(__file__).resolve().parents[1]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")
    parser.add_argument(
        "--share", action="store_true", help="let other computers on this network open it too"
    )
    parser.add_argument("--lessons", type=Path, metavar="DIR", help="a folder of your own lessons")


def run(args: argparse.Namespace) -> int:
    if args.lessons:
        _use_lessons(args.lessons)
    address = _EVERYWHERE if args.share else _LOOPBACK
    options = [
        f"--server.address={address}",
        "--server.showEmailPrompt=false",
        "--browser.gatherUsageStats=false",
    ]
    if args.port is not None:
        _check_free(address, check_whole("--port", args.port, 1, 65535))
        options.append(f"--server.port={args.port}")

    # Streamlit puts the script's folder on the path, and reads the theme from there.
    cli.main(["run", str(app_folder() / "app.py"), *options], prog_name="streamlit")
    return 0


def app_folder() -> Path:
    """Where app.py, pages and viz are: inside an installed package, or beside it in a checkout."""
    installed = _PACKAGE / "_app"
    return installed if installed.is_dir() else _PACKAGE.parent


def find_the_app() -> None:
    """Make `viz` importable: an installed package keeps it in a private folder."""
    if str(app_folder()) not in sys.path:
        sys.path.insert(0, str(app_folder()))


def _use_lessons(folder: Path) -> None:
    """A mistake is told now, and not in front of the class."""
    find_the_app()
    os.environ[lessons.OWN_FOLDER] = str(folder.resolve())
    shelf = lessons.own_lessons()
    if shelf.mistakes:
        raise shelf.mistakes[0]
    for scenario in shelf.scenarios.values():
        if scenario.question:
            scenario.question.right(STAGES[scenario.page].scene(scenario.settings).facts)


def _check_free(address: str, port: int) -> None:
    try:
        socket.create_server((address, port)).close()
    except OSError as error:
        raise InputError(
            "port_taken",
            "Port {port} is in use or not allowed. Choose another, or leave out --port.",
            port=port,
        ) from error
