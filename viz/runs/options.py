"""From the app's settings to the arguments of the engine's calls, within the app's limits."""

from dataclasses import asdict
from typing import Any

from mpbil.binary import multi_pbil_settings, sharing_ga_settings
from mpbil.continuous import minima_settings
from mpbil.errors import InputError
from viz.settings import KNOBS, Settings, in_group

Options = dict[str, Any]

MAX_BIT_EVALUATIONS = 5 * 10**10  # the thesis's largest: 500 × 500 × 200 × 1000 bits
MAX_COORDINATES = 400_000  # of all the points that one Harmony Search makes

# Small enough to read on a slide: about twenty models, done in some forty generations.
CLASSROOM_MULTI_PBIL = {
    "preset": "repaired",
    "population": 100,
    "first_population": "fair",
    "creation_factor": 60.0,
    "initial_blend": 0.5,
    "samples": 20,
    "elimination_threshold": 0.85,
}
CLASSROOM_GA = {"preset": "tuned", "population": 300, "generations": 60}
PAPER_SIZES = {  # The first two are the paper's own; five dimensions need a larger swarm.
    "cross_in_tray": {"memory_size": 100, "improvisations": 300},
    "parsopoulos": {"memory_size": 400, "improvisations": 500},
    "four_wells_5d": {"memory_size": 600, "improvisations": 1500},
}


def bit_count(settings: Settings) -> int:
    if settings.layout == "own":
        return len(settings.own_targets.partition("_")[0]) or settings.n_bits
    return settings.n_bits


def pbil_options(settings: Settings) -> Options:
    return _given(settings, "pbil")


def multi_pbil_options(settings: Settings) -> Options:
    given = _given(settings, "multi")
    preset = given.pop("preset")
    base = CLASSROOM_MULTI_PBIL if preset == "classroom" else {"preset": preset}
    known = asdict(multi_pbil_settings(bit_count(settings), **base))
    return {**base, **{name: value for name, value in given.items() if name in known}}


def check_multi_pbil_size(settings: Settings) -> None:
    n_bits = bit_count(settings)
    chosen = asdict(multi_pbil_settings(n_bits, **multi_pbil_options(settings)))
    models = min(chosen["population"], chosen.get("max_models", chosen["population"]))
    evaluations = models * chosen["samples"] * (chosen.get("generations") or 1)
    if settings.preset != "adaptive" and evaluations * n_bits > MAX_BIT_EVALUATIONS:
        raise InputError(
            "run_too_large",
            "These settings allow {evaluations} evaluations; at {n_bits} bits the app's limit is "
            "{limit}. Use fewer models, samples or generations, or run it in Python.",
            evaluations=evaluations,
            n_bits=n_bits,
            limit=MAX_BIT_EVALUATIONS // n_bits,
        )


def ga_options(settings: Settings) -> Options:
    given = _given(settings, "ga")
    preset = given.pop("preset")
    return {**(CLASSROOM_GA if preset == "classroom" else {"preset": preset}), **given}


def polish_options(settings: Settings) -> Options:
    given = _given(settings, "polish")
    if "first_step" in given:
        given["step"] = given.pop("first_step")
    if "pattern_moves" in given:
        given["pattern_moves"] = given["pattern_moves"] == "yes"
    return given


def clustering_options(settings: Settings) -> Options:
    given = _given(settings, "map", "kmeans")
    given["k"] = given.get("k") or None  # 0 asks the eigengap
    if centres := given.pop("centres").replace("_", " ").split():
        given |= {"init": tuple(int(index) for index in centres), "k": None}
    return {name: value for name, value in given.items() if value is not None}


def minima_options(settings: Settings) -> Options:
    given = _given(settings, "swarm") | clustering_options(settings) | polish_options(settings)
    preset = given.pop("method")
    known = asdict(minima_settings(preset))
    sizes = PAPER_SIZES.get(settings.function, {}) if preset == "paper" else {}
    options = {"preset": preset, **sizes, **{name: given[name] for name in given if name in known}}
    if preset == "paper" and settings.stop:
        planned = options.get("improvisations", known["improvisations"])
        options["improvisations"] = min(settings.stop, planned)
    return options


def check_swarm_size(settings: Settings, dims: int) -> None:
    points = resolved(settings, "memory_size") + (resolved(settings, "improvisations") or 0)
    if points * dims > MAX_COORDINATES:
        raise InputError(
            "swarm_too_large",
            "The memory and the improvisations make {points} points; in {dims} dimensions the "
            "app's limit is {limit}. Lower either, or run it in Python.",
            points=points,
            dims=dims,
            limit=MAX_COORDINATES // dims,
        )


def resolved(settings: Settings, key: str) -> Any:
    """The value that a knob has in effect, or None if the chosen preset has no such knob."""
    value, group = getattr(settings, key), KNOBS[key].group
    if getattr(Settings, key) is not None:
        return value
    if group == "multi":
        base = multi_pbil_options(Settings(preset=settings.preset))
        preset = asdict(multi_pbil_settings(bit_count(settings), **base))
    elif group == "ga":
        base = ga_options(Settings(ga_preset=settings.ga_preset))
        preset = asdict(sharing_ga_settings(bit_count(settings), **base))
    else:
        preset = _continuous_preset(settings)
    name = _engine_name(key)
    if name not in preset:
        return None
    usual = preset[name]
    is_number = not KNOBS[key].options and usual is not None
    return value if value is not None else min(usual, KNOBS[key].high) if is_number else usual


def _continuous_preset(settings: Settings) -> Options:
    cloud = settings.points != "swarm"
    base = Settings(function=settings.function, method="paper" if cloud else settings.method)
    preset = asdict(minima_settings(**minima_options(base)))
    if "pattern_moves" in preset:
        preset["first_step"] = preset["step"]
        preset["pattern_moves"] = "yes" if preset["pattern_moves"] else "no"
    if "k" in preset:
        preset["k"] = 0
    if cloud:  # Six points are five units across, and σ = 1 suits hand sums; 0 is self-tuning.
        preset["kernel_width"] = 0.2 if settings.points == "six" else 0.0
    return preset


def _given(settings: Settings, *groups: str) -> Options:
    values = {_engine_name(key): getattr(settings, key) for key in in_group(*groups)}
    return {name: value for name, value in values.items() if value is not None}


def _engine_name(key: str) -> str:
    return key.removeprefix("pbil_").removeprefix("ga_")
