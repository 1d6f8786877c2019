"""One recorded run of Multi-PBIL, which the creation, evolution and elimination pages share."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import mpbil
from mpbil.binary import Creation, Ending, Generation, TargetSet, elimination_scores
from mpbil.core import Bits, Floats, Ints, Result
from viz.charts.images import spaced
from viz.knobs.binary import check_multi_pbil_size, multi_pbil_options
from viz.runs.bit_problem import problem_of
from viz.runs.cache import shared, watch
from viz.runs.thinning import Thinner
from viz.settings import Settings

SHOWN_BITS = 250
POINTABLE_CELLS = 2600  # up to here a cell is large enough to point at, so whole steps are kept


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
    target: int  # the one that it found, or was stopped for
    listed: bool  # false if it met an optimum that the answers lack
    nearer: int | None  # another target, which its p is nearer to


@dataclass(frozen=True)
class MultiPbilRun:
    targets: TargetSet
    columns: Ints  # the bits that snapshots hold
    creation: Creation
    snapshots: list[Snapshot]
    fates: list[Fate]
    spent: Ints  # the evaluations by the end of each generation, from 0
    result: Result

    @property
    def n_models(self) -> int:
        return len(self.creation.p)

    @property
    def generations(self) -> int:
        return len(self.spent) - 1


def multi_pbil_run(settings: Settings, filmed: bool = True) -> MultiPbilRun:
    """Unless it is `filmed`, a run keeps only a few snapshots: they are half of its cost."""
    return _run(settings.only("seed", "targets", "multi"), 320 if filmed else 8)


@shared
def _run(settings: Settings, snapshots: int) -> MultiPbilRun:
    check_multi_pbil_size(settings)
    problem = problem_of(settings)
    steps = problem.solver(mpbil.multi_pbil_steps, settings.seed)(**multi_pbil_options(settings))
    creation = next(steps)
    assert isinstance(creation, Creation)
    kept = _Recorder(problem.targets, creation, settings.resolved("generations"), snapshots)
    result = watch(steps, kept.keep, kept.share_done)
    record = kept.snapshots.finish(), kept.fates, np.array(kept.spent)
    return MultiPbilRun(problem.targets, kept.columns, creation, *record, result)


class _Recorder:
    def __init__(self, targets: TargetSet, creation: Creation, generations: int, most: int) -> None:
        self.targets, self.generations = targets, generations
        self.columns = spaced(targets.n_bits, SHOWN_BITS)
        self.p = creation.p.astype(np.float32)
        self.spent = [creation.nfev]
        self.fates: list[Fate] = []
        self.snapshots = Thinner(self._snapshot, most, budget=14_000_000)

    def keep(self, step: object) -> None:
        assert isinstance(step, Generation)
        self.p[step.model_ids] = step.p_mutated
        self.spent.append(step.nfev)
        self.fates += [self._fate(step, ending) for ending in step.endings]
        self.snapshots.add(step)

    def share_done(self, _: object) -> float:
        # Models end late and together, so how sure they are says more than how many have ended.
        certainty, generation = float(np.abs(2 * self.p[::10] - 1).mean()) ** 3, len(self.spent)
        return max(generation / self.generations, certainty * min(1, generation / 200))

    def _fate(self, step: Generation, ending: Ending) -> Fate:
        p = self.p[ending.model_id]
        goal = p > 0.5 if ending.optimum is None else step.found[ending.optimum]
        target = int(self.targets.nearest(goal))
        nearness = elimination_scores("proximity", p, self.targets.bits)[0]
        nearer = int(nearness.argmax()) if nearness.max() > nearness[target] else None
        return Fate(
            step.generation, ending, target, bool((goal == self.targets.bits[target]).all()), nearer
        )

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
