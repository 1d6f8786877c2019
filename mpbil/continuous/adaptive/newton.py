"""Quasi-Newton descent, for as long as the function behaves like a smooth bowl.

A cross of probes fixes a parabola along each axis: the slopes, and the Hessian's diagonal D².
The Hessian is D R D, where R is learnt by the BFGS rule. Nothing depends on the units of f.
"""

from typing import NamedTuple

import numpy as np

from mpbil.continuous.adaptive.archive import MinimaArchive
from mpbil.continuous.adaptive.steps import State
from mpbil.continuous.adaptive.wave import Descents
from mpbil.core import Bits, Floats, Ints

LONGEST_STEP = 0.25  # of the box
_ARM_SHARE = 0.03  # of the last step
_FINAL_ARM = 1e-10  # of the box, unless rounding would hide the climb of an arm so short
_SHORTEST_ARM = 16  # grains
_DOUBT = 4  # times what the last cross leaves open
_VISIBLE_CLIMB = 1e4  # rounding errors
_INNER_ROUNDING = 200  # rounding errors: a step that promised less may fail by those inside f
_TOLERANCE = 1e-12  # of the box: a step this short is not worth taking
_STEADY = 0.25  # a bowl's curvature changes by less than this share from one cross to the next
_BACKTRACKS = 4  # each a quarter as long
_HOPE = 1000  # times what the bowl promises: the most that a search may yet gain
_STRIKES = 3  # poor steps before the ground counts as rough


class _Bowl(NamedTuple):
    """The quadratic that one cross gives, for each search."""

    base: Floats
    value: Floats
    slopes: Floats
    curvatures: Floats
    held: Bits  # the axes along which it cannot move
    scales: Floats  # D
    step: Floats  # to its bottom
    promise: Floats  # how much lower that is; NaN if the cross told nothing
    shortest_arms: Floats  # whose climbs rounding would not hide


class Newton:
    def __init__(self, wave: Descents, archive: MinimaArchive) -> None:
        self.wave, self.archive, self.ground = wave, archive, wave.ground
        count, dims = wave.places.shape
        self.arms = np.tile(_ARM_SHARE * wave.sizes[:, None], dims)
        self.couplings = np.tile(np.eye(dims), (count, 1, 1))  # R
        self.bases = wave.places.copy()  # these three are from the last cross
        self.slopes, self.curvatures = np.zeros((2, count, dims))
        self.strikes, self.first_values = np.zeros(count), wave.values.copy()
        self.last_iteration = 200 + 10 * dims

    @np.errstate(all="ignore")
    def advance(self, rows: Ints) -> None:
        wave = self.wave
        bowl = self._fit(rows)
        if self.ground.problem.exhausted:
            return
        states, spent, final_arms = self._judge(rows, bowl)
        self.bases[rows] = bowl.base
        self.slopes[rows], self.curvatures[rows] = bowl.slopes, bowl.curvatures
        going = states == State.NEWTON
        self.arms[rows[going & spent]] = final_arms[going & spent]
        if (moving := going & ~spent).any():
            these, scales = rows[moving], bowl.scales[moving]
            moves = self._step(these, bowl.base[moving], bowl.value[moving], bowl.step[moving])
            alike = np.linalg.norm(moves * scales, axis=1, keepdims=True) / scales  # in height
            arms = np.where(alike > 0, np.minimum(alike, wave.sizes[these, None]), self.arms[these])
            self.arms[these] = np.maximum(_ARM_SHARE * arms, bowl.shortest_arms[moving])
        tired = (self.strikes[rows] >= _STRIKES) | (wave.iteration > self.last_iteration)
        states[going & tired] = State.CLOUD
        wave.states[rows] = states

    def _fit(self, rows: Ints) -> _Bowl:
        wave, ground = self.wave, self.ground
        base, value, reach = wave.places[rows], wave.values[rows], wave.sizes[rows, None]
        slopes, curvatures, usable = self._probe(rows, base, value, self.arms[rows])
        held = np.where(slopes > 0, base <= ground.low, (base >= ground.high) | (slopes == 0))
        scales: Floats = np.sqrt(np.maximum(np.abs(curvatures), np.abs(slopes) / reach))
        scales[scales == 0] = 1
        moves, changes = base - self.bases[rows], slopes - self.slopes[rows]
        self._learn(rows, moves * scales, changes / scales, held)
        step = self._solve(rows, slopes / scales, held) / scales
        promise = -np.vecdot(slopes, step) / 2
        promise[~usable | (promise < 0)] = np.nan  # Rounding can spoil R in a very narrow valley.
        visible = np.sqrt(_VISIBLE_CLIMB * ground.epsilon * np.abs(value))[:, None] / scales
        shortest = np.minimum(np.maximum(visible, _SHORTEST_ARM * ground.grain(base)), _ARM_SHARE)
        return _Bowl(base, value, slopes, curvatures, held, scales, step, promise, shortest)

    def _judge(self, rows: Ints, bowl: _Bowl) -> tuple[Ints, Bits, Floats]:
        """The new states; whether no step is worth taking; and the arms of a last, fine cross."""
        wave, archive, arms = self.wave, self.archive, self.arms[rows]
        base, value, promise = bowl.base, bowl.value, bowl.promise
        slopes, curvatures = np.abs(bowl.slopes), np.abs(bowl.curvatures)
        grain, rounding = self.ground.grain(base), self.ground.epsilon * np.abs(value)
        drift = np.abs(bowl.curvatures - self.curvatures[rows])
        # At a bound, a slope that far outweighs the curvature is proof enough.
        pressed = bowl.held & (slopes > 4 * curvatures * arms)
        steady = ((drift < _STEADY * bowl.curvatures) | pressed).all(axis=1)
        unexplained = np.where(pressed, 0, drift * arms**2).sum(axis=1) / 2 + 2 * rounding
        final_arms = np.maximum(bowl.shortest_arms, _FINAL_ARM)
        fine = (arms <= 2 * final_arms).all(axis=1)
        floor = rounding * np.where(self.strikes[rows] > 0, _INNER_ROUNDING, 2) + unexplained * fine
        spent = (promise <= floor) | (np.abs(bowl.step) <= np.maximum(grain, _TOLERANCE)).all(
            axis=1
        )

        states = np.full(len(rows), State.NEWTON)
        if not wave.careful:
            states[steady & archive.is_hopeless(value - _HOPE * promise)] = State.DROPPED
            wave.targets[rows] = archive.destinations(base, value, base + bowl.step, promise)
            states[wave.targets[rows] >= 0] = State.ARRIVED
        # A search that never moved may be on a saddle that the axes do not show.
        proven = steady & ((value < self.first_values[rows]) | ((~pressed).sum(axis=1) < 2))
        states[spent & fine] = np.where(proven, State.SMOOTH, State.CLOUD)[spent & fine]
        states[~np.isfinite(promise)] = State.CLOUD
        coarseness = np.vecdot(slopes + curvatures * grain, grain)
        wave.doubts[rows] = _DOUBT * (unexplained + promise + coarseness)
        wave.blurs[rows] = final_arms.min(axis=1)
        return states, spent, final_arms

    def _probe(
        self, rows: Ints, base: Floats, value: Floats, arms: Floats
    ) -> tuple[Floats, Floats, Bits]:
        """Slopes and curvatures, and whether every probe was allowed and had a value."""
        ground = self.ground
        ahead = (base + np.where(base + arms > ground.high, -2 * arms, arms)) - base
        behind = (base + np.where(base - arms < ground.low, 2 * arms, -arms)) - base
        odd = rows % 2 == 1  # On a symmetric hilltop, not every search should take the same side.
        ahead[odd], behind[odd] = behind[odd], ahead[odd]
        axes = np.eye(ground.dims)
        cross = base[:, None] + np.hstack([ahead[:, None] * axes, behind[:, None] * axes])
        tried, values = self.wave.attempt(rows, cross)
        rises = (values - value[:, None]) / np.hstack([ahead, behind])
        first, second = rises[:, : ground.dims], rises[:, ground.dims :]
        curvatures = 2 * (first - second) / (ahead - behind)
        usable = np.isfinite(curvatures).all(axis=1) & rises.any(axis=1)
        if ground.constraints:
            usable &= (tried == ground.clip(cross)).all(axis=(1, 2))
        return first - curvatures * ahead / 2, curvatures, usable

    def _learn(self, rows: Ints, moves: Floats, changes: Floats, held: Bits) -> None:
        """The BFGS update, where the slope rose along the last move."""
        lengths = np.abs(moves).max(axis=1, keepdims=True)
        moves, changes = moves / lengths, changes / lengths
        expected = np.matvec(self.couplings[rows], moves)
        changes = np.where(held & (moves == 0), expected, changes)
        rise, expected_rise = np.vecdot(moves, changes), np.vecdot(moves, expected)
        update = changes[:, :, None] * (changes / rise[:, None])[:, None]
        update -= expected[:, :, None] * (expected / expected_rise[:, None])[:, None]
        sound = (rise > 1e-3 * expected_rise) & np.isfinite(update).all(axis=(1, 2))
        learnt = self.couplings[rows[sound]] + update[sound]
        roots = np.sqrt(np.abs(np.einsum("sii->si", learnt)))  # the cross measures the diagonal
        self.couplings[rows[sound]] = learnt / roots[:, None] / roots[:, :, None]

    def _solve(self, rows: Ints, slopes: Floats, held: Bits) -> Floats:
        """The step to the bottom of the bowl, along the axes that no bound holds."""
        free = ~held & np.isfinite(slopes)
        matrices = self.couplings[rows] * free[:, None] * free[:, :, None]
        diagonals = np.einsum("sii->si", matrices)
        diagonals += np.where(free, 1e-14 * diagonals, 1)  # never singular
        return -np.linalg.solve(matrices, np.where(free, slopes, 0)[..., None])[..., 0]

    def _step(self, rows: Ints, base: Floats, value: Floats, step: Floats) -> Floats:
        """Take the step, or a shorter one if it is no better. Returns the moves that paid."""
        wave, reach = self.wave, self.wave.sizes[rows]
        step = step * np.minimum(1, reach / np.abs(step).max(axis=1))[:, None]
        failing, backtracks = np.arange(len(rows)), np.zeros(len(rows))
        for _ in range(_BACKTRACKS):
            values = wave.attempt(rows[failing], (base + step)[failing, None])[1][:, 0]
            if not len(failing := failing[values >= value[failing]]):
                break
            step[failing] /= 4
            backtracks[failing] += 1
        length = np.abs(step).max(axis=1)
        grown = np.where(backtracks > 0, 2 * length, np.maximum(3 * length, reach / 3))
        grown[failing] = reach[failing] / 3
        wave.sizes[rows] = np.minimum(grown, LONGEST_STEP)
        self.strikes[rows] = np.maximum(self.strikes[rows] + (backtracks - 0.5) / 2, 0)
        self.couplings[rows[failing]] = np.eye(step.shape[1])
        step[failing] = 0
        return np.asarray(step)
