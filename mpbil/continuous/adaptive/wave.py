"""A wave of local searches that advance together, so that the function gets points in batches."""

import numpy as np

from mpbil.continuous.adaptive.ground import Ground
from mpbil.continuous.adaptive.steps import State, Stride
from mpbil.core import Floats, Ints


class Descents:
    """Each array has a row for each search."""

    def __init__(
        self, ground: Ground, places: Floats, values: Floats, turns: Ints, sizes: Floats
    ) -> None:
        self.ground = ground
        self.places, self.values = places.copy(), values.copy()  # the lowest met
        self.turns = turns.copy()  # the evaluation that met it
        self.sizes = sizes.copy()  # how far the search looks
        self.states = np.full(len(places), State.NEWTON)
        self.doubts = np.zeros(len(places))  # how much lower its minimum may really be
        self.blurs = np.zeros(len(places))  # another end this near is the same minimum
        self.targets = np.full(len(places), -1)  # the known minimum for which it was cut short
        self.careful = False  # no search is cut short, which tells close minima apart
        self.hasty = False  # clouds are soon given up, as most are on a rich function
        self.hops = False  # they are wide clouds from the start
        self.growth = 1.0  # of a cloud's population
        self.iteration = 0

    def rows(self, state: State) -> Ints:
        return np.flatnonzero(self.states == state)

    def attempt(self, rows: Ints, trials: Floats) -> tuple[Floats, Floats]:
        """Evaluate (search, trial, axis) and keep the lowest. Returns where it did, and values."""
        count, each, dims = trials.shape
        places, values, turns = self.ground.evaluate(trials.reshape(-1, dims))
        lowest = values.reshape(count, each).argmin(axis=1) + each * np.arange(count)
        better = values[lowest] < self.values[rows]
        rows, lowest = rows[better], lowest[better]
        self.places[rows], self.values[rows] = places[lowest], values[lowest]
        self.turns[rows] = turns[lowest]
        return places.reshape(trials.shape), values.reshape(count, each)

    def stride(self) -> Stride:
        self.iteration += 1
        points, nfev = self.ground.to_points(self.places), self.ground.problem.nfev
        return Stride(self.iteration - 1, points, self.values.copy(), self.states.copy(), nfev)
