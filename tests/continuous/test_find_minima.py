"""Both presets of `find_minima`, on problems whose minima are known."""

import numpy as np
import pytest
from scipy.optimize import rosen

import mpbil
from mpbil import FUNCTIONS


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
    runs = (mpbil.find_minima(known.func, known.bounds, rng=seed, **options) for seed in range(30))
    scores = [known.score(result.xl) for result in runs]
    assert sum(score.all_found and not score.extra for score in scores) >= 29
    assert np.median([score.relative_errors for score in scores]) < 5e-5


@pytest.mark.parametrize("grouping", ["hill_valley", "spectral"])
@pytest.mark.parametrize("name", FUNCTIONS)
def test_adaptive_finds_each_global_minimum_once_and_stops(name, grouping):
    known = FUNCTIONS[name]
    result = mpbil.find_minima(known.func, known.bounds, vectorized=True, grouping=grouping, rng=0)
    score = known.score(result.xl, radius=1e-6)
    assert score.all_found and score.extra == 0
    assert (result.stop, result.shape, result.success) == ("no_new_minima", "points", True)


@pytest.mark.parametrize(
    ("units", "origin", "scale", "offset"),
    [([1e-9, 1e7], 0, 1, 0), (1, 1e5, 1, 0), (1, 0, 1e-30, 0), (1, 0, 1e30, 0), (1, 0, 1, 1e6)],
)
def test_units_offset_and_scale_do_not_matter(units, origin, scale, offset):
    camel = FUNCTIONS["six_hump_camel"]
    bounds = (np.transpose(camel.bounds) * units + origin).T
    result = mpbil.find_minima(
        lambda x: camel.func((x - origin) / units) * scale + offset, bounds, rng=0
    )
    score = camel.score((result.xl - origin) / units, radius=1e-4)
    assert score.all_found and score.extra == 0


def test_local_minima_come_apart():
    camel = FUNCTIONS["six_hump_camel"]
    result = mpbil.find_minima(camel.func, camel.bounds, rng=0)
    assert set(result.funl_local.round(4)) <= {-0.2155, 2.1043}
    assert result.funl_local[:2] == pytest.approx([-0.2155] * 2, abs=1e-4)


def test_a_minimum_a_millionth_higher_is_local():
    result = solve("(x^2 - 1)^2 + 1e-6*x", -2, 2)
    assert (result.xl.round(3).tolist(), result.xl_local.round(3).tolist()) == ([[-1]], [[1]])


@pytest.mark.parametrize(
    ("formula", "low", "high", "count"),
    [
        ("2x^2 - 1.05x^4 + (x^6)/6 + x*y + y^2", -1000, 1000, 1),  # steep walls blur no values
        ("(cos(x)*cosh(x) + 1)^2", 0, 20, 6),  # roots in valleys of very unequal steepness
        ("((x - 1)*(x - 1.01))^2", -100, 100, 2),
        (FUNCTIONS["himmelblau"].formula, -1e5, 1e5, 4),
        ("x^4 - 4x^3 + 6x^2 - 4x + 1", -5, 5, 1),  # rounding roughens the floor of its valley
    ],
)
def test_awkward_scales(formula, low, high, count):
    result = solve(formula, low, high)
    assert result.funl == pytest.approx([0] * count, abs=1e-8)


def test_a_budget_too_small_to_polish_is_owned_up_to():
    result = solve("x^2", -1, 1, maxfev=5)
    assert not result.success and "may not be a minimum" in result.message


def test_a_search_that_pauses_in_a_narrow_valley_is_no_local_minimum():
    runs = [mpbil.find_minima(rosen, [(-5, 5)] * 2, vectorized=True, rng=seed) for seed in (0, 1)]
    assert [(len(result.xl), len(result.xl_local)) for result in runs] == [(1, 0)] * 2


@pytest.mark.parametrize(
    ("formula", "shape"),
    [
        ("(x^2 + y^2 - 1)^2", "curve"),
        ("(x - y)^2", "curve"),
        ("max(x^2 + y^2, 1)", "plateau"),
        ("floor(x)", "plateau"),
        ("x^4 + y^4", "points"),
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


def test_with_maxfev_it_spends_it_all():
    result = solve("cos(x)^2 + sin(y)^2", -5, 5, maxfev=20_000)
    assert (result.nfev, result.stop, len(result.xl)) == (20_000, "maxfev", 12)
