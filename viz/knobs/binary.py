"""PBIL, Multi-PBIL and the sharing GA, at the sizes that the app allows."""

from mpbil import binary
from mpbil.errors import InputError
from mpbil.settings import Whole
from viz.knob import Knob, engine_knobs, pick
from viz.knobs.targets import bit_count
lazy from viz.settings import Options, Settings

MAX_BIT_EVALUATIONS = 5 * 10**10  # the thesis's largest: 500 × 500 × 200 × 1000 bits

# Small enough to read on a slide: about twenty models, done in some forty generations.
CLASSROOM_PBIL = frozendict(samples=12, generations=150)
CLASSROOM_MULTI_PBIL = frozendict(
    preset="repaired",
    population=100,
    first_population="fair",
    creation_factor=60.0,
    initial_blend=0.5,
    samples=20,
    elimination_threshold=0.85,
)
CLASSROOM_GA = frozendict(preset="tuned", population=300, generations=60)


def pbil_options(settings: Settings) -> Options:
    return {**CLASSROOM_PBIL, **settings.for_engine("pbil")}


def multi_pbil_options(settings: Settings) -> Options:
    known = vars(_multi_preset(settings))
    given = {name: value for name, value in settings.for_engine("multi").items() if name in known}
    return _named(settings.preset, CLASSROOM_MULTI_PBIL) | given


def ga_options(settings: Settings) -> Options:
    return _named(settings.ga_preset, CLASSROOM_GA) | settings.for_engine("ga")


def check_multi_pbil_size(settings: Settings) -> None:
    if settings.preset == "adaptive":
        return
    models = min(settings.resolved("population"), settings.resolved("max_models"))
    evaluations = models * settings.resolved("samples") * settings.resolved("generations")
    n_bits = bit_count(settings)
    if evaluations * n_bits > MAX_BIT_EVALUATIONS:
        raise InputError(
            "run_too_large",
            "These settings allow {evaluations} evaluations; at {n_bits} bits the app's limit is "
            "{limit}. Use fewer models, samples or generations, or run it in Python.",
            evaluations=evaluations,
            n_bits=n_bits,
            limit=MAX_BIT_EVALUATIONS // n_bits,
        )


def _named(preset: str, classroom: frozendict[str, object]) -> Options:
    return dict(classroom) if preset == "classroom" else {"preset": preset}


def _pbil_preset(settings: Settings) -> object:
    return binary.pbil_settings(bit_count(settings), **CLASSROOM_PBIL)


def _multi_preset(settings: Settings) -> object:
    named = _named(settings.preset, CLASSROOM_MULTI_PBIL)
    return binary.multi_pbil_settings(bit_count(settings), **named)


def _ga_preset(settings: Settings) -> object:
    named = _named(settings.ga_preset, CLASSROOM_GA)
    return binary.sharing_ga_settings(bit_count(settings), **named)


_STRINGS, _GENERATIONS = (1, 500), (1, 2000)
KNOBS = (
    *engine_knobs(
        binary.PbilSettings,
        "pbil",
        _pbil_preset,
        prefix="pbil_",
        limits={"samples": _STRINGS, "generations": _GENERATIONS},
        without=("tournament", "patience"),
    ),
    pick("preset", "multi", "classroom", "repaired", "as_printed", "adaptive"),
    *engine_knobs(
        binary.MultiPbilSettings,
        "multi",
        _multi_preset,
        limits=dict.fromkeys(("population", "max_models", "samples"), _STRINGS)
        | {"generations": _GENERATIONS},
        without=("tournament", "patience"),
        stale_after=("preset",),
    ),
    Knob("wave", "wave", Whole(1, 1000), 1, applies=lambda chosen: chosen.preset == "adaptive"),
    pick("heatmap", "heatmap", "probability", "agreement"),
    Knob("model", "heatmap", Whole(1, 100_000), 1, stale_after=("preset",)),
    pick("ga_preset", "ga", "classroom", "tuned", "as_printed"),
    *engine_knobs(
        binary.GaSettings,
        "ga",
        _ga_preset,
        prefix="ga_",
        limits={
            "population": (2, 500),
            "generations": (1, 1000),
            "beta": (0, 1000),
            "mate_candidates": _STRINGS,
        },
        without=("scaling", "tournament_size", "flip_probability"),
        stale_after=("ga_preset",),
    ),
)
