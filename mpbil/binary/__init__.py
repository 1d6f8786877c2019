"""Binary problems: the target simulator, PBIL, Multi-PBIL, the sharing GA and a hill climber."""

from mpbil.binary.adaptive.settings import BitSearchSettings
from mpbil.binary.adaptive.steps import BitRound
from mpbil.binary.elimination import elimination_scores
from mpbil.binary.ga_operators import niche_counts, shared_fitness
from mpbil.binary.hill_climb import hill_climb, hill_climb_steps
from mpbil.binary.multi_pbil import multi_pbil, multi_pbil_settings, multi_pbil_steps
from mpbil.binary.operators import learn, similarity
from mpbil.binary.pbil import pbil, pbil_steps
from mpbil.binary.settings import (
    ClimbSettings,
    GaSettings,
    MultiPbilSettings,
    PbilSettings,
    hill_climb_settings,
    pbil_settings,
    sharing_ga_settings,
)
from mpbil.binary.sharing_ga import sharing_ga, sharing_ga_steps
from mpbil.binary.simulator import LAYOUTS, simulate_targets
from mpbil.binary.steps import (
    BinaryStep,
    ClimbStep,
    Creation,
    Ending,
    GaStep,
    Generation,
    MultiPbilStep,
    PbilStep,
)
from mpbil.binary.targets import Score, TargetSet, TargetStatistics

__all__ = [
    "LAYOUTS",
    "BinaryStep",
    "BitRound",
    "BitSearchSettings",
    "ClimbSettings",
    "ClimbStep",
    "Creation",
    "Ending",
    "GaSettings",
    "GaStep",
    "Generation",
    "MultiPbilSettings",
    "MultiPbilStep",
    "PbilSettings",
    "PbilStep",
    "Score",
    "TargetSet",
    "TargetStatistics",
    "elimination_scores",
    "hill_climb",
    "hill_climb_settings",
    "hill_climb_steps",
    "learn",
    "multi_pbil",
    "multi_pbil_settings",
    "multi_pbil_steps",
    "niche_counts",
    "pbil",
    "pbil_settings",
    "pbil_steps",
    "shared_fitness",
    "sharing_ga",
    "sharing_ga_settings",
    "sharing_ga_steps",
    "similarity",
    "simulate_targets",
]
