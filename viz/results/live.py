"""Experiments that a visitor asks for: run in their own thread, within the app's limits."""

import math
import re
import time
from collections.abc import Generator, Iterator
from copy import replace
from itertools import takewhile

from mpbil.errors import InputError
from mpbil.experiments import Row, Trial, sweep
from mpbil.experiments.measure import trial_steps
from mpbil.experiments.plans import repeated
from viz.knobs.binary import check_multi_pbil_size
from viz.knobs.searches import check_swarm_size
from viz.results.reopen import STAGE_OF, trial_of
from viz.runs.cache import shared, watch
from viz.runs.landscape import landscape_of
from viz.settings import KNOBS, Settings

MAX_VALUES = 12
MAX_EXPECTED_SECONDS = 300  # admits three runs of the thesis's largest cell
MAX_SECONDS = 900  # of CPU: the estimate cannot tell which settings never converge
_TURN_SECONDS = 3
_SIZES = ("population", "samples", "generations", "memory_size", "improvisations")


def live_rows(trials: list[Trial]) -> list[Row]:
    seconds = [_expected_seconds(trial) for trial in trials]
    if sum(seconds) > MAX_EXPECTED_SECONDS:
        raise InputError(
            "experiment_too_large",
            "These {count} runs would take about {minutes} minutes, and the app's limit is "
            "{limit}. Use fewer or smaller runs, or the command mpbil reproduce.",
            count=len(trials),
            minutes=math.ceil(sum(seconds) / 60),
            limit=MAX_EXPECTED_SECONDS // 60,
        )
    return _run(trials, seconds)


@shared
def _run(trials: list[Trial], seconds: list[float]) -> list[Row]:
    """In turns, so that other visitors' long runs do not queue behind a whole experiment."""
    rows: list[Row] = []
    shares = _shares_done(trials, seconds, rows)
    for _ in range(MAX_SECONDS // _TURN_SECONDS):
        watch(_one_turn(shares), lambda share: None, lambda share: share)
        if len(rows) == len(trials):
            return rows
    raise InputError(
        "experiment_too_slow",
        "These runs passed the app's limit of {minutes} minutes. Use fewer or smaller runs, or "
        "the command mpbil reproduce.",
        minutes=MAX_SECONDS // 60,
    )


def _one_turn(shares: Iterator[float]) -> Generator[float]:
    ends = time.thread_time() + _TURN_SECONDS
    yield from takewhile(lambda _: time.thread_time() < ends, shares)


def _shares_done(trials: list[Trial], seconds: list[float], rows: list[Row]) -> Iterator[float]:
    """Add each trial's row to `rows`, and yield the share of the work done after every step."""
    behind, total = 0.0, sum(seconds)
    for trial, expected in zip(trials, seconds, strict=True):
        steps, started = trial_steps(trial), time.thread_time()
        try:
            while True:
                next(steps)
                part = math.tanh((time.thread_time() - started) / expected)
                yield (behind + part * expected) / total
        except StopIteration as end:
            rows.append(end.value)
            behind += expected


def _expected_seconds(trial: Trial) -> float:
    """The preset's usual time, scaled by each size that the options change."""
    chosen, usual = trial.settings(), trial.preset()
    ratios = [chosen[name] / usual[name] for name in _SIZES if usual.get(name) and chosen[name]]
    return trial.rough_seconds * math.prod(ratios)


def swept_optimiser(settings: Settings) -> str:
    group = KNOBS[settings.swept].group
    return next(optimiser for optimiser, (*_, groups) in STAGE_OF.items() if group in groups)


def sweep_trials(settings: Settings) -> list[Trial]:
    """The visitor's own run, with each value of the swept knob, on the seeds from theirs up."""
    optimiser, values = swept_optimiser(settings), _swept_values(settings)
    base = trial_of(settings, optimiser)
    for value in values:
        turned = replace(settings, stop=0, **{settings.swept: value})
        if optimiser == "multi_pbil":
            check_multi_pbil_size(turned)
        elif optimiser == "find_minima":
            check_swarm_size(turned, landscape_of(turned).dims)
    name = str(KNOBS[settings.swept].engine_name)
    return sweep(repeated([base], settings.sweep_runs), name, values)


def _swept_values(settings: Settings) -> list[float]:
    """Spaces, semicolons or underscores part the numbers. A comma inside one is a decimal sign."""
    knob, name = KNOBS[settings.swept], f"sweep_{settings.swept}"
    words = [word.rstrip(",") for word in re.findall(r"[^\s;_]+", getattr(settings, name))]
    values = {knob.parse(word.replace(",", ".")) for word in words if word}
    if None in values or not 2 <= len(values) <= MAX_VALUES:
        raise InputError(
            "sweep_values",
            "{name} must be 2 to {most} different numbers from {low} to {high}, with spaces "
            "between them and none inside.",
            name=name,
            most=MAX_VALUES,
            low=vars(knob.allowed)["low"],
            high=vars(knob.allowed)["high"],
        )
    return sorted(values)
