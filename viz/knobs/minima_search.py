"""The adaptive search for minima."""

from dataclasses import replace

from mpbil.continuous import MinimaSearchSettings
from viz.knob import engine_knobs
from viz.knobs.function import on_swarm
lazy from viz.settings import Options, Settings

_KEYS = frozendict(sample_size="first_sample", arrivals="least_arrivals")


def adaptive_options(settings: Settings) -> Options:
    return {name: settings.changed[key] for name, key in _KEYS.items() if key in settings.changed}


# They share the group of `method`, which every page knows, but are no arguments of the paper's.
KNOBS = tuple(
    replace(knob, engine_name=None)
    for knob in engine_knobs(
        MinimaSearchSettings,
        "swarm",
        lambda _: MinimaSearchSettings(),
        keys=_KEYS,
        limits={"sample_size": (8, 2000), "arrivals": (1, 20)},
        without=("patience",),
        applies=lambda chosen: on_swarm(chosen) and chosen.method == "adaptive",
    )
)
