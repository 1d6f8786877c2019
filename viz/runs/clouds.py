"""The sample clouds. Stored links name a seed, so the order of the random draws must stay."""

import numpy as np

from mpbil.core import Floats, Ints

CLOUD_SIZE = 200
_BLOBS = np.array([(0, 0), (9, 2), (3, 9), (12, 11)])


def sample_cloud(name: str, seed: int) -> tuple[Floats, Ints]:
    """Rings, moons or blobs: the points, shuffled, and each one's true group."""
    rng = np.random.RandomState(seed)
    if name == "blobs":
        truth = np.arange(len(_BLOBS)).repeat(CLOUD_SIZE // len(_BLOBS))
        points, order = rng.normal(_BLOBS[truth]), rng.permutation(CLOUD_SIZE)
        return points[order], truth[order]
    half = CLOUD_SIZE // 2
    if name == "rings":
        ring = _on_circle(np.linspace(0, 2 * np.pi, half, endpoint=False))
        points, noise = np.vstack([ring, 0.4 * ring]), 0.04
    else:
        arc = _on_circle(np.linspace(0, np.pi, half))
        points, noise = np.vstack([arc, 1 - arc - (0, 0.5)]), 0.05
    order = rng.permutation(CLOUD_SIZE)
    return points[order] + rng.normal(0, noise, points.shape), order // half


def _on_circle(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])
