"""From a trial to the app's settings, so that its run plays, and from the settings to a trial."""

from collections.abc import Iterable
from copy import replace
from urllib.parse import urlencode

from mpbil.binary import LAYOUTS
from mpbil.continuous import FUNCTIONS
from mpbil.errors import InputError
from mpbil.experiments import METHODS, Cell, Row, Trial, to_csv
from mpbil.problems.pictures import PICTURES
from viz.knobs.binary import ga_options, multi_pbil_options
from viz.knobs.searches import minima_options
from viz.links import Link, write_link
from viz.settings import KNOBS, Options, Settings, in_group, read_settings

# Each optimiser's page, the knob of its preset, and the groups that hold its other knobs.
STAGE_OF = frozendict(
    multi_pbil=("evolution", "preset", ("multi",)),
    sharing_ga=("sharing_ga", "ga_preset", ("ga",)),
    find_minima=("pipeline", "method", ("swarm", "map", "kmeans", "polish")),
)
# The hill climber has no page, but runs in the GA's race for as long as the GA does.
_RACE = frozendict(ga_view="race", ga_preset="tuned", rival="adaptive")
_METHOD = {(method.optimiser, method.preset): name for name, method in METHODS.items()}


def address_of(trial: Trial, lang: str | None = None) -> str | None:
    """Relative to the app's own. None if the app has no knob for a size or an option."""
    problem = (
        vars(trial.problem) if isinstance(trial.problem, Cell) else {"function": trial.problem}
    )
    if problem.get("layout") in PICTURES:
        problem = {"layout": problem["layout"]}
    page, method = _page_and_knobs(trial)
    knobs = {key: str(value) for key, value in {"seed": trial.seed, **problem, **method}.items()}
    settings, dropped = read_settings(knobs, Settings())
    return None if dropped else f"{page}?{urlencode(write_link(Link(settings, lang)))}"


def _page_and_knobs(trial: Trial) -> tuple[str, Options]:
    if trial.optimiser not in STAGE_OF:
        return "sharing_ga", dict(_RACE)
    page, preset_key, groups = STAGE_OF[trial.optimiser]
    keys = {KNOBS[key].engine_name: key for key in in_group(*groups)}
    options, preset = dict(trial.options), trial.preset()
    if trial.is_adaptive:  # Old rows may hold settings that the search has since lost.
        options = {name: value for name, value in options.items() if name in preset}
    elif page == "pipeline":  # The app has sizes of its own for some functions.
        options = {name: preset[name] for name in ("memory_size", "improvisations")} | options
    knobs = {preset_key: trial.keywords["preset"]}
    for name, value in options.items():
        written = ("no", "yes")[value] if isinstance(value, bool) else 0 if value is None else value
        knobs[keys.get(name, f"no {name}")] = written
    return page, knobs


def runs_csv(rows: Iterable[Row]) -> str:
    return to_csv({**row.record(), "link": address_of(row.trial)} for row in rows)


def trial_of(settings: Settings, optimiser: str) -> Trial:
    """The run that these settings give on that optimiser's page."""
    problem: Cell | str
    chosen = settings.resolved("function" if optimiser == "find_minima" else "layout")
    if chosen not in (*FUNCTIONS, *LAYOUTS, *PICTURES):
        raise InputError(
            "sweep_own_problem",
            "A sweep scores runs on pictures, simulated targets or a built-in function. Choose one "
            "of those.",
        )
    if optimiser == "find_minima":
        # Knobs turned for one swarm, or for a cloud of points, mean nothing for other swarms.
        kept = settings if settings.points == "swarm" else settings.only("function", "swarm")
        problem, options = chosen, minima_options(replace(kept, stop=0, centres=""))
    else:
        problem = Cell(*map(settings.resolved, ("n_bits", "n_targets", "min_distance", "layout")))
        options = (multi_pbil_options if optimiser == "multi_pbil" else ga_options)(settings)
    return Trial(_METHOD[optimiser, options.pop("preset")], problem, settings.seed, options)
