import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.binary_problems import SHAPES, TUNING, bisection, solved
from mpbil import InputError, binary
from mpbil.binary.adaptive import memory, run
from mpbil.problems.puzzles import Queens


def as_set(strings):
    return {string.tobytes() for string in strings}


@pytest.mark.parametrize("layout", binary.LAYOUTS)
def test_100_targets_within_80k_evaluations(layout):
    targets = binary.simulate_targets(100, 100, 5, layout, rng=7)
    result = binary.multi_pbil(lambda strings: targets(strings), 100, rng=7)
    assert as_set(result.xl) == as_set(targets.bits)
    assert result.stop == "all_explained" and result.nfev <= 80_000


def test_long_strings():
    targets = binary.simulate_targets(20, 1000, 5, "clustered", rng=7)
    result = binary.multi_pbil(targets, 1000, rng=7)
    assert as_set(result.xl) == as_set(targets.bits) and result.nfev < 70_000


@pytest.mark.parametrize(
    ("scale", "offset"), [(1e-300, 0), (1e300, 0), (0.1, -4), (3, 1e12), (1e-7, -1e3)]
)
def test_scale_offset_and_sign_do_not_matter(scale, offset):
    targets = binary.simulate_targets(8, 40, 4, rng=0)
    result = binary.multi_pbil(lambda strings: scale * targets(strings) + offset, 40, rng=0)
    assert as_set(result.xl) == as_set(targets.bits)
    assert result.fun == scale * 40 + offset and result.stop == "all_explained"


CASES = TUNING | SHAPES
CASES["6 queens"] = lambda _: solved(Queens(6))
CASES["bisection, 16 nodes"] = lambda seed: bisection(16, 36, seed)


@pytest.mark.parametrize(
    "name",
    [
        "6 queens",
        "bisection, 16 nodes",
        "spin glass, 6 × 6",
        "traps, 10 × 4",
        "pitted targets, 64 bits",
        "targets, squared",
        "unequal peaks",
        "TwoMax, 100 bits",
        "8 bits of 40 ignored",
    ],
)
def test_it_stops_by_itself_with_every_optimum_and_pays_once_for_a_string(name):
    case, tried = CASES[name](7), []
    result = binary.multi_pbil(lambda x: tried.append(x) or case.fitness(x), case.n_bits, rng=7)
    assert as_set(result.xl) == as_set(case.optima) and len(result.xl) == len(case.optima)
    assert result.success and result.unseen == 0
    assert len(as_set(np.concatenate(tried))) == result.nfev


@pytest.mark.parametrize("name", ["tight knapsack, 100", "3-SAT, 40 variables"])
def test_harder_problems_give_every_optimum_early(name):
    case = TUNING[name](7)

    def has_all(result):
        return result.fun == case.optimum and len(result.xl) == len(case.optima)

    result = binary.multi_pbil(case.fitness, case.n_bits, maxfev=300_000, rng=7, callback=has_all)
    assert as_set(result.xl) == as_set(case.optima)


def test_a_small_budget_gives_no_success_and_says_how_many_are_missing():
    result = binary.multi_pbil(Queens(8), 24, maxfev=30_000, rng=0)
    assert not result.success and 0 < len(result.xl) < 92
    assert 92 / 3 < len(result.xl) + result.unseen < 92 * 3


def test_the_true_optimum_changes_nothing():
    case = TUNING["spin glass, 6 × 6"](2)
    blind, told = (
        binary.multi_pbil(case.fitness, 36, optimum=optimum, rng=0)
        for optimum in (None, case.optimum)
    )
    assert (told.nfev, told.found_at.tolist()) == (blind.nfev, blind.found_at.tolist())


def test_below_a_given_optimum_it_goes_on_to_its_default_budget(monkeypatch):
    monkeypatch.setattr(run, "EFFORT", 100_000)
    case = TUNING["spin glass, 6 × 6"](2)
    result = binary.multi_pbil(case.fitness, 36, optimum=case.optimum + 1, rng=0)
    assert (result.stop, result.success, len(result.xl)) == ("effort", False, 0)


def test_a_small_hill_beside_a_large_one_is_not_missed():
    for seed in range(5):
        tops = binary.simulate_targets(2, 40, 20, "uniform", rng=seed)
        slopes = np.array([1.0, 1.5])
        result = binary.multi_pbil(
            lambda x, tops=tops, slopes=slopes: ((tops.matches(x) - 40) * slopes).max(axis=1),
            40,
            maxfev=100_000,
            rng=seed,
        )
        assert as_set(result.xl) == as_set(tops.bits) and result.success


def test_a_needle_met_once_is_no_evidence_that_there_is_no_other():
    needles = binary.simulate_targets(2, 40, 10, "uniform", rng=0)
    result = binary.multi_pbil(
        lambda x: needles(x) == 40, 40, x0=needles.bits[0], maxfev=50_000, rng=0
    )
    assert result.found_at.tolist() == [1] and not result.success


def test_a_full_memory_costs_only_repeats(monkeypatch):
    monkeypatch.setattr(memory, "MAX_REMEMBERED", 500)
    targets = binary.simulate_targets(8, 40, 4, rng=0)
    assert as_set(binary.multi_pbil(targets, 40, rng=0).xl) == as_set(targets.bits)


@pytest.mark.parametrize("n_bits", [48, 62, 80])
def test_powers_of_two_have_one_optimum(n_bits):
    weights = np.array([2**power for power in range(n_bits)])
    result = binary.multi_pbil(lambda x: x @ weights, n_bits, rng=0)
    assert result.xl.tolist() == [[True] * n_bits] and result.success


def test_workers_and_args_give_the_run_of_one_process():
    alone, shared = (
        binary.multi_pbil(lambda x, k: abs(x.sum(axis=1) - k), 20, args=(10,), workers=n, rng=0)
        for n in (1, 2)
    )
    assert len(alone.xl) == 2
    assert (shared.nfev, shared.found_at.tolist()) == (alone.nfev, alone.found_at.tolist())


@pytest.mark.parametrize("preset", ["adaptive", "repaired"])
def test_it_can_minimise(preset):
    def ones(x):
        return 1 + x.sum(axis=1, dtype=np.uint8)

    result = binary.multi_pbil(ones, 20, preset=preset, maximise=False, optimum=1, rng=0)
    assert (result.fun, result.funl.tolist(), result.xl.any()) == (1, [1], False)


@pytest.mark.parametrize("rule", ["update", "elimination"])
def test_the_taught_rules_are_refused(rule):
    with pytest.raises(InputError, match=f"{rule}.*repaired"):
        binary.multi_pbil(Queens(4), 8, **{rule: lambda *_: 0})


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


def test_rounds_tell_what_happened():
    targets, known = binary.simulate_targets(12, 40, 6, rng=0), None
    for step in binary.multi_pbil_steps(targets, 40, rng=0):
        if known is not None:  # a scout is called unexplained only if it is on an unknown hill
            on_new_hill = step.scouts.values > known(step.scouts.strings)
            assert on_new_hill[step.founders].all()
        np.testing.assert_array_equal(step.found[step.reached], step.ends)
        known = binary.TargetSet(step.found)
    assert step.evidence.stop == "all_explained" and len(step.found) == 12


@pytest.mark.parametrize("preset", ["adaptive", "repaired"])
def test_noise_that_parts_equal_optima_is_no_success(preset):
    targets, noise = binary.simulate_targets(4, 16, 6, rng=0), np.random.default_rng(0)
    result = binary.multi_pbil(
        lambda x: targets(x) + noise.normal(0, 1e-3, len(x)), 16, preset=preset, rng=0
    )
    assert (result.success, result.stop) == (False, "noisy")


def test_a_slight_lead_that_repeats_is_a_success():
    targets = binary.simulate_targets(4, 16, 6, rng=0)
    result = binary.multi_pbil(lambda x: targets(x) + x @ np.sqrt(np.arange(16)) / 1e4, 16, rng=0)
    assert (result.success, len(result.xl)) == (True, 1)
