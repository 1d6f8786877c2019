"""What k-means and spectral clustering yield and return."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from mpbil.continuous._support.cloud import BlurredPoints
from mpbil.continuous._support.eigen import Matrix
from mpbil.core import Floats, Ints


@dataclass(frozen=True)
class Embedding:
    """The similarity graph, its spectrum and the eigenvector map."""

    points: Floats  # (n, dims)
    scale: Floats  # (dims,): distances are taken between rows of points / scale
    sigma: float  # the kernel width on that scale; the median width if self-tuning
    widths: Floats  # each node's own, which is `sigma` unless self-tuning
    self_tuning: bool  # each point has its own width, and links only to its neighbours
    nodes: Ints  # the points that the rows of `weights` stand for: all, unless some were merged
    node_of: Ints  # (n,): each point's row of `weights`
    weights: Matrix  # W, a numpy array or a scipy.sparse.csr_array
    degrees: Floats  # the row sums of W
    eigenvalues: Floats  # the smallest, ascending, to some way past k
    eigenvectors: Floats  # (n, at least k): D^-½ u for each u of the normalised L, lowest first
    k: int
    k_from_gap: bool  # the largest difference; if self-tuning, the last large ratio
    coordinates: Floats  # (n, k): the map that gets clustered; (n, 2) with cluster_on="fiedler"
    picture: Floats  # (n, 2): the two Fiedler vectors; zeros where one was not computed


@dataclass(frozen=True)
class KMeansStep:
    """One half-turn of k-means. A restart runs seed, assign, move, assign, ..., assign."""

    cloud: BlurredPoints = field(repr=False, compare=False)
    restart: int  # from 0
    seeds: Ints | None  # (k,): the points that the centres started on, if they did
    phase: Literal["seed", "assign", "move"]
    labels: Ints  # (n,); all -1 at "seed"
    centres_before: Floats  # (k, dims); differs from `centres` only at "move"
    centres: Floats
    changed: int = 0  # how many labels this step changed

    @cached_property
    def inertia(self) -> float:
        """The sum of squared distances to each point's centre; inf at "seed"."""
        if self.phase == "seed":
            return math.inf
        return float(self.cloud.errors(self.centres, self.labels).sum())


@dataclass(frozen=True)
class Clustering:
    labels: Ints
    centres: Floats  # after spectral clustering, these lie in the eigenvector map
    inertia: float
    k: int
    restart: int  # the one that won
    inertias: Floats  # of every restart


type ClusterStep = Embedding | KMeansStep
