"""Descend from start after start, until the arrivals show that no solution is left."""

import math
from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mpbil.continuous.adaptive.equations.archive import Archive
from mpbil.continuous.adaptive.equations.descent import CLOSE_TO_TARGET, Descent
from mpbil.continuous.adaptive.equations.mirrors import Mirrors
from mpbil.continuous.adaptive.equations.model import LinearModel
from mpbil.continuous.adaptive.equations.residuals import BudgetSpentError, Residuals
from mpbil.continuous.adaptive.equations.starts import StartKind, starts
from mpbil.continuous.adaptive.equations.verdict import Solution, examine, may_be_root
from mpbil.core import Floats

type Outcome = Literal["new", "known", "curve", "stalled", "blind"]

MIN_HITS = 4
MIN_STARTS, STARTS_PER_VARIABLE = 80, 20
QUIET = 3  # times as many starts as there had been at the last new solution
BLIND_START = 0.02  # what a start counts for where the function is flat or undefined
PATIENCE = (1, 1, 2, 1, 2, 4, 16)  # in turn, since a few valleys are long


@dataclass(frozen=True)
class Attempt:
    """One descent. A start is "blind" where the function is flat or undefined."""

    origin: StartKind
    path: Floats  # the start, and each point that it moved to
    outcome: Outcome
    solution: Floats | None  # the one that it reached, or was bound for
    hits: int  # that solution's arrivals so far
    nfev: int
    starts: float  # so far
    starts_needed: float  # before the search may stop


class Search:
    def __init__(self, system: Residuals, patience: float, rng: np.random.Generator) -> None:
        self.system, self.patience, self.rng = system, patience, rng
        self.archive = Archive(system)
        self.nit = 0
        self.starts = self._starts_at_news = 0.0

    def steps(self) -> Generator[Attempt]:
        archive, mirrors = self.archive, Mirrors(self.archive)
        with suppress(BudgetSpentError):
            for origin, start in starts(archive, self.rng):  # line: start
                path, found, outcome = self.descend(origin, start)  # line: descend
                self.starts += BLIND_START if outcome == "blind" else 1
                if found:
                    found.hits += 1  # line: count
                if outcome == "new":
                    self._starts_at_news = self.starts  # line: keep
                yield self.report(origin, path, found, outcome)
                if found and outcome == "new":
                    for image in mirrors.images(found):  # line: mirror
                        yield self.report("mirror", *self.descend("mirror", *image))
                if self.is_convinced:  # line: stop
                    return

    @property
    def starts_needed(self) -> float:
        fewest = MIN_STARTS + STARTS_PER_VARIABLE * self.system.dims
        return self.patience * max(fewest, QUIET * self._starts_at_news)

    @property
    def is_convinced(self) -> bool:
        if not self.system.dims:  # the box is one point
            return self.nit > 0
        if self.starts < self.starts_needed:
            return False
        if self.archive.is_beaten and self.system.best_value < self.system.worst_value:
            return False
        return all(solution.hits >= MIN_HITS for solution in self.archive.separate)

    @np.errstate(all="ignore")
    def descend(
        self, origin: StartKind, start: Floats, residuals: Floats | None = None, met_at: int = 0
    ) -> tuple[list[Floats], Solution | None, Outcome]:
        system, archive = self.system, self.archive
        residuals = system.at(start) if residuals is None else residuals
        self.nit += 1
        if not np.isfinite(residuals).all():
            return [start], None, "blind"
        if system.noise is None:
            system.gauge_noise(start, residuals)
        model = LinearModel(system, start, residuals)
        is_blind = model.is_flat
        must_finish = origin in ("lowest", "given") or archive.level == math.inf
        patience = math.inf if must_finish else PATIENCE[(self.nit - 1) % len(PATIENCE)]
        descent = Descent(model, archive.level if archive.level < math.inf else 0, patience)
        if known := descent.run(archive.destination if origin != "lowest" else lambda *_: None):
            return descent.path, known, "known"
        if not system.is_fit and not system.noise:
            descent.close_in_on_cusp()
        if self._is_candidate(descent, residuals):
            if known := archive.twin(model):
                return descent.path, known, "known"
            solution = examine(model, met_at or system.nfev, self.rng)
            if solution and not solution.on_curve and (known := archive.twin(model)):
                return descent.path, known, "known"  # polishing took it there
            if solution and archive.add(solution):
                return descent.path, solution, "curve" if solution.on_curve else "new"
        return descent.path, None, "blind" if is_blind else "stalled"

    def _is_candidate(self, descent: Descent, first: Floats) -> bool:
        model = descent.model
        if model.is_flat and self.system.looks_flat and (self.system.is_fit or model.is_zero):
            return False
        if not self.system.is_fit:
            return may_be_root(model, first)
        is_low = model.value(model.residuals) <= self.archive.level * (1 + CLOSE_TO_TARGET)
        return (descent.has_settled and is_low) or may_be_root(model, 0 * first)

    def report(
        self, origin: StartKind, path: list[Floats], found: Solution | None, outcome: Outcome
    ) -> Attempt:
        in_full = self.system.in_full
        point, hits = (in_full(found.point), found.hits) if found else (None, 0)
        progress = self.system.nfev, self.starts, self.starts_needed
        return Attempt(origin, in_full(np.array(path)), outcome, point, hits, *progress)
