"""Recorded runs of the adaptive bit search: of each round, as much as one picture holds."""

from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np

import mpbil
from mpbil.binary._support.kernels import hamming, pack
from mpbil.binary.adaptive.steps import BitRound, Check, Evidence, Wave, WayName
from mpbil.core import Bits, Floats, Ints, Result
from viz.knobs.binary import multi_pbil_options
from viz.runs.bit_problem import problem_of
from viz.runs.cache import shared, watch
from viz.runs.thinning import Thinner
from viz.settings import Options, Settings

BUDGET = 1_000_000
SHOWN_SCOUTS, SHOWN_SEARCHES, SHOWN_OPTIMA = 12, 6, 60


class Holdings(NamedTuple):
    """The best strings at some moment. Only the first are kept."""

    strings: Bits
    hits: Ints
    total: int
    value: float

    def first(self, count: int) -> Holdings:
        return Holdings(self.strings[:count], self.hits[:count], count, self.value)


class Spread(NamedTuple):
    """One optimum that spreading found, and the one that it came from."""

    source: Bits
    target: Bits
    row: int


@dataclass(frozen=True)
class ShownRound:
    number: int
    way: WayName
    scouts: Wave
    nearest: Ints  # for each scout, a row of `before`,
    distances: Ints  # and how many bits away that is
    founders: Ints  # rows of `scouts`
    ends: Bits
    end_values: Floats
    reached: Ints
    before: Holdings
    after: Holdings
    n_arrived_at: int  # the first of `after`, which were known before spreading
    sources: Ints
    spread: Spread | None
    counts: frozendict[str, int]  # of the whole round, shown or not
    evidence_before: Evidence
    evidence: Evidence
    exhausted: bool
    nfev: tuple[int, int, int]  # after the scouts, the searches and the whole round


class Recording(NamedTuple):
    rounds: list[ShownRound]
    result: Result


def search_options(settings: Settings) -> Options:
    options = multi_pbil_options(settings)
    options.pop("elimination", None)  # a rule written for another preset
    return {**options, "maxfev": BUDGET}


@shared
def bit_search_run(settings: Settings) -> Recording:
    """The search is not told the optimum, so that its best value can be seen to rise."""
    problem = problem_of(settings)
    kept = Thinner[tuple[BitRound | None, BitRound], ShownRound](
        lambda pair: _shown(*pair), most=60, budget=6_000_000
    )
    previous: BitRound | None = None

    def keep(step: object) -> None:
        nonlocal previous
        kept.add((previous, previous := cast(BitRound, step)))

    options = search_options(settings)
    steps = mpbil.multi_pbil_steps(problem.fitness, problem.n_bits, rng=settings.seed, **options)
    result = watch(steps, keep, lambda step: step.nfev / BUDGET)
    return Recording(kept.finish(), result)


def _holdings(step: BitRound) -> Holdings:
    first = slice(SHOWN_OPTIMA)
    return Holdings(step.found[first].copy(), step.hits[first].copy(), len(step.found), step.fun)


def _shown(previous: BitRound | None, step: BitRound) -> ShownRound:
    searches = np.arange(len(step.ends))
    if step.way != "model":  # some that arrive and some that do not, if there are both
        arrived = step.reached >= 0
        turn = np.where(arrived, arrived.cumsum(), (~arrived).cumsum())
        searches = np.sort(np.argsort(turn, kind="stable")[:SHOWN_SEARCHES])
    searches = searches[:SHOWN_SEARCHES]
    pairs = step.way != "model" and len(searches)
    founders = step.founders[searches] if pairs else step.founders[:SHOWN_SEARCHES]
    others = np.delete(np.arange(len(step.scouts.values)), step.founders)
    rows = np.sort(np.append(founders, others[: SHOWN_SCOUTS - len(founders)]))
    scouts = step.scouts.take(rows)
    known = previous.found if previous and len(previous.found) else scouts.strings
    apart = hamming(pack(scouts.strings), pack(known)) if len(rows) else np.zeros((0, 1), int)

    n_arrived_at = int((step.found_at <= step.nfev_arrived).sum())
    spread_to = [row for row in range(n_arrived_at, len(step.found)) if step.source[row] >= 0]
    spread = None
    if spread_to:
        row = spread_to[0]
        spread = Spread(step.found[step.source[row]].copy(), step.found[row].copy(), row)
    after = _holdings(step)
    nothing = Evidence._make(Check(0, 0) for _ in step.evidence)
    return ShownRound(
        number=step.number,
        way=step.way,
        scouts=scouts,
        nearest=apart.argmin(axis=1),
        distances=apart.min(axis=1).astype(int),
        founders=rows.searchsorted(founders),
        ends=step.ends[searches],
        end_values=step.end_values[searches],
        reached=step.reached[searches],
        before=_holdings(previous) if previous else after.first(0),
        after=after,
        n_arrived_at=n_arrived_at,
        sources=step.source[:SHOWN_OPTIMA].copy(),
        spread=spread,
        counts=frozendict(
            scouts=len(step.scouts.values),
            explained=int(step.scouts.explained.sum()),
            founders=len(step.founders),
            ends=len(step.ends),
            arrived=int((step.reached >= 0).sum()),
            spread=len(spread_to),
        ),
        evidence_before=previous.evidence if previous else nothing,
        evidence=step.evidence,
        exhausted=step.exhausted,
        nfev=(step.nfev_scouted, step.nfev_arrived, step.nfev),
    )
