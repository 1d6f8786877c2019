"""A student's rule beside the original, on the same seeds.

The module of a scene that offers a rule has `trial(settings)`: the figures of one run, named as in
`facts.toml`. The first of them decides who wins a seed, and more of it is better.
"""

from collections.abc import Generator, Mapping
from copy import replace
from dataclasses import dataclass
from importlib import import_module

import numpy as np
lazy from scipy.stats import binomtest

from mpbil.errors import InputError
from viz.runs.cache import shared, watch
from viz.settings import KNOBS, Settings

SEEDS = 20
type Figures = Mapping[str, float]


@dataclass(frozen=True)
class PairedTrial:
    seed: int
    original: Figures
    own: Figures | None  # None where the rule broke


@dataclass(frozen=True)
class SignTest:
    wins: int
    ties: int
    losses: int  # a run that broke is one
    broken: int
    chance: float  # of so uneven a split if the rules were equally good: the sign test


@shared
def pair(scene: str, key: str, settings: Settings) -> PairedTrial:
    trial = import_module(f"viz.scenes.{scene}").trial
    original = trial(replace(settings, **{key: None}))
    try:
        return PairedTrial(settings.seed, original, trial(settings))
    except InputError:
        return PairedTrial(settings.seed, original, None)


@shared
def pairs(scene: str, key: str, settings: Settings) -> list[PairedTrial]:
    """On this run's seed and those that follow it."""

    def run() -> Generator[int, None, list[PairedTrial]]:
        done = []
        for offset in range(SEEDS):
            seed = settings.seed + offset
            seed = seed if KNOBS["seed"].parse(str(seed)) is not None else offset
            done.append(pair(scene, key, settings.with_seed(seed)))
            yield len(done)
        return done

    return watch(run(), lambda _: None, lambda count: count / SEEDS)


def verdict(done: list[PairedTrial]) -> SignTest:
    figure = next(iter(done[0].original))
    signs = [np.sign(each.own[figure] - each.original[figure]) if each.own else -1 for each in done]
    wins, losses = signs.count(1), signs.count(-1)
    chance = float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0
    return SignTest(wins, signs.count(0), losses, sum(not each.own for each in done), chance)


def mean_of(runs: list[Figures | None], figure: str) -> float | None:
    values = [run[figure] for run in runs if run]
    return float(np.mean(values)) if values else None
