"""Which stage held on to which true minimum. Only the answer key can keep this account."""

import numpy as np

from mpbil.continuous.graph import squared_distances
from mpbil.core import Bits
from viz.runs.landscape import Landscape
from viz.runs.pipeline import Round
from viz.scenes.plane import nearest_minimum

_APART = 0.5  # of the distance between typical places in the map


def held_by_swarm(landscape: Landscape, played: Round) -> Bits:
    """A member of the memory lies by the minimum."""
    memory = played.improvisations[-1].memory if played.improvisations else played.start.memory
    return _among(landscape, nearest_minimum(landscape, memory))


def held_by_start(landscape: Landscape, played: Round) -> Bits:
    """A search starts nearer to this minimum than to any other."""
    assert played.groups is not None
    starts = played.groups.points[played.groups.starts]
    return _among(landscape, nearest_minimum(landscape, starts, near_only=False))


def held_by_map(landscape: Landscape, played: Round) -> Bits:
    """Its members have a place of their own in the map. Of two that share one, the one that
    gets the start keeps it."""
    assert played.graph is not None
    embedding = played.graph.embedding
    homes = nearest_minimum(landscape, embedding.points)
    held = _among(landscape, homes)
    present = np.flatnonzero(held)
    if len(present) > 1:
        places = np.array([embedding.coordinates[homes == home].mean(axis=0) for home in present])
        squared = squared_distances(places, places)
        shares_place = (squared <= _APART**2 * squared.max() / 4).sum(axis=1) > 1
        held[present[shares_place]] = held_by_start(landscape, played)[present[shares_place]]
    return held


def _among(landscape: Landscape, homes: np.ndarray) -> Bits:
    assert landscape.known is not None
    return np.isin(np.arange(len(landscape.known.minima)), homes)
