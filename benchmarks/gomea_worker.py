"""Restarts of the `gomea` package, which asks the process that started it for each value.

It runs under another Python, since gomea 1.1 has no build for ours.
"""

import itertools
import os
import struct
import sys
from typing import Any

import gomea  # type: ignore[import-not-found]
import numpy as np

n_bits, optimum, seed = int(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3])
questions = os.dup(1)
os.dup2(2, 1)  # gomea prints


class Asking(gomea.fitness.BBOFitnessFunctionDiscrete):  # type: ignore[misc]
    def objective_function(self, objective_index: int, variables: Any) -> float:
        os.write(questions, np.asarray(variables, dtype=bool).tobytes())
        return float(struct.unpack("d", os.read(0, 8))[0])


for restart in itertools.count(seed * 1000):
    fitness, tree = Asking(n_bits, value_to_reach=optimum), gomea.linkage.LinkageTree()
    gomea.DiscreteGOMEA(fitness=fitness, linkage_model=tree, random_seed=restart).run()
