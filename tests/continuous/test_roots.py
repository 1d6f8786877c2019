"""`find_roots` and `find_least_squares`, against answers known in closed form."""

import numpy as np
import pytest
from numpy import pi
from scipy.optimize import Bounds, LinearConstraint, NonlinearConstraint, curve_fit

from mpbil import InputError, find_least_squares, find_roots, find_roots_steps, parse_equations
from mpbil.inputs import parse_bounds

BOX = [(-6, 6)] * 2
_X = np.roots([1, 0, -22, 1, 114])  # x + (11 - x²)² = 7
HIMMELBLAU = np.column_stack([_X, 11 - _X**2])


def himmelblau(x, eleven=11):
    return np.array([x[0] ** 2 + x[1] - eleven, x[0] + x[1] ** 2 - 7])


def solve(text, bounds, solver=find_roots, **keywords):
    system = parse_equations(text)
    return solver(system, parse_bounds(bounds, system.dims), rng=0, **keywords)


def assert_finds(result, expected, rtol=1e-7, atol=1e-12):
    expected = np.reshape(expected, (len(expected), -1))
    assert (result.success, result.shape, len(result.xl)) == (True, "points", len(expected))
    assert np.isclose(result.xl[:, None], expected, rtol, atol).all(axis=2).any(axis=0).all()


@pytest.mark.parametrize(
    ("text", "bounds", "roots"),
    [
        ("1e12(x^2 + y - 11); 1e-12(x + y^2 - 7)", "-6 6", HIMMELBLAU),
        (
            "(1e6x)^2 + y/1e8 = 11; 1e6x + (y/1e8)^2 = 7",
            "-6e-6 6e-6 -6e8 6e8",
            HIMMELBLAU * [1e-6, 1e8],
        ),
        ("1e-200(x^2 - 1)", "-2 2", [-1, 1]),
        ("x^3 = x", "-1e7 1e7", [-1, 0, 1]),
        ("(x - 1e-9)(x - 1e-6)(x - 0.5)", "0 1", [1e-9, 1e-6, 0.5]),
        ("(x - 1)(x - 1.001)(x - 1.002)", "-10 10", [1, 1.001, 1.002]),
        ("sin(x)", "0 200", pi * np.arange(64)),
        ("sin(x)", "0 2pi", [0, pi, 2 * pi]),
        ("tan(x)", "-5 5", [-pi, 0, pi]),
        ("sqrt(x - 0.3)", "-1 1", [0.3]),
        ("x^2 = 1; y^2 = 4; xy = 2", "-3 3", [[1, 2], [-1, -2]]),
        ("x + y = 2", "0 1", [[1, 1]]),
        ("x^2 = y; y^2 = x", "1 1 -3 3", [[1, 1]]),
        ("x = 1", "1 1", [1]),
    ],
)
def test_finds_every_root(text, bounds, roots):
    assert_finds(solve(text, bounds), roots)


@pytest.mark.parametrize(
    ("text", "bounds", "roots"),
    [
        ("x^2 - 0.2x + 0.01", "-3 3", [0.1]),
        ("1 - cos(x)", "-1 7", [0, 2 * pi]),
        ("x^2 + y^2 = 1; y = 1", "-2 2", [[0, 1]]),
    ],
)
def test_a_double_root_is_one_point(text, bounds, roots):
    assert_finds(solve(text, bounds), roots, atol=1e-6)


def test_underflow_is_no_root():
    assert_finds(solve("x exp(-x^2)", "-30 30"), [0])


@pytest.mark.parametrize(
    ("text", "bounds", "stop"),
    [
        ("1/x", "-1 1", "no_root"),
        ("x + floor(x) = 1.01", "0 3", "no_root"),
        ("x^2 + 1e-10", "-1 1", "no_root"),
        ("x = 1; x = 1.000001", "0 2", "no_root"),
        ("sqrt(-1 - x^2)", "-1 1", "not_finite"),
    ],
)
def test_a_system_with_no_root_says_so(text, bounds, stop):
    result = solve(text, bounds)
    assert (result.success, result.stop, result.xl.shape) == (False, stop, (0, 1))


def test_a_curve_is_told_from_the_point_beside_it():
    result = solve("(x^2 + y^2 - 1)(x - 1.5); (x^2 + y^2 - 1)y", "-2 2")
    assert (result.success, result.shape) == (True, "curve")
    assert result.xl[~result.on_curve] == pytest.approx(np.array([[1.5, 0]]))
    assert np.hypot(*result.xl[result.on_curve].T) == pytest.approx(1)


def test_single_precision_and_noise():
    assert_finds(find_roots(lambda x: himmelblau(x.astype("f")), BOX, rng=0), HIMMELBLAU, 1e-5)
    rng = np.random.default_rng(0)
    noisy = find_roots(lambda x: himmelblau(x) + rng.normal(0, 1e-5, 2), BOX, rng=0)
    assert_finds(noisy, HIMMELBLAU, 1e-4)


TIMES = np.linspace(0, 6, 30)


def decays(t, a, b, c, d):
    return a * np.exp(-b * t) + c * np.exp(-d * t)


DATA = decays(TIMES, 3, 0.4, 2, 3) + np.random.default_rng(0).normal(0, 0.02, 30)


def test_a_noisy_fit_has_both_orders_of_its_terms():
    best = curve_fit(decays, TIMES, DATA, [3, 0.4, 2, 3])[0]
    result = find_least_squares(lambda x: decays(TIMES, *x) - DATA, [(0, 10)] * 4, rng=0)
    assert_finds(result, [best, np.roll(best, 2)], 1e-5)
    assert result.fun == pytest.approx(((decays(TIMES, *best) - DATA) ** 2).sum())


def test_redundant_parameters_make_a_curve():
    result = find_least_squares(lambda x: x[0] * x[1] * np.exp(-TIMES) - DATA, [(0, 5)] * 2, rng=0)
    product = np.linalg.lstsq(np.exp(-TIMES)[:, None], DATA)[0][0]
    assert result.on_curve.all()
    assert result.xl.prod(axis=1) == pytest.approx(product)


@pytest.mark.parametrize(
    ("text", "bounds", "best"),
    [
        ("x^2 + y = 11; x + y^2 = 7", "-2 2", [[2, 2]]),
        ("x^2 - 1; 0.001(x - 1); 1000", "-2 2", [1]),
        ("2 + cos(x)", "-7 7", [-pi, pi]),
    ],
)
def test_best_fits_that_are_no_roots(text, bounds, best):
    assert_finds(solve(text, bounds, find_least_squares), best, 1e-6)


def test_the_evidence_is_that_of_the_calls_and_the_steps():
    calls = []
    steps = list(find_roots_steps(lambda x: calls.append(x) or himmelblau(x), BOX, rng=3))
    result = find_roots(himmelblau, BOX, rng=3)
    assert (result.nfev, result.nit, result.unseen) == (len(calls), len(steps), 0)
    assert np.abs(calls).max() <= 6
    assert np.array(calls)[result.found_at - 1] == pytest.approx(result.xl, abs=1e-6)
    ends = np.array([step.solution for step in steps if step.solution is not None])
    assert result.hits.tolist() == [(ends == root).all(axis=1).sum() for root in result.xl]


@pytest.mark.parametrize("maxfev", [1, 2, 30, 200])
def test_a_run_that_its_budget_ends_is_no_success(maxfev):
    result = find_roots(himmelblau, BOX, maxfev=maxfev, rng=0)
    assert (result.success, result.stop) == (False, "maxfev")
    assert result.nfev <= maxfev


def test_the_keywords_of_scipy():
    plain = find_roots(himmelblau, BOX, rng=1)
    for keywords in {"vectorized": True}, {"workers": map}, {"args": (11,)}:
        assert (find_roots(himmelblau, BOX, rng=1, **keywords).xl == plain.xl).all()
    assert find_roots(himmelblau, BOX, rng=1, patience=2).nit >= 2 * plain.nit - 1
    stopped = find_roots(himmelblau, Bounds(-6, 6), x0=[3.1, 2], callback=lambda _: True)
    assert (stopped.stop, stopped.success) == ("callback", False)
    assert stopped.xl == pytest.approx(np.array([[3, 2]]))


def test_constraints_keep_solutions_on_their_edge():
    right = LinearConstraint([[1, 0]], 3)
    assert_finds(find_roots(himmelblau, BOX, constraints=right, rng=0), HIMMELBLAU[_X > 0])
    disc = NonlinearConstraint(lambda x: x @ x, 0, 25)
    fit = find_least_squares(lambda x: x - [6, 8], BOX, constraints=disc, rng=0)
    assert_finds(fit, [[3, 4]], 1e-5)


@pytest.mark.parametrize(
    "func", ["x", lambda x: [], lambda x: "no", lambda x: [1j], lambda x: [1.0] * (1 + (x[0] > 0))]
)
def test_bad_functions_are_refused(func):
    with pytest.raises(InputError):
        find_roots(func, BOX, rng=0)


@pytest.mark.parametrize("text", ["sqrt(abs(sin(x))) = 0", "abs(cbrt(sin(x))) = 0"])
def test_roots_at_cusps(text):
    result = solve(text, "-1 10")
    assert np.sort(result.xl[:, 0]) == pytest.approx(pi * np.arange(4), abs=1e-9)


def test_a_root_on_the_edge_of_a_constraint_is_listed_once():
    edge = LinearConstraint([[1, 0]], 0, 1)
    result = find_roots(lambda x: [x[0] ** 2 - 1, x[1]], BOX, constraints=edge, rng=0)
    assert result.success
    assert result.xl == pytest.approx(np.array([[1, 0]]), abs=1e-9)
