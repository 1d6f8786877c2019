"""The parts of a round of the adaptive search, and the state that they share."""

from dataclasses import replace

import numpy as np

from mpbil.binary._support.kernels import blocks
from mpbil.binary._support.objective import Objective
from mpbil.binary.adaptive.climbing import anneal, climb
from mpbil.binary.adaptive.learning import evolve_model, mix
from mpbil.binary.adaptive.memory import MAX_REMEMBERED, Memory
from mpbil.binary.adaptive.optima import Optima
from mpbil.binary.adaptive.schedule import MAX_CLIMBS, Schedule, Way
from mpbil.binary.adaptive.scouts import Scouts
from mpbil.binary.adaptive.settings import BitSearchSettings
from mpbil.binary.adaptive.spreading import Spreading
from mpbil.binary.adaptive.steps import BitRound, Check, Evidence, Wave, WayName
from mpbil.core import Bits, Floats, Ints, Result
from mpbil.evidence import evidence_in_words

QUIET_SCOUTS, SPARE_FAMILIES = 150, 5  # explained scouts for each family known, and a few more
REPEATS = 5  # arrivals since the last new optimum, for each that every optimum must have
WAIT = 2  # the run lasts this many times as long as its last new optimum took
LEAST_A_BIT = 200  # evaluations: some 100 climbs, which a small hill beside a large one needs
PLATEAU_WAIT = 10  # the same for a full list, since rough problems have vast lesser plateaus
SPREADING_SHARE = 0.25  # of the evaluations at most, since the best value may yet be beaten
BITS_WORTH = 8  # a flip of the best string loses this many times its lead, if noise is to blame
EFFORT, EFFORT_A_BIT = 5_000_000, 3  # the budget without `maxfev`, and more for each optimum's bits


class BitSearch:
    def __init__(
        self,
        objective: Objective,
        settings: BitSearchSettings,
        x0: Bits | None,
        rng: np.random.Generator,
    ) -> None:
        self._objective, self._settings, self._x0, self._rng = objective, settings, x0, rng
        self.schedule = Schedule(settings, objective.n_bits)
        self._memory, self._optima = Memory(objective), Optima(objective)
        self._scouts = Scouts(self._memory, self._optima, settings.explaining, rng)
        self._spreading = Spreading(self._memory, self._optima, settings.spreading, rng)
        self._spent_spreading = 0
        self._exhausted = False
        self._peaks: Floats = np.zeros(0)  # the two highest values at which searches have ended

    def send_scouts(self, way: Way) -> Wave:
        """Begin a round, and return the scouts that found its searches."""
        self._begin(way.name)
        if self._x0 is not None:
            wave, self._x0 = self._scouts.judge(self._x0, n_fresh=0), None
            founders: Ints = np.arange(len(wave.values))
        else:
            # Smooth hills on which unexplained scouts lead nowhere new differ in steepness. The
            # steepest looks explained, and would never get its arrivals.
            misled = self.schedule.smooth and self._evidence().repeats.holds
            wanted = min(MAX_CLIMBS, self.schedule.max_founders) if misled else way.founders
            wave, founders = self._scouts.send(wanted, way.name == "climb", misled)
        self._wave, self._founders, self._nfev_scouted = wave, founders, self._objective.nfev
        return wave.take(founders)

    def go_up(self, way: Way, founders: Wave) -> tuple[Bits, Floats]:
        memory, rng, strings, values = self._memory, self._rng, founders.strings, founders.values
        if way.name == "anneal":
            strings, values = anneal(memory, strings, values, way.sweeps, rng)
        elif way.name == "model":
            strings, values = evolve_model(memory, strings, values, rng)
        strings, values = climb(memory, strings, values, rng)
        if way.name == "mix":
            strings, values = mix(memory, strings, values, rng)
        return strings, values

    def count_arrivals(self, way: Way, founders: Wave, ends: Bits, values: Floats) -> None:
        objective, optima = self._objective, self._optima
        self._ends, self._end_values, self._nfev_arrived = ends, values, objective.nfev
        self._peaks = np.union1d(self._peaks, values)[-2:]
        rows = optima.reached_by(ends, values)
        arrived = int((rows >= 0).sum())
        if optima.level != self._level:
            self._known = 0
            self.schedule.discount()
        if way.name in ("model", "mix"):  # one search, however many strings it holds
            news = optima.arrive_together(rows[rows >= 0], self._known)
        else:  # a scout bred from known optima is no independent way to them
            news = optima.arrive(
                rows[rows >= np.where(founders.fresh, 0, self._known)], self._known
            )
        if not objective.reached and self._evidence().stop == "no_new_optima":
            arrived, news = 0, 0  # only the given optimum says that there is better
        new = len(np.unique(rows[rows >= self._known]))
        cost = self._memory.effort - self._effort_before
        self.schedule.note(way, cost, len(ends), arrived, new, news)

    def spread(self) -> None:
        objective = self._objective
        while (
            not self._spreading.is_done
            and len(self._optima) < objective.ties.capacity
            and self._spent_spreading <= SPREADING_SHARE * objective.nfev
        ):
            before = objective.nfev
            self._spreading.advance()
            self._spent_spreading += objective.nfev - before

    def few_strings_are_left(self) -> bool:
        """Whether a proof would cost no more than about the search so far."""
        objective, strings = self._objective, 1 << self._objective.n_bits
        affordable = strings - objective.nfev <= objective.remaining
        return affordable and strings <= min(2 * self._memory.asked, MAX_REMEMBERED)

    def try_the_rest(self) -> None:
        places = np.arange(self._objective.n_bits)
        for part in blocks(2 ** len(places), 4096):
            self._memory(np.arange(part.start, part.stop)[:, None] >> places & 1 == 1)
        self._exhausted = True

    def reason_to_stop(self) -> str | None:
        objective, optima = self._objective, self._optima
        optima.refresh()
        if self._exhausted:
            self._check_for_noise()
            return "exhausted"
        if halt := objective.halt(0):
            return halt
        evidence = self._evidence()
        if objective.is_full and evidence.repeats.holds:
            waited = objective.nfev >= PLATEAU_WAIT * optima.found_at[-1]
            return "too_many_optima" if waited or self.schedule.smooth else None
        if evidence.stop and (objective.reached or evidence.stop == "all_explained"):
            self._check_for_noise()
            return evidence.stop
        budget = EFFORT + EFFORT_A_BIT * objective.n_bits * len(optima)
        return "effort" if objective.maxfev is None and self._memory.effort >= budget else None

    def report(self, number: int) -> BitRound:
        objective, optima = self._objective, self._optima
        reached = optima.rows_of(self._ends, self._end_values)
        hits = optima.hits + (optima.credits if self._evidence().quiet.holds else 0)
        objective.set_arrivals(hits)
        shown = slice(len(objective.found))
        return BitRound(
            number=number,
            way=self._way,
            scouts=self._wave,
            founders=self._founders,
            ends=self._ends,
            end_values=self._end_values,
            reached=reached if objective.reached else np.full(len(reached), -1),
            found=objective.found,
            found_at=optima.found_at[shown],
            hits=hits[shown],
            family=optima.family[shown].copy(),
            source=optima.source[shown].copy(),
            fun=objective.best,
            exhausted=self._exhausted,
            evidence=self._evidence(),
            nfev_scouted=self._nfev_scouted or objective.nfev,
            nfev_arrived=self._nfev_arrived or objective.nfev,
            nfev=objective.nfev,
        )

    def result(self, rounds: int, stop: str) -> Result:
        result = self._objective.result(rounds, stop)
        if not len(result.xl):
            return result
        if self._exhausted:
            return replace(result, unseen=0.0)
        families, many = self._optima.n_families, "optima"
        if families < len(result.xl):
            many += " in one family" if families == 1 else f" in {families:,} families"
        words = evidence_in_words(result.hits, "optimum", many)
        return replace(result, message=f"{result.message} {words}")

    def _check_for_noise(self) -> None:
        """Ask for a lone optimum again if it leads another peak by far less than a bit is worth.

        Noise turns equal optima into just that, and the memory would hide it for ever.
        """
        objective, best = self._objective, self._objective.best
        rivals = self._peaks[self._peaks < objective.ties.level]
        if len(self._optima) != 1 or not len(rivals) or best.is_integer() or best == np.inf:
            return
        close = best - BITS_WORTH * (best - rivals[-1])
        places = np.arange(objective.n_bits)
        flips = (objective.x ^ (places[part, None] == places) for part in blocks(len(places), 4096))
        if all(self._memory(strings).max() < close for strings in flips) and objective.remaining:
            objective(objective.x[None])

    def _begin(self, way: WayName) -> None:
        self._way, self._level, self._known = way, self._optima.level, len(self._optima)
        self._effort_before, self._nfev_scouted, self._nfev_arrived = self._memory.effort, 0, 0
        self._ends, self._end_values = self._optima.strings[:0], np.zeros(0)
        self._wave = Wave(self._ends, self._end_values, *np.zeros((2, 0), dtype=bool))
        self._founders = np.zeros(0, dtype=int)

    def _evidence(self) -> Evidence:
        optima, arrivals = self._optima, self._settings.arrivals
        wait = WAIT * int(optima.found_at.max(initial=0))
        return Evidence(
            spread=Check(self._spreading.n_done, max(len(optima), 1)),
            quiet=Check(optima.quiet, QUIET_SCOUTS * (optima.n_families + SPARE_FAMILIES)),
            arrivals=Check(int(optima.hits.min()) if len(optima) else 0, arrivals),
            repeats=Check(optima.repeats, REPEATS * arrivals),
            evaluations=Check(self._objective.nfev, max(wait, LEAST_A_BIT * optima.n_bits)),
        )
