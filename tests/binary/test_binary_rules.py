"""Operators as arguments, the shared keywords and `success`, for the taught methods."""

from functools import partial

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from mpbil import InputError, binary
from mpbil.problems.pictures import ICONS, Pitted, pictures

TARGETS = binary.simulate_targets(3, 24, 8, rng=0)
PBIL = partial(binary.pbil, samples=12)
MULTI = partial(binary.multi_pbil, preset="repaired", population=8, samples=12)
GA = partial(binary.sharing_ga, population=40, generations=8)
CLIMB = partial(binary.hill_climb, restarts=8)


def run(method, **options):
    return method(TARGETS, 24, **{"optimum": 24, "rng": 0, **options})


@pytest.mark.parametrize(
    ("method", "rule"),
    [
        (PBIL, {"update": lambda p, x, a: (1 - a) * p + a * x}),
        (
            MULTI,
            {"update": lambda p, x, a: [(1 - a) * q + a * b for q, b in zip(p, x, strict=True)]},
        ),
        (MULTI, {"elimination": lambda p, found: 1 - abs(p - found).mean(axis=1)}),
        (MULTI, {"elimination": partial(binary.elimination_scores, "proximity")}),
    ],
)
def test_the_thesis_rule_written_out_gives_the_same_run(method, rule):
    ours, theirs = run(method), run(method, **rule)
    assert ours.nfev == theirs.nfev
    np.testing.assert_array_equal(ours.xl, theirs.xl)


def test_a_rule_that_names_the_loser_gets_the_worst_sample():
    def away(p, winner, loser, alpha):
        p += alpha * (winner - loser)
        return p.clip(0, 1)

    for step in binary.pbil_steps(TARGETS, 24, generations=20, update=away, rng=0):
        assert step.fitness[step.loser] == step.fitness.min()
        pull = step.samples[step.winner] * 1.0 - step.samples[step.loser]
        np.testing.assert_allclose(step.p_learned, (step.p_before + 0.1 * pull).clip(0, 1))


def test_own_elimination_and_sharing_take_effect():
    ruthless = run(MULTI, elimination=lambda p, found: np.ones(len(found)))
    assert ruthless.nfev < run(MULTI).nfev
    steps = binary.sharing_ga_steps(
        TARGETS, 24, population=30, sigma=0.3, sharing=lambda d, s: np.exp(-d / s), rng=0
    )
    step = next(steps)
    expected = np.exp(-cdist(step.population, step.population, "hamming") / 0.3).sum(axis=1)
    np.testing.assert_allclose(step.niche_counts, expected)


@pytest.mark.parametrize(
    ("method", "name", "rule", "code"),
    [
        (PBIL, "update", lambda p, x, a: p + x, "rule_range"),
        (MULTI, "update", lambda p, x, a: p - 1, "rule_range"),
        (PBIL, "update", lambda p, x, a: np.log(-p), "rule_not_finite"),
        (PBIL, "update", lambda p, x, a: p.mean(), "rule_shape"),
        (PBIL, "update", lambda p, x, a: None, "rule_type"),
        (PBIL, "update", lambda p: p, "rule_signature"),
        (PBIL, "update", "p + 1", "rule_signature"),
        (MULTI, "elimination", lambda p, found: p, "rule_shape"),
        (MULTI, "elimination", lambda p, found: found[:, 0] * np.nan, "rule_not_finite"),
        (GA, "sharing", lambda d, s: 1 - d / s, "rule_range"),
        (GA, "sharing", lambda d, s: d, "rule_no_self"),
        (GA, "sharing", lambda d, s: 1 / d, "rule_not_finite"),
    ],
)
def test_a_broken_rule_is_named(method, name, rule, code):
    with pytest.raises(InputError, match=name) as error:
        run(method, **{name: rule})
    assert error.value.code == code


@pytest.mark.parametrize("method", [PBIL, MULTI, GA, CLIMB])
def test_success_needs_an_answer_and_a_finished_run(method):
    whole = run(method, optimum=None)
    assert whole.success
    assert not run(method, optimum=None, maxfev=whole.nfev - 1).success
    assert not run(method, optimum=25, maxfev=2000).success


@pytest.mark.parametrize("method", [PBIL, MULTI])
def test_running_out_of_generations_before_the_rule_holds_is_no_success(method):
    result = run(method, optimum=None, generations=3)
    assert (len(result.xl) > 0, result.stop, result.success) == (True, "generations", False)


@pytest.mark.parametrize("method", [MULTI, GA, CLIMB])
def test_x0_is_tried_first(method):
    result = run(method, x0=TARGETS.bits[1:], maxfev=40)
    assert TARGETS.score(result.xl).found.tolist() == [False, True, True]
    with pytest.raises(InputError, match="x0"):
        run(method, x0="0101")


@pytest.mark.parametrize("method", [PBIL, MULTI, GA, CLIMB])
def test_args_and_callback(method):
    seen = []
    result = method(
        lambda strings, sign: sign * TARGETS(strings),
        24,
        args=(-1,),
        callback=lambda so_far: seen.append(so_far.fun) or len(seen) == 2,
        rng=0,
    )
    assert result.stop == "callback" and len(seen) == 2 and max(seen) < 0


@pytest.mark.parametrize("method", [PBIL, MULTI, GA, CLIMB])
def test_minimising_the_negated_fitness_is_the_same_run(method):
    low = method(lambda strings: -TARGETS(strings), 24, maximise=False, optimum=-24, rng=0)
    high = run(method)
    assert (low.fun, low.nfev) == (-high.fun, high.nfev)


def test_pits_are_fixed_evenly_deep_and_spare_the_targets():
    icons = pictures(*ICONS)
    pitted = Pitted(icons, 6)
    strings = np.random.default_rng(0).random((7000, 64)) < 0.5
    pits = icons(strings) - pitted(strings)
    np.testing.assert_allclose(np.bincount(pits.astype(int)), 1000, atol=120)
    assert pitted(strings[5]) == pitted(strings)[5]
    assert (pitted(icons.bits) == 64).all()
