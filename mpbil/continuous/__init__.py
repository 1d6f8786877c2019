"""Find all the minima of a function in a box: scatter, group, polish."""

from mpbil.continuous.adaptive.settings import MinimaSearchSettings
from mpbil.continuous.cluster_settings import SpectralSettings
from mpbil.continuous.cluster_steps import Clustering
from mpbil.continuous.graph import degrees, laplacian, similarity
from mpbil.continuous.harmony import harmony_search, harmony_search_steps
from mpbil.continuous.hooke_jeeves import hooke_jeeves, hooke_jeeves_steps
from mpbil.continuous.kmeans import kmeans, kmeans_steps
from mpbil.continuous.pipeline import (
    MINIMA_PRESETS,
    find_minima,
    find_minima_steps,
    minima_settings,
)
from mpbil.continuous.results import HarmonyResult, HookeJeevesResult, MinimaResult
from mpbil.continuous.settings import HarmonySettings, HookeJeevesSettings, PaperSettings
from mpbil.continuous.spectral import eigengap, spectral_clustering, spectral_clustering_steps
from mpbil.problems.functions import FUNCTIONS, KnownFunction, MinimaScore

__all__ = [
    "FUNCTIONS",
    "MINIMA_PRESETS",
    "Clustering",
    "HarmonyResult",
    "HarmonySettings",
    "HookeJeevesResult",
    "HookeJeevesSettings",
    "KnownFunction",
    "MinimaResult",
    "MinimaScore",
    "MinimaSearchSettings",
    "PaperSettings",
    "SpectralSettings",
    "degrees",
    "eigengap",
    "find_minima",
    "find_minima_steps",
    "harmony_search",
    "harmony_search_steps",
    "hooke_jeeves",
    "hooke_jeeves_steps",
    "kmeans",
    "kmeans_steps",
    "laplacian",
    "minima_settings",
    "similarity",
    "spectral_clustering",
    "spectral_clustering_steps",
]
