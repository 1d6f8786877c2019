import csv
import json
from math import pi

import numpy as np
import pytest

HIMMELBLAU = "(x^2 + y - 11)^2 + (x + y^2 - 7)^2"
HIMMELBLAU_MINIMA = [[-3.779310, -3.283186], [-2.805118, 3.131312], [3, 2], [3.584428, -1.848126]]


@pytest.fixture
def minima(mpbil):
    def run(formula, bounds, *options):
        done = mpbil("minima", formula, "--bounds", *bounds.split(), *options, "--format", "json")
        report = json.loads(done.out)
        assert (done.status, done.err) == (0 if report["success"] else 1, "")
        return report

    return run


def places(report, kind="global"):
    return np.array(sorted(optimum["x"] for optimum in report[kind]))


def near(expected, tolerance=1e-3):
    return pytest.approx(np.array(expected, dtype=float), abs=tolerance)


@pytest.mark.parametrize(
    ("formula", "bounds", "expected"),
    [
        (HIMMELBLAU, "-6 6", HIMMELBLAU_MINIMA),
        ("-x^2", "-1e0 1", [[-1], [1]]),
        ("-sen(X)", "-pi pi", [[pi / 2]]),
        ("f(b, a) = |b − 0,5| + 2a² − np.cos(π×a)", "[0, 1] [−1, 1]", [[0.5, 0]]),
        ("(ln(x1))^2 + (x2 - 1)^2 + x3^2", "-e e", [[1, 1, 0]]),
        ("√x", "-1 1", [[0]]),  # NaN counts as worst
        ("x² - 3", "0 4", [[0]]),  # on a bound
    ],
)
def test_finds_the_minima(minima, formula, bounds, expected):
    assert places(minima(formula, bounds)) == near(expected)


def test_maxima_keep_the_users_sign(minima):
    report = minima("3 + sin(x)", "0 3pi", "--maximise")
    assert places(report) == near([[pi / 2], [5 * pi / 2]])
    assert [optimum["value"] for optimum in report["global"]] == pytest.approx([4, 4])


def test_local_minima_come_apart_and_on_request(minima):
    formula = "min((x - 1)^2, (x + 1)^2 + 0.001)"
    assert "local" not in minima(formula, "-2 2")
    report = minima(formula, "-2 2", "--local")
    assert (places(report), places(report, "local")) == (near([[1]]), near([[-1]]))


def test_units_offset_and_scale_change_nothing(minima):
    rescaled = HIMMELBLAU.replace("x", "(1e-6*x - 1000)").replace("y", "(1e6*y)")
    report = minima(f"1e-9*({rescaled}) + 1e-6", "994e6 1006e6 -6e-6 6e-6")
    assert places(report) * [1e-6, 1e6] - [1000, 0] == near(HIMMELBLAU_MINIMA)


def test_equal_bounds_fix_a_variable(minima):
    [[x, y]] = places(minima("x² + (y−1)²", "1 1 0 2"))
    assert (x, y) == (1, near(1))


def test_nothing_finite_is_a_failure(minima):
    report = minima("√(−1 − x²)", "-1 1")
    assert (report["success"], report["global"]) == (False, [])


@pytest.mark.parametrize("formula", ["f = 1", "x - x"])
def test_a_flat_function_gives_no_pile_of_optima(minima, formula):
    report = minima(formula, "-1 1")
    assert "flat" in report["message"] and len(report["global"]) <= 1


def test_the_seed_alone_decides_the_run(minima):
    rosenbrock = " + ".join(f"100(x{i + 1} - x{i}^2)^2 + (1 - x{i})^2" for i in (1, 2, 3))
    first, other, again = (
        minima(rosenbrock, "-2 2", "--maxfev", "5e3", *seed) for seed in ([], ["--seed", 1], [])
    )
    assert first == again and first["global"] != other["global"]
    assert first["nfev"] <= 5000


def test_the_paper_preset(minima):
    report = minima("cos²x + sin²y", "-5 5", "--preset", "paper")
    assert (report["preset"], len(report["global"])) == ("paper", 12)


def test_settings_override_the_preset(minima):
    report = minima("cos²x + sin²y", "-5 5", "--preset", "paper", "--set", "k=3", "init=random")
    assert (report["settings"], len(report["global"])) == ({"k": 3, "init": "random"}, 3)


def test_a_pole_is_a_failure(minima):
    report = minima("1/x", "-1 1")
    assert (report["success"], report["stop"], report["global"]) == (False, "unbounded", [])


def test_the_three_formats_agree(mpbil, minima):
    exact = [[*optimum["x"], optimum["value"]] for optimum in minima(HIMMELBLAU, "-6 6")["global"]]
    words = ["minima", HIMMELBLAU, "--bounds", -6, 6]
    header, *rows = csv.reader(mpbil(*words, "--format", "csv").out.splitlines())
    assert header == ["x", "y", "value"]
    assert [list(map(float, row)) for row in rows] == exact
    header, *rows, _, summary = mpbil(*words).out.splitlines()
    assert np.loadtxt(rows) == near(sorted(exact), 1e-5)
    assert summary.startswith("Found 4 global minima")


@pytest.mark.parametrize(
    ("formula", "bounds", "column"),
    [
        ("(x^2-1)^2", "-1e7 1e7", ["-1", "1"]),
        ("((x-1)*(x-1.0000002))^2", "0.99 1.01", ["1", "1.0000002"]),
        ("1e-30*(x-3)^2", "-1e9 1e9", ["3"]),
        ("x^2+1", "-1 2", ["0"]),
    ],
)
def test_the_table_keeps_the_digits_that_matter(mpbil, formula, bounds, column):
    _, *rows, _, _ = mpbil("minima", formula, "--bounds", *bounds.split()).out.splitlines()
    assert [row.split()[0] for row in rows] == column


@pytest.mark.parametrize("words", ["0*x --bounds 0 1", "sin(x) --bounds 0 1e4 --maxfev 2000"])
def test_a_run_that_fell_short_claims_nothing(mpbil, words):
    done = mpbil("minima", *words.split())
    assert done.status == 1 and "Found" not in done.out


def test_a_plain_log_is_pointed_out(mpbil):
    assert "natural logarithm" in mpbil("minima", "log(x)", "--bounds", 1, 2).err


@pytest.mark.parametrize(
    ("words", "cure"),
    [
        ("x --bounds 1 -1", "lower limit first"),
        ("x --bounds -inf inf", "finite"),
        ("x --bounds -1e308 1e308", "finite"),
        ("x+y --bounds 0 1 2", "2 pairs"),
        ("x+y --bounds -1,5 2,5", "-1.5"),
        ("1/2x --bounds 0 1", "1/(2*x)"),
        ("x", "--bounds"),
        ("x --bounds 0 1 --seed -1", "--seed"),
        ("x --bounds 0 1 --maxfev 0.5", "maxfev"),
        ("x --bounds 0 1 --maxfev nan", "maxfev"),
        ("x --bounds 0 1 --preset best", "paper"),
        ("x --bounds 0 1 --set rng=1", "sample_size"),
    ],
)
def test_bad_input_is_one_line_and_status_2(mpbil, words, cure):
    done = mpbil("minima", *words.split())
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert cure in done.err
