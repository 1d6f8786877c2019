"""`mpbil roots`."""

import io
import json

import numpy as np
import pytest


def test_csv_holds_every_root(mpbil):
    done = mpbil("roots", "-x^2 + 2 = 0", "y = x", "--bounds", "-3", "3", "--format", "csv")
    table = np.genfromtxt(io.StringIO(done.out), delimiter=",", names=True)
    assert table["x"] == pytest.approx([-(2**0.5), 2**0.5], rel=1e-13)
    assert done.status == 0


def test_no_root_fails_where_a_best_fit_succeeds(mpbil):
    words = "roots", "x = 1; x = 2", "--bounds", "0", "3", "--format", "json"
    assert (mpbil(*words).status, json.loads(mpbil(*words).out)["stop"]) == (1, "no_root")
    (fit,) = json.loads(mpbil(*words, "--least-squares").out)["solutions"]
    assert [*fit["x"], fit["squares"]] == pytest.approx([1.5, 0.5])


def test_standard_input_and_a_curve(mpbil, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("x² + y² = 1\n".encode())))
    done = mpbil("roots", "-", "--bounds", "-2", "2")
    assert done.out.splitlines()[1].split()[-1] == "curve"
