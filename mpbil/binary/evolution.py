"""Multi-PBIL as the thesis has it (chapter 4): create the models once, then evolve them all."""

from collections.abc import Generator

import numpy as np
from numpy.typing import ArrayLike

from mpbil.binary._support.objective import Objective
from mpbil.binary.creation import create_models, read_starts
from mpbil.binary.elimination import Referee
from mpbil.binary.operators import Update, mutate, update_rule
from mpbil.binary.sampling import sample_and_select
from mpbil.binary.settings import MultiPbilSettings
from mpbil.binary.steps import Generation, MultiPbilStep
from mpbil.core import Floats, Result
from mpbil.rules import Rule


def evolve(
    objective: Objective,
    settings: MultiPbilSettings,
    rng: np.random.Generator,
    update: Rule | None = None,
    x0: ArrayLike | None = None,
) -> Generator[MultiPbilStep, None, Result]:
    # Checked outside the generator, so that bad input is refused at once.
    rule = update_rule(update)
    starts = read_starts(x0, objective.n_bits, "population", settings.population)

    def steps() -> Generator[MultiPbilStep, None, Result]:
        yield (creation := create_models(objective, settings, starts, rng))
        return (yield from evolve_models(creation.p, objective, settings, rule, rng))

    return steps()


def evolve_models(
    p: Floats,
    objective: Objective,
    settings: MultiPbilSettings,
    update: Update,
    rng: np.random.Generator,
) -> Generator[Generation, None, Result]:
    models = np.arange(len(p))  # line: start
    referee = Referee(objective, settings, len(models))
    mutation = settings.mutation_probability, settings.mutation_shift
    for generation in range(1, settings.generations + 1):  # line: repeat
        if stop := objective.halt(settings.samples):
            return objective.result(generation - 1, stop)
        affordable = objective.remaining // settings.samples
        cut_short, models, p = len(models) > affordable, models[:affordable], p[:affordable]

        draw = sample_and_select(objective, p, settings, rng)  # line: sample
        learned = update(p, draw.winners, draw.losers, settings.learning_rate)  # line: update
        mutated = mutate(learned, *mutation, rng)  # line: mutate
        scores, endings = referee.judge(models, mutated, draw)  # line: judge
        facts = p, draw.winners, draw.winner_fitness, learned, mutated, scores, endings
        yield Generation(generation, models, *facts, objective.found, objective.nfev)

        going_on = referee.searching[models]
        models, p = models[going_on], mutated[going_on]  # line: retire
        if not len(models):  # line: done
            return objective.result(generation, "maxfev" if cut_short else "models_ended")
    return objective.result(settings.generations, "generations", finished=False)
