"""The adaptive bit search: scouts go up, optima gather, and the evidence says when to stop."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mpbil.binary.adaptive.search import search
from viz.charts.board import board_panel
from viz.charts.curves import curve, head, progress_panel
from viz.charts.panel import Axis, Panel
from viz.runs.bit_problem import problem_of
from viz.runs.bit_search import SHOWN_OPTIMA, ShownRound, bit_search_run, search_options
from viz.scenes import bit_search_views as views
from viz.scenes import bit_stage
from viz.scenes.bit_stage import plain
from viz.scenes.model import Cue, Frame, Scene, Sheet
from viz.settings import Settings
from viz.text import Phrase

IN_VIEW = ("preset", "bit_explaining", "bit_spreading")

_LINES = frozendict(found="search", arrive="count")
_CURVE_VERTICES = 400


def scene(settings: Settings) -> Scene:
    story, cues, seen = _Story(settings), [], set()
    for step in story.rounds:
        for at, phase in enumerate(phases := _phases(step)):
            kind = story.kind(step, phase)
            gain = step.after[2:] != step.before[2:] and phase in ("arrive", "spread")
            draw = partial(story.frame, step, phase)
            stop = kind not in seen and phase not in ("found", "judge")
            cues.append(Cue(draw, at == len(phases) - 1, gain, stop=stop))
            seen.add(kind)
    cues.append(Cue(story.end, opens=True, event=True, stop=True))
    about = bit_stage.about(settings)
    return Scene(
        "bit_search",
        story.panels(),
        cues,
        story.facts,
        story.curve,
        sources=(search,),
        about=about and Phrase("bit_search.about", about.facts),
        sheet=story.sheet,
        script=partial(_script, settings),
    )


def _phases(step: ShownRound) -> list[str]:
    searched = len(step.ends) > 0
    happened = {
        "scout": len(step.scouts.values) > 0,
        "found": searched,
        "search": searched,
        "arrive": searched and step.n_arrived_at > 0,
        "spread": step.after.total > step.n_arrived_at and not step.exhausted,
        "rest": step.exhausted,
        "judge": True,
    }
    return [phase for phase, happens in happened.items() if happens]


def _example(step: ShownRound) -> int:
    return int(step.founders[0]) if len(step.founders) else 0


def _script(settings: Settings) -> str:
    options = search_options(settings)
    call = bit_stage.call("multi_pbil", "fitness", "n_bits", **options, rng=settings.seed)
    return bit_stage.script(
        settings,
        f"result = {call}",
        "for string, found_at, hits in zip(result.xl, result.found_at, result.hits):",
        '    print("".join(map(str, string.astype(int))), found_at, hits)',
        'print(result.nfev, "evaluations.", result.message)',
    )


class _Story:
    def __init__(self, settings: Settings) -> None:
        self.problem = problem_of(settings)
        self.rounds, self.result = rounds, result = bit_search_run(settings)
        # Each best value has as many places as it ever needs, so that its optima stay put.
        self.room = {step.after.value: min(step.after.total, SHOWN_OPTIMA) for step in rounds}
        times = np.sort(result.found_at)
        rows = np.unique(np.linspace(0, len(times), _CURVE_VERTICES).round().astype(int))
        self.curve = curve([*np.append(0, times)[rows], result.nfev], [*rows, len(times)])
        self.facts: dict[str, Any] = {
            "found": len(result.xl),
            "evaluations": result.nfev,
            "best": plain(result.fun),
            "rounds": result.nit,
            "last_at": int(times.max(initial=0)),
            "waiting_percent": 100 * (1 - times.max(initial=0) / result.nfev),
            "n_bits": self.problem.n_bits,
        }

    def panels(self) -> list[Panel]:
        size = views.EVIDENCE_WIDTH, views.EVIDENCE_HEIGHT
        evidence = board_panel(Phrase("bit_search.evidence"), *size, phone_height=19)
        axes = Axis("charts.evaluations", "whole"), Axis(kind="whole")
        most = max(self.facts["found"], 1) * 1.08
        return [
            board_panel(Phrase("bit_search.board"), views.WIDTH, views.HEIGHT),
            replace(evidence, name="evidence", equal=False),
            progress_panel(Phrase("bit_search.progress"), *axes, self.curve, (0, most)),
        ]

    def kind(self, step: ShownRound, phase: str) -> str:
        match phase:
            case "scout" if not step.before.total:
                return "scout_first"
            case "scout" if not step.counts["founders"]:
                return "scout_matches" if self._surplus(step) == 0 else "scout_none"
            case "scout" if self._surplus(step) > 0:
                return "scout_beyond"
            case "found" | "search":
                return f"{phase}_{step.way}"
            case "arrive" if not step.counts["arrived"]:
                return "arrive_none"
            case "arrive" if not step.before.total or step.after.value > step.before.value:
                return "arrive_better"
            case "spread" if not step.spread:
                return "spread_better"
            case "judge":
                return "judge_last" if step is self.rounds[-1] else "judge"
        return phase

    def frame(self, step: ShownRound, phase: str) -> Frame:
        early = phase in ("scout", "found", "search")
        held = step.before if early else step.after
        held = held.first(step.n_arrived_at) if phase == "arrive" else held
        room = self.room.get(held.value, 0) if held.total else 0
        board = views.RoundBoard(step, max(room, len(held.strings)))
        board.scouts(founders_left=phase != "scout")
        if phase == "found":
            board.founders()
        elif phase in ("search", "arrive"):
            board.ends(shelved=phase == "arrive")
        elif phase == "spread" and step.spread:
            board.move(step.spread)
        board.optima(held, step.n_arrived_at if phase == "spread" else None)

        nfev = step.nfev[{"scout": 0, "found": 0, "search": 1, "arrive": 1}.get(phase, 2)]
        evidence = step.evidence if phase == "judge" else step.evidence_before
        marks = {
            "board": board.marks(),
            "evidence": views.evidence_board(evidence).marks(),
            "progress": head(nfev, int((self.result.found_at <= nfev).sum())),
        }
        counters = {"round": step.number, "evaluations": nfev, "best_strings": held.total}
        line, show = _LINES.get(phase, phase), ("board", "evidence")
        kind, facts = self.kind(step, phase), self._facts(step)
        return Frame(kind, line, facts, counters, marks, nfev, show=show, seconds=0.6)

    def end(self) -> Frame:
        last = self.frame(self.rounds[-1], "judge")
        return replace(last, kind=self.result.stop, line="stop", show=("progress", "evidence"))

    def sheet(self) -> Sheet:
        result = self.result
        header = ["fitness", "found_at", "hits", *bit_stage.bit_names(self.problem.n_bits)]
        columns = result.funl, result.found_at, result.hits, result.xl.astype(int)
        rows = zip(*(column.tolist() for column in columns), strict=True)
        return Sheet("optima", header, ([*facts, *bits] for *facts, bits in rows))

    def _surplus(self, step: ShownRound) -> float:
        """The example scout's score, less its match with the targets found; NaN on no targets."""
        n_bits, row = self.problem.n_bits, _example(step)
        if not (self.problem.by_matches and step.before.value == n_bits):
            return np.nan
        return float(step.scouts.values[row] - (n_bits - step.distances[row]))

    def _facts(self, step: ShownRound) -> dict[str, Any]:
        known = step.before.total if step.after.value == step.before.value else 0
        facts = {
            **self.facts,
            **step.counts,
            "value": plain(step.after.value),
            "held": step.after.total,
            "new": max(step.n_arrived_at - known, 0),
            "cost": step.nfev[1] - step.nfev[0],
            "quiet": step.evidence.quiet.have,
            "fewest": step.evidence.arrivals.have,
            "repeats": step.evidence.repeats.have,
        }
        if len(step.scouts.values):
            first = _example(step)
            facts["score"] = plain(step.scouts.values[first])
            facts["distance"] = int(step.distances[first])
            facts["allowed"] = self.problem.n_bits - facts["distance"]
        if step.spread:
            facts["flips"] = int((step.spread.source ^ step.spread.target).sum())
        return facts
