"""Both presets of `find_minima`, on problems whose minima are known."""

import numpy as np
import pytest
from scipy.optimize import Bounds, LinearConstraint, NonlinearConstraint, rosen

import mpbil
from mpbil import FUNCTIONS, InputError

HIMMELBLAU = FUNCTIONS["himmelblau"]
SIMPLE = list(FUNCTIONS)[:6]


def in_order(points):
    return np.array(sorted(points.tolist(), key=lambda point: np.round(point, 4).tolist()))


def solve(formula, low, high, **options):
    func = mpbil.parse_formula(formula)
    return mpbil.find_minima(func, [(low, high)] * func.dims, vectorized=True, rng=0, **options)


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("cross_in_tray", {"memory_size": 100, "improvisations": 300, "k": 4}),
        ("parsopoulos", {"memory_size": 400, "improvisations": 500, "k": 12}),
        ("cross_in_tray", {}),
        ("parsopoulos", {}),
    ],
)
def test_the_paper_preset_repeats_the_papers_tables(name, sizes):
    known, options = FUNCTIONS[name], {"preset": "paper", "vectorized": True, **sizes}
    runs = (mpbil.find_minima(known.func, known.bounds, rng=seed, **options) for seed in range(12))
    scores = [known.score(result.xl) for result in runs]
    assert sum(score.all_found and not score.extra for score in scores) >= 11
    assert np.median([score.relative_errors for score in scores]) < 5e-5


@pytest.mark.parametrize("name", FUNCTIONS)
def test_adaptive_finds_each_global_minimum_once_and_stops(name):
    known = FUNCTIONS[name]
    result = mpbil.find_minima(known.func, known.bounds, vectorized=True, rng=0)
    score = known.score(result.xl, radius=1e-6)
    assert score.all_found and score.extra == 0
    assert (result.stop, result.shape, result.success) == ("no_new_minima", "points", True)
    assert result.hits.min() >= 3 and result.unseen == 0
    assert result.nfev <= 2500 or name not in SIMPLE


def test_found_at_is_the_evaluation_that_met_each_minimum():
    asked = []
    result = mpbil.find_minima(
        lambda x: asked.append(x) or HIMMELBLAU.func(x), HIMMELBLAU.bounds, rng=0
    )
    assert np.array(asked)[result.found_at - 1] == pytest.approx(result.xl, abs=1e-6)
    assert result.found_at.max() < 1000


@pytest.mark.parametrize(
    ("units", "origin", "scale", "offset"),
    [([1e-9, 1e7], 0, 1, 0), (1, 1e5, 1, 0), (1, 0, 1e-300, 0), (1, 0, 1e300, 0), (1, 0, 1, 1e6)],
)
def test_units_offset_and_scale_do_not_matter(units, origin, scale, offset):
    camel = FUNCTIONS["six_hump_camel"]
    bounds = (np.transpose(camel.bounds) * units + origin).T
    result = mpbil.find_minima(
        lambda x: camel.func((x - origin) / units) * scale + offset, bounds, rng=0
    )
    score = camel.score((result.xl - origin) / units, radius=1e-4)
    assert score.all_found and score.extra == 0 and result.success


def test_local_minima_come_apart():
    camel = FUNCTIONS["six_hump_camel"]
    result = mpbil.find_minima(camel.func, camel.bounds, rng=0)
    assert set(result.funl_local.round(4)) <= {-0.2155, 2.1043}
    assert result.funl_local[:2] == pytest.approx([-0.2155] * 2, abs=1e-4)


@pytest.mark.parametrize("formula", ["(x^2 - 1)^2 + 1e-12*x", "abs(cbrt(x^2 - 1)) + 1e-3*x"])
def test_a_minimum_that_is_measurably_higher_is_local(formula):
    result = solve(formula, -2, 2)
    assert (result.xl.round(3).tolist(), result.xl_local.round(3).tolist()) == ([[-1]], [[1]])


@pytest.mark.parametrize(
    ("formula", "low", "high", "count"),
    [
        ("2x^2 - 1.05x^4 + (x^6)/6 + x*y + y^2", -1000, 1000, 1),  # steep walls blur no values
        ("(cos(x)*cosh(x) + 1)^2", 0, 20, 6),  # roots in valleys of very unequal steepness
        (HIMMELBLAU.formula, -1e5, 1e5, 4),
        ("x^4 - 4x^3 + 6x^2 - 4x + 1", -5, 5, 1),  # rounding roughens the floor of its valley
        ("2 - cos(x) - cos(y)", -7, 7, 9),
    ],
)
def test_awkward_scales(formula, low, high, count):
    result = solve(formula, low, high)
    assert result.funl == pytest.approx([0] * count, abs=1e-8) and result.success


@pytest.mark.parametrize(
    ("formula", "low", "high", "minima"),
    [
        ("(x^2 - 1)^2", -1e7, 1e7, [[-1], [1]]),
        ("((x-1)*(x-2)*(x-3)*(x-4))^2", -1e4, 1e4, [[1], [2], [3], [4]]),
        ("((x - 1)*(x - 1.0001))^2", -100, 100, [[1], [1.0001]]),
        ("abs((x - 1)*(x - 1.0001))", -5, 5, [[1], [1.0001]]),
        ("abs(cbrt(sin(x)))", -1, 10, np.pi * np.arange(4)[:, None]),
        ("1 - exp(-((x - 3)^2) - y^2)", -300, 300, [[3, 0]]),
        ("abs(x - y) + 0.1*abs(x + y - 1)", -2, 2, [[0.5, 0.5]]),
        ("x + y + 0*sqrt(2 - x^2 - y^2)", -2, 2, [[-1, -1]]),
        ("x^3 + 1", -1, 1, [[-1]]),
    ],
)
def test_close_pairs_cusps_walls_and_narrow_wells(formula, low, high, minima):
    result = solve(formula, low, high)
    assert in_order(result.xl) == pytest.approx(np.array(minima), abs=1e-5)
    assert (result.success, result.shape, len(result.xl_local)) == (True, "points", 0)


def test_underflow_does_not_hide_the_true_minimum():
    assert np.abs(solve("x^2*exp(-(x^2))", -30, 30).xl).min() < 1e-6


@pytest.mark.parametrize("size", [1e-3, 1e-9])
def test_noise_is_named_and_makes_no_minima(size):
    noise = np.random.default_rng(1)

    def noisy(x):
        return HIMMELBLAU.func(x) + size * noise.normal(size=x.shape[1])

    result = mpbil.find_minima(noisy, HIMMELBLAU.bounds, vectorized=True, rng=0)
    assert HIMMELBLAU.score(result.xl, radius=3e-3).all_found
    assert (len(result.xl), len(result.xl_local), result.success) == (4, 0, True)
    assert "noise" in result.message


def test_single_precision_values_tie():
    result = mpbil.find_minima(
        lambda x: HIMMELBLAU.func(x.astype("f4")) + 1, HIMMELBLAU.bounds, vectorized=True, rng=0
    )
    assert (len(result.xl), result.success) == (4, True)


def test_a_budget_too_small_to_polish_is_owned_up_to():
    result = solve("x^2", -1, 1, maxfev=5)
    assert not result.success and "may not be a minimum" in result.message


@pytest.mark.parametrize("name", ["shubert", "vincent", "parsopoulos"])
@pytest.mark.parametrize("maxfev", [300, 1000, 3000, 10_000])
def test_success_under_a_budget_means_all(name, maxfev):
    known = FUNCTIONS[name]
    result = mpbil.find_minima(known.func, known.bounds, vectorized=True, maxfev=maxfev, rng=0)
    assert result.nfev == maxfev
    assert known.score(result.xl).all_found or not result.success


def test_with_maxfev_it_spends_it_all_and_is_judged_at_the_end():
    result = solve("cos(x)^2 + sin(y)^2", -5, 5, maxfev=20_000)
    assert (result.nfev, result.stop, len(result.xl), result.success) == (
        20_000,
        "maxfev",
        12,
        True,
    )
    assert solve("cos(x)^2 + sin(y)^2", -5, 5, maxfev=20_000, patience=2).nfev < 5000


def test_a_small_budget_finds_its_share():
    slopes = "(4x*(x^2 + y - 11) + 2(x + y^2 - 7))^2 + (2(x^2 + y - 11) + 4y*(x + y^2 - 7))^2"
    assert len(solve(slopes, -5, 5, maxfev=1000).xl) >= 7  # of Himmelblau's 9 stationary points


def test_very_many_minima():
    result = solve("sin(x)", 0, 1e4)
    assert (len(result.xl), result.success) == (1591, True)
    short = solve("sin(x)", 0, 1e4, maxfev=10_000)
    assert not short.success and short.unseen > 100


def test_a_function_that_looks_flat_is_no_success():
    result = solve("1 - exp(-((x - 3)^2) - y^2)", -1e6, 1e6)
    assert (result.stop, result.success) == ("flat", False)


@pytest.mark.parametrize("maxfev", [None, 700, 20_000])
def test_a_search_that_pauses_in_a_narrow_valley_is_no_local_minimum(maxfev):
    result = mpbil.find_minima(rosen, [(-5, 5)] * 2, vectorized=True, maxfev=maxfev, rng=0)
    assert (len(result.xl), len(result.xl_local)) == (1, 0)


@pytest.mark.parametrize(
    ("formula", "shape"),
    [
        ("(x^2 + y^2 - 1)^2", "curve"),
        ("(x - y)^2", "curve"),
        ("(x*y)^2", "curve"),
        ("max(x^2 + y^2, 1)", "plateau"),
        ("max(x^2 + y^2, 1e-6)", "plateau"),
        ("floor(x)", "plateau"),
        ("x^4 + y^4", "points"),
        ("x^8 + 1", "points"),
        ("abs(x) + abs(y)", "points"),
        ("abs(x - 0.3)^0.1", "points"),
    ],
)
def test_it_says_when_minima_run_together(formula, shape):
    result = solve(formula, -2, 2)
    assert (result.shape, result.success) == (shape, True)
    assert result.stop == "continuum" if shape != "points" else len(result.xl) == 1


@pytest.mark.parametrize("formula", ["1/x", "ln(x^2 + y^2)", "tan(x)", "1/x + y", "-exp(x^2*y^2)"])
def test_a_pole_is_no_minimum(formula):
    result = solve(formula, -6, 6)
    assert (result.stop, result.success, len(result.xl)) == ("unbounded", False, 0)


def test_a_bound_short_of_a_pole_is_a_minimum():
    assert solve("ln(x)", 1e-15, 1).xl.tolist() == [[1e-15]]


def test_twenty_dimensions_off_any_grid():
    rng = np.random.default_rng(0)
    centres, turn = rng.uniform(-4, 4, (2, 20)), np.linalg.qr(rng.normal(size=(20, 20)))[0]

    def wells(x):
        return (((x.T - centres[:, None]) @ turn * np.linspace(1, 3, 20)) ** 2).sum(2).min(0)

    result = mpbil.find_minima(wells, [(-5, 5)] * 20, vectorized=True, patience=1, rng=0)
    assert np.sort(result.xl, axis=0) == pytest.approx(np.sort(centres, axis=0), abs=1e-6)


def test_ripples_do_not_trap_it():
    def rastrigin(x):
        return ((x - 1) ** 2 - 10 * np.cos(2 * np.pi * (x - 1))).sum(axis=0)

    result = mpbil.find_minima(rastrigin, [(-5, 5)] * 5, vectorized=True, rng=0)
    assert result.xl == pytest.approx(np.ones((1, 5)), abs=1e-6)


@pytest.mark.parametrize(
    ("formula", "constraint", "minima"),
    [
        ("x*y", NonlinearConstraint(lambda x: x @ x, 0, 2), [[-1, 1], [1, -1]]),
        ("x*y", NonlinearConstraint(lambda x: x @ x, 2, 2), [[-1, 1], [1, -1]]),
        ("x^2 + y^2", [NonlinearConstraint(np.prod, 1, np.inf), Bounds(0, 9)], [[1, 1]]),
        (
            "-(x^2) - y^2",
            LinearConstraint([[1, 1], [1, -1]], -1, 1),
            [[-1, 0], [0, -1], [0, 1], [1, 0]],
        ),
    ],
)
def test_optima_on_the_edge_of_constraints(formula, constraint, minima):
    result = solve(formula, -2, 2, constraints=constraint, patience=2)
    assert in_order(result.xl) == pytest.approx(np.array(minima), abs=1e-5)
    assert (result.success, result.shape) == (True, "points")


def test_func_is_called_only_where_the_constraints_hold():
    def func(x):
        assert x.sum() >= 1
        return x @ x

    above = LinearConstraint([1, 1], 1)
    assert mpbil.find_minima(func, [(-1, 1)] * 2, constraints=above, maxfev=900, rng=0).x == (
        pytest.approx([0.5, 0.5], abs=1e-4)
    )


def test_constraints_that_nothing_meets():
    result = solve("x + y", -1, 1, constraints=LinearConstraint([1, 1], 5, 6))
    assert (result.stop, result.success, len(result.xl)) == ("infeasible", False, 0)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"constraints": {"type": "ineq", "fun": sum}}, "constraint_kind"),
        ({"constraints": LinearConstraint([1, 1, 1], 0, 1)}, "constraint_kind"),
        ({"constraints": NonlinearConstraint(sum, [0, 0], 1)}, "constraint_limits"),
        ({"constraints": LinearConstraint([1, 1], 0, 1), "preset": "paper"}, "constraints_preset"),
        ({"x0": [9, 9]}, "start_outside"),
    ],
)
def test_bad_keywords_are_refused(options, code):
    with pytest.raises(InputError) as refusal:
        solve("x + y", -1, 1, **options)
    assert refusal.value.code == code


def test_x0_leads_to_a_well_that_no_sample_would_meet():
    needle = "x^2 + y^2 - 9*exp(-1e8*((x - 1)^2 + (y - 1)^2))"
    result = solve(needle, -2, 2, x0=[1.0001, 1], maxfev=1000)
    assert result.xl == pytest.approx(np.ones((1, 2)), abs=1e-6)


def test_a_saddle_given_as_x0_is_no_minimum():
    result = solve("x^2 + y^2 - 3*x*y + x^4 + y^4", -2, 2, x0=[0, 0])
    assert (len(result.xl), len(result.xl_local)) == (2, 0)


@pytest.mark.parametrize("preset", ["adaptive", "paper"])
def test_args_maximise_and_scalar_bounds(preset):
    def func(x, top):
        return top - (x[0] ** 2 - 1) ** 2 - x[1] ** 2

    options = {"args": (7,), "maximise": True, "x0": [0.5, 0.5], "preset": preset}
    result = mpbil.find_minima(func, Bounds(-2, 2), **options, rng=0)
    assert in_order(result.xl) == pytest.approx(np.array([[-1, 0], [1, 0]]), abs=1e-3)
    assert [result.fun, *result.funl] == pytest.approx([7, 7, 7])


def test_a_callback_watches_without_changing_the_run_and_may_stop_it():
    seen = []
    watched = solve(HIMMELBLAU.formula, -6, 6, callback=lambda result: seen.append(result.nfev))
    assert (
        seen == sorted(seen) and seen[-1] == watched.nfev == solve(HIMMELBLAU.formula, -6, 6).nfev
    )

    def enough(result):
        if len(result.xl) == 4:
            raise StopIteration

    early = solve(HIMMELBLAU.formula, -6, 6, callback=enough)
    assert (early.stop, early.success, len(early.xl)) == ("callback", False, 4)
    assert early.nfev < watched.nfev / 2


def test_workers_give_the_run_of_one_process():
    alone, shared = (
        mpbil.find_minima(rosen, [(-2, 2)] * 2, maxfev=400, workers=workers, rng=0)
        for workers in (1, map)
    )
    assert alone.xl.tolist() == shared.xl.tolist()


@pytest.mark.parametrize(
    "func", [lambda x: np.ma.sqrt(x) + 1, lambda x: x**2 + 1 if x[0] > -0.5 else np.inf]
)
def test_any_real_number_is_a_value(func):
    assert mpbil.find_minima(func, [(-1, 1)], patience=1, rng=0).funl == pytest.approx([1])
