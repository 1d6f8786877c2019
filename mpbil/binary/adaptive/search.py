"""Adaptive Multi-PBIL: a few models at a time, founded where the known peaks explain too little.

It answers the thesis's two open questions from the fitness alone. How many models? As many as
unexplained scouts call for. Which to eliminate? Those whose samples are all explained.
"""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from mpbil.binary._support.kernels import sample
from mpbil.binary._support.objective import Objective
from mpbil.binary.adaptive.peaks import Peaks
from mpbil.binary.adaptive.settings import BitSearchSettings
from mpbil.binary.creation import better_half_mean, choose_founders, draw_scouts
from mpbil.binary.operators import learn
from mpbil.binary.steps import Creation, Ending, Generation, MultiPbilStep
from mpbil.core import Bits, Floats, Result

_BONUS, _BONUS_BITS = 2, 4  # a sample ranks 2 bits higher for each bit of surprise, up to 4 of them
_UNSEEN = 5  # the stopping rules allow for this many more peaks than are known
_WASTE_A_PEAK, _REPEAT = 50, 5  # a model wastes 1, or 5 if it climbs a known peak again


def search(
    objective: Objective, settings: BitSearchSettings, rng: np.random.Generator
) -> Generator[MultiPbilStep, None, Result]:
    run = _Search(objective, settings, rng)
    while True:
        yield run.send_scouts()
        # The next wave comes when a model has ended and half of the places are free.
        few = max(0, min(len(run.models) - 1, settings.max_models // 2))
        while len(run.models) > few and not objective.halt(settings.samples):
            yield run.advance()
        if stop := objective.halt(settings.samples) or run.reason_to_stop():
            return objective.result(run.generation, stop)


@dataclass
class _Model:
    id: int
    p: Floats
    best: Bits  # its best winner yet; at first, its founder
    record: float = -np.inf  # the fitness of its best winner
    idle: int = 0  # generations since that winner
    explained: int = 0  # generations running in which all of its samples were explained

    def note(self, p: Floats, winner: Bits, fitness: float, explained: float) -> None:
        self.p, self.idle = p, self.idle + 1
        self.explained = self.explained + 1 if explained == 1 else 0
        if fitness > self.record:
            self.best, self.record, self.idle = winner, fitness, 0


class _Search:
    def __init__(
        self, objective: Objective, settings: BitSearchSettings, rng: np.random.Generator
    ) -> None:
        self.objective, self.settings, self.rng = objective, settings, rng
        self.peaks = Peaks(objective)
        self.models: list[_Model] = []
        self.wave = self.generation = self.created = 0
        self.quiet = 0  # scouts since the last wave that had an unexplained one
        self.waste = 0  # of the models that have ended since the last progress
        self.progress = (objective.best, 0)
        self.restarts = 0  # models that have climbed in vain

    def send_scouts(self) -> Creation:
        """Evaluate a wave of scouts. Those that are unexplained may found models.

        Odd waves take the fittest of them first, and even waves the least explained.
        """
        objective, settings, peaks = self.objective, self.settings, self.peaks
        self.wave += 1
        odd = self.wave % 2 == 1
        to_mix = peaks.strings if odd else peaks.highest(len(objective.found) + 20)
        scouts = draw_scouts(to_mix, min(settings.population, objective.remaining), self.rng)
        fitness = objective(scouts)
        peaks.visit_found()
        surprise = peaks.surprise(scouts, fitness)
        rank = np.where(surprise > 0, fitness, -np.inf) if odd else surprise
        order = np.argsort(-rank, kind="stable")
        scouts, fitness, surprise = scouts[order], fitness[order], surprise[order]

        unexplained = int((surprise > 0).sum())
        self.quiet = 0 if unexplained else self.quiet + len(scouts)
        places = 0 if self._exhausted() else settings.max_models - len(self.models)
        founded, similarity, closest = choose_founders(
            scouts, settings.creation_factor, "every", places, eligible=unexplained
        )
        p = learn(scouts[founded], 0.5, settings.initial_blend)
        ids = self.created + np.arange(len(p))
        self.models += map(_Model, ids.tolist(), p, scouts[founded], strict=False)
        self.created += len(p)
        facts = founded, similarity, closest, ids, p, better_half_mean(scouts, fitness)
        shown = surprise if peaks.can_predict else None
        return Creation(self.wave, scouts, fitness, *facts, objective.found, objective.nfev, shown)

    def advance(self) -> Generation:
        """Move each model toward the best quarter of its samples and away from the worst."""
        objective, settings = self.objective, self.settings
        self.generation += 1
        models = self.models[: objective.remaining // settings.samples]
        p = np.array([model.p for model in models])
        samples = sample(p, settings.samples, self.rng)
        strings = samples.reshape(-1, objective.n_bits)
        fitness = objective(strings).reshape(len(p), -1)
        surprise = self.peaks.surprise(strings, fitness.ravel()).reshape(fitness.shape)

        with np.errstate(over="ignore"):
            merit = fitness + self.peaks.unit * (_BONUS * surprise.clip(0, _BONUS_BITS))
        order = np.argsort(-merit, axis=1, kind="stable")
        rows, quarter = np.arange(len(p)), max(1, settings.samples // 4)
        better = samples[rows[:, None], order[:, :quarter]].sum(axis=1, dtype=np.int16)
        worse = samples[rows[:, None], order[:, -quarter:]].sum(axis=1, dtype=np.int16)
        pull = (better - worse) / quarter
        learned = p + settings.learning_rate * pull
        margin = min(1 / objective.n_bits, (1 - settings.settled) / 2)
        clipped = learned.clip(margin, 1 - margin)

        winners, winner_fitness = samples[rows, order[:, 0]], fitness[rows, order[:, 0]]
        explained = (surprise == 0).mean(axis=1)
        for model, *news in zip(models, clipped, winners, winner_fitness, explained, strict=True):
            model.note(*news)
        endings = self._end(models, certainty=0.5 + np.abs(clipped - 0.5).mean(axis=1))
        ids = np.array([model.id for model in models])
        facts = p, winners, winner_fitness, learned, clipped, explained, endings
        return Generation(self.generation, ids, *facts, objective.found, objective.nfev, pull)

    def reason_to_stop(self) -> str | None:
        if self.models:
            return None
        if self.quiet >= self.settings.quiet_scouts * (len(self.peaks.strings) + _UNSEEN):
            return "all_explained"
        if self.restarts >= self.settings.restarts:
            return "restarts"
        return "no_new_optima" if self._exhausted() else None

    def _end(self, models: list[_Model], certainty: Floats) -> tuple[Ending, ...]:
        """End the models that are explained. Those that are done learning climb to their peak."""
        objective, settings = self.objective, self.settings
        tops: list[tuple[_Model, Bits, bool | None]] = []
        for model, settled in zip(models, certainty >= settings.settled, strict=True):
            arrived = objective.is_optimal(model.record)
            if model.explained >= 2 and not arrived:
                tops.append((model, self.peaks.nearest(model.best), None))
            elif arrived or settled or model.idle >= settings.patience:
                tops.append((model, *self.peaks.climb(model.best, model.record)))

        endings = []
        for model, peak, new in tops:  # apart, because a climb may start `found` afresh
            self.models = [other for other in self.models if other is not model]
            self.waste += _REPEAT if new is False else 1
            index, flips = objective.row_of(peak), int((peak != model.best).sum())
            if new is None:
                endings.append(Ending(model.id, "eliminated", "explained", index, score=1.0))
                continue
            self.restarts += index is None or not new
            if index is None:
                endings.append(Ending(model.id, "stalled", "lesser_peak", flips=flips))
            else:
                reason = "new_optimum" if new else "known_optimum"
                endings.append(Ending(model.id, "success", reason, index, flips=flips))
        return tuple(endings)

    def _exhausted(self) -> bool:
        """Whether too many models have failed: in all, or since the last better or new optimum."""
        progress = self.objective.best, len(self.objective.found)
        if progress != self.progress:
            self.progress, self.waste = progress, 0
        hills = min(len(self.objective.found), len(self.peaks.strings))  # a plateau is one hill
        # With no room for another optimum, only a better value is worth a short wait.
        allowed = _WASTE_A_PEAK * (_UNSEEN + (0 if self.objective.is_full else hills))
        return self.waste >= allowed or self.restarts >= self.settings.restarts
