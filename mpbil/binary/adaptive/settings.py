"""The settings of the preset `adaptive`."""

from dataclasses import dataclass

from mpbil.settings import switch, whole


@dataclass(frozen=True)
class BitSearchSettings:
    """The preset `adaptive`. The switches show what each of its parts is worth."""

    arrivals: int = whole(4, 1, 1000)  # at every optimum, before the search may stop
    annealing: bool = switch(True)
    models: bool = switch(True)
    mixing: bool = switch(True)
    spreading: bool = switch(True)  # by moves; single flips are always tried
    explaining: bool = switch(True)
