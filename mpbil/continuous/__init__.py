"""Find all the minima of a function in a box: scatter, group, polish."""

from mpbil.continuous.functions import FUNCTIONS, KnownFunction, Score
from mpbil.continuous.graph import degrees, laplacian, similarity
from mpbil.continuous.harmony import harmony_search, harmony_search_steps
from mpbil.continuous.hooke_jeeves import hooke_jeeves, hooke_jeeves_steps
from mpbil.continuous.kmeans import kmeans, kmeans_steps
from mpbil.continuous.pipeline import find_minima, find_minima_steps
from mpbil.continuous.results import Clustering, HarmonyResult, HookeJeevesResult, MinimaResult
from mpbil.continuous.settings import (
    MINIMA_PRESETS,
    AdaptiveSettings,
    HarmonySettings,
    HookeJeevesSettings,
    PaperSettings,
    SpectralSettings,
    minima_settings,
)
from mpbil.continuous.spectral import eigengap, spectral_clustering, spectral_clustering_steps

__all__ = [
    "FUNCTIONS",
    "MINIMA_PRESETS",
    "AdaptiveSettings",
    "Clustering",
    "HarmonyResult",
    "HarmonySettings",
    "HookeJeevesResult",
    "HookeJeevesSettings",
    "KnownFunction",
    "MinimaResult",
    "PaperSettings",
    "Score",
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
