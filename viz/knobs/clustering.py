"""The eigenvector map and k-means, on the swarm or on a cloud of points."""

from mpbil.continuous import PaperSettings, SpectralSettings
from mpbil.continuous.cluster_settings import KMeansSettings
from mpbil.settings import Number, Whole, declarations
from viz.knob import NUMBERS, Knob, Typed, engine_knobs, pick
from viz.knobs.function import on_swarm
from viz.limits import MAX_CLICKS, MAX_NUMBERS
from viz.rules import rule_knob, rule_options
lazy from viz.settings import Options, Settings


def clustering_options(settings: Settings) -> Options:
    given = settings.for_engine("map", "kmeans") | rule_options(settings, "kernel_rule")
    centres = placed_centres(settings)
    if centres and not still_placing(settings):
        given["init"] = centres
        given.pop("k", None)
    elif given.get("k") == 0:  # asks the eigengap
        del given["k"]
    return given


def placed_centres(settings: Settings) -> tuple[int, ...]:
    """The points on which the visitor put centres, counted from 0."""
    return tuple(int(index) for index in settings.centres.replace("_", " ").split())


def still_placing(settings: Settings) -> bool:
    """Placed centres count once there are k of them. With no k, their number is k."""
    return 0 < len(placed_centres(settings)) < (settings.k or 0)


def _preset(_: Settings) -> object:
    return PaperSettings()


def _usual_width(settings: Settings) -> float | None:
    if on_swarm(settings):
        return PaperSettings.kernel_width
    # Six points are five units across, and σ = 1 suits hand sums; 0 is self-tuning.
    return 0.2 if settings.points == "six" else 0.0


_NEW_POINTS = ("points",)
_OTHER_POINTS = ("seed", "function", "swarm", "stop", "points")
KNOBS = (
    pick("points", "points", "swarm", "six", "blobs", "rings", "moons", "own"),
    Knob(
        "own_points",
        "points",
        Typed(MAX_NUMBERS * 25, NUMBERS),
        "",
        own_switch="points",
        widget=False,
    ),
    Knob(
        "kernel_width",
        "map",
        Number(0, 1),
        usual=_usual_width,
        engine_name="kernel_width",
        stale_after=_NEW_POINTS,
    ),
    rule_knob("kernel_rule", "map"),
    *engine_knobs(
        KMeansSettings,
        "map",
        _preset,
        limits={"k": (0, 100)},
        without=("init", "restarts"),
        stale_after=(*_NEW_POINTS, "function"),
    ),
    *engine_knobs(
        SpectralSettings,
        "map",
        _preset,
        without=(*declarations(KMeansSettings), "extra_eigenvalues", "kernel"),
        stale_after=_NEW_POINTS,
    ),
    *engine_knobs(
        KMeansSettings,
        "kmeans",
        _preset,
        limits={"restarts": (1, 30)},
        without=("k",),
        stale_after=_NEW_POINTS,
    ),
    Knob(
        "centres",
        "kmeans",
        Typed(5 * MAX_CLICKS, r"[0-9_ ]*"),
        "",
        stale_after=(*_OTHER_POINTS, "init", "k"),
    ),
    Knob("lit_group", "lit", Whole(0, 100), 0, stale_after=_OTHER_POINTS),
    Knob(
        "brush",
        "lit",
        Typed(60, NUMBERS),
        "",
        stale_after=(*_OTHER_POINTS, "map", "lit_group"),
        widget=False,
    ),
    Knob("moved", "lit", Typed(60, NUMBERS), "", stale_after=_OTHER_POINTS),
    pick("space", "space", "both", "map", "plane"),
)
