"""Take a wave of searches to their ends, and say how exact each end is."""

from collections.abc import Generator

import numpy as np

from mpbil.continuous.adaptive.archive import MinimaArchive
from mpbil.continuous.adaptive.cloud import Cloud
from mpbil.continuous.adaptive.examine import measure_rough_ends
from mpbil.continuous.adaptive.newton import Newton
from mpbil.continuous.adaptive.steps import State, Stride
from mpbil.continuous.adaptive.wave import Descents


def descend(wave: Descents, archive: MinimaArchive, rng: np.random.Generator) -> Generator[Stride]:
    """Quasi-Newton steps first. Whichever search they fail goes on as a cloud."""
    problem = wave.ground.problem
    yield wave.stride()
    newton = Newton(wave, archive)
    while len(rows := wave.rows(State.NEWTON)) and not problem.exhausted:
        newton.advance(rows)
        yield wave.stride()
    cloud = Cloud(wave, archive, rng)
    while len(rows := wave.rows(State.CLOUD)) and not problem.exhausted:
        cloud.advance(rows)
        yield wave.stride()
    measure_rough_ends(wave, archive.spread, rng)
