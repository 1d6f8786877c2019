import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.binary_problems import PROBLEMS
from mpbil import binary


def as_set(strings):
    return {string.tobytes() for string in strings}


@pytest.mark.parametrize("layout", binary.LAYOUTS)
@pytest.mark.parametrize("optimum", [None, 100])
def test_100_targets_within_150k_evaluations(layout, optimum):
    targets = binary.simulate_targets(100, 100, 5, layout, rng=7)
    result = binary.multi_pbil(lambda strings: targets(strings), 100, optimum=optimum, rng=7)
    assert as_set(result.xl) == as_set(targets.bits)
    assert result.stop == "all_explained" and result.nfev <= 150_000


def test_long_strings():
    targets = binary.simulate_targets(20, 1000, 5, "clustered", rng=7)
    result = binary.multi_pbil(targets, 1000, rng=7)
    assert as_set(result.xl) == as_set(targets.bits) and result.nfev < 100_000


@pytest.mark.parametrize(
    ("scale", "offset"), [(1e-300, 0), (1e300, 0), (0.1, -4), (3, 1e12), (1e-7, -1e3)]
)
def test_scale_offset_and_sign_do_not_matter(scale, offset):
    targets = binary.simulate_targets(8, 40, 4, rng=0)
    result = binary.multi_pbil(lambda strings: scale * targets(strings) + offset, 40, rng=0)
    assert as_set(result.xl) == as_set(targets.bits)
    assert result.fun == scale * 40 + offset and result.stop == "all_explained"


@pytest.mark.parametrize(
    "name",
    [
        "targets, squared",
        "unequal peaks",
        "weighted bits",
        "OneMax, 200 bits",
        "TwoMax, 100 bits",
        "8 bits of 40 ignored",
        "Royal Road, 8 × 8",
        "traps, 10 × 4",
    ],
)
@pytest.mark.parametrize("told", [False, True])
def test_other_functions_give_all_their_optima_and_no_lesser_peak(name, told):
    problem = PROBLEMS[name](7)
    optimum = problem.optimum if told else None
    result = binary.multi_pbil(problem.fitness, problem.n_bits, optimum=optimum, rng=7)
    assert len(as_set(result.xl)) == len(result.xl) == problem.n_optima
    np.testing.assert_allclose(problem.fitness(result.xl), problem.optimum)


def test_optima_that_differ_by_rounding_tie_and_a_huge_penalty_blurs_nothing():
    def fitness(strings):
        total = (
            strings[:, :4] @ np.array([0.1, 0.2, 0.3, 0.299999]) + strings[:, 4:].sum(axis=1) / 1e3
        )
        return np.where(strings[:, :4] @ [1, 2, 3, 3] > 3, -1e30, total)

    result = binary.multi_pbil(fitness, 10, rng=0)
    assert sorted(result.xl[:, :4].astype(int).tolist()) == [[0, 0, 1, 0], [1, 1, 0, 0]]


@pytest.mark.parametrize("scale", [1e-20, 1, 1e6])
def test_ties_by_rounding_do_not_depend_on_the_scale(scale):
    tenths = np.array([1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 13, 17])
    every = (np.arange(2**12)[:, None] >> np.arange(12)) & 1
    weights = tenths / 30 * scale
    result = binary.multi_pbil(lambda x: -abs(x @ weights - 23 / 30 * scale), 12, rng=0)
    assert len(result.xl) == (every @ tenths == 23).sum()


@pytest.mark.parametrize("optimum", [None, 10])
def test_a_vast_plateau_is_reported(optimum):
    result = binary.multi_pbil(lambda x: x[:, :10].sum(axis=1), 60, optimum=optimum, rng=0)
    assert result.stop == "too_many_optima" and set(result.funl) == {10}


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 10**6), st.integers(2, 9), st.integers(2, 50))
def test_any_small_table_of_values_gives_its_best_rows(seed, n_bits, levels):
    table = np.random.default_rng(seed).integers(levels, size=2**n_bits)
    table[:2] = 0, 1  # not flat
    places = 2 ** np.arange(n_bits)
    result = binary.multi_pbil(lambda strings: table[strings @ places], n_bits, rng=seed)
    assert sorted(result.xl @ places) == np.flatnonzero(table == table.max()).tolist()


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 10**6), st.integers(1, 12), st.integers(1, 4))
def test_targets_that_touch_are_all_found(seed, n_targets, distance):
    targets = binary.simulate_targets(n_targets, 30, distance, "clustered", rng=seed)
    assert as_set(binary.multi_pbil(targets, 30, rng=seed).xl) == as_set(targets.bits)


def test_it_gives_up_on_a_function_with_thousands_of_scattered_optima():
    targets = binary.simulate_targets(5, 40, 8, rng=1)
    result = binary.multi_pbil(lambda strings: -targets(strings), 40, restarts=100, rng=0)
    assert result.stop == "restarts" and set(result.funl) == {result.fun}


def test_steps_show_why():
    targets = binary.simulate_targets(12, 40, 6, rng=0)
    alive, reasons = {}, []
    for step in binary.multi_pbil_steps(targets, 40, optimum=40, rng=0):
        if isinstance(step, binary.Creation):
            if step.surprise is not None:
                beyond = step.fitness - binary.TargetSet(step.found)(step.population)
                np.testing.assert_array_equal(step.surprise, beyond)
                assert (beyond[step.founded] > 0).all()
            alive |= dict(zip(step.model_ids, step.p, strict=True))
            continue
        assert step.model_ids.tolist() == list(alive) and len(alive) <= 8
        np.testing.assert_array_equal(step.p_before, list(alive.values()))
        np.testing.assert_allclose(step.p_learned, step.p_before + 0.3 * step.pull)
        alive = dict(zip(step.model_ids, step.p_mutated, strict=True))
        for ending in step.endings:
            del alive[ending.model_id]
            assert 0 <= ending.optimum < len(step.found)
            reasons.append(ending.reason)
    assert not alive and "explained" in reasons and len(step.found) == 12
