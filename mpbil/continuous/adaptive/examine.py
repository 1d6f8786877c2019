"""Close looks at an end that is no smooth bowl: its precision, noise, and poles."""

import numpy as np

from mpbil.continuous.adaptive.archive import LevelPair, MinimaArchive
from mpbil.continuous.adaptive.ground import Ground
from mpbil.continuous.adaptive.steps import State
from mpbil.continuous.adaptive.wave import Descents
from mpbil.core import Floats

_RING = 16  # points
_CLOSE = 32  # grains: the radius of the closest ring
_DOUBT = 3  # climbs to that ring; enough for a cusp as sharp as |x|^0.1
_HIDDEN_ROUNDING = 30  # rounding errors, which cancellation inside f may leave
_ENCLOSURE = 1e-3  # of the box: a level spot is a minimum if all is higher this far out
_ALONG_A_WALL = 1e-7  # of the coordinates: floats fix a place on a curved edge no better
_ALONG_AN_AXIS = 0.03  # of the box
_NEARLY_LEVEL = 1e-6  # of the spread
_WIDER = 1e5  # times the closest ring: noise is no higher out there, and a cusp is
_NOISE_RINGS = 4
NOISE_BAND = 6  # standard deviations
_POLE_RADII = np.array([1e8, 1e6, 1e4, 1e2])  # grains of the box
_OVERFLOWING = -1e307


def ring(ground: Ground, centres: Floats, radii: Floats, rng: np.random.Generator) -> Floats:
    """The values at random places between one radius and two from each centre."""
    offsets = rng.standard_normal((len(centres), _RING, ground.dims))
    offsets /= np.linalg.norm(offsets, axis=2, keepdims=True) / rng.uniform(1, 2, (_RING, 1))
    return ground.values(centres[:, None] + radii[:, None, None] * offsets)


def _gentle(climbs: Floats) -> Floats:
    """One of the lower climbs of each ring, so that a cliff on one side does not count; or 0."""
    rising = (climbs > 0) & (climbs < np.inf)
    ordered = np.sort(np.where(rising, climbs, np.inf), axis=1)
    gentle = ordered[np.arange(len(climbs)), rising.sum(axis=1) // 5]
    return np.where(gentle < np.inf, gentle, 0)


@np.errstate(all="ignore")
def measure_rough_ends(wave: Descents, spread: float, rng: np.random.Generator) -> None:
    """Set their doubts and blurs. A shelf, which is no minimum unless it is lowest, has no blur."""
    ground, rows = wave.ground, wave.rows(State.ROUGH)
    if not len(rows):
        return
    places, values = wave.places[rows], wave.values[rows]
    radii = _CLOSE * ground.grain(places).max(axis=1)
    climbs = _gentle(np.abs(ring(ground, places, radii, rng) - values[:, None]))
    # On level ground, the cloud's last relief was either a rounding error or a true stair.
    level = climbs == 0
    stairs = np.where(level, wave.doubts[rows], climbs)
    hidden = _HIDDEN_ROUNDING * np.minimum(stairs, ground.epsilon * spread)
    doubts = np.maximum(hidden, _DOUBT * climbs) + 8 * ground.epsilon * np.abs(values)
    around = ring(ground, places[level], np.full(level.sum(), _ENCLOSURE), rng)
    blurs = np.maximum(radii, _ALONG_A_WALL * np.minimum(np.abs(places).max(axis=1), 1))
    blurs[np.flatnonzero(level)[(around <= values[level, None]).any(axis=1)]] = 0
    wave.doubts[rows], wave.blurs[rows] = doubts, blurs
    if ground.problem.exhausted:  # some of the rings were not paid for
        wave.states[rows] = State.CLOUD


def examine_best(archive: MinimaArchive, rng: np.random.Generator) -> None:
    """A new best that is no smooth bowl may be a pole, or only the luckiest draw of some noise."""
    ground, place, value, noise = archive.ground, archive.places[0], float(archive.values[0]), 0.0
    if not archive.smooth[0]:
        archive.unbounded = _falls_without_end(ground, place, archive.spread)
        noise = _noise_band(ground, place, rng)
        again = ground.problem.evaluate(ground.to_points(place[None]))[0]
        archive.random = bool(noise and value != again < np.inf)
    archive.to_beat, archive.shape = value - float(archive.doubts[0]) - noise, "points"
    archive.allow_for(noise)
    if not archive.unbounded:
        _look_along_axes(archive, rng)


@np.errstate(all="ignore")
def _look_along_axes(archive: MinimaArchive, rng: np.random.Generator) -> None:
    """Along a level floor, searches all drift to where its walls are gentlest, and so hide it."""
    ground, place, value = archive.ground, archive.places[0], archive.values[0]
    offsets = _ALONG_AN_AXIS * np.concatenate([np.eye(ground.dims), -np.eye(ground.dims)])
    tried, values, _ = ground.evaluate(place + offsets)
    values[(tried != place + offsets).any(axis=1)] = np.inf
    far, height = tried[values.argmin()], values.min()
    if not height - value <= _NEARLY_LEVEL * archive.spread:
        return
    around = ring(ground, far[None], _CLOSE * ground.grain(far).max(keepdims=True), rng)
    margin = archive.margins[0] + _DOUBT * _gentle(around - height)[0]
    if max(height, ground.values((place + 0.447 * (far - place))[None])[0]) <= value + margin:
        archive.level_pairs.append(LevelPair(np.array([place, far]), value, margin))


@np.errstate(all="ignore")
def _noise_band(ground: Ground, place: Floats, rng: np.random.Generator) -> float:
    """How far apart two values at `place` may be. It is 0 unless they scatter at every scale."""
    radii = _CLOSE * ground.grain(place).max() * np.repeat([1, _WIDER], _NOISE_RINGS)
    values = ring(ground, np.tile(place, (len(radii), 1)), radii, rng).reshape(2, -1)
    climbs = values - ground.problem.best_value
    near, far = _gentle(climbs)
    if not 0 < far < 2 * near:
        return 0
    return NOISE_BAND * float(np.std(climbs[0, climbs[0] < np.inf] / near) * near)


@np.errstate(all="ignore")
def _falls_without_end(ground: Ground, place: Floats, spread: float) -> bool:
    """Toward a minimum, each closer look gains less than the last. Toward a pole it does not."""
    best, axes = ground.problem.best_value, np.eye(ground.dims)
    radii = _POLE_RADII * float(ground.grain(np.abs(place).clip(min=1)).max())
    values = ground.values(place + radii[:, None, None] * np.concatenate([axes, -axes]))
    gains = values[:-1] - values[1:]
    steady = (gains[0] > 0) & (gains[1:] > 0.95 * gains[:-1]).all(axis=0)
    deep = values[0] - best > 0.01 * spread  # rounding noise can be steady by chance
    inside = np.tile((ground.low < place) & (place < ground.high), 2)  # a bound ends the fall
    return best < _OVERFLOWING or bool((steady & deep & inside).any())
