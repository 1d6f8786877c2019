"""The sessions in docs/command-line.md run as shown; ... stands for any text."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "session", re.findall(r"```console\n(.*?)```", PAGE, re.S), ids=lambda text: text[2:30]
)
def test_session(session, mpbil, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for exchange in re.split(r"(?m)^\$ ", session)[1:]:
        command, shown = exchange.split("\n", 1)
        program, *words = shlex.split(command)
        if program == "cat":
            Path(*words).write_text(shown)
            continue
        done = mpbil(*words)
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(shown, done.out + done.err, flags), done
