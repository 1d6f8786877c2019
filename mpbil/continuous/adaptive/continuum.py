"""Whether the global minima are separate points, or run together as a curve or a plateau."""

import numpy as np

from mpbil.continuous._support.distances import nearest
from mpbil.continuous._support.problem import FAINT
from mpbil.continuous.adaptive.archive import LevelPair, MinimaArchive
from mpbil.continuous.adaptive.descent import descend
from mpbil.continuous.adaptive.examine import ring
from mpbil.continuous.adaptive.ground import Ground
from mpbil.continuous.adaptive.wave import Descents
from mpbil.continuous.results import Shape
from mpbil.core import drain

_BEYOND = 2.0 ** np.arange(8)  # times the distance between two ends
_ABRUPT = 1e4  # margins: where rounding hides the floor of a bowl, its wall rises more gently
_WIDEST_BLUR = 0.02  # of the box: a level stretch longer than this is not blamed on rounding
_BLUR_MARGINS = 100
_FEWEST_SINGLES = 4  # minima reached only once; on a curve nearly all are
_FEWEST_BISECTIONS, _FINEST_GAP = 7, 1e-6


def shape_of_minima(archive: MinimaArchive, rng: np.random.Generator) -> Shape:
    ground = archive.ground
    pairs = [pair for pair in archive.level_pairs if pair.value - pair.margin <= archive.values[0]]
    archive.level_pairs = []
    if pairs:
        pair = max(pairs, key=lambda pair: np.ptp(pair.places, axis=0).max())
        if _is_stretch(ground, pair, noisy=archive.noise > 0):
            radius = np.ptp(pair.places, axis=0).max(keepdims=True) / 100
            around = ring(ground, pair.places.mean(axis=0)[None], radius, rng)
            return "plateau" if (around <= pair.value + 2 * pair.margin).all() else "curve"
    singles = np.count_nonzero(archive.hits[: archive.n_global] == 1)
    curved = ground.dims > 1 and singles >= _FEWEST_SINGLES and _always_one_between(archive, rng)
    return "curve" if curved else "points"


@np.errstate(all="ignore")
def _is_stretch(ground: Ground, pair: LevelPair, *, noisy: bool) -> bool:
    """Whether the floor is truly level between the two, and not one minimum that is blurred."""
    way = pair.places - pair.places[::-1]
    if np.abs(way).max() > _WIDEST_BLUR * (10 if noisy else 1):
        return True
    beyond = pair.places[:, None] + _BEYOND[:, None] * way[:, None]
    climbs = ground.values(beyond) - pair.value
    rising = climbs > 4 * pair.margin
    walls = climbs[[0, 1], rising.argmax(axis=1)]
    bounded = ~rising.any(axis=1) & (ground.clip(beyond) != beyond).any(axis=(1, 2))
    abrupt = (walls > max(_ABRUPT * pair.margin, FAINT * ground.problem.underflows)) & (
        walls < np.inf
    )
    return bool(not bounded.all() and (abrupt | bounded).all())


def _always_one_between(archive: MinimaArchive, rng: np.random.Generator) -> bool:
    """On a curve of minima there is one more between any two, however close they are."""
    ground, known = archive.ground, archive.places[: archive.n_global]
    gaps, near = nearest(known, known, 2)
    this, that = known[near[gaps[:, 1].argmin()]]
    sag = ground.values((this + that)[None] / 2)[0] - archive.values[0]
    if sag < _BLUR_MARGINS * archive.margins[: archive.n_global].max():
        return False  # They may all be one blurred minimum.
    blank = MinimaArchive(ground, 1)  # a search must not be cut short for nearing a known minimum
    blank.spread, blank.noise = archive.spread, archive.noise
    bisections = 0
    while (gap := np.linalg.norm(that - this)) > _FINEST_GAP or bisections < _FEWEST_BISECTIONS:
        middle = this + 0.447 * (that - this)
        wave = Descents(ground, *ground.evaluate(middle[None]), np.array([gap / 20]))
        drain(descend(wave, blank, rng))
        distances = np.linalg.norm(np.array([this, that]) - wave.places, axis=1)
        ties = wave.values[0] - wave.doubts[0] - archive.noise <= archive.values[0]
        if not ties or not gap / 10 < distances.min() < 0.8 * gap or ground.problem.exhausted:
            return False
        this, that = wave.places[0], (this, that)[distances.argmin()]
        bisections += 1
    return True
