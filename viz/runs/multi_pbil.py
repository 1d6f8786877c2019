"""One recorded run of Multi-PBIL, which the creation, evolution and elimination pages share."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import mpbil
from mpbil.binary import Creation, Ending, Generation, MultiPbilStep, TargetSet
from mpbil.core import Bits, Floats, Ints, Result
from viz.charts.images import spaced
from viz.knobs.binary import check_multi_pbil_size, multi_pbil_options
from viz.runs.binary import targets_of
from viz.runs.cache import shared, watch
from viz.runs.thinning import Thinner
from viz.settings import Settings

SHOWN_BITS = 250
POINTABLE_CELLS = 2600  # up to here a cell is large enough to point at, so whole steps are kept
KEPT_WAVES = 12


@dataclass(frozen=True)
class Update:
    """One position of one model in one generation: the arithmetic that a frame spells out."""

    model: int
    bit: int
    before: float
    toward: int
    learned: float
    fitness: float  # of that model's winner


@dataclass(frozen=True)
class Snapshot:
    generation: int
    nfev: int
    active: Ints  # the models that ran
    p: NDArray[np.uint8]  # in 255ths: every model so far, the ended ones as they ended
    nearest: Ints  # each model's nearest target
    scores: Floats  # of the active models
    found: Bits  # by target
    update: Update
    whole: Generation | None


@dataclass(frozen=True)
class Fate:
    generation: int
    ending: Ending
    target: int  # the one it found, or was heading for


@dataclass(frozen=True)
class Wave:
    generation: int  # after which it came
    first_model: int
    n_models: int
    nfev: int
    creation: Creation | None  # the first few are kept


@dataclass(frozen=True)
class MultiPbilRun:
    targets: TargetSet
    columns: Ints  # the bits that snapshots hold
    waves: list[Wave]
    snapshots: list[Snapshot]
    fates: list[Fate]
    result: Result

    def creation(self, number: int) -> Creation:
        """Of the kept waves that founded a model: this one, from 1, or else the last."""
        kept = [wave.creation for wave in self.waves if wave.creation and wave.n_models]
        return kept[min(number, len(kept)) - 1]

    @property
    def n_models(self) -> int:
        return sum(wave.n_models for wave in self.waves)

    @property
    def births(self) -> Ints:
        """The generation after which each model was created."""
        counts = [wave.n_models for wave in self.waves]
        return np.repeat([wave.generation for wave in self.waves], counts)


def multi_pbil_run(settings: Settings) -> MultiPbilRun:
    return _run(settings.only("seed", "targets", "multi"))


@shared
def _run(settings: Settings) -> MultiPbilRun:
    check_multi_pbil_size(settings)
    targets = targets_of(settings)
    recorder = _Recorder(targets, settings.resolved("generations"))
    options = multi_pbil_options(settings)
    steps = mpbil.multi_pbil_steps(
        targets, targets.n_bits, optimum=targets.n_bits, rng=settings.seed, **options
    )
    result = watch(steps, recorder.keep, recorder.share_done)
    snapshots = recorder.snapshots.finish()
    return MultiPbilRun(
        targets, recorder.columns, recorder.waves, snapshots, recorder.fates, result
    )


class _Recorder:
    def __init__(self, targets: TargetSet, generations: int | None) -> None:
        self.targets, self.generations = targets, generations
        self.columns = spaced(targets.n_bits, SHOWN_BITS)
        self.p = np.empty((0, targets.n_bits), dtype=np.float32)
        self.generation = 0
        self.waves: list[Wave] = []
        self.fates: list[Fate] = []
        self.snapshots = Thinner(self._snapshot, most=320, budget=14_000_000)

    def keep(self, step: MultiPbilStep) -> None:
        if isinstance(step, Creation):
            kept = step if len(self.waves) < KEPT_WAVES else None
            self.waves.append(Wave(self.generation, len(self.p), len(step.p), step.nfev, kept))
            self.p = np.concatenate([self.p, step.p], dtype=np.float32)
            return
        self.generation = step.generation
        self.p[step.model_ids] = step.p_mutated
        for ending in step.endings:
            own = self.p[ending.model_id] > 0.5
            goal = own if ending.optimum is None else step.found[ending.optimum]
            self.fates.append(Fate(step.generation, ending, int(self.targets.nearest(goal))))
        self.snapshots.add(step)

    def share_done(self, step: MultiPbilStep) -> float:
        if self.generations is None:
            return len(step.found) / len(self.targets)
        # Models end late and together, so how sure they are says more than how many have ended.
        certainty = float(np.abs(2 * self.p[::10] - 1).mean()) ** 3
        return max(self.generation / self.generations, certainty * min(1, self.generation / 200))

    def _snapshot(self, step: Generation) -> Snapshot:
        return Snapshot(
            step.generation,
            step.nfev,
            step.model_ids,
            np.rint(self.p[:, self.columns] * 255).astype(np.uint8),
            self.targets.nearest(self.p > 0.5),
            step.scores,
            self.targets.score(step.found).found,
            _leading_update(step),
            step if step.p_before.size <= POINTABLE_CELLS else None,
        )


def _leading_update(step: Generation) -> Update:
    """The largest move of the model with the best winner."""
    row = int(step.winner_fitness.argmax())
    bit = int(np.abs(step.p_learned[row] - step.p_before[row]).argmax())
    return Update(
        int(step.model_ids[row]),
        bit,
        float(step.p_before[row, bit]),
        int(step.winners[row, bit]),
        float(step.p_learned[row, bit]),
        float(step.winner_fitness[row]),
    )
