"""Harmony Search, Hooke-Jeeves and the test functions, against hand sums and scipy."""

import numpy as np
import pytest
from scipy.optimize import minimize, rosen

import mpbil
from mpbil.continuous.steps import Action, Origin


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
        candidate, values = step.candidates[0], known.func(memory.T)
        for axis, donor in enumerate(step.donors[0]):
            if donor >= 0:
                assert candidate[axis] == np.clip(memory[donor, axis] + step.nudges[0, axis], -5, 5)
        assert step.to_beat[0] == pytest.approx(values.max())
        assert (step.replaced[0] >= 0) == (step.candidate_values[0] < step.to_beat[0])
        if step.replaced[0] >= 0:
            assert values[step.replaced[0]] == pytest.approx(values.max())
            memory[step.replaced[0]] = candidate
        assert (step.memory == memory).all()
    assert len(rest) == 1000


def test_harmony_search_remembers_and_nudges_at_the_papers_rates():
    _, *rest = mpbil.harmony_search_steps(sum, [(0, 10)] * 20, rng=0)
    origins = np.concatenate([step.origins for step in rest])
    assert (origins == Origin.RANDOM).mean() == pytest.approx(0.05, abs=0.01)
    assert (origins == Origin.ADJUSTED).mean() == pytest.approx(0.95 * 0.7, abs=0.01)
    assert max(abs(step.nudges).max() for step in rest) == pytest.approx(0.05, abs=1e-3)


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
