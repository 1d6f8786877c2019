import itertools

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import pdist

from mpbil import InputError
from mpbil.binary import LAYOUTS, TargetSet, simulate_targets
from mpbil.binary._support.hadamard import hadamard
from mpbil.binary.simulator import most_targets


def distances(targets):
    return np.rint(pdist(targets.bits, "hamming") * targets.n_bits)


def test_fitness_matches_and_score_by_hand():
    targets = TargetSet(["0000", "1111", "0011"])
    assert targets(["0001", "1100", "0011"]).tolist() == [3, 2, 4]
    assert targets([1, 1, 1, 0]) == 3
    assert targets.matches("0111").tolist() == [1, 3, 3]
    assert targets.nearest(["0111", "1000"]).tolist() == [1, 0]
    assert targets.distances.tolist() == [[0, 4, 2], [4, 0, 2], [2, 2, 0]]
    score = targets.score(["1111", "1111", "1000"])
    assert (score.found.tolist(), score.share, score.n_wrong) == ([False, True, False], 1 / 3, 1)
    assert targets.score([]).n_found == 0


def test_statistics_agree_with_scipy():
    targets = simulate_targets(30, 100, 10, rng=0)
    pairs, ones, figures = distances(targets), targets.bits.sum(axis=1), targets.statistics
    assert (figures.min_distance, figures.max_distance) == (pairs.min(), pairs.max())
    assert figures.mean_distance == pytest.approx(pairs.mean())
    assert figures.ones_standard_error == pytest.approx(stats.sem(ones))


@pytest.mark.parametrize(
    "bits",
    [[], [[]], [[0, 2]], [[0, 1], [1]], ["01", "1"], "abc", None, [[0.5]], [[[1]]], [[np.nan]], 1],
)
def test_what_is_not_bits_is_refused(bits):
    with pytest.raises(InputError):
        TargetSet(bits)


def test_repeats_and_wrong_lengths_are_named():
    with pytest.raises(InputError, match="Targets 1 and 3"):
        TargetSet(["01", "11", "01"])
    with pytest.raises(InputError, match="have 2 bits, but these strings have 3"):
        TargetSet(["01"])(["011"])


def test_the_targets_are_a_copy():
    bits = np.eye(3, dtype=bool)
    targets = TargetSet(bits)
    bits[:] = False
    assert targets.bits.sum() == 3


def test_all_180_cells_of_the_thesis():
    cells = itertools.product((100, 500, 1000), range(10, 101, 10), (5, 10, 20, 30, 40, 50))
    for n_bits, n_targets, distance in cells:
        targets = simulate_targets(n_targets, n_bits, distance, rng=n_targets)
        assert targets.bits.shape == (n_targets, n_bits)
        assert distances(targets).min() == distance
        assert targets.construction == "spread" or (n_bits, distance) == (100, 50)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_keeps_the_distance_or_gives_way_to_hadamard(layout):
    for request, construction in [((100, 100, 40), layout), ((200, 100, 50), "hadamard")]:
        targets = simulate_targets(*request, layout, rng=0)
        assert distances(targets).min() >= request[2]
        assert targets.construction == construction


def test_layouts_have_their_shapes():
    clustered = simulate_targets(50, 200, 7, "clustered", rng=0).distances
    assert all(clustered[row, :row].min() == 7 for row in range(1, 50))
    assert distances(simulate_targets(50, 1000, 5, "uniform", rng=0)).min() > 430
    ones = simulate_targets(300, 1000, 5, rng=0).bits.sum(axis=1)
    assert stats.kstest(ones, stats.uniform(5, 995).cdf).pvalue > 0.001


@pytest.mark.parametrize("order", [4, 8, 12, 20, 28, 36, 40, 52, 100, 200])
def test_hadamard_rows_are_orthogonal(order):
    signs = 2 * hadamard(order).astype(int) - 1
    np.testing.assert_array_equal(signs @ signs.T, order * np.eye(order))


@pytest.mark.parametrize(
    ("n_bits", "distance", "size"),
    [(7, 3, 16), (8, 4, 16), (23, 7, 4096), (5, 1, 32), (9, 9, 2), (100, 50, 200)],
)
def test_the_bound_is_met_by_hamming_golay_and_hadamard_codes(n_bits, distance, size):
    assert most_targets(n_bits, distance) == size


def test_small_requests_are_met_or_refused():
    met = 0
    for n_bits, n_targets in itertools.product((1, 3, 7, 8), (1, 2, 4, 8, 16)):
        for distance in range(1, n_bits + 1):
            if n_targets <= most_targets(n_bits, distance):
                targets = simulate_targets(n_targets, n_bits, distance, rng=0)
                assert distances(targets).min(initial=n_bits) >= distance
                met += 1
    assert met > 50


@pytest.mark.parametrize(
    ("request_", "code"),
    [
        ((201, 100, 50), "targets_impossible"),
        ((3, 10, 7), "targets_impossible"),
        ((500, 100, 45), "targets_unmet"),
        ((5000, 20_000, 5), "too_many_bits"),
        ((2, 10, 11), "whole_number"),
        ((2, 10, 1, "ring"), "choice"),
    ],
)
def test_refusals_name_the_cause(request_, code):
    with pytest.raises(InputError) as error:
        simulate_targets(*request_)
    assert error.value.code == code
