"""Run many trials through joblib, saving each row as it finishes."""

import os
import threading
from collections.abc import Callable, Iterable
from functools import cache
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path

lazy from joblib import Parallel, delayed

from mpbil.errors import InputError, check_whole
from mpbil.experiments import store
from mpbil.experiments.measure import run_trial
from mpbil.experiments.rows import Row
from mpbil.experiments.trials import Trial

MAX_WORKERS = 1024


def run_experiment(
    trials: Iterable[Trial],
    folder: str | os.PathLike[str] | None = None,
    *,
    workers: int | None = None,
    progress: Callable[[list[Row]], object] = lambda rows: None,
) -> list[Row]:
    """A row for each distinct trial, in their order, whatever the number of workers.

    It uses every core, or under `joblib.parallel_config(backend="dask")` the whole cluster. With a
    `folder`, rows are saved there as they finish, and those already there are not run again.
    `progress` gets the saved rows before any run starts, and then each new row.

    >>> from mpbil.experiments import grid
    >>> trials = grid("adaptive", n_bits=32, n_targets=4, min_distance=8, runs=2)
    >>> [row.found for row in run_experiment(trials, workers=1)]
    [4, 4]
    """
    wanted = dict.fromkeys(trials)
    n_jobs = check_experiment(wanted, workers)
    done = {} if folder is None else _resume(Path(folder), wanted)
    progress(list(done.values()))

    # Seed by seed, so that an experiment that is cut short has covered its grid evenly.
    left = sorted((trial for trial in wanted if trial not in done), key=lambda trial: trial.seed)
    if left:
        tied = {"initializer": _end_with_caller, "initargs": _lifeline()[:1]}
        parallel = Parallel(n_jobs, return_as="generator_unordered", batch_size=1, **tied)
        for row in parallel(delayed(run_trial)(trial) for trial in left):
            if folder is not None:
                store.append(Path(folder), row)
            done[row.trial] = row
            progress([row])
    return [done[trial] for trial in wanted]


@cache
def _lifeline() -> tuple[Connection, Connection]:
    """A pipe whose writing end only this process holds. It closes however the process ends."""
    return Pipe(duplex=False)


def _end_with_caller(lifeline: Connection) -> None:
    def watch() -> None:
        wait([lifeline])
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def check_experiment(trials: Iterable[Trial], workers: int | None) -> int:
    """Refuse bad settings before any run starts. Returns the workers as joblib counts them."""
    for trial in dict.fromkeys(trial.unseeded for trial in trials):
        trial.settings()
    return -1 if workers is None else check_whole("workers", workers, 1, MAX_WORKERS)


def _resume(folder: Path, wanted: dict[Trial, None]) -> dict[Trial, Row]:
    """Nothing is written until every file has been found to belong to this experiment."""
    for name in {n for trial in wanted for n, value in trial.options.items() if callable(value)}:
        raise InputError(
            "unsaved_rule",
            "{name} is a function, which saved rows cannot hold. Run it without a folder.",
            name=name,
        )
    methods = dict.fromkeys(trial.method for trial in wanted)
    saved = {method: store.check_resumable(folder, method, wanted) for method in methods}
    done = {row.trial: row for rows in saved.values() for row in rows}
    unfinished = dict.fromkeys(trial.method for trial in wanted if trial not in done)
    for method in unfinished:
        # Equal settings do not prove an equal algorithm; repeating a saved run does.
        quickest = min(saved[method], key=lambda row: row.seconds, default=None)
        if quickest and run_trial(quickest.trial) != quickest:
            raise store.other_engine(store.rows_file(folder, method))
    for method in unfinished:
        store.prepare(folder, method)
    return done
