import numpy as np
import pytest
from sklearn import datasets

from viz.runs.clouds import CLOUD_SIZE, sample_cloud

PEERS = {
    "rings": (datasets.make_circles, {"factor": 0.4, "noise": 0.04}),
    "moons": (datasets.make_moons, {"noise": 0.05}),
    "blobs": (datasets.make_blobs, {"centers": [(0, 0), (9, 2), (3, 9), (12, 11)]}),
}


@pytest.mark.parametrize("name", PEERS)
@pytest.mark.parametrize("seed", [0, 7, 999_999])
def test_a_cloud_is_exactly_scikit_learns(name, seed):
    make, options = PEERS[name]
    expected = make(n_samples=CLOUD_SIZE, random_state=seed, **options)
    for ours, theirs in zip(sample_cloud(name, seed), expected, strict=True):
        np.testing.assert_array_equal(ours, theirs)
