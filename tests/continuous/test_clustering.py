"""The graph, its spectrum and k-means, against hand sums, scipy and scikit-learn."""

from itertools import islice

import numpy as np
import pytest
from scipy.sparse import csgraph
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import rbf_kernel

import mpbil
from mpbil.continuous import laplacian, similarity
from mpbil.continuous._support.distances import nearest

CORNERS = [(-6, -6), (-6, 6), (6, -6), (6, 6)]
TRIANGLE = np.array([[0, 0], [1, 0], [0.5, 0.75**0.5]])


def embedding(points, *args, **options):
    return next(mpbil.spectral_clustering_steps(points, *args, **options))


@pytest.mark.parametrize("normalised", [True, False])
def test_the_graph_and_its_spectrum_agree_with_scikit_learn_and_scipy(normalised):
    points = np.random.default_rng(0).normal(size=(60, 3))
    weights = rbf_kernel(points, gamma=1 / (2 * 0.8**2)) - np.eye(60)
    expected = csgraph.laplacian(weights, normed=normalised)
    np.testing.assert_allclose(similarity(points, 0.8), weights, atol=1e-12)
    np.testing.assert_allclose(laplacian(weights, normalised=normalised), expected, atol=1e-12)
    kind = "normalised" if normalised else "plain"
    spectrum = embedding(points, sigma=0.8, laplacian=kind).eigenvalues
    np.testing.assert_allclose(spectrum, np.linalg.eigvalsh(expected)[:41], atol=1e-9)


def test_two_separate_triangles():
    points = np.vstack([TRIANGLE, TRIANGLE + 100])
    assert embedding(points, sigma=1).eigenvalues == pytest.approx([0, 0, *[1.5] * 4], abs=1e-9)
    labels = mpbil.spectral_clustering(points, sigma=1, rng=0).labels
    assert adjusted_rand_score(labels, [0, 0, 0, 1, 1, 1]) == 1


def test_the_map_of_separate_groups_does_not_depend_on_the_solvers_basis():
    """Reordering the points changes which eigenvectors a solver returns for a repeated 0."""
    points = make_blobs(80, centers=CORNERS, cluster_std=0.2, random_state=0)[0] * [1.5, 1]
    order = np.random.default_rng(0).permutation(80)
    plain, shuffled = (embedding(rows, 4, sigma=0.7).picture for rows in (points, points[order]))
    np.testing.assert_allclose(plain[order], shuffled, atol=1e-6)
    assert len(np.unique(plain.round(4), axis=0)) == 4


@pytest.mark.parametrize("size", [300, 5000])
@pytest.mark.parametrize(
    ("make", "sigma"),
    [
        (lambda size: make_blobs(size, centers=CORNERS, random_state=0), 1.5),
        (lambda size: make_blobs(size, centers=CORNERS, random_state=0), None),
        (lambda size: make_blobs(size, n_features=30, centers=5, random_state=0), None),
        (lambda size: make_moons(size, noise=0.05, random_state=0), None),
        (lambda size: make_circles(size, noise=0.04, factor=0.4, random_state=0), None),
    ],
)
def test_it_finds_the_groups_and_their_number(make, sigma, size):
    points, truth = make(size)
    labels = mpbil.spectral_clustering(points, sigma=sigma, rng=0).labels
    assert adjusted_rand_score(truth, labels) > 0.99


@pytest.mark.parametrize("units", [1e-9, 1e9, [1e4, 1]])
def test_the_groups_do_not_depend_on_units(units):
    points, truth = make_blobs(200, centers=CORNERS, random_state=0)
    labels = mpbil.spectral_clustering((points + 1000) * units, rng=0).labels
    assert adjusted_rand_score(truth, labels) == 1


@pytest.mark.parametrize("seed", range(5))
def test_kmeans_agrees_with_scikit_learn_from_the_same_centres(seed):
    points = np.random.default_rng(seed).normal(size=(200, 3))
    ours = mpbil.kmeans(points, 6, init=points[:6])
    theirs = KMeans(6, init=points[:6], n_init=1, tol=0).fit(points)
    assert (ours.labels == theirs.labels_).all()
    assert ours.inertia == pytest.approx(theirs.inertia_)


@pytest.mark.parametrize("init", ["random", "k-means++"])
def test_inertia_never_rises_and_the_best_restart_wins(init):
    points = np.random.default_rng(0).random((150, 2))
    steps = list(mpbil.kmeans_steps(points, 7, init=init, rng=0))
    courses = [[step.inertia for step in steps if step.restart == n] for n in range(10)]
    assert all(course == sorted(course, reverse=True) for course in courses)
    best = min(course[-1] for course in courses)
    assert mpbil.kmeans(points, 7, init=init, rng=0).inertia == pytest.approx(best)


def test_an_empty_cluster_gets_a_point():
    points = np.array([0, 1, 10, 11])
    result = mpbil.kmeans(points, 3, init=[0, 1, 100])
    assert set(result.labels) == {0, 1, 2}
    assert (result.labels == abs(points[:, None] - result.centres.T).argmin(axis=1)).all()


@pytest.mark.parametrize("cluster", [mpbil.kmeans, mpbil.spectral_clustering])
@pytest.mark.parametrize(
    ("points", "k", "words"),
    [
        ([0, 1, 2, 3, 4] * 3, 6, "only 5 distinct"),
        ([[0, 1], [np.nan, 2]], 1, "Row 2"),
        ([[0, 1], [2]], 1, "equal length"),
        ([], 1, "1 to 50000"),
        (np.zeros(50_001), 1, "1 to 50000"),
        ([0, 1], 0, "whole number"),
    ],
)
def test_refusals_name_the_cause(cluster, points, k, words):
    with pytest.raises(mpbil.InputError, match=words):
        cluster(points, k)


@pytest.mark.parametrize("points", [[[1, 2]], [[1, 2]] * 5])
def test_a_single_place_is_one_group(points):
    assert mpbil.spectral_clustering(points, rng=0).labels.tolist() == [0] * len(points)


def along_a_line(groups, dims, apart, size=40):
    truth = np.repeat(np.arange(groups), size)
    points = np.random.default_rng(1).normal(size=(len(truth), dims))
    points[:, 0] += apart * truth
    return points, truth


def with_faint_columns(points, truth):
    return np.hstack([points, np.random.default_rng(1).normal(0, 1e-3, (len(points), 4))]), truth


@pytest.mark.parametrize("given", [True, False])
@pytest.mark.parametrize(
    ("points", "truth"),
    [
        along_a_line(3, 10, 100),
        along_a_line(3, 30, 1e7),
        along_a_line(20, 5, 14, 20),
        along_a_line(50, 3, 30, 15),
        with_faint_columns(*make_moons(200, noise=0.05, random_state=1)),
        with_faint_columns(*make_blobs(200, centers=CORNERS, random_state=1)),
    ],
)
def test_rescaling_spares_data_that_are_easy_as_they_stand(points, truth, given):
    labels = mpbil.spectral_clustering(points, truth.max() + 1 if given else None, rng=0).labels
    assert adjusted_rand_score(truth, labels) == 1


def test_a_wide_column_of_noise_does_not_hide_the_groups():
    points, truth = along_a_line(2, 2, 10, 100)
    labels = mpbil.spectral_clustering(points * [1, 1e4], 2, rng=0).labels
    assert adjusted_rand_score(truth, labels) > 0.95


@pytest.mark.parametrize("dims", [1, 2, 15])
@pytest.mark.parametrize(
    "sizes", [[5] * 4, [3] * 6, [2] * 5, [4] * 20, [3, 4, 5, 9], [60, 60, 4, 4], [25]]
)
def test_small_tight_groups_are_counted(sizes, dims):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    noise = np.random.default_rng(2).uniform(-0.05, 0.05, (len(truth), dims))
    if dims == 1:  # random points on a line have gaps of their own
        noise = np.concatenate([np.linspace(0, 0.1, size) for size in sizes])[:, None]
    labels = mpbil.spectral_clustering(10 * truth[:, None] + noise, rng=0).labels
    assert adjusted_rand_score(truth, labels) == 1


@pytest.mark.parametrize("init", ["random", "k-means++"])
def test_rounding_noise_decides_no_tie(init):
    dots = np.repeat(np.linalg.qr(np.random.default_rng(0).normal(size=(4, 4)))[0], 25, axis=0)

    def course(noise, seed):
        points = dots * (1 + 2e-16 * np.random.default_rng(noise).normal(size=dots.shape))
        steps = list(mpbil.kmeans_steps(points, 4, init=init, restarts=2, rng=seed))
        assert steps[-1].inertia == 0
        return [step.labels.tolist() for step in steps]

    assert all(course(0, seed) == course(1, seed) == course(2, seed) for seed in range(8))


def test_the_map_of_separate_groups_has_no_inertia():
    points = make_blobs(200, centers=CORNERS, cluster_std=0.5, random_state=1)[0]
    assert mpbil.spectral_clustering(points, init="random", restarts=1, rng=1).inertia == 0
    assert (embedding(points).eigenvalues[:4] == 0).all()


def test_kmeans_tells_close_points_apart_beside_far_ones():
    points = np.column_stack([[0, 0.1, 2, 2.1, 1e30], np.full(5, 1e18 / 3)])
    assert adjusted_rand_score(mpbil.kmeans(points, 3, rng=0).labels, [0, 0, 1, 1, 2]) == 1


@pytest.mark.parametrize("apart", [0, 1e5])
def test_the_fast_sums_on_many_points_are_exact(apart):
    points = np.random.default_rng(0).normal(size=(6000, 20))
    points[::2] += apart
    steps = list(islice(mpbil.kmeans_steps(points, 8, rng=0), 40))
    steps = [step for step in steps if step.restart == 0]
    for assigned, moved in zip(steps[1::2], steps[2::2], strict=False):
        assert (assigned.labels == cdist(points, assigned.centres).argmin(axis=1)).all()
        means = [points[assigned.labels == group].mean(axis=0) for group in range(8)]
        np.testing.assert_allclose(moved.centres, means, atol=1e-9)
    distances, _ = nearest(points[:300], points, 13)
    np.testing.assert_allclose(distances, np.sort(cdist(points[:300], points))[:, :13], rtol=1e-4)


def test_a_kernel_of_ones_own_gives_the_weights():
    weights = embedding([0, 1, 3], sigma=2, kernel=lambda d, sigma: 1 / (1 + d / sigma)).weights
    np.testing.assert_allclose(weights, [[0, 2 / 3, 0.4], [2 / 3, 0, 0.5], [0.4, 0.5, 0]])


@pytest.mark.parametrize(("size", "sigma"), [(100, None), (100, 1.5), (1500, 1.5)])
def test_the_gaussian_written_out_changes_nothing(size, sigma):
    points = make_blobs(size, centers=CORNERS, random_state=0)[0]
    own = embedding(points, sigma=sigma, kernel=lambda d, s: np.exp(-(d**2) / (2 * s**2)))
    np.testing.assert_allclose(own.picture, embedding(points, sigma=sigma).picture, atol=1e-6)


@pytest.mark.parametrize(
    "kernel", [lambda d, s: -d, lambda d, s: d * np.nan, lambda d, s: 1.0, lambda d: d, "box"]
)
def test_a_bad_kernel_is_named(kernel):
    with pytest.raises(mpbil.InputError, match="kernel"):
        mpbil.spectral_clustering([0, 1, 5, 6], sigma=1, kernel=kernel)
    with pytest.raises(mpbil.InputError, match="kernel"):
        mpbil.find_minima(sum, [(0, 9)] * 2, preset="paper", improvisations=0, kernel=kernel)


def test_the_spectrum_of_a_thick_graph_agrees_with_a_dense_solver():
    mapped = embedding(np.random.default_rng(0).normal(size=(1100, 20)), 5)
    expected = np.linalg.eigvalsh(csgraph.laplacian(mapped.weights.toarray(), normed=True))
    np.testing.assert_allclose(mapped.eigenvalues, expected[:5], atol=1e-8)


@pytest.mark.parametrize("places", [[[4, 4]], [[0, 0], [1, 1], [5, 0]], [[0], [1], [2], [3]]])
def test_piles_of_equal_points_are_counted_as_tight_groups_are(places):
    result = mpbil.spectral_clustering(np.repeat(places, 5, axis=0), rng=0)
    assert result.k == len(set(result.labels[::5])) == len(places)
