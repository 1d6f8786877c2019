"""The fast kernels against the plain formulas."""

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import cdist

from mpbil.binary._support import kernels


def plain_distances(first, second):
    return np.rint(cdist(first, second, "hamming") * first.shape[1])


@pytest.mark.parametrize("n_bits", [1, 7, 63, 64, 65, 192, 193, 256, 1000])
def test_hamming(n_bits):
    strings = np.random.default_rng(n_bits).random((150, n_bits)) < 0.5
    strings[1] = ~strings[0]  # the largest distance must not overflow
    words, expected = kernels.pack(strings), plain_distances(strings, strings)
    np.testing.assert_array_equal(kernels.hamming(words[:, :9], words), expected[:9])
    np.testing.assert_array_equal(kernels.pairwise(words), expected)
    assert np.getbufsize() == 8192


@pytest.mark.parametrize("noise", [0, 0.005, 0.02, 0.06, 0.5])
@pytest.mark.parametrize("spread", [0.01, 0.05, 0.5])
def test_skipping_targets_never_changes_the_nearest(noise, spread):
    rng = np.random.default_rng(0)
    targets = rng.random((60, 300)) < spread
    centres = targets[:20] ^ (rng.random((20, 300)) < np.linspace(0, 0.5, 20)[:, None])
    strings = centres.repeat(23, axis=0) ^ (rng.random((460, 300)) < noise)
    nearest = kernels.nearest_distance(kernels.pack(strings), kernels.pack(targets))
    np.testing.assert_array_equal(nearest, plain_distances(strings, targets).min(axis=1))


@pytest.mark.parametrize("source", ["PCG64", "MT19937", "Philox", "SFC64"])
def test_sampled_bits_follow_p_and_are_independent(source):
    p = np.array([[0, 0.001, 0.25, 0.5, 0.5], [1, 0.999, 0.5, 0.7, 0.1]])
    rng = np.random.Generator(getattr(np.random, source)(0))
    strings = kernels.sample(p, 100_000, rng)
    low, high = stats.binom.interval(1 - 1e-6, 100_000, p)
    ones = strings.sum(axis=1)
    assert ((low <= ones) & (ones <= high)).all()
    assert ones[:, 0].tolist() == [0, 100_000]
    correlation = np.corrcoef(np.hstack(strings[:, :, 2:]).T)
    assert np.abs(correlation - np.eye(6)).max() < 0.015


def test_overlap_is_the_dot_product_in_any_order():
    rng = np.random.default_rng(0)
    p, strings, order = rng.random((5, 999)), rng.random((7, 999)) < 0.5, rng.permutation(999)
    products = kernels.overlap(p, strings)
    np.testing.assert_allclose(products, p @ strings.T, rtol=1e-10)
    np.testing.assert_array_equal(products, kernels.overlap(p[:, order], strings[:, order]))
