import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from mpbil.cli import COMMANDS

ROOT = Path(__file__).parents[2]
SEARCH = ["minima", "x^2", "--bounds", "-1", "1"]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(mpbil, command):
    assert command in mpbil("--help").out
    assert mpbil(command, "-h").out.startswith(f"usage: mpbil {command}")


def test_an_unknown_command_lists_the_known_ones(mpbil):
    done = mpbil("maxima")
    assert done.status == 2 and "minima" in done.err


def test_no_command_opens_the_app_on_loopback_without_statistics(mpbil, monkeypatch):
    calls = []
    monkeypatch.setattr("streamlit.web.cli.main", lambda words, **_: calls.append(words))
    assert mpbil().status == 0
    [[_, script, *options]] = calls
    assert Path(script) == ROOT.resolve() / "app.py"
    assert {"--server.address=127.0.0.1", "--browser.gatherUsageStats=false"} <= set(options)


def test_a_port_in_use_is_refused(mpbil):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = mpbil("--port", taken.getsockname()[1])
    assert done.status == 2 and "in use" in done.err


def test_ctrl_c_is_quiet(mpbil, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("mpbil.inputs.Formula.__call__", interrupt)
    assert vars(mpbil(*SEARCH)) == {"status": 130, "out": "", "err": ""}


@pytest.mark.skipif(os.name != "posix", reason="Windows reports a closed pipe as another error")
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "mpbil", *SEARCH]
    done = subprocess.run(command, cwd=ROOT, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_search_loads_nothing_heavy():
    code = f"import sys, mpbil.cli; mpbil.cli.main({SEARCH}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "mpbil.commands.minima" in loaded
    assert not {"streamlit", "pandas", "matplotlib", "sklearn", "openpyxl"} & set(loaded)
