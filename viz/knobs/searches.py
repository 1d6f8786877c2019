"""Harmony Search and Hooke-Jeeves, and the whole pipeline's call."""

from mpbil.continuous import HarmonySettings, HookeJeevesSettings, minima_settings
from mpbil.errors import InputError
from mpbil.settings import Whole
from viz.knob import NUMBERS, Knob, Typed, engine_knobs, pick
from viz.knobs.clustering import clustering_options
from viz.knobs.function import on_swarm
from viz.limits import MAX_CLICKS, MAX_POINTS
lazy from viz.settings import Options, Settings

MAX_IMPROVISATIONS = 20_000
MAX_COORDINATES = 400_000  # of all the points that one Harmony Search makes
PAPER_SIZES = {  # The first two are the paper's own; five dimensions need a larger swarm.
    "cross_in_tray": {"memory_size": 100, "improvisations": 300},
    "parsopoulos": {"memory_size": 400, "improvisations": 500},
    "four_wells_5d": {"memory_size": 600, "improvisations": 1500},
}


def swarm_options(settings: Settings) -> Options:
    return PAPER_SIZES.get(settings.function, {}) | settings.for_engine("swarm")


def paper_options(settings: Settings) -> Options:
    later = clustering_options(settings) | settings.for_engine("polish")
    options = {"preset": "paper", **swarm_options(settings), **later}
    if early := handed_on_early(settings):
        options["improvisations"] = early
    return options


def minima_options(settings: Settings) -> Options:
    return paper_options(settings) if settings.method == "paper" else {"preset": settings.method}


def handed_on_early(settings: Settings) -> int:
    """The improvisations after which the later stages take the swarm; 0 if they wait for all."""
    return int(settings.stop) if settings.stop < settings.resolved("improvisations") else 0


def check_swarm_size(settings: Settings, dims: int) -> None:
    points = sum(settings.resolved(key) for key in ("memory_size", "improvisations"))
    if points * dims > MAX_COORDINATES:
        raise InputError(
            "swarm_too_large",
            "The memory and the improvisations make {points} points; in {dims} dimensions the "
            "app's limit is {limit}. Lower either, or run it in Python.",
            points=points,
            dims=dims,
            limit=MAX_COORDINATES // dims,
        )


def _preset(settings: Settings) -> object:
    return minima_settings("paper", **PAPER_SIZES.get(settings.function, {}))


def _searching(settings: Settings) -> bool:
    return on_swarm(settings) and settings.view != "landscape"


def _swarming(settings: Settings) -> bool:
    return _searching(settings) and settings.method == "paper"


_NEW_SWARM = ("function", "swarm")
KNOBS = (
    pick("view", "landscape", "swarm", "landscape"),
    Knob(
        "starts",
        "landscape",
        Typed(30 * MAX_CLICKS, NUMBERS),
        "",
        applies=lambda chosen: chosen.view == "landscape",
        stale_after=("function",),
    ),
    pick("method", "swarm", "paper", "adaptive", applies=_searching),
    *engine_knobs(
        HarmonySettings,
        "swarm",
        _preset,
        limits={"memory_size": (2, MAX_POINTS), "improvisations": (0, MAX_IMPROVISATIONS)},
        applies=_swarming,
    ),
    Knob(
        "stop",
        "stop",
        Whole(0, MAX_IMPROVISATIONS),
        0,
        applies=_swarming,
        stale_after=_NEW_SWARM,
    ),
    *engine_knobs(
        HookeJeevesSettings,
        "polish",
        _preset,
        keys={"step": "first_step"},
        limits={"step": (0.005, 1), "tolerance": (1e-15, 0.1)},
        applies=_swarming,
    ),
    Knob("search", "search", Whole(1, 100_000), 1, applies=_swarming, stale_after=_NEW_SWARM),
)
