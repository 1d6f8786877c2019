"""The package as users get it: a wheel built from the sdist, installed, and run from elsewhere."""

import http.client
import os
import signal
import socket
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
OPEN_THE_HOME_PAGE = """
import sys
from streamlit.testing.v1 import AppTest
from mpbil.commands.app import app_folder
app = AppTest.from_file(str(app_folder() / "app.py"), default_timeout=120)
sys.path.insert(0, str(app_folder()))  # as the server does
assert not app.run().exception, app.exception
print(sys.modules["viz"].__file__)
"""


def python(*words, **options):
    return subprocess.check_output([sys.executable, *map(str, words)], text=True, **options)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    python("-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def site(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    python("-m", "pip", "install", "--no-deps", "--no-index", "--no-compile", "-t", folder, wheel)
    return folder


@pytest.fixture
def elsewhere(site, tmp_path):
    """Options for a process that sees the installed package, and not this checkout's."""
    env = os.environ | {"PYTHONPATH": str(site), "STREAMLIT_SERVER_HEADLESS": "true"}
    return {"cwd": tmp_path, "env": env | {"PYTHONUNBUFFERED": "1"}}


def test_the_wheel_holds_the_whole_app_inside_the_package(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
    sources = [ROOT / "app.py", ROOT / ".streamlit/config.toml"]
    sources += [
        path for folder in ("pages", "viz") for path in (ROOT / folder).rglob("*") if path.is_file()
    ]
    app = {f"mpbil/_app/{p.relative_to(ROOT).as_posix()}" for p in sources if p.suffix != ".pyc"}
    assert {name for name in names if name.startswith("mpbil/_app/")} == app
    assert {name.split("/")[0] for name in names} == {"mpbil"}
    assert "mpbil/py.typed" in names


def test_the_installed_command_solves(site, elsewhere):
    words = [site / "bin" / "mpbil", "minima", "(x^2 - 1)^2", "--bounds", "-2", "2"]
    assert "Found 2 global minima" in subprocess.check_output(words, text=True, **elsewhere)


def test_the_installed_app_runs_on_its_own_files(site, elsewhere):
    assert Path(python("-c", OPEN_THE_HOME_PAGE, **elsewhere).strip()).is_relative_to(site)


def status_of(port, path):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=10)
    try:
        connection.request("GET", path)
        return connection.getresponse().status
    except OSError:
        return None
    finally:
        connection.close()


@pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C as a signal")
def test_the_installed_command_serves_on_loopback_until_ctrl_c(site, elsewhere):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # The server can answer under this path only if it reads the settings beside app.py.
    with (site / "mpbil/_app/.streamlit/config.toml").open("r+") as config:
        settings = config.read().replace("[server]", '[server]\nbaseUrlPath = "marked"')
        config.seek(0)
        config.write(settings)
    words = [site / "bin" / "mpbil", "--port", str(port)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(words, **pipes, **elsewhere) as server:
        try:
            for _ in range(600):
                if status_of(port, "/marked/_stcore/health") == 200 or server.poll() is not None:
                    break
                time.sleep(0.1)
            statuses = [status_of(port, f"{base}/_stcore/health") for base in ("/marked", "")]
            server.send_signal(signal.SIGINT)
            output, _ = server.communicate(timeout=60)
        finally:
            server.kill()
    assert statuses == [200, 404], output
    assert f"URL: http://127.0.0.1:{port}" in output and "Network URL" not in output
    assert server.returncode == 0 and "Traceback" not in output
