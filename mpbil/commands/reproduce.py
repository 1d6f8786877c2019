"""`mpbil reproduce`: run an experiment, and write its rows, tables and figures."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from tqdm import tqdm
lazy from distributed import Client
lazy from joblib import parallel_config

from mpbil.binary import LAYOUTS
from mpbil.commands.app import app_folder
from mpbil.commands.search import add_set_option, number
from mpbil.continuous import FUNCTIONS
from mpbil.errors import InputError, check_whole
from mpbil.experiments import METHODS, Row, Trial, grid, paper_runs, run_experiment, subsets
from mpbil.experiments.runner import check_experiment
from mpbil.experiments.store import read_rows, rows_file
from mpbil.experiments.trials import BINARY_METHODS, MINIMA_METHODS, Options
lazy from viz.results.report import write_report

# Each option, with its keyword in `grid` or `paper_runs`.
_SIZES = {"bits": "n_bits", "targets": "n_targets", "distances": "min_distance"}
_LAYOUT = {"layout": "layout"}
_FUNCTIONS = {"functions": "functions"}
_CHANGES = {"runs": "runs", "seed": "seed", "set": "options"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("what to run").add_argument
    add("--subset", choices=("quick", "full", "shipped"), help="default: quick")
    add("--methods", nargs="+", choices=METHODS, metavar="M", help=f"of {', '.join(METHODS)}")
    add("--layout", choices=LAYOUTS, help="of the targets; default: spread")
    add_set_option(add)
    add("--runs", type=int, metavar="N", help="in full: 3 a cell (the thesis: 50), 30 a function")
    add("--seed", type=int, metavar="N", help="of the first run; default: 0")

    add = parser.add_argument_group("a part of the grid (implies --subset full)").add_argument
    add("--bits", nargs="+", type=int, metavar="L", help="default: 100 500 1000")
    add("--targets", nargs="+", type=int, metavar="N", help="default: 10 20 ... 100")
    add("--distances", nargs="+", type=int, metavar="D", help="default: 5 10 20 30 40 50")
    add("--functions", nargs="+", choices=FUNCTIONS, metavar="F", help="default: the paper's two")

    add = parser.add_argument_group("how").add_argument
    add("--out", type=Path, default=Path("mpbil-results"), help="default: %(default)s")
    add("--rows", type=Path, help="the folder where runs are saved; default: OUT/rows")
    add("--fresh", action="store_true", help="first discard the saved runs of these methods")
    add("--workers", type=int, metavar="N", help="default: one for each core")
    add("--dask", metavar="ADDRESS", help="run on the cluster of this Dask scheduler")
    add("--budget", type=number, default=100_000, metavar="N", help="to compare at; default: 1e5")
    add("--lang", choices=("en", "pt"), default="en", help="of tables and figures; default: en")


def run(args: argparse.Namespace) -> int:
    trials = list(dict.fromkeys(_trials(args)))
    budget = check_whole("--budget", args.budget, 1, 10**12)
    check_experiment(trials, args.workers)
    folder = args.rows or args.out / "rows"
    with _cluster(args.dask), _progress_bar(trials) as progress:
        args.out.mkdir(parents=True, exist_ok=True)
        for method in {trial.method for trial in trials if args.fresh}:
            rows_file(folder, method).unlink(missing_ok=True)
        run_experiment(trials, folder, workers=args.workers, progress=progress)

    sys.path.insert(0, str(app_folder()))
    rows = read_rows(folder)  # Earlier runs into this folder stay in its report.
    print(write_report(rows, args.out, args.lang, budget))
    print(f"Wrote the CSV files, tables and figures to {args.out}. Runs: {len(rows)}")
    return 0


def _trials(args: argparse.Namespace) -> list[Trial]:
    sizes, layout, functions, changes = (
        _given(args, options) for options in (_SIZES, _LAYOUT, _FUNCTIONS, _CHANGES)
    )
    subset = args.subset or ("full" if sizes or functions else "quick")
    methods = args.methods or [
        *(BINARY_METHODS if sizes or not functions else ()),
        *(MINIMA_METHODS if functions or not sizes else ()),
    ]
    binary = [method for method in methods if method in BINARY_METHODS]
    minima = [method for method in methods if method in MINIMA_METHODS]
    usable = {
        **dict.fromkeys(_SIZES, subset == "full" and binary),
        **dict.fromkeys(_LAYOUT, subset != "shipped" and binary),
        **dict.fromkeys(_FUNCTIONS, subset == "full" and minima),
        **dict.fromkeys(_CHANGES, subset != "shipped"),
    }
    for name in usable:
        if vars(args)[name] is not None and not usable[name]:
            raise InputError(
                "unused_option",
                "--{name} does not apply to the subset {subset} of {methods}. Leave it out.",
                name=name,
                subset=subset,
                methods=", ".join(methods),
            )
    if subset == "shipped":
        return [trial for trial in subsets.shipped() if trial.method in methods]
    if subset == "quick":
        return subsets.quick(methods, **layout, **changes)
    return grid(binary, **sizes, **layout, **changes) + paper_runs(minima, **functions, **changes)


def _given(args: argparse.Namespace, keywords: dict[str, str]) -> Options:
    return {keywords[name]: vars(args)[name] for name in keywords if vars(args)[name] is not None}


@contextmanager
def _cluster(address: str | None) -> Iterator[None]:
    if address is None:
        yield
        return
    try:
        client = Client(address)
    except (ImportError, ValueError) as error:
        raise InputError(
            "no_dask",
            "--dask needs the extra mpbil[dask], and a scheduler's address such as "
            "tcp://127.0.0.1:8786: {reason}",
            reason=error,
        ) from error
    with client, parallel_config(backend="dask"):
        yield


@contextmanager
def _progress_bar(trials: list[Trial]) -> Iterator[Callable[[list[Row]], None]]:
    """Each run weighs what it usually costs, so that the time left holds on a mixed grid."""
    bars: list[tqdm[Any]] = []
    done = 0

    def advance(rows: list[Row]) -> None:
        nonlocal done
        done += len(rows)
        work, count = sum(_weight(row.trial) for row in rows), f"{done} of {len(trials)} runs"
        if bars:
            bars[0].set_description_str(count, refresh=False)
            bars[0].update(work)
            return
        bar = tqdm(
            desc=count,
            total=sum(map(_weight, trials)),
            initial=work,  # saved runs do not count toward the rate
            bar_format="{percentage:3.0f}% |{bar}| {desc}, {elapsed} spent, {remaining} left",
            smoothing=0,
            miniters=1,
            mininterval=0.2 if sys.stderr.isatty() else 10,
        )
        bars.append(stack.enter_context(bar))

    try:
        with ExitStack() as stack:
            yield advance
    except KeyboardInterrupt:
        print("Finished runs are saved. To resume, repeat this without --fresh.", file=sys.stderr)
        raise


def _weight(trial: Trial) -> int:
    return 1 + round(1000 * trial.rough_seconds)
