"""The adaptive bit search. Its knobs show only while `preset` is `adaptive`."""

from mpbil import binary
from viz.knob import engine_knobs
lazy from viz.settings import Settings


def _preset(settings: Settings) -> object:
    adaptive = settings.preset == "adaptive"
    return binary.BitSearchSettings() if adaptive else binary.MultiPbilSettings()


KNOBS = tuple(
    engine_knobs(
        binary.BitSearchSettings,
        "multi",
        _preset,
        prefix="bit_",
        limits={"arrivals": (1, 20)},
        stale_after=("preset",),
    )
)
