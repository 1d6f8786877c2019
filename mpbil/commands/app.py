"""`mpbil app`: serve the app to this computer only."""

import argparse
import socket
from pathlib import Path

lazy from streamlit.web.cli import main as streamlit

from mpbil.errors import InputError, check_whole

_LOOPBACK = "127.0.0.1"
_PACKAGE = Path(__file__).resolve().parents[1]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")


def run(args: argparse.Namespace) -> int:
    options = [
        f"--server.address={_LOOPBACK}",
        "--server.showEmailPrompt=false",
        "--browser.gatherUsageStats=false",
    ]
    if args.port is not None:
        _check_free(check_whole("--port", args.port, 1, 65535))
        options.append(f"--server.port={args.port}")

    # Streamlit puts the script's folder on the path, and reads the theme from there.
    streamlit(["run", str(app_folder() / "app.py"), *options], prog_name="streamlit")
    return 0


def app_folder() -> Path:
    """Where app.py, pages and viz are: inside an installed package, or beside it in a checkout."""
    installed = _PACKAGE / "_app"
    return installed if installed.is_dir() else _PACKAGE.parent


def _check_free(port: int) -> None:
    try:
        socket.create_server((_LOOPBACK, port)).close()
    except OSError as error:
        raise InputError(
            "port_taken",
            "Port {port} is in use or not allowed. Choose another, or leave out --port.",
            port=port,
        ) from error
