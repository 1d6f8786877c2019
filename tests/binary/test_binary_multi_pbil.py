"""PBIL, and Multi-PBIL as the thesis has it."""

import tracemalloc
from collections import Counter

import numpy as np
import pytest

from mpbil import InputError, binary
from mpbil.binary.operators import mutate, tournament

CLASSROOM = {
    "preset": "repaired",
    "population": 100,
    "first_population": "fair",
    "creation_factor": 60,
    "initial_blend": 0.5,
    "samples": 20,
    "elimination_threshold": 0.85,
}
TARGETS = binary.simulate_targets(4, 32, 10, rng=0)


def classroom(**options):
    options = {"optimum": 32, "rng": 0, **CLASSROOM, **options}
    return list(binary.multi_pbil_steps(TARGETS, 32, **options))


def test_pbil_steps_agree_with_the_blackboard():
    p = np.full(32, 0.5)
    for step in binary.pbil_steps(TARGETS, 32, optimum=32, rng=0):
        np.testing.assert_array_equal(step.p_before, p)
        np.testing.assert_array_equal(step.fitness, TARGETS(step.samples))
        assert step.fitness[step.winner] == step.fitness.max()
        np.testing.assert_allclose(step.p_learned, 0.9 * p + 0.1 * step.samples[step.winner])
        p = step.p_mutated
    assert TARGETS.score(step.found).n_found == 1


def test_mutation_moves_its_share_of_positions_toward_fair_bits():
    values, counts = np.unique(
        mutate(np.full((100, 1000), 0.4), 0.02, 0.05, np.random.default_rng(0)), return_counts=True
    )
    np.testing.assert_allclose(values, [0.38, 0.4, 0.43])
    np.testing.assert_allclose(counts, [1000, 98_000, 1000], atol=150)


def test_the_winner_is_the_best_of_a_tenth():
    fitness = np.random.default_rng(0).random((2000, 500))
    won = fitness[np.arange(2000), tournament(fitness, 0.1)[0]]
    assert won.mean() == pytest.approx(50 / 51, abs=0.002)  # the expected maximum of 50


def test_table_2_founds_a_model_only_below_fc():
    ranked = np.array([[1, 0, 1, 1, 0, 1, 0], [0, 1, 1, 1, 0, 0, 1]], dtype=bool)
    for creation_factor, admitted in [(43, True), (300 / 7, False), (42, False)]:
        options = {"x0": ranked, "population": 2, "creation_factor": creation_factor}
        steps = binary.multi_pbil_steps(lambda x: x[:, 0], 7, preset="repaired", **options)
        assert next(steps).founded.tolist() == [True, admitted]


@pytest.mark.parametrize("compare_with", ["every", "last"])
@pytest.mark.parametrize("max_models", [5, 500])
def test_creation_agrees_with_a_plain_loop(compare_with, max_models):
    step = classroom(compare_with=compare_with, max_models=max_models, generations=1)[0]
    assert (np.diff(step.fitness) <= 0).all()
    founders = [0]
    for row, string in enumerate(step.population[1:], start=1):
        compared = founders if compare_with == "every" else founders[-1:]
        percents = [100 * np.mean(string == step.population[other]) for other in compared]
        assert step.similarity[row] == pytest.approx(max(percents))
        assert step.closest[row] == compared[np.argmax(percents)]
        if max(percents) < 60 and len(founders) < max_models:
            founders.append(row)
    assert np.flatnonzero(step.founded).tolist() == founders
    mean = step.population[:50].mean(axis=0)
    np.testing.assert_allclose(step.p, 0.5 * step.population[founders] + 0.5 * mean)


def test_elimination_scores_agree_with_their_formulas():
    rng = np.random.default_rng(0)
    p, found = rng.random((6, 40)), rng.random((3, 40)) < 0.5
    apart = p[:, None] - found
    formulas = {
        "proximity": 1 - np.abs(apart).mean(axis=2),
        "euclidean": 1 - np.linalg.norm(apart, axis=2) / np.sqrt(40),
        "sum_ratio": p.sum(axis=1)[:, None] / found.sum(axis=1),
    }
    for rule, expected in formulas.items():
        np.testing.assert_allclose(binary.elimination_scores(rule, p, found), expected)


@pytest.mark.parametrize("rule", ["proximity", "euclidean", "sum_ratio", "explained", "none"])
def test_every_model_ends_once_and_for_its_reason(rule):
    creation, *generations = classroom(elimination=rule, elimination_threshold=0.8)
    alive, reasons = creation.model_ids.tolist(), Counter()
    for step in generations:
        assert step.model_ids.tolist() == alive
        expected = 0.9 * step.p_before + 0.1 * step.winners
        np.testing.assert_allclose(step.p_learned, expected)
        for ending in step.endings:
            row = step.model_ids.tolist().index(ending.model_id)
            optimum = step.found[ending.optimum]
            if ending.state == "success":
                np.testing.assert_array_equal(step.winners[row], optimum)
            elif rule != "explained":
                score = binary.elimination_scores(rule, step.p_mutated[row], optimum).item()
                assert ending.score == pytest.approx(score) and score > 0.8
            alive.remove(ending.model_id)
            reasons[ending.reason] += 1
    assert not alive
    assert reasons["new_optimum"] == len(step.found)
    assert (reasons[rule] > 0) == (rule != "none")


def test_elimination_saves_evaluations():
    with_it, without = classroom()[-1], classroom(elimination="none")[-1]
    assert len(with_it.found) == len(without.found) == 4
    assert with_it.nfev < 0.95 * without.nfev


def test_without_an_optimum_models_stall_and_the_targets_are_still_found():
    *_, last = classroom(optimum=None, patience=40)
    assert TARGETS.score(last.found).n_found == len(last.found) == 4
    assert last.endings[0].state == "stalled"


def test_repaired_finds_ten_targets():
    found = []
    for seed in range(2):
        targets = binary.simulate_targets(10, 100, 10, rng=seed)
        result = binary.multi_pbil(targets, 100, preset="repaired", optimum=100, rng=seed)
        found.append(targets.score(result.xl).n_found)
    assert found == [10, 10]


def test_as_printed_is_table_4_and_a_generation_of_it_is_light():
    settings = binary.multi_pbil_settings(1000, "as_printed")
    assert (settings.learning_rate, settings.tournament, settings.generations) == (0.005, 0.1, 200)
    assert (settings.mutation_probability, settings.mutation_shift) == (0.02, 0.05)
    targets = binary.simulate_targets(100, 1000, 5, rng=0)
    tracemalloc.start()
    result = binary.multi_pbil(targets, 1000, preset="as_printed", generations=1, rng=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.nfev == 500 + 500 * 500
    assert peak < 50e6  # all of its samples would take 250 MB


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"preset": "best"}, "choice"),
        ({"preset": "repaired", "elimination": "all"}, "choice"),
        ({"learning_rate": 1.5}, "number"),
        ({"samples": 0}, "whole_number"),
        ({"sigma": 0.5}, "unknown_setting"),
        ({"population": 5000}, "too_many_bits"),
        ({"samples": 5000}, "too_many_bits"),
        ({"preset": "as_printed", "generations": 10**6}, "too_much_work"),
    ],
)
def test_bad_settings(options, code):
    with pytest.raises(InputError) as error:
        binary.multi_pbil_steps(len, 10_000, **{"preset": "repaired", **options})
    assert error.value.code == code


@pytest.mark.parametrize("preset", ["repaired", "as_printed"])
def test_the_limits_admit_ten_times_the_thesis(preset):
    targets = binary.simulate_targets(1000, 10_000, 5, rng=0)
    assert next(binary.multi_pbil_steps(targets, 10_000, preset=preset, rng=0)).nfev == 500
