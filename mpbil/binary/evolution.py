"""Multi-PBIL as the thesis has it (chapter 4): create the models once, then evolve them all."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from mpbil.binary._support.kernels import CACHE_WORDS, blocks, sample
from mpbil.binary._support.objective import Objective
from mpbil.binary.creation import better_half_mean, choose_founders, first_population
from mpbil.binary.elimination import elimination_scores, is_explained
from mpbil.binary.operators import learn, mutate, select_winner
from mpbil.binary.settings import MultiPbilSettings
from mpbil.binary.steps import Creation, Ending, Generation, MultiPbilStep
from mpbil.core import Bits, Floats, Ints, Result


class _Draw(NamedTuple):
    """What is kept of each model's samples. All of them at once would not fit in memory."""

    winners: Bits
    winner_fitness: Floats
    best: Bits
    best_fitness: Floats
    explained: Floats  # the share of the samples, under that rule only


def evolve(
    objective: Objective, settings: MultiPbilSettings, rng: np.random.Generator
) -> Generator[MultiPbilStep, None, Result]:
    creation = _create(objective, settings, rng)
    yield creation
    ids, p = creation.model_ids, creation.p
    referee = _Referee(objective, settings, len(ids))
    for generation in range(1, settings.generations + 1):
        if stop := objective.halt(settings.samples):
            return objective.result(generation - 1, stop)
        affordable = objective.remaining // settings.samples
        cut_short, ids, p = len(ids) > affordable, ids[:affordable], p[:affordable]

        known = len(objective.found)
        draw = _draw(objective, p, settings, rng)
        learned = learn(p, draw.winners, settings.learning_rate)
        mutated = mutate(learned, settings.mutation_probability, settings.mutation_shift, rng)
        scores, endings = referee.judge(ids, mutated, draw, known)
        facts = p, draw.winners, draw.winner_fitness, learned, mutated, scores, endings
        yield Generation(generation, ids, *facts, objective.found, objective.nfev)

        ended = ids.searchsorted([ending.model_id for ending in endings])
        ids, p = np.delete(ids, ended), np.delete(mutated, ended, axis=0)
        if not len(ids):
            return objective.result(generation, "maxfev" if cut_short else "models_ended")
    return objective.result(settings.generations, "generations")


def _create(
    objective: Objective, settings: MultiPbilSettings, rng: np.random.Generator
) -> Creation:
    count = min(settings.population, objective.remaining)
    population = first_population(settings.first_population, count, objective.n_bits, rng)
    fitness = objective(population)
    order = np.argsort(-fitness, kind="stable")
    population, fitness = population[order], fitness[order]
    founded, similarity, closest = choose_founders(
        population, settings.creation_factor, settings.compare_with, settings.max_models
    )
    mean = better_half_mean(population, fitness)
    p = learn(population[founded], mean, settings.initial_blend)
    facts = founded, similarity, closest, np.arange(len(p)), p, mean
    return Creation(1, population, fitness, *facts, objective.found, objective.nfev)


def _draw(
    objective: Objective, p: Floats, settings: MultiPbilSettings, rng: np.random.Generator
) -> _Draw:
    """Sample and evaluate every model, a few models at a time."""
    parts = []
    for models in blocks(len(p), 16 * CACHE_WORDS // (settings.samples * objective.n_bits)):
        samples = sample(p[models], settings.samples, rng)
        strings = samples.reshape(-1, objective.n_bits)
        values = objective(strings)
        explained = np.zeros(len(values), dtype=bool)
        if settings.elimination == "explained" and len(objective.found):
            explained = is_explained(strings, values, objective.found, objective.best)
        fitness = values.reshape(samples.shape[:2])
        rows = np.arange(len(samples))
        winner = rows, select_winner(fitness, settings.tournament)
        best = rows, fitness.argmax(axis=1)
        share = explained.reshape(fitness.shape).mean(axis=1)
        parts.append((samples[winner], fitness[winner], samples[best], fitness[best], share))
    return _Draw(*map(np.concatenate, zip(*parts, strict=True)))


class _Referee:
    """Decides the state of each model after a generation (thesis 4.6)."""

    def __init__(self, objective: Objective, settings: MultiPbilSettings, n_models: int) -> None:
        self.objective, self.settings = objective, settings
        self.record = np.full(n_models, -np.inf)
        self.idle = np.zeros(n_models, dtype=int)
        self.explained = np.zeros(n_models)

    def judge(
        self, ids: Ints, p: Floats, draw: _Draw, known: int
    ) -> tuple[Floats, tuple[Ending, ...]]:
        """`known` is the number of optima that were found before this generation."""
        objective, settings = self.objective, self.settings
        self.idle[ids] = np.where(draw.best_fitness > self.record[ids], 0, self.idle[ids] + 1)
        self.record[ids] = np.maximum(self.record[ids], draw.best_fitness)
        scores, nearest = self._scores(ids, p, draw)
        succeeded = objective.is_optimal(draw.best_fitness)
        eliminated = scores > settings.elimination_threshold
        stalled = (self.idle[ids] >= settings.patience) & (objective.optimum is None)

        endings, claimed = [], set(range(known))
        for row in np.flatnonzero(succeeded | eliminated | stalled):
            model = int(ids[row])
            if succeeded[row]:
                index = objective.row_of(draw.best[row])
                reason = "known_optimum" if index in claimed else "new_optimum"
                endings.append(Ending(model, "success", reason, index))
                claimed.add(index or 0)
            elif eliminated[row]:
                why = settings.elimination, int(nearest[row]), float(scores[row])
                endings.append(Ending(model, "eliminated", *why))
            else:
                endings.append(Ending(model, "stalled", "no_progress"))
        return scores, tuple(endings)

    def _scores(self, ids: Ints, p: Floats, draw: _Draw) -> tuple[Floats, Ints]:
        """Each model's highest elimination score, and the found optimum that gives it."""
        rule, found = self.settings.elimination, self.objective.found
        # Without a known optimum, the best strings so far may be only part of the way up.
        if rule == "none" or self.objective.optimum is None or not len(found):
            return np.zeros(len(p)), np.zeros(len(p), dtype=int)
        table = elimination_scores("proximity" if rule == "explained" else rule, p, found)
        scores = table.max(axis=1)
        if rule == "explained":  # twice running, since one generation can be luck
            scores = np.minimum(draw.explained, self.explained[ids])
            self.explained[ids] = draw.explained
        return scores, table.argmax(axis=1)
