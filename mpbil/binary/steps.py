"""The facts that the binary algorithms yield, one step a generation.

Every step has `nfev`, the evaluations spent so far, and `found`, the optima found so far in order
of discovery, as bool (n, n_bits). When `optimum` is not given, `found` holds the strings that tie
for the best value yet, and starts afresh when that value is beaten. A fitness of NaN
shows as -inf. No array changes after it is yielded.
"""

from dataclasses import dataclass
from typing import Literal

from mpbil.core import Bits, Floats, Ints


@dataclass(frozen=True)
class PbilStep:
    """One generation of PBIL: sample, evaluate, select, learn, mutate."""

    generation: int  # from 1
    p_before: Floats  # (n_bits,)
    samples: Bits  # (samples, n_bits)
    fitness: Floats  # (samples,)
    winner: int  # a row of `samples`
    loser: int  # the worst of the same tournament
    p_learned: Floats
    p_mutated: Floats  # above `p_learned` where a position mutated toward 1, below it toward 0
    x: Bits  # the best string so far
    fun: float
    found: Bits
    nfev: int


@dataclass(frozen=True)
class Creation:
    """A population is ranked, and some of its strings found models."""

    population: Bits  # (strings, n_bits), in the order considered
    fitness: Floats  # (strings,)
    founded: Bits  # (strings,): which of them founded a model
    similarity: Floats  # (strings,): percent of bits equal to the founder `closest`; 0 if none
    closest: Ints  # (strings,): the row of the most similar earlier founder compared; -1 if none
    model_ids: Ints  # (models,), in the order of their founders; ids count from 0
    p: Floats  # (models, n_bits)
    better_half_mean: Floats  # (n_bits,)
    found: Bits
    nfev: int


@dataclass(frozen=True)
class Ending:
    """Why a model stopped. A model with no ending yet is *stable*.

    | state      | reason                                                      |
    |------------|-------------------------------------------------------------|
    | success    | new_optimum, known_optimum                                  |
    | eliminated | proximity, euclidean, sum_ratio, explained, own (a function) |
    | stalled    | no_progress                                                 |
    """

    model_id: int
    state: Literal["success", "eliminated", "stalled"]
    reason: str
    optimum: int | None = None  # the row of this step's `found` that is concerned
    score: float | None = None  # the elimination score that passed the threshold


@dataclass(frozen=True)
class Generation:
    """One generation of all the active models. Row i of each array is model `model_ids[i]`."""

    generation: int  # from 1
    model_ids: Ints  # (models,); when `maxfev` cuts the last generation short, those that ran
    p_before: Floats  # (models, n_bits)
    winners: Bits  # (models, n_bits)
    winner_fitness: Floats  # (models,)
    p_learned: Floats
    p_mutated: Floats
    scores: Floats  # (models,): the highest elimination score, or the share of samples explained
    endings: tuple[Ending, ...]  # the models that end with this generation
    found: Bits
    nfev: int


type MultiPbilStep = Creation | Generation


@dataclass(frozen=True)
class GaStep:
    """One generation of the sharing GA, and the choices that breed the next.

    Child i comes from rows `parents[i]` and `mates[i]`, and is row i of the next population.
    """

    generation: int  # from 1
    population: Bits  # (individuals, n_bits)
    fitness: Floats  # raw
    merit: Floats  # the F that is shared: the raw fitness, on a scale that is never negative
    niche_counts: Floats
    shared_fitness: Floats  # max(F) * (F / max(F)) ** beta / niche count
    parents: Ints
    mates: Ints
    crossed: Bits  # (individuals,): which pairs crossed over; the other children copy the parent
    found: Bits
    nfev: int


@dataclass(frozen=True)
class ClimbStep:
    """One round of the hill climber: a few climbs, from random strings to their ends."""

    generation: int  # the round, from 1
    starts: Bits  # (climbs, n_bits)
    ends: Bits
    fitness: Floats  # (climbs,): of `ends`
    found: Bits
    nfev: int


type BinaryStep = PbilStep | Creation | Generation | GaStep | ClimbStep
