import json
from dataclasses import replace

import numpy as np
import pytest

import mpbil
from mpbil.binary import Creation, Generation
from mpbil.experiments import Cell, Row, Trial, grid, paper_runs, run_experiment, run_trial, sweep

SMALL = Cell(32, 4, 8)


def test_a_row_is_the_plain_call_with_one_seed_for_targets_and_optimiser():
    row = run_trial(Trial("ga_tuned", SMALL, 7, {"population": 100, "generations": 30}))
    targets = mpbil.simulate_targets(4, 32, 8, rng=7)
    result = mpbil.sharing_ga(targets, 32, optimum=32, rng=7, population=100, generations=30)
    assert (row.found, row.nfev, row.nit, row.best) == (len(result.xl), result.nfev, 30, result.fun)
    pairs = [(a != b).sum() for i, a in enumerate(targets.bits) for b in targets.bits[:i]]
    assert (row.closest_pair, row.farthest_pair) == (min(pairs), max(pairs))
    assert row.mean_distance == pytest.approx(np.mean(pairs), rel=1e-5)
    assert row.mean_ones == targets.bits.sum() / 4


def test_found_at_is_the_very_evaluation_that_met_each_target():
    targets, tried = mpbil.simulate_targets(4, 32, 8, rng=1), []

    def fitness(strings):
        tried.extend(strings.tolist())
        return targets(strings)

    mpbil.hill_climb(fitness, 32, optimum=32, rng=1, restarts=80)
    row = run_trial(Trial("hill_climb", SMALL, 1, {"restarts": 80}))
    assert list(row.found_at) == sorted(tried.index(bits) + 1 for bits in targets.bits.tolist())


def test_models_and_eliminations_by_quarter():
    options = {"population": 60, "elimination_threshold": 0.8}
    targets = mpbil.simulate_targets(4, 32, 8, rng=2)
    steps = list(
        mpbil.multi_pbil_steps(targets, 32, preset="repaired", optimum=32, rng=2, **options)
    )
    when = [
        step.generation
        for step in steps
        if isinstance(step, Generation)
        for ending in step.endings
        if ending.state == "eliminated"
    ]
    row = run_trial(Trial("repaired", SMALL, 2, options))
    assert isinstance(steps[0], Creation) and row.models == steps[0].founded.sum()
    by_hand = np.histogram(np.subtract(when, 1), 4, (0, steps[-1].generation))[0]
    assert when and row.eliminated == tuple(by_hand)


def test_a_row_of_the_paper_has_an_answer_for_each_minimum():
    row = run_trial(paper_runs(functions="cross_in_tray", runs=1)[0])
    assert (row.found, row.total, row.extra) == (4, 4, 0)
    assert np.abs(row.answers) == pytest.approx(1.3494066, abs=1e-3)
    assert max(row.errors) < 1e-4


@pytest.mark.parametrize(
    "trial",
    [
        Trial("repaired", Cell(np.int64(16), 2.0, 4), np.int64(3), {"samples": np.int64(8)}),
        Trial("minima_paper", "himmelblau", 0, {"init": (0, 1, 2, 3), "k": None}),
    ],
)
def test_a_row_survives_json(trial):
    row = run_trial(trial)
    again = Row.from_record(json.loads(json.dumps(row.record())))
    assert again == row and again.seconds == row.seconds
    assert replace(row, seconds=99) == row != replace(row, nfev=0)


def test_the_grid_is_the_thesis_s():
    trials = grid("ga_as_printed", runs=2, seed=5)
    assert len({trial.problem for trial in trials}) == 180
    assert {trial.seed for trial in trials} == {5, 6}
    sigmas = {(t.problem.n_bits, t.problem.n_targets): t.options["sigma"] for t in trials}
    assert (sigmas[100, 10], sigmas[1000, 100]) == (0.73, 0.19)  # Tables 19 and 21
    assert grid("ga_as_printed", options={"sigma": 0.1})[0].options == {"sigma": 0.1}


def test_a_sweep_gives_every_value_the_same_problems():
    trials = sweep(grid("repaired", **vars(SMALL), runs=2), "creation_factor", np.array([40, 80]))
    rows = run_experiment(sweep(trials, "population", [50]), workers=1)
    assert [row.mean_ones for row in rows[:2]] == [row.mean_ones for row in rows[2:]]
    assert max(row.models for row in rows[:2]) < min(row.models for row in rows[2:])


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: grid("annealing"), "method"),
        (lambda: grid("minima_paper"), "method"),
        (lambda: paper_runs("adaptive"), "method"),
        (lambda: paper_runs(functions="sphere"), "function"),
        (lambda: grid("adaptive", runs=0), "runs"),
        (lambda: grid("adaptive", seed=-1), "seed"),
        (lambda: grid("adaptive", seed=999_999_999), "seed"),
        (lambda: grid("adaptive", n_bits=20), "min_distance"),
        (lambda: grid("adaptive", n_bits=60), "n_targets"),
        (lambda: grid("adaptive", layout="ring"), "layout"),
        (lambda: grid("adaptive", runs=10_000), "limit"),
        (lambda: run_experiment(grid("adaptive", options={"sigma": 1})), "sigma is not a setting"),
        (lambda: run_experiment(grid("adaptive", options={"preset": "repaired"})), "preset"),
        (lambda: run_experiment(grid("repaired", options={"samples": [[1], []]})), "samples"),
        (lambda: run_experiment([], workers=0), "workers"),
    ],
)
def test_bad_input_is_named_before_anything_runs(call, named):
    with pytest.raises(mpbil.InputError, match=named):
        call()
