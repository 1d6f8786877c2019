"""Our binary algorithms as one would write them in plain numpy, or on DEAP.

Each takes the targets and our settings, and returns the number of evaluations that it made.
Where there is a choice the peer gets the faster one: fitness and sharing are matrix products.
"""

import array
import random
from collections.abc import Callable
from typing import Any

import numpy as np
from deap import algorithms, base, creator, tools

from mpbil.binary import GaSettings, MultiPbilSettings, PbilSettings
from mpbil.core import Bits, Floats

creator.create("Maximum", base.Fitness, weights=(1.0,))
creator.create("Individual", array.array, typecode="b", fitness=creator.Maximum)


def matcher(targets: Bits) -> Callable[[Floats], Any]:
    """The matches of float strings with each target, by one matrix product."""
    signs, zeros = np.ascontiguousarray(2.0 * targets.T - 1), (~targets).sum(axis=1).astype(float)
    return lambda strings: strings @ signs + zeros


def textbook_multi_pbil(targets: Bits, settings: MultiPbilSettings, at_once: int) -> int:
    """Float64 draws and a matrix product, for `at_once` models at a time."""
    rng, n_bits, matches = np.random.default_rng(0), targets.shape[1], matcher(targets)
    density = rng.random((settings.population, 1))
    population = (rng.random((settings.population, n_bits)) < density).astype(float)
    population = population[np.argsort(-matches(population).max(axis=1))]
    founders = population[:1]
    for string in population[1:]:
        if 100 * (founders == string).mean(axis=1).max() < settings.creation_factor:
            founders = np.vstack([founders, string])
    blend, rate, shift = settings.initial_blend, settings.learning_rate, settings.mutation_shift
    p = (1 - blend) * founders + blend * population[: len(population) // 2].mean(axis=0)
    found, nfev = np.zeros((0, n_bits), dtype=bool), len(population)
    for _ in range(settings.generations):
        winners, best = np.empty_like(p), np.empty(len(p))
        for start in range(0, len(p), at_once):
            part, count = slice(start, start + at_once), min(at_once, len(p) - start)
            draws = rng.random((count, settings.samples, n_bits))
            samples = (draws < p[part, None]).astype(float)
            fitness = matches(samples.reshape(-1, n_bits)).max(axis=1).reshape(count, -1)
            winner = np.arange(count), fitness.argmax(axis=1)
            winners[part], best[part] = samples[winner], fitness[winner]
        nfev += len(p) * settings.samples
        p = (1 - rate) * p + rate * winners
        mutated = rng.random(p.shape) < settings.mutation_probability
        p[mutated] = (1 - shift) * p[mutated] + shift * rng.integers(2, size=mutated.sum())
        if (succeeded := best == n_bits).any():
            found = np.unique(np.vstack([found, winners[succeeded] == 1]), axis=0)
        proximity = matcher(found)(p).max(axis=1, initial=0) / n_bits
        p = p[~succeeded & (proximity <= settings.elimination_threshold)]
        if not len(p):
            break
    return nfev


def _toolbox(targets: Bits) -> Any:
    matches, toolbox = matcher(targets), base.Toolbox()
    toolbox.register("evaluate", lambda one: (matches(np.frombuffer(one, np.int8) * 1.0).max(),))
    random.seed(0)
    return toolbox


def deap_pbil(targets: Bits, settings: PbilSettings) -> int:
    """PBIL through DEAP's generate-and-update loop."""
    toolbox, p = _toolbox(targets), [0.5] * targets.shape[1]
    rate, shift = settings.learning_rate, settings.mutation_shift

    def generate() -> list[Any]:
        draw = random.random
        return [creator.Individual([draw() < q for q in p]) for _ in range(settings.samples)]

    def update(samples: list[Any]) -> None:
        for position, bit in enumerate(tools.selBest(samples, 1)[0]):
            p[position] = (1 - rate) * p[position] + rate * bit
            if random.random() < settings.mutation_probability:
                p[position] = (1 - shift) * p[position] + shift * random.getrandbits(1)

    toolbox.register("generate", generate)
    toolbox.register("update", update)
    algorithms.eaGenerateUpdate(toolbox, settings.generations, verbose=False)
    return settings.samples * settings.generations


def deap_sharing_ga(targets: Bits, settings: GaSettings) -> int:
    """Table 5 with DEAP's roulette, crossovers and mutation. DEAP has no sharing of its own."""
    toolbox, n_bits = _toolbox(targets), targets.shape[1]
    crossovers = [tools.cxOnePoint, tools.cxTwoPoint] + 2 * [
        lambda a, b: tools.cxUniform(a, b, 0.5)
    ]
    toolbox.register("mate", lambda first, second: random.choice(crossovers)(first, second))
    toolbox.register("mutate", tools.mutFlipBit, indpb=settings.flip_probability)
    population = [
        creator.Individual(random.choices((0, 1), k=n_bits)) for _ in range(settings.population)
    ]
    for _ in range(settings.generations):
        signs = 2 * np.array(population, dtype=np.float32) - 1
        distances = (n_bits - signs @ signs.T) / (2 * n_bits)
        counts = np.maximum(0, 1 - distances / settings.sigma).sum(axis=1)
        for individual, count in zip(population, counts, strict=True):
            individual.fitness.values = (float(toolbox.evaluate(individual)[0] / count),)
        parents = tools.selRoulette(population, len(population))
        population = algorithms.varAnd(
            parents, toolbox, settings.crossover_probability, settings.mutation_probability
        )
    return settings.population * settings.generations
