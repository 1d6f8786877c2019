"""PBIL, Multi-PBIL and the sharing GA, at the sizes that the app allows."""

from mpbil import binary
from mpbil.errors import InputError
from mpbil.settings import Whole
from viz.knob import Knob, engine_knobs, pick
from viz.knobs.targets import bit_count
from viz.rules import rule_knob, rule_options
lazy from viz.settings import Options, Settings

MAX_BIT_EVALUATIONS = 5 * 10**10  # the thesis's largest: 500 × 500 × 200 × 1000 bits

# Small enough to read on a slide: on the icons, some 25 models, done in about 60 generations.
CLASSROOM_PBIL = frozendict(samples=20, generations=300)
CLASSROOM_MULTI_PBIL = frozendict(
    preset="repaired",
    population=100,
    creation_factor=58.0,
    initial_blend=0.5,
    samples=20,
    elimination_threshold=0.85,
)
CLASSROOM_GA = frozendict(preset="tuned", population=250, generations=200)


def pbil_options(settings: Settings) -> Options:
    return {
        **CLASSROOM_PBIL,
        **settings.for_engine("pbil"),
        **rule_options(settings, "update_rule"),
    }


def multi_pbil_options(settings: Settings) -> Options:
    known = vars(_multi_preset(settings))
    given = {name: value for name, value in settings.for_engine("multi").items() if name in known}
    own = rule_options(settings, "elimination_rule")
    return _named(settings.preset, CLASSROOM_MULTI_PBIL) | given | own


def rival_options(settings: Settings) -> Options:
    """The race's Multi-PBIL, which no knob of another page changes."""
    return _named(settings.rival, CLASSROOM_MULTI_PBIL)


def ga_options(settings: Settings) -> Options:
    own = rule_options(settings, "sharing_rule")
    return _named(settings.ga_preset, CLASSROOM_GA) | settings.for_engine("ga") | own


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


def _racing(settings: Settings) -> bool:
    return bool(settings.ga_view == "race")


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
    rule_knob("update_rule", "pbil"),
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
    rule_knob("elimination_rule", "multi"),
    pick("heatmap", "heatmap", "pictures", "probability", "agreement"),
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
    rule_knob("sharing_rule", "ga"),
    pick("ga_view", "race", "niches", "race"),
    pick("rival", "race", "classroom", "repaired", "adaptive", applies=_racing),
    Knob(
        "pits",
        "race",
        Whole(0, 20),
        0,
        applies=lambda chosen: _racing(chosen) and chosen.layout != "fitness",
    ),
)
