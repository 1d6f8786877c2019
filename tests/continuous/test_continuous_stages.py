"""Harmony Search, Hooke-Jeeves and the test functions, against hand sums and scipy."""

from functools import partial

import numpy as np
import pytest
from scipy.optimize import minimize, rosen

import mpbil
from mpbil.continuous.steps import Action, Origin

SQUARE = [(-2, 2)] * 2


@pytest.mark.parametrize("name", mpbil.FUNCTIONS)
def test_known_minima_are_level_and_scipy_finds_nothing_lower(name):
    known, rng = mpbil.FUNCTIONS[name], np.random.default_rng(0)
    assert np.ptp(known.func(known.minima.T)) < 1e-10
    points = rng.uniform(*np.transpose(known.bounds), (2000, known.dims))
    starts = [*known.minima, *points[known.func(points.T).argsort()[:10]]]
    ends = [minimize(known.func, start, bounds=known.bounds) for start in starts]
    assert min(end.fun for end in ends) > known.best_value - 1e-9
    as_typed = mpbil.parse_formula(known.formula)
    np.testing.assert_allclose(as_typed(points.T), known.func(points.T), atol=1e-9)


def test_harmony_search_agrees_with_a_plain_loop():
    known = mpbil.FUNCTIONS["parsopoulos"]
    start, *rest = mpbil.harmony_search_steps(known.func, known.bounds, memory_size=12, rng=0)
    memory = start.memory.copy()
    for step in rest:
        values = known.func(memory.T)
        for axis, donor in enumerate(step.dice.donors):
            if donor >= 0:
                nudged = memory[donor, axis] + step.dice.nudges[axis]
                assert step.point[axis] == np.clip(nudged, -5, 5)
        assert step.to_beat == pytest.approx(values.max()) == values[step.slot]
        if known.func(step.point) < values.max():
            memory[step.slot] = step.point
        assert (step.memory == memory).all()
    assert len(rest) == 1000


def test_harmony_search_remembers_and_nudges_at_the_papers_rates():
    _, *rest = mpbil.harmony_search_steps(sum, [(0, 10)] * 20, rng=0)
    origins = np.concatenate([step.origins for step in rest])
    assert (origins == Origin.RANDOM).mean() == pytest.approx(0.05, abs=0.01)
    assert (origins == Origin.ADJUSTED).mean() == pytest.approx(0.95 * 0.7, abs=0.01)
    assert max(np.abs(step.dice.nudges).max() for step in rest) == pytest.approx(0.05, abs=1e-3)


def test_a_short_harmony_search_is_the_start_of_a_long_one():
    short, long = (
        list(mpbil.harmony_search_steps(rosen, [(-2, 2)] * 2, improvisations=count, rng=0))
        for count in (300, 3000)
    )
    assert (short[-1].memory == long[300].memory).all()


def test_hooke_jeeves_by_hand():
    """(x − 3)² + (y + 1)² from the origin, in steps of 1."""
    steps = mpbil.hooke_jeeves_steps(
        lambda x: (x[0] - 3) ** 2 + (x[1] + 1) ** 2, [0, 0], [(-5, 5)] * 2, step=0.1
    )
    move, leap, retreat, shrink = (next(steps) for _ in range(4))
    np.testing.assert_equal(move.probe_values[0], [[5, np.nan], [8, 4]])
    assert move.base.tolist() == [[1, -1]]
    assert (leap.origin.tolist(), leap.base.tolist()) == ([[2, -2]], [[3, -1]])
    assert retreat.origin.tolist() == [[5, -1]]
    assert shrink.step.tolist() == [[0.5, 0.5]]
    actions = [step.actions[0] for step in (move, leap, retreat, shrink)]
    assert actions == [Action.MOVE, Action.PATTERN, Action.RETREAT, Action.SHRINK]


def test_starts_searched_together_end_where_they_would_alone():
    known = mpbil.FUNCTIONS["himmelblau"]
    starts = np.random.default_rng(0).uniform(-6, 6, (8, 2))
    together = mpbil.hooke_jeeves(known.func, starts, known.bounds)
    alone = [mpbil.hooke_jeeves(known.func, start, known.bounds) for start in starts]
    assert together.ends.tolist() == [result.ends[0].tolist() for result in alone]
    assert together.nfev == sum(result.nfev for result in alone)


def test_pattern_moves_follow_rosenbrocks_valley_for_fewer_evaluations():
    leaping, plain = (
        mpbil.hooke_jeeves(rosen, [-1.2, 1], [(-2, 2)] * 2, pattern_moves=moves)
        for moves in (True, False)
    )
    assert leaping.x == pytest.approx([1, 1], abs=0.01)
    assert leaping.nfev < plain.nfev / 3


@pytest.mark.parametrize(("x0", "code"), [([5], "start_outside"), ([0, 0], "start_shape")])
def test_a_bad_start(x0, code):
    with pytest.raises(mpbil.InputError) as refusal:
        mpbil.hooke_jeeves(sum, x0, [(0, 4)])
    assert refusal.value.code == code


def test_the_paper_spends_what_the_first_release_spent():
    """Stored links and rows rest on these counts."""
    spent = [paper(known.func, known.bounds).nfev for known in mpbil.FUNCTIONS.values()]
    assert spent == [1968, 3436, 3152, 1968, 1699, 2486, 2403, 2636, 3198, 4387]


def paper(func, bounds, **options):
    return mpbil.find_minima(func, bounds, preset="paper", vectorized=True, **{"rng": 0} | options)


@pytest.mark.parametrize("maxfev", [5, 400, 1399])
def test_harmony_search_cut_short_is_no_success(maxfev):
    result = mpbil.harmony_search(rosen, SQUARE, maxfev=maxfev, rng=0)
    assert (result.success, result.stop, result.nfev) == (False, "maxfev", maxfev)


def test_a_budget_that_just_suffices_is_a_success_and_one_less_is_not():
    known = mpbil.FUNCTIONS["himmelblau"]
    for run in (
        partial(paper, known.func, known.bounds),
        partial(mpbil.hooke_jeeves, known.func, [0, 0], known.bounds),
        partial(mpbil.harmony_search, known.func, known.bounds, rng=0),
    ):
        needed = run().nfev
        assert run(maxfev=needed).success
        assert (run(maxfev=needed - 1).success, run(maxfev=5).stop) == (False, "maxfev")


@pytest.mark.parametrize(
    ("formula", "bounds", "start"),
    [
        ("1/x", [(-1, 1)], [-0.5]),
        ("tan(x)", [(-5, 5)], [2]),
        ("log(x)", [(0, 1)], [0.7]),
        ("-exp(1/x)", [(-1, 1)], [0.7]),
        ("log(abs(x - 0.3)) + y^2", SQUARE, [1, 1]),
        ("-1/((x - 0.1)^2 + y^2)", SQUARE, [1, 1]),
        ("1/(x^2 + y^2 - 1)", SQUARE, [0.1, 0.2]),
    ],
)
def test_a_pole_is_no_minimum(formula, bounds, start):
    func = mpbil.parse_formula(formula)
    for result in (paper(func, bounds), mpbil.hooke_jeeves(func, start, bounds)):
        assert (result.success, result.stop, len(result.xl)) == (False, "unbounded", 0)


@pytest.mark.parametrize(
    ("formula", "bounds", "at"),
    [
        ("-1/(x^2 + 1e-14)", [(-1, 1)], 0),
        ("abs(x - 0.3)^0.1", [(-1, 1)], 0.3),
        ("log(x)", [(1e-9, 1)], 1e-9),
    ],
)
def test_a_steep_minimum_is_no_pole(formula, bounds, at):
    result = paper(mpbil.parse_formula(formula), bounds)
    assert result.success and result.xl.tolist() == [[pytest.approx(at, abs=1e-9)]]


@pytest.mark.parametrize("seed", range(4))
def test_a_well_that_no_search_reached_is_no_success(seed):
    well = mpbil.parse_formula("1 - exp(-(x-3)^2 - y^2)")
    result = paper(well, [(-300, 300)] * 2, rng=seed)
    assert not result.success or result.xl.tolist() == [pytest.approx([3, 0], abs=0.01)]
    assert len(result.xl_local) == 0


def test_cusps_tie_and_stairs_do_not():
    cusps = mpbil.parse_formula("abs(cbrt(sin(x)))")
    starts = np.random.default_rng(0).uniform(-1, 1, (10, 4, 1)) + np.pi * np.arange(4)[:, None]
    assert all(len(mpbil.hooke_jeeves(cusps, rows, [(-1, 11)]).xl) == 4 for rows in starts)
    saw = mpbil.hooke_jeeves(lambda x: x[0] % 1 + x[0] // 1 / 100, [[1.3], [2.3]], [(0.5, 3)])
    assert saw.xl.tolist() == [[pytest.approx(1, abs=1e-4)]]


@pytest.mark.parametrize("steepness", [100, 2000])
def test_searches_that_stall_along_one_narrow_valley_are_one_minimum(steepness):
    starts = np.random.default_rng(1).uniform(-2, 2, (10, 2))
    result = mpbil.hooke_jeeves(
        lambda x: steepness * (x[1] - x[0] ** 2) ** 2 + (1 - x[0]) ** 2, starts, SQUARE
    )
    assert (len(result.xl), result.hits.tolist()) == (1, [10])


@pytest.mark.parametrize(
    ("formula", "shape"),
    [
        ("max(x^2 + y^2 - 0.001, 0)", "plateau"),
        ("x^2 + 0*y", "curve"),
        ("1e9 + x^2 + y^2", "points"),
    ],
)
def test_the_shape_of_the_minima(formula, shape):
    assert paper(mpbil.parse_formula(formula), SQUARE).shape == shape


def test_hits_count_the_searches_that_ended_at_each_minimum():
    known = mpbil.FUNCTIONS["himmelblau"]
    result = paper(known.func, known.bounds, k=9)
    assert (len(result.xl), result.hits.sum()) == (4, 9)
    assert ((result.found_at > 1400) & (result.found_at <= result.nfev)).all()


def test_maximise_args_and_x0():
    def hill(x, top):
        return top - (x[0] - 1) ** 2

    options = {"args": (7,), "maximise": True}
    swarm = mpbil.harmony_search(hill, [(-2, 2)], x0=[1], improvisations=5, rng=0, **options)
    search = mpbil.hooke_jeeves(hill, [0], [(-2, 2)], **options)
    assert swarm.fun == swarm.values.max() == 7
    assert search.fun == search.end_values[0] == pytest.approx(7)


def test_a_callback_sees_the_run_so_far_and_can_stop_it():
    for run in (
        partial(mpbil.harmony_search, rosen, SQUARE, rng=0),
        partial(mpbil.hooke_jeeves, rosen, [-1, 1], SQUARE),
    ):
        result = run(callback=lambda so_far: so_far.nit == 7)
        assert (result.nit, result.stop, result.success) == (7, "callback", False)


def test_too_many_starts_are_refused_with_their_own_dimension():
    with pytest.raises(mpbil.InputError) as refusal:
        mpbil.hooke_jeeves(sum, np.zeros((31, 500)), [(-1, 1)] * 500)
    assert (refusal.value.facts["dims"], refusal.value.facts["limit"]) == (500, 30)


@pytest.mark.parametrize(
    ("formula", "bounds", "stop"),
    [
        ("(x^2 - 1)^2", [(-1e7, 1e7)], "coarse"),
        ("((x - 5e5)^2 - 4)^2", [(0, 1e6)], "coarse"),
        ("(x^2 + y - 11)^2 + (x + y^2 - 7)^2", [(-1e6, 1e6)] * 2, "coarse"),
        ("((x/1e6)^2 - 1)^2", [(-1e7, 1e7)], "converged"),
        ("x + (y - 1)^2", [(0, 1e7), (0, 2)], "converged"),
    ],
)
def test_a_wide_box_is_no_success_if_it_hides_the_minima(formula, bounds, stop):
    result = paper(mpbil.parse_formula(formula), bounds)
    assert (result.stop, result.success) == (stop, stop == "converged")


def test_a_wide_box_does_not_merge_minima_that_the_searches_told_apart():
    result = mpbil.hooke_jeeves(lambda x: (x[0] ** 2 - 1) ** 2, [[-1.1], [1.2]], [(-1e3, 1e3)])
    assert sorted(result.xl.ravel()) == pytest.approx([-1, 1], abs=0.01)


@pytest.mark.parametrize("noise", [0, 1e-3, 0.1])
def test_noise_is_named_and_makes_neither_minima_nor_poles(noise):
    known, rng = mpbil.FUNCTIONS["himmelblau"], np.random.default_rng(0)
    starts = rng.uniform(-5, 5, (30, 2))
    result = mpbil.hooke_jeeves(
        lambda x: known.func(x) + rng.normal(0, noise), starts, known.bounds
    )
    assert (len(result.xl), result.success, "noisy" in result.message) == (4, True, noise > 0)


@pytest.mark.parametrize("preset", ["paper", "adaptive"])
def test_a_plateau_of_underflow_is_no_answer(preset):
    def run(func):
        return mpbil.find_minima(func, [(0, 1000)], preset=preset, vectorized=True, rng=0)

    faded = run(lambda x: np.exp(-x[0]))
    assert (faded.success, faded.stop) == (False, "underflow")
    assert run(lambda x: np.maximum(700 - x[0], 0) ** 2).success
