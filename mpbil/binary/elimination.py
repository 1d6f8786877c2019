"""When a model ends (thesis 4.6, 5.3): it succeeds, heads for a found optimum, or stalls."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from mpbil.binary._support.kernels import overlap
from mpbil.binary._support.objective import Objective
from mpbil.binary.sampling import Draw
from mpbil.binary.settings import MultiPbilSettings
from mpbil.binary.steps import Ending
from mpbil.core import Bits, Floats, Ints
from mpbil.errors import check_choice
from mpbil.rules import apply_rule


class Referee:
    """Decides the state of each model after a generation."""

    def __init__(self, objective: Objective, settings: MultiPbilSettings, n_models: int) -> None:
        self.objective, self.settings = objective, settings
        self.rule_name = "own" if callable(settings.elimination) else settings.elimination
        self.searching = np.ones(n_models, dtype=bool)
        self.record = np.full(n_models, -np.inf)
        self.idle = np.zeros(n_models, dtype=int)
        self.explained = np.zeros(n_models)

    def judge(self, models: Ints, p: Floats, draw: Draw) -> tuple[Floats, tuple[Ending, ...]]:
        scores, nearest = self._highest_scores(models, p, draw)  # line: score
        succeeded = self.objective.is_optimal(draw.best_fitness)
        too_near = scores > self.settings.elimination_threshold
        stalled = self._stalled(models, draw.best_fitness)

        endings, claimed = [], set(range(draw.known))
        for row in (succeeded | too_near | stalled).nonzero()[0]:
            model = int(models[row])
            self.searching[model] = False
            if succeeded[row]:  # line: success
                optimum = self.objective.row_of(draw.best[row])
                reason = "known_optimum" if optimum in claimed else "new_optimum"
                endings.append(Ending(model, "success", reason, optimum))
                claimed.add(optimum or 0)
            elif too_near[row]:  # line: threshold
                why = self.rule_name, int(nearest[row]), float(scores[row])
                endings.append(Ending(model, "eliminated", *why))  # line: eliminate
            else:
                endings.append(Ending(model, "stalled", "no_progress"))
        if endings:
            self.objective.arrive(draw.best[succeeded | stalled])
        return scores, tuple(endings)

    def _highest_scores(self, models: Ints, p: Floats, draw: Draw) -> tuple[Floats, Ints]:
        """Each model's highest elimination score, and the found optimum that gives it."""
        rule, found = self.settings.elimination, self.objective.found
        # Without a known optimum, the best strings so far may be only part of the way up.
        if rule == "none" or self.objective.optimum is None or not len(found):
            return np.zeros(len(p)), np.zeros(len(p), dtype=int)
        if callable(rule):
            calls = (partial(rule, vector.copy(), found.astype(float)) for vector in p)
            table = np.array([apply_rule("elimination", call, (len(found),)) for call in calls])
        else:
            table = elimination_scores("proximity" if rule == "explained" else rule, p, found)
        scores = table.max(axis=1)
        if rule == "explained":  # twice running, since one generation can be luck
            scores = np.minimum(draw.explained, self.explained[models])
            self.explained[models] = draw.explained
        return scores, table.argmax(axis=1)

    def _stalled(self, models: Ints, best_fitness: Floats) -> Bits:
        """With no optimum to reach, a model ends when its record has stood for long enough."""
        self.idle[models] = np.where(best_fitness > self.record[models], 0, self.idle[models] + 1)
        self.record[models] = np.maximum(self.record[models], best_fitness)
        return (self.idle[models] >= self.settings.patience) & (self.objective.optimum is None)


def elimination_scores(rule: str, p: ArrayLike, found: ArrayLike) -> Floats:
    """The score of each model (rows) against each found optimum t (columns).

    proximity: 1 − mean|p − t|. euclidean: 1 − ‖p − t‖/√L. sum_ratio: Σp/Σt, with Σt at least 1.

    >>> elimination_scores("proximity", [1, 1, 0, 0], [[1, 1, 0, 0], [0, 0, 1, 1]])
    array([[1., 0.]])
    >>> elimination_scores("sum_ratio", [1, 1, 0, 0], [[1, 1, 0, 0], [0, 0, 1, 1]])
    array([[1., 1.]])
    """
    check_choice("rule", rule, ("proximity", "euclidean", "sum_ratio"))
    models = np.atleast_2d(np.asarray(p, dtype=float))
    optima = np.atleast_2d(np.asarray(found, dtype=bool))
    n_bits, ones = models.shape[1], optima.sum(axis=1)
    if rule == "sum_ratio":
        scores = models.sum(axis=1, keepdims=True) / np.maximum(ones, 1)
    elif rule == "proximity":  # t is 0 or 1, so |p − t| = p + t − 2pt
        apart = models.sum(axis=1, keepdims=True) + ones - 2 * overlap(models, optima)
        scores = 1 - apart / n_bits
    else:
        apart = (models**2).sum(axis=1, keepdims=True) + ones - 2 * overlap(models, optima)
        scores = 1 - np.sqrt(np.maximum(apart, 0) / n_bits)
    return np.asarray(scores)
