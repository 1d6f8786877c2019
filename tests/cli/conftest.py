from types import SimpleNamespace

import pytest

from mpbil.cli import main


@pytest.fixture
def mpbil(capsys):
    """Run the command in this process: mpbil("minima", "x", ...) has status, out and err."""

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as exit:
            status = exit.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run
