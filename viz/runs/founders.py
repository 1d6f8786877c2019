"""What Fc buys: the same number of models with it and without it, over many seeds."""

from dataclasses import dataclass, replace

import numpy as np

from mpbil.binary import Creation, Generation, MultiPbilSettings, multi_pbil_settings
from mpbil.binary._support.objective import Objective
from mpbil.binary.creation import create_models
from mpbil.binary.evolution import evolve_models
from mpbil.binary.operators import learn, update_rule
from mpbil.core import Bits, Floats, Ints
from viz.knobs.binary import multi_pbil_options
from viz.runs.bit_problem import BitProblem, problem_of, string_cost
from viz.runs.cache import shared, watch
from viz.settings import Settings

FACTORS = np.arange(30, 101, 2)
MOST_MODELS = 10
SEEDS = 60
_MOST_WORK = 4 * 10**8  # bits drawn
_TO_A_TARGET = 200  # generations


@dataclass(frozen=True)
class Arms:
    """By arm (with Fc, then without), seed and model: the target that it reached, or -1."""

    reached: Ints
    exists: Bits  # by seed and model: Fc may admit fewer

    @property
    def found(self) -> Ints:
        """By arm and seed."""
        return np.array([[len(set(row) - {-1}) for row in arm] for arm in self.reached.tolist()])


def is_affordable(settings: Settings, models: int) -> bool:
    generations = settings.resolved("generations")
    if problem_of(settings).by_matches:  # On any other fitness, a model may stick to the end.
        generations = min(_TO_A_TARGET, generations)
    strings = 2 * SEEDS * models * settings.resolved("samples") * generations
    return bool(strings * string_cost(settings) <= _MOST_WORK)


@shared
def with_and_without(settings: Settings, models: int) -> Arms:
    """Without Fc the fittest strings found the models. Nothing is eliminated, so that models are
    independent, and those of all the seeds can run as one batch."""
    problem = problem_of(settings)
    chosen = replace(_engine_settings(settings), max_models=models, elimination="none")
    rng = np.random.default_rng([settings.seed, SEEDS])
    creations = [create_models(_objective(problem), chosen, None, rng) for _ in range(SEEDS)]
    exists = np.arange(models) < np.array([[len(creation.p)] for creation in creations])
    p = [each.p for each in creations] + [_fittest(each, chosen) for each in creations]
    reached = np.full(2 * exists.sum(), -1)
    steps = evolve_models(np.concatenate(p), _objective(problem), chosen, update_rule(None), rng)

    def keep(step: Generation) -> None:
        for ending in step.endings:
            if ending.state == "success":
                reached[ending.model_id] = problem.targets.nearest(step.found[ending.optimum])

    watch(steps, keep, lambda step: 1 - len(step.model_ids) / len(reached))
    table = np.full((2, SEEDS, models), -1)
    table[:, exists] = reached.reshape(2, -1)
    return Arms(table, exists)


def _fittest(creation: Creation, settings: MultiPbilSettings) -> Floats:
    founders = creation.population[: len(creation.p)]
    return learn(founders, creation.better_half_mean, settings.initial_blend)


@shared
def models_by_factor(settings: Settings) -> list[int]:
    """How many founders each Fc would admit from this seed's population, with no cap."""
    problem, chosen = problem_of(settings), _engine_settings(settings)
    counts: list[int] = []
    for factor in FACTORS.tolist():
        if counts[-1:] == [chosen.population]:  # All are in already.
            counts.append(chosen.population)
        else:
            uncapped = replace(chosen, creation_factor=factor, max_models=chosen.population)
            rng = np.random.default_rng(settings.seed)
            counts.append(len(create_models(_objective(problem), uncapped, None, rng).p))
    return counts


def _engine_settings(settings: Settings) -> MultiPbilSettings:
    chosen = multi_pbil_settings(problem_of(settings).n_bits, **multi_pbil_options(settings))
    assert isinstance(chosen, MultiPbilSettings)
    return chosen


def _objective(problem: BitProblem) -> Objective:
    return Objective(problem.fitness, problem.n_bits, problem.optimum, None, planned=0)
