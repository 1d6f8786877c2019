"""Find all the optima of a problem, one step at a time or at full speed."""

from mpbil.errors import InputError
lazy from mpbil.binary import (
    TargetSet,
    hill_climb,
    hill_climb_steps,
    multi_pbil,
    multi_pbil_steps,
    pbil,
    pbil_steps,
    sharing_ga,
    sharing_ga_steps,
    simulate_targets,
)
lazy from mpbil.continuous import (
    FUNCTIONS,
    find_minima,
    find_minima_steps,
    harmony_search,
    harmony_search_steps,
    hooke_jeeves,
    hooke_jeeves_steps,
    kmeans,
    kmeans_steps,
    minima_settings,
    spectral_clustering,
    spectral_clustering_steps,
)
lazy from mpbil.continuous.roots import find_least_squares, find_roots, find_roots_steps
lazy from mpbil.core import Result
lazy from mpbil.inputs import read_points, read_targets
lazy from mpbil.inputs.formula import parse_bit_formula, parse_equations, parse_formula, parse_rule
lazy from mpbil.notebook import play

__all__ = [
    "FUNCTIONS",
    "InputError",
    "Result",
    "TargetSet",
    "find_least_squares",
    "find_minima",
    "find_minima_steps",
    "find_roots",
    "find_roots_steps",
    "harmony_search",
    "harmony_search_steps",
    "hill_climb",
    "hill_climb_steps",
    "hooke_jeeves",
    "hooke_jeeves_steps",
    "kmeans",
    "kmeans_steps",
    "minima_settings",
    "multi_pbil",
    "multi_pbil_steps",
    "parse_bit_formula",
    "parse_equations",
    "parse_formula",
    "parse_rule",
    "pbil",
    "pbil_steps",
    "play",
    "read_points",
    "read_targets",
    "sharing_ga",
    "sharing_ga_steps",
    "simulate_targets",
    "spectral_clustering",
    "spectral_clustering_steps",
]
