"""The moments of a Multi-PBIL run, which the evolution and elimination scenes both play."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mpbil.core import Bits, Floats
from viz.knobs.binary import multi_pbil_options
from viz.runs.bit_problem import problem_of
from viz.runs.multi_pbil import Fate, MultiPbilRun, Snapshot
from viz.scenes import bit_stage
from viz.scenes.model import Sheet
from viz.settings import Settings

_TOLD_APART = 4  # endings between two snapshots that get a press each; more are told together


@dataclass(frozen=True)
class Moment:
    kind: str  # start, generation, end, many, or the reason of one ending
    snapshot: Snapshot | None  # none at the start
    found: Bits  # by target, as told so far
    ended: tuple[Fate, ...] = ()  # as told so far
    fates: tuple[Fate, ...] = ()  # told now

    @property
    def generation(self) -> int:
        return self.snapshot.generation if self.snapshot else 0

    def vectors(self, run: MultiPbilRun) -> Floats:
        """Each model's p, in the columns that the run keeps."""
        return (
            self.snapshot.p / np.float32(255) if self.snapshot else run.creation.p[:, run.columns]
        )


def moments(run: MultiPbilRun) -> list[Moment]:
    told = [Moment("start", None, np.zeros(len(run.targets), dtype=bool))]
    fates = list(run.fates)

    def tell(kind: str, **changes: Any) -> None:
        told.append(replace(told[-1], **{"kind": kind, "fates": (), **changes}))

    for snapshot in run.snapshots:
        tell("generation", snapshot=snapshot)
        ended = [fate for fate in fates if fate.generation <= snapshot.generation]
        fates = fates[len(ended) :]
        for group in _groups(ended):
            found = told[-1].found.copy()
            found[[fate.target for fate in group if _state(fate) == "success"]] = True
            kind = group[0].ending.reason if _state(group[0]) != "unlisted" else "unlisted"
            tell(
                kind if len(group) == 1 else "many",
                fates=group,
                found=found,
                ended=told[-1].ended + group,
            )
    tell("end", found=run.targets.score(run.result.xl).found)
    return told


def _state(fate: Fate) -> str:
    return "unlisted" if fate.ending.state == "success" and not fate.listed else fate.ending.state


def _groups(ended: list[Fate]) -> list[tuple[Fate, ...]]:
    """Discoveries come first, since they are what eliminates the others."""
    new = [fate for fate in ended if fate.ending.reason == "new_optimum"]
    rest = [fate for fate in ended if fate.ending.reason != "new_optimum"]
    groups: list[tuple[Fate, ...]] = []
    for part in (new, rest):
        groups += [(fate,) for fate in part] if len(part) <= _TOLD_APART else [tuple(part)]
    return groups


def run_facts(run: MultiPbilRun, settings: Settings) -> dict[str, Any]:
    states = [fate.ending.state for fate in run.fates]
    first = next((fate for fate in run.fates if fate.ending.state == "success"), None)
    n_bits, found = run.targets.n_bits, run.targets.score(run.result.xl).n_found
    alpha = settings.resolved("learning_rate")
    return {
        "found": found,
        "models": run.n_models,
        "eliminated": states.count("eliminated"),
        "generations": run.generations,
        "evaluations": run.result.nfev,
        "best": bit_stage.plain(run.result.fun),
        "optimum": bit_stage.plain(problem_of(settings).optimum),
        "missed": len(run.targets) - found,
        "n_targets": len(run.targets),
        "n_bits": n_bits,
        "alpha": alpha,
        "reach": 1 - (1 - alpha) ** run.generations,
        "samples": settings.resolved("samples"),
        "threshold": settings.resolved("elimination_threshold"),
        "first_model": first.ending.model_id + 1 if first else 0,
        "first_generation": first.generation if first else 0,
        "first_rank": 100 * first.ending.model_id / run.n_models if first else 100,
        "closest": run.targets.statistics.min_distance,
        "alike": 100 * (1 - run.targets.statistics.min_distance / n_bits),
    }


def moment_facts(run: MultiPbilRun, moment: Moment) -> dict[str, Any]:
    states = [fate.ending.state for fate in moment.fates]
    facts: dict[str, Any] = {
        "generation": moment.generation,
        "active": len(moment.snapshot.active) if moment.snapshot else run.n_models,
        "stable": run.n_models - len(moment.ended),
        "so_far": int(moment.found.sum()),
        "successes": states.count("success"),
        "stopped": len(states) - states.count("success"),
    }
    if len(moment.fates) == 1:
        fate = moment.fates[0]
        facts |= {"model": fate.ending.model_id + 1, "target": fate.target + 1}
        facts |= {"score": fate.ending.score or 0.0}
    return facts


def counters(run: MultiPbilRun, moment: Moment) -> dict[str, Any]:
    return {
        "generation": moment.generation,
        "evaluations": int(run.spent[moment.generation]),
        "stable": run.n_models - len(moment.ended),
        "found": bit_stage.part_of(moment.found.sum(), len(run.targets)),
    }


def is_too_slow(run: MultiPbilRun, settings: Settings) -> bool:
    """Whether the run failed as Table 4 does: born near certain, and unable to unlearn in time."""
    reach = 1 - (1 - settings.resolved("learning_rate")) ** run.generations
    return not len(run.result.xl) and reach < 0.7 and settings.resolved("initial_blend") < 0.1


def models_sheet(run: MultiPbilRun) -> Sheet:
    """Each model's fate, and the optimum that it found or was stopped for."""
    fates, blank = {fate.ending.model_id: fate for fate in run.fates}, [""] * run.targets.n_bits

    def row(model: int) -> list[object]:
        if (fate := fates.get(model)) is None:
            return [model + 1, "searching", "", run.generations, "", *blank]
        ending = fate.ending
        known = fate.listed and ending.optimum is not None
        goal = (
            [fate.target + 1, *run.targets.bits[fate.target].astype(int).tolist()]
            if known
            else ["", *blank]
        )
        return [model + 1, ending.state, ending.reason, fate.generation, *goal]

    header = [
        "model",
        "state",
        "reason",
        "generation",
        "target",
        *bit_stage.bit_names(run.targets.n_bits),
    ]
    return Sheet("models", header, map(row, range(run.n_models)))


def solving(name: str, settings: Settings, **changes: object) -> str:
    return bit_stage.solving(name, multi_pbil_options(settings) | changes, settings.seed)
