"""The moments of a Multi-PBIL run, which the evolution and elimination scenes both play."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mpbil.core import Bits
from viz.runs.multi_pbil import Fate, MultiPbilRun, Snapshot, Wave
from viz.settings import Settings
from viz.text import Phrase

_TOLD_APART = 4  # endings between two snapshots that get a press each; more are told together


@dataclass(frozen=True)
class Moment:
    kind: str  # start, wave, generation, end, many, or the reason of one ending
    snapshot: Snapshot
    found: Bits  # by target, as told so far
    n_models: int  # created so far
    ended: int = 0
    fates: tuple[Fate, ...] = ()
    wave: Wave | None = None

    @property
    def generation(self) -> int:
        return 0 if self.kind == "start" else self.snapshot.generation


def moments(run: MultiPbilRun) -> list[Moment]:
    nothing = np.zeros(len(run.targets), dtype=bool)
    told = [Moment("start", run.snapshots[0], nothing, run.waves[0].n_models)]
    fates, waves = list(run.fates), run.waves[1:]

    def tell(kind: str, **changes: Any) -> None:
        told.append(replace(told[-1], **{"kind": kind, "fates": (), "wave": None, **changes}))

    for snapshot in run.snapshots:
        due = [wave for wave in waves if wave.generation < snapshot.generation]
        waves = waves[len(due) :]
        if due:
            tell("wave", wave=due[-1], n_models=due[-1].first_model + due[-1].n_models)
        tell("generation", snapshot=snapshot)
        ended = [fate for fate in fates if fate.generation <= snapshot.generation]
        fates = fates[len(ended) :]
        for group in _groups(ended):
            found = told[-1].found.copy()
            found[[fate.target for fate in group if fate.ending.state == "success"]] = True
            ending = group[0].ending
            reason = "stalled" if ending.state == "stalled" else ending.reason
            kind = reason if len(group) == 1 else "many"
            tell(kind, fates=group, found=found, ended=told[-1].ended + len(group))
    tell("end", found=run.targets.score(run.result.xl).found, n_models=run.n_models)
    return told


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
        "generations": run.snapshots[-1].generation,
        "evaluations": run.result.nfev,
        "best": int(run.result.fun),
        "missed": len(run.targets) - found,
        "n_targets": len(run.targets),
        "n_bits": n_bits,
        "alpha": alpha,
        "reach": 1 - (1 - alpha) ** run.snapshots[-1].generation,
        "samples": settings.resolved("samples"),
        "threshold": settings.resolved("elimination_threshold"),
        "first_model": first.ending.model_id + 1 if first else 0,
        "first_generation": first.generation if first else 0,
        "first_rank": 100 * first.ending.model_id / run.waves[0].n_models if first else 100,
        "closest": run.targets.statistics.min_distance,
        "alike": 100 * (1 - run.targets.statistics.min_distance / n_bits),
    }


def moment_facts(run: MultiPbilRun, moment: Moment) -> dict[str, Any]:
    states = [fate.ending.state for fate in moment.fates]
    facts: dict[str, Any] = {
        "generation": moment.generation,
        "active": len(moment.snapshot.active),
        "stable": moment.n_models - moment.ended,
        "so_far": int(moment.found.sum()),
        "successes": states.count("success"),
        "stopped": len(states) - states.count("success"),
        "created": moment.wave.n_models if moment.wave else moment.n_models,
    }
    if len(moment.fates) == 1:
        fate = moment.fates[0]
        facts |= {"model": fate.ending.model_id + 1, "target": fate.target + 1}
        facts |= {"score": fate.ending.score or 0.0}
    return facts


def counters(run: MultiPbilRun, moment: Moment) -> dict[str, Any]:
    return {
        "generation": moment.generation,
        "evaluations": spent(run, moment),
        "stable": moment.n_models - moment.ended,
        "found": Phrase("counters.of", {"part": moment.found.sum(), "whole": len(run.targets)}),
    }


def spent(run: MultiPbilRun, moment: Moment) -> int:
    if moment.kind == "end":
        return run.result.nfev
    wave = run.waves[0] if moment.kind == "start" else moment.wave
    return wave.nfev if wave else moment.snapshot.nfev


def ending_kind(run: MultiPbilRun, settings: Settings) -> str:
    found = run.targets.score(run.result.xl).n_found
    if settings.preset == "as_printed" and found == 0:
        return "end_as_printed"
    if found < len(run.targets):
        return "end_some"
    return "end_adaptive" if settings.preset == "adaptive" else "end_all"
