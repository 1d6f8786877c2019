"""From a trial to the app's settings, so that its run plays, and from the settings to a trial."""

from collections.abc import Iterable
from copy import replace
from typing import Any
from urllib.parse import urlencode

from mpbil.errors import InputError
from mpbil.experiments import METHODS, Cell, Row, Trial, to_csv
from viz.knobs.binary import ga_options, multi_pbil_options
from viz.knobs.searches import minima_options
from viz.links import Link, write_link
from viz.settings import Settings, read_settings

PAGES = {
    "multi_pbil": "evolution",
    "sharing_ga": "sharing_ga",
    "hill_climb": "sharing_ga",  # it has no page of its own, but runs in that one's race
    "find_minima": "pipeline",
}
_METHOD = {(method.optimiser, method.preset): name for name, method in METHODS.items()}


def settings_of(trial: Trial) -> Settings | None:
    """None if the trial has a size or an option that the app has no knob for."""
    knobs = {"seed": trial.seed, **_problem_knobs(trial), **_method_knobs(trial)}
    settings, dropped = read_settings({key: str(knobs[key]) for key in knobs}, Settings())
    return None if dropped else settings


def address_of(trial: Trial, lang: str | None = None) -> str | None:
    """Relative to the app's own."""
    if (settings := settings_of(trial)) is None:
        return None
    return f"{PAGES[trial.optimiser]}?{urlencode(write_link(Link(settings, lang)))}"


def runs_csv(rows: Iterable[Row]) -> str:
    return to_csv({**row.record(), "link": address_of(row.trial)} for row in rows)


def _problem_knobs(trial: Trial) -> dict[str, Any]:
    return vars(trial.problem) if isinstance(trial.problem, Cell) else {"function": trial.problem}


def _method_knobs(trial: Trial) -> dict[str, Any]:
    options = trial.keywords
    if trial.optimiser == "multi_pbil":
        return options
    if trial.optimiser == "sharing_ga":
        return {f"ga_{name}": value for name, value in options.items()}
    if trial.optimiser == "hill_climb":  # the race lasts as long as the GA, so take the longest
        return {"ga_preset": "tuned", "preset": "adaptive"}
    if options["preset"] == "paper":  # the app has sizes of its own for some functions
        options |= {name: trial.settings()[name] for name in ("memory_size", "improvisations")}
    if "k" in options:
        options["k"] = options["k"] or 0
    if "pattern_moves" in options:
        options["pattern_moves"] = "yes" if options["pattern_moves"] else "no"
    renamed = {"preset": "method", "step": "first_step"}
    return {renamed.get(name, name): value for name, value in options.items()}


def trial_of(settings: Settings, optimiser: str) -> Trial:
    """The run that these settings give on that optimiser's page."""
    problem: Cell | str
    if (settings.function if optimiser == "find_minima" else settings.layout) == "own":
        raise InputError(
            "sweep_own_problem",
            "A sweep scores runs on simulated targets or a built-in function. Choose one of those.",
        )
    if optimiser == "find_minima":
        # Knobs turned for one swarm, or for a cloud of points, mean nothing for other swarms.
        kept = settings if settings.points == "swarm" else settings.only("function", "swarm")
        problem, options = settings.function, minima_options(replace(kept, stop=0, centres=""))
    else:
        problem = Cell(settings.n_bits, settings.n_targets, settings.min_distance, settings.layout)
        options = (multi_pbil_options if optimiser == "multi_pbil" else ga_options)(settings)
    return Trial(_METHOD[optimiser, options.pop("preset")], problem, settings.seed, options)
