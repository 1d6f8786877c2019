"""What every optimiser of a function in a box promises."""

import copy
import dataclasses
import math

import numpy as np
import pytest
from scipy.optimize import Bounds, rosen

import mpbil
from mpbil import InputError
from mpbil.core import drain


def from_the_top_corner(func, bounds, rng=None, **options):
    corner = bounds.ub if isinstance(bounds, Bounds) else [high for _, high in bounds]
    return mpbil.hooke_jeeves_steps(func, corner, bounds, **options)


def preset(**fixed):
    return lambda *args, **options: mpbil.find_minima_steps(*args, **fixed, **options)


ALGORITHMS = {
    "harmony": mpbil.harmony_search_steps,
    "hooke_jeeves": from_the_top_corner,
    "paper": preset(preset="paper", memory_size=60, improvisations=300),
    "adaptive": preset(patience=1),
}


@pytest.fixture(params=ALGORITHMS)
def steps(request):
    return ALGORITHMS[request.param]


@pytest.fixture
def solve(steps):
    return lambda *args, **options: drain(steps(*args, rng=0, **options))


def facts(step):
    """An improvisation reads its rows from a log that later steps go on filling."""
    if hasattr(step, "dice"):
        return step.point, step.value, step.slot, step.memory
    values = (getattr(step, field.name) for field in dataclasses.fields(step))
    return [value for value in values if isinstance(value, np.ndarray | int | float)]


def test_interleaved_runs_of_one_seed_agree_and_steps_stay_as_yielded(steps):
    state = np.random.get_state()[1].copy()  # noqa: NPY002
    runs = [steps(rosen, [(-2, 2)] * 4, rng=7, maxfev=1500) for _ in range(2)]
    pairs = [(first, copy.deepcopy(facts(second))) for first, second in zip(*runs, strict=True)]
    assert len(pairs) > 20
    for first, second in pairs:
        np.testing.assert_equal(facts(first), second)
    assert (np.random.get_state()[1] == state).all()  # noqa: NPY002


def test_one_point_at_a_time_or_many_is_the_same_run(solve):
    known = mpbil.FUNCTIONS["himmelblau"]
    single = solve(lambda x: known.func(x[:, None])[0], known.bounds)
    many = solve(known.func, known.bounds, vectorized=True)
    assert single.nfev == many.nfev
    assert single.xl.tolist() == many.xl.tolist()


@pytest.mark.parametrize("maxfev", [1, 2, 63, 200, 1000])
def test_nfev_is_exact_and_nothing_is_evaluated_outside_the_box(solve, maxfev):
    asked = []

    def func(x):
        asked.append(x.copy())
        x[:] = math.nan  # a function may spoil its argument
        return rosen(asked[-1])

    result = solve(func, [(0, 4), (-3, 0.5)], maxfev=maxfev)
    assert result.nfev == len(asked) <= maxfev
    assert (np.array(asked) >= [0, -3]).all() and (np.array(asked) <= [4, 0.5]).all()
    assert result.fun == min(map(rosen, asked)) == rosen(result.x)


def test_nan_never_wins(solve):
    result = solve(lambda x: np.sqrt(x[0]), [(-1, 1)])
    assert 0 <= result.fun < 0.05 and len(result.xl) == 1


@pytest.mark.parametrize("value", [math.nan, math.inf, -math.inf])
def test_nothing_finite(solve, value):
    result = solve(lambda x: value, [(-1, 1)])
    assert (result.success, result.stop, result.xl.shape) == (False, "not_finite", (0, 1))


def test_equal_bounds_fix_a_variable(solve):
    result = solve(lambda x: x[0] ** 2 + (x[1] - 1) ** 2, [(1, 1), (0, 2)])
    assert result.xl.tolist() == [[1, pytest.approx(1, abs=0.01)]]
    assert result.nfev < 20_000


def test_a_minimum_on_a_bound(solve):
    result = solve(lambda x: x[0] ** 2 - 3, Bounds([0], [4]))
    assert result.xl.tolist() == [[pytest.approx(0, abs=1e-4)]]


def test_a_flat_function_is_called_flat(solve):
    result = solve(lambda x: 1, [(0, 1), (0, 1)])
    assert result.stop == "flat" and len(result.xl) == 1 and not result.success


@pytest.mark.parametrize(
    ("bounds", "options", "code"),
    [
        ([(1, 0)], {}, "bounds_reversed"),
        ([(0, math.inf)], {}, "bounds_not_finite"),
        ([(0, math.nan)], {}, "bounds_not_finite"),
        ([(-1e308, 1e308)], {}, "bounds_not_finite"),
        ([], {}, "bounds_shape"),
        ([(0, 1)] * 501, {}, "bounds_shape"),
        ([("a", 1)], {}, "not_numbers"),
        ([(0, 1)], {"maxfev": 0}, "whole_number"),
        ([(0, 1)], {"memroy_size": 5}, "unknown_setting"),
    ],
)
def test_bad_input_is_refused_at_the_call(steps, bounds, options, code):
    with pytest.raises(InputError) as refusal:
        steps(sum, bounds, **options)
    assert refusal.value.code == code


@pytest.mark.parametrize("func", [lambda x: x, lambda x: None, lambda x: 1j, lambda x: "1"])
def test_a_value_that_is_no_real_number_is_explained(solve, func):
    with pytest.raises(InputError, match="one real number"):
        solve(func, [(0, 1), (0, 1)])
