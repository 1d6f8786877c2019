"""Every setting of the app, with its default and its range. Their names are the keys of links."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

from mpbil.binary.settings import ELIMINATION_RULES
from mpbil.binary.simulator import LAYOUTS
from mpbil.continuous.cluster_settings import INITS
from mpbil.problems.functions import FUNCTIONS
from viz.knob import Knob, choice, setting, typed
from viz.results.settings import ResultsSettings

MAX_BITS = 1000
MAX_TARGETS = 200
MAX_POINTS = 5000
MAX_DIMS = 50
MAX_NUMBERS = 50_000  # points × dimensions of one's own cloud
MAX_UPLOAD_MB = 2
MAX_FORMULA = 2000
MAX_CLICKS = 40


_NUMBERS = r"[-+0-9.e,_ ]*"  # coordinates joined by commas, points by underscores or spaces


@dataclass(frozen=True)
class Settings(ResultsSettings):
    """None leaves a value to the preset."""

    seed: int = setting(0, "seed", 0, 999_999_999)

    n_targets: int = setting(4, "targets", 1, MAX_TARGETS)
    n_bits: int = setting(32, "targets", 2, MAX_BITS)
    min_distance: int = setting(8, "targets", 1, MAX_BITS)
    layout: str = choice("targets", *LAYOUTS, "own")
    own_targets: str = typed("targets", r"[01_]*", MAX_TARGETS * (MAX_BITS + 1))
    string: str = typed("string", r"[01]*", MAX_BITS)

    pbil_learning_rate: float = setting(0.1, "pbil", 0.0, 1.0, 0.005)
    pbil_samples: int = setting(12, "pbil", 1, 500)
    pbil_generations: int = setting(150, "pbil", 1, 2000)
    pbil_mutation_probability: float = setting(0.02, "pbil", 0.0, 1.0, 0.01)
    pbil_mutation_shift: float = setting(0.05, "pbil", 0.0, 1.0, 0.01)

    preset: str = choice("multi", "classroom", "repaired", "as_printed", "adaptive")
    creation_factor: float | None = setting(None, "multi", 0.0, 100.0, 1.0)
    population: int | None = setting(None, "multi", 1, 500)
    first_population: str | None = setting(None, "multi", options=("uniform_density", "fair"))
    compare_with: str | None = setting(None, "multi", options=("every", "last"))
    max_models: int | None = setting(None, "multi", 1, 500)
    initial_blend: float | None = setting(None, "multi", 0.0, 1.0, 0.005)
    learning_rate: float | None = setting(None, "multi", 0.0, 1.0, 0.005)
    samples: int | None = setting(None, "multi", 1, 500)
    generations: int | None = setting(None, "multi", 1, 2000)
    mutation_probability: float | None = setting(None, "multi", 0.0, 1.0, 0.01)
    mutation_shift: float | None = setting(None, "multi", 0.0, 1.0, 0.01)
    elimination: str | None = setting(None, "multi", options=ELIMINATION_RULES)
    elimination_threshold: float | None = setting(None, "multi", 0.0, 1.0, 0.01)
    wave: int = setting(1, "wave", 1, 1000)
    heatmap: str = choice("heatmap", "probability", "agreement")
    model: int = setting(1, "heatmap", 1, 100_000)

    ga_preset: str = choice("ga", "classroom", "tuned", "as_printed")
    ga_sigma: float | None = setting(None, "ga", 0.0, 1.0, 0.01)
    ga_beta: float | None = setting(None, "ga", 0.0, 1000.0)
    ga_population: int | None = setting(None, "ga", 2, 500)
    ga_generations: int | None = setting(None, "ga", 1, 1000)
    ga_selection: str | None = setting(None, "ga", options=("sus", "roulette", "tournament"))
    ga_mate_candidates: int | None = setting(None, "ga", 1, 500)
    ga_crossover_probability: float | None = setting(None, "ga", 0.0, 1.0, 0.01)
    ga_mutation_probability: float | None = setting(None, "ga", 0.0, 1.0, 0.01)

    function: str = choice("function", *FUNCTIONS, "own")
    formula: str = typed("function", r".*", MAX_FORMULA)
    bounds: str = typed("function", r".*", MAX_FORMULA, "-5 5")
    goal: str = choice("function", "minimise", "maximise")
    view: str = choice("landscape", "swarm", "landscape")
    starts: str = typed("landscape", _NUMBERS, 30 * MAX_CLICKS)

    method: str = choice("swarm", "paper", "adaptive")
    memory_size: int | None = setting(None, "swarm", 2, MAX_POINTS)
    improvisations: int | None = setting(None, "swarm", 0, 20_000)
    memory_rate: float | None = setting(None, "swarm", 0.0, 1.0, 0.01)
    adjust_rate: float | None = setting(None, "swarm", 0.0, 1.0, 0.01)
    bandwidth: float | None = setting(None, "swarm", 0.0, 1.0)
    grouping: str | None = setting(None, "swarm", options=("hill_valley", "spectral"))
    stop: int = setting(0, "stop", 0, 20_000)
    round: int = setting(1, "round", 1, 1000)

    points: str = choice("points", "swarm", "six", "blobs", "rings", "moons", "own")
    own_points: str = typed("points", _NUMBERS, MAX_NUMBERS * 25)
    kernel_width: float | None = setting(None, "map", 0.0, 1.0, 0.005)
    k: int | None = setting(None, "map", 0, 100)
    laplacian: str | None = setting(None, "map", options=("normalised", "plain"))
    cluster_on: str | None = setting(None, "map", options=("eigenvectors", "fiedler"))
    init: str | None = setting(None, "kmeans", options=INITS)
    restarts: int | None = setting(None, "kmeans", 1, 30)
    centres: str = typed("kmeans", r"[0-9_ ]*", 5 * MAX_CLICKS)
    lit_group: int = setting(0, "lit", 0, 100)
    space: str = choice("space", "map", "plane")

    first_step: float | None = setting(None, "polish", 0.005, 1.0, 0.005)
    tolerance: float | None = setting(None, "polish", 1e-15, 0.1)
    pattern_moves: str | None = setting(None, "polish", options=("yes", "no"))
    search: int = setting(1, "search", 1, 100_000)

    bring: str = choice("bring", "formula", "targets", "points")

    def with_seed(self, seed: int) -> Self:
        return replace(self, seed=seed)

    def only(self, *groups: str) -> Settings:
        """These groups as they are, and all else at its default, unused own data included."""
        kept = Settings().taking(self, groups)
        unused = [key for key, switch in OWN_DATA.items() if getattr(kept, switch) != "own"]
        return replace(kept, **{key: getattr(_DEFAULTS, key) for key in unused})

    def taking(self, other: Settings, groups: tuple[str, ...]) -> Self:
        taken = {key: getattr(other, key) for key, knob in KNOBS.items() if knob.group in groups}
        return replace(self, **taken)

    def turned(self, **knobs: Any) -> Self:
        """Set knobs, and reset those whose values would no longer make sense."""
        stale = [other for key in knobs for other in _RESETS.get(key, ())]
        return replace(self, **{**{key: getattr(_DEFAULTS, key) for key in stale}, **knobs})


KNOBS: dict[str, Knob] = {field.name: field.metadata["knob"] for field in fields(Settings)}
_DEFAULTS = Settings()


def in_group(*groups: str) -> tuple[str, ...]:
    return tuple(key for key, knob in KNOBS.items() if knob.group in groups)


def changed(settings: Settings) -> dict[str, Any]:
    values = {key: getattr(settings, key) for key in KNOBS}
    return {key: value for key, value in values.items() if value != getattr(_DEFAULTS, key)}


# The visitor's own data, each with the knob that is turned to "own" to use it.
OWN_DATA = {
    "own_targets": "layout",
    "own_points": "points",
    "formula": "function",
    "bounds": "function",
    "goal": "function",
}
_NEW_SWARM = ("stop", "round", "centres", "search")
_RESETS = {
    "seed": ("centres",),
    "n_bits": ("string",),
    "layout": ("string",),
    "preset": (*in_group("multi"), "wave", "model"),
    "ga_preset": in_group("ga"),
    "method": (*in_group("swarm", "map", "kmeans", "polish"), *_NEW_SWARM),
    "function": ("starts", "k", *_NEW_SWARM),
    "points": in_group("map", "kmeans"),
    "memory_size": _NEW_SWARM,
    "improvisations": _NEW_SWARM,
    "init": ("centres",),
    "k": ("centres",),
}
