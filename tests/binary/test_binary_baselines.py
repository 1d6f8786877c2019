"""The sharing GA and the hill climber."""

import itertools

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from mpbil import binary
from mpbil.binary._support.merit import raw_merit
from mpbil.binary.ga_operators import choose_mates, crossover, select_parents

TARGETS = binary.simulate_targets(5, 32, 8, rng=0)


def shares(fitness, counts, selection="roulette"):
    """How often each individual is chosen as a parent."""
    merit = raw_merit(np.array(fitness, dtype=float))
    shared = binary.shared_fitness(merit, np.array(counts), beta=1)
    rng = np.random.default_rng(0)
    settings = binary.GaSettings(selection=selection)
    chosen = np.concatenate([select_parents(shared, settings, rng) for _ in range(3000)])
    return np.bincount(chosen, minlength=len(fitness)) / len(chosen)


@pytest.mark.parametrize("selection", ["roulette", "sus"])
@pytest.mark.parametrize(
    ("fitness", "counts", "expected"),
    [
        ([1, 1, 1.01], [1, 1, 1], [1 / 3] * 3),
        ([0, 0, 0], [1, 2, 3], [1 / 3] * 3),
        ([-1, -1], [1, 4], [0.8, 0.2]),
        ([1, 3, -np.inf], [1, 1, 1], [0.25, 0.75, 0]),
        ([1, np.inf, -np.inf], [1, 1, 1], [1 / 3, 2 / 3, 0]),
        ([1e308, 1e308], [1, 1], [0.5, 0.5]),
    ],
)
def test_parents_are_chosen_in_proportion(selection, fitness, counts, expected):
    np.testing.assert_allclose(shares(fitness, counts, selection), expected, atol=0.02)


def test_a_tournament_of_two():
    expected = np.array([1, 3, 5]) / 9
    np.testing.assert_allclose(shares([1, 2, 3], [1, 1, 1], "tournament"), expected, atol=0.02)


def test_sus_gives_each_its_exact_share():
    settings = binary.GaSettings(selection="sus")
    parents = select_parents(np.array([2.0, 0, 1, 1]), settings, np.random.default_rng(0))
    assert parents.tolist() == [0, 0, 2, 3]


def test_the_mate_is_the_nearest_that_is_no_clone():
    distances = np.array([[0, 0, 2, 9], [0, 0, 2, 9], [2, 2, 0, 1], [9, 9, 1, 0]])
    assert choose_mates(np.arange(4), distances, 100, np.random.default_rng(0)).tolist() == [
        2,
        2,
        3,
        2,
    ]


def test_crossover_of_one_gene_leaves_the_parents():
    zeros, ones = np.zeros((50, 1), dtype=bool), np.ones((50, 1), dtype=bool)
    children = crossover(zeros, ones, np.ones(50, dtype=bool), np.random.default_rng(0))
    assert children.shape == (50, 1) and not zeros.any() and ones.all()


def test_crossovers_are_weighted_one_one_two():
    zeros, crossed = np.zeros((8000, 200), dtype=bool), np.arange(8000) < 4000
    children = crossover(zeros, ~zeros, crossed, np.random.default_rng(0))
    cuts = np.diff(children[crossed], axis=1).sum(axis=1)
    kinds = [np.mean(cuts == 1), np.mean(cuts == 2), np.mean(cuts > 2)]
    np.testing.assert_allclose(kinds, [0.25, 0.25, 0.5], atol=0.025)
    assert not children[~crossed].any()


@pytest.mark.parametrize(("preset", "beta"), [("as_printed", 1), ("tuned", 9)])
def test_ga_steps_agree_with_the_formulas(preset, beta):
    options = {"population": 60, "generations": 5, "mutation_probability": 0, "sigma": 0.4}
    steps = binary.sharing_ga_steps(
        TARGETS, 32, preset=preset, optimum=32, beta=beta, rng=0, **options
    )
    for step, following in itertools.pairwise(steps):
        strings, fitness = step.population, TARGETS(step.population)
        counts = np.maximum(0, 1 - cdist(strings, strings, "hamming") / 0.4).sum(axis=1)
        np.testing.assert_allclose(step.niche_counts, counts)
        constant = fitness.max() ** (1 - beta)
        np.testing.assert_allclose(step.shared_fitness, constant * fitness**beta / counts)
        from_parent = following.population == strings[step.parents]
        assert (from_parent | (following.population == strings[step.mates])).all()
        assert from_parent[~step.crossed].all()


def test_tuned_finds_most_of_five_targets():
    found = []
    for seed in range(3):
        targets = binary.simulate_targets(5, 32, 8, rng=seed)
        found.append(
            targets.score(binary.sharing_ga(targets, 32, generations=80, rng=seed).xl).n_found
        )
    assert np.mean(found) >= 4


@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (0.1, -50), (7, 1e9)])
def test_tuned_does_not_depend_on_units(scale, offset):
    options = {"population": 200, "generations": 40, "rng": 0}
    plain = binary.sharing_ga(TARGETS, 32, **options)
    moved = binary.sharing_ga(lambda strings: scale * TARGETS(strings) + offset, 32, **options)
    assert plain.fun == 32
    np.testing.assert_array_equal(moved.xl, plain.xl)


def test_climbs_end_on_local_optima():
    table, places = np.random.default_rng(0).random(2**10), 2 ** np.arange(10)
    steps = list(binary.hill_climb_steps(lambda x: table[x @ places], 10, restarts=100, rng=0))
    ends = np.concatenate([step.ends for step in steps]) @ places
    assert len(ends) == 100
    assert (table[ends[:, None] ^ places] < table[ends, None]).all()


def test_the_climber_spends_maxfev_and_finds_easy_targets():
    result = binary.hill_climb(TARGETS, 32, optimum=32, maxfev=50_000, rng=0)
    assert (result.nfev, result.stop, TARGETS.score(result.xl).n_found) == (50_000, "maxfev", 5)
