"""When the adaptive search may stop. The same rule judges a run that its budget has ended."""

from mpbil.continuous.adaptive.archive import MinimaArchive
from mpbil.continuous.adaptive.settings import MinimaSearchSettings
from mpbil.continuous.adaptive.steps import MinimaEvidence

FEWEST_ROUNDS = 5
QUIET = 1.5  # times the evaluations that it took to find the last new global minimum
SURVEY = 50_000  # evaluations that a rich or a level function gets at least


def default_budget(dims: int) -> int:
    """Without `maxfev`, no wave sets out after so many evaluations."""
    return 300_000 + 20_000 * dims


class StoppingRule:
    def __init__(self, archive: MinimaArchive, settings: MinimaSearchSettings) -> None:
        self.archive, self.settings, self.problem = archive, settings, archive.ground.problem
        self.budget = default_budget(archive.ground.dims)
        self.round_ends: list[int] = []  # the evaluations spent by the end of each
        self.full_rounds = 0  # whose samples the budget did not cut short
        self.drawn = 0  # points of all the samples, allowed or not
        self.rich = False  # many searches still end at lesser minima that were not known
        self.level = False  # nearly all of a sample ties with the best point, or has no value

    @property
    def out_of_time(self) -> bool:
        spent = not self.problem.has_budget and self.problem.nfev > self.budget
        return spent or self.problem.exhausted or self.archive.unbounded

    def weigh(self) -> MinimaEvidence:
        """Close a round."""
        archive, nfev, patience = self.archive, self.problem.nfev, self.settings.patience
        self.round_ends.append(nfev)
        hits, news = archive.hits[: archive.n_global], archive.last_news
        arrivals = 0
        if archive.holds(self.problem.best_value):
            arrivals = int(hits.min() if archive.shape == "points" else hits.sum())
        quiet_rounds = sum(end >= news for end in self.round_ends) - 1
        wary = (self.rich or self.level or archive.has_underflowed) and not patience
        return MinimaEvidence(
            rounds=(self.full_rounds, 1 if patience else FEWEST_ROUNDS),
            arrivals=(arrivals, self.settings.arrivals),
            quiet=(quiet_rounds, patience) if patience else (nfev - news, int(QUIET * news)),
            survey=(max(nfev, self.drawn), SURVEY * wary),
        )

    def reason_to_stop(self, evidence: MinimaEvidence) -> str | None:
        problem = self.problem
        if self.archive.unbounded:
            return "unbounded"
        if evidence.enough and self.archive.shape != "points":
            return "underflow" if self.archive.has_underflowed else "continuum"
        if problem.exhausted:
            return "maxfev"
        if evidence.enough and (self.settings.patience or not problem.has_budget):
            return "no_new_minima"
        if not problem.nfev and len(self.round_ends) >= FEWEST_ROUNDS:
            return "infeasible"
        barren = problem.looks_flat or not problem.found_finite
        if barren and self.drawn > (self.budget if problem.has_budget else SURVEY):
            return "flat" if problem.found_finite else "not_finite"
        return "effort" if self.out_of_time else None
