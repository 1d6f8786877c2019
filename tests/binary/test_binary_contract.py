"""What every binary algorithm promises."""

import copy
import dataclasses
import itertools
import pickle

import numpy as np
import pytest

from mpbil import InputError, binary

SMALL = {"population": 40, "generations": 40}
ALGORITHMS = {
    "pbil": ("pbil", {"samples": 20, "generations": 80}),
    "adaptive": ("multi_pbil", {}),
    "repaired": ("multi_pbil", {"preset": "repaired", "samples": 20, **SMALL}),
    "as_printed": ("multi_pbil", {"preset": "as_printed", "samples": 20, **SMALL}),
    "ga_tuned": ("sharing_ga", {"population": 100, "generations": 40}),
    "ga_as_printed": ("sharing_ga", {"preset": "as_printed", **SMALL}),
    "hill_climb": ("hill_climb", {"restarts": 30}),
}
TARGETS = binary.simulate_targets(3, 16, 6, rng=0)


@pytest.fixture(params=ALGORITHMS)
def algorithm(request):
    return ALGORITHMS[request.param]


def run(algorithm, fitness=TARGETS, n_bits=16, suffix="", **options):
    name, settings = algorithm
    return getattr(binary, name + suffix)(fitness, n_bits, **{"rng": 1, **settings, **options})


def steps(algorithm, *arguments, **options):
    return run(algorithm, *arguments, suffix="_steps", **options)


def assert_same(first, second):
    np.testing.assert_equal(dataclasses.asdict(first), dataclasses.asdict(second))


@pytest.mark.parametrize("optimum", [None, 16])
def test_watching_changes_nothing_and_steps_stay_as_yielded(algorithm, optimum):
    generator, seen, copies = steps(algorithm, optimum=optimum), [], []
    with pytest.raises(StopIteration) as end:
        while True:
            seen.append(next(generator))
            copies.append(copy.deepcopy(seen[-1]))
    assert_same(end.value.value, run(algorithm, optimum=optimum))
    assert seen[-1].nfev == end.value.value.nfev
    for step, as_yielded in zip(seen, copies, strict=True):
        assert_same(step, as_yielded)
        assert step.found.dtype == bool and step.found.shape[1] == 16


def test_found_only_grows_and_holds_only_targets(algorithm):
    for before, after in itertools.pairwise(steps(algorithm, optimum=16)):
        assert after.nfev >= before.nfev
        np.testing.assert_array_equal(after.found[: len(before.found)], before.found)
        assert TARGETS.score(after.found).n_wrong == 0


@pytest.mark.parametrize("maxfev", [1, 2, 17, 41, 101, 137, 555, 1001, None])
def test_nfev_is_exact_and_within_maxfev(algorithm, maxfev):
    values = []

    def counted(strings):
        values.extend(TARGETS(strings))
        return TARGETS(strings)

    result = run(algorithm, counted, maxfev=maxfev)
    assert 1 <= result.nfev == len(values) <= (maxfev or np.inf)
    assert result.fun == max(values) == TARGETS(result.x)
    np.testing.assert_array_equal(result.funl, TARGETS(result.xl))
    assert len(np.unique(result.xl, axis=0)) == len(result.xl)


def test_interleaved_runs_of_one_seed_agree_and_leave_the_global_generator(algorithm):
    state = pickle.dumps(np.random.get_state())  # noqa: NPY002
    for first, second in zip(steps(algorithm), steps(algorithm), strict=True):
        assert_same(first, second)
    assert pickle.dumps(np.random.get_state()) == state  # noqa: NPY002
    assert pickle.dumps(next(steps(algorithm, rng=2))) != pickle.dumps(next(steps(algorithm)))


def test_it_sees_only_a_function_which_may_spoil_its_argument(algorithm):
    def careless(strings):
        values = [max((string == target).sum() for target in TARGETS.bits) for string in strings]
        strings[:] = False
        return values

    assert_same(run(algorithm, careless, maxfev=900), run(algorithm, maxfev=900))


@pytest.mark.parametrize("value", [1.0, 0.0, -3.0, np.inf])
def test_a_flat_function_is_called_flat(algorithm, value):
    result = run(algorithm, lambda strings: np.full(len(strings), value))
    assert (result.stop, result.success, len(result.xl), result.fun) == ("flat", False, 0, value)


@pytest.mark.parametrize("value", [np.nan, -np.inf])
def test_nothing_finite(algorithm, value):
    result = run(algorithm, lambda strings: np.full(len(strings), value))
    assert (result.stop, result.success, result.xl.shape) == ("not_finite", False, (0, 16))


def test_an_infinite_fitness_is_the_best(algorithm):
    result = run(algorithm, lambda x: 1 / (6 - x.sum(axis=1)), 6)
    assert result.xl.tolist() == [6 * [True]] and result.fun == np.inf


def test_a_run_cut_short_by_maxfev_is_no_success(algorithm):
    result = run(algorithm, maxfev=150)
    assert (result.stop, result.success) == ("maxfev", False)


def test_found_at_is_the_evaluation_that_first_met_each_optimum(algorithm):
    tried = []
    result = run(algorithm, lambda x: tried.extend(x.tolist()) or TARGETS(x))
    assert result.found_at.tolist() == [tried.index(x) + 1 for x in result.xl.tolist()]
    assert len(result.hits) == len(result.xl)


def test_nan_never_wins(algorithm):
    result = run(algorithm, lambda x: np.where(x[:, 0], np.nan, x.sum(axis=1)), 6)
    assert result.xl.tolist() == [[False] + 5 * [True]]


def test_the_most_negative_float_as_a_penalty(algorithm):
    penalty = np.finfo(float).min
    result = run(algorithm, lambda x: np.where(x[:, 0] & ~x[:, 1], penalty, x.sum(axis=1) / 1e3), 6)
    assert result.xl.tolist() == [6 * [True]]


def test_one_bit(algorithm):
    assert run(algorithm, lambda strings: strings[:, 0], 1).xl.tolist() == [[True]]


def test_an_optimum_out_of_reach_gives_no_optima(algorithm):
    result = run(algorithm, optimum=17)
    assert not result.success and len(result.xl) == 0 and "No string reached" in result.message


def test_an_optimum_that_is_beaten_is_dropped(algorithm):
    result = run(algorithm, lambda strings: strings.sum(axis=1), 6, optimum=2.5)
    assert result.funl.tolist() == [6] and "beat the given optimum" in result.message


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ({"n_bits": 0}, "n_bits"),
        ({"n_bits": 2.5}, "n_bits"),
        ({"n_bits": 10**9}, "n_bits"),
        ({"fitness": [1, 2]}, "fitness"),
        ({"maxfev": 0}, "maxfev"),
        ({"optimum": np.nan}, "optimum"),
        ({"rng": -1}, "rng"),
        ({"alpha": 0.1}, "alpha"),
    ],
)
def test_bad_input_is_refused_at_the_call(algorithm, options, word):
    with pytest.raises(InputError, match=word):
        steps(algorithm, **options)


@pytest.mark.parametrize(
    "fitness",
    [np.sum, lambda x: x, lambda x: None, lambda x: ["a"] * len(x), lambda x: x[:, 0] * 1j],
)
def test_a_fitness_of_the_wrong_shape_is_explained(algorithm, fitness):
    with pytest.raises(InputError, match="one a row"):
        run(algorithm, fitness)
