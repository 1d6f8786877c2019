"""The graph, its spectrum and k-means, against hand sums, scipy and scikit-learn."""

import numpy as np
import pytest
from scipy.sparse import csgraph
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import rbf_kernel

import mpbil
from mpbil.continuous import laplacian, similarity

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
