"""A later stage seldom recovers a loss: the whole run, with a row for each true minimum."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from mpbil.continuous.steps import RoundEnd
from mpbil.core import Bits, Floats
from viz.charts.images import spaced
from viz.charts.palette import GREEN, GREY, INK, ORANGE, RED
from viz.charts.panel import Columns, Key, Layer, Panel
from viz.charts.parallel import parallel_lines, parallel_panel
from viz.charts.table import ROWS, table_marks, table_panel
from viz.runs.pipeline import Round, pipeline_run
from viz.scenes import ledger
from viz.scenes.model import Cue, Frame, Scene
from viz.scenes.plane import Plane
from viz.settings import Settings
from viz.text import Phrase

GROUPS = ("function", "swarm", "round", "stop", "map", "kmeans", "polish")
IN_VIEW = ("function", "method")
STAGES = ("swarm", "map", "groups", "polish")
_LEDGER_KEYS: tuple[Key, ...] = (("✓", GREEN, "pipeline.held"), ("✕", RED, "pipeline.lost"))
_MOST_POINTS = 1500


@dataclass(frozen=True)
class _Moment:
    stage: str
    played: Round | None  # None for a round that was not kept
    end: RoundEnd | None  # the latest one so far
    held: dict[str, Bits]  # by stage, over the rounds so far


def scene(settings: Settings) -> Scene:
    story = _Story(settings)
    cues = [
        Cue(partial(story.frame, moment), moment.stage == "swarm", moment.stage == "polish")
        for moment in story.moments
    ]
    cues.append(Cue(story.end, opens=True, event=True))
    grid = '"plane table" 1fr / 1fr 1.1fr'
    if story.landscape.dims > 2:
        grid = '"plane table" 1fr "parallel table" 1fr / 1fr 1.1fr'
    return Scene("pipeline", grid, story.panels(), cues, story.facts)


class _Story:
    def __init__(self, settings: Settings) -> None:
        self.plane, self.run = Plane(settings), pipeline_run(settings)
        self.landscape, self.known = self.plane.landscape, self.plane.landscape.known
        self.adaptive = settings.method == "adaptive"
        self.stages = [stage for stage in STAGES if stage != "map" or not self.adaptive]
        self.placed_by_hand = bool(settings.centres)
        self.moments = self._moments()
        result = self.run.result
        self.facts: dict[str, Any] = {
            "answers": len(result.xl),
            "evaluations": result.nfev,
            "local": len(result.xl_local),
            "searches": sum(len(end.ends) for end in self.run.ends),
            "rounds": len(self.run.ends),
            "value": self.landscape.sign * result.fun,
            "stop": Phrase(f"stops.{result.stop}"),
        }
        if self.known:
            score, blamed = self.known.score(result.xl), self._blamed(self.moments[-1])
            errors = score.relative_errors[score.found]
            culprit = int(np.bincount([stage for _, stage in blamed]).argmax()) if blamed else -1
            self.facts |= {
                "found": int(score.found.sum()),
                "n_minima": len(self.known.minima),
                "missed": int((~score.found).sum()),
                "error": float(np.median(errors)) if len(errors) else float("inf"),
                "blame": STAGES.index(self.stages[culprit]) + 1 if blamed else 0,
                "culprit": Phrase(f"pipeline.stages.{self.stages[culprit] if blamed else 'none'}"),
            }

    def _moments(self) -> list[_Moment]:
        moments: list[_Moment] = []
        held: dict[str, Bits] = {}
        tests = {
            "swarm": ledger.held_by_swarm,
            # Centres that were clicked also set k, and so cut the map short: it is not to blame.
            "map": ledger.held_by_swarm if self.placed_by_hand else ledger.held_by_map,
            "groups": ledger.held_by_start,
        }
        for number in range(max(len(self.run.ends), 1)):
            played = self.run.rounds[number] if number < len(self.run.rounds) else None
            end = moments[-1].end if moments else None
            for stage in self.stages if played and played.groups else ["polish"]:
                if stage == "polish" and self.run.ends:
                    end = self.run.ends[number]
                if self.known and stage == "polish":
                    held = {
                        **held,
                        stage: self.known.score(end.xl if end else self.run.result.xl).found,
                    }
                elif self.known and played:
                    held = {
                        **held,
                        stage: tests[stage](self.landscape, played) | held.get(stage, False),
                    }
                moments.append(_Moment(stage, played, end, held))
        return moments

    def _blamed(self, moment: _Moment) -> list[tuple[int, int]]:
        """Each minimum that is missing in the end, and the first stage that did not hold it."""
        if len(moment.held) < len(self.stages):
            return []
        held = np.column_stack([moment.held[stage] for stage in self.stages])
        return [(int(row), int(held[row].argmin())) for row in np.flatnonzero(~held[:, -1])]

    def panels(self) -> list[Panel]:
        plane = self.plane.panel(
            "pipeline.plane",
            Layer("swarm", "point", GREY, "harmony_search.memory", 6, opacity=0.7, grouped=True),
            Layer("starts", "ring", RED, size=10),
            Layer("local", "point", ORANGE, "pipeline.local", 9, "triangle-up"),
            Layer("answers", "point", INK, "pipeline.answer", 12, "diamond"),
        )
        if self.known:
            table = table_panel(Phrase("pipeline.ledger"), len(self.known.minima), _LEDGER_KEYS)
        else:
            count = len(self.run.result.xl)
            table = table_panel(
                Phrase("pipeline.answers", {"shown": min(count, ROWS), "count": count}),
                min(count, ROWS),
            )
        return [plane, table] + [parallel_panel(self.landscape.dims)] * (self.landscape.dims > 2)

    def frame(self, moment: _Moment) -> Frame:
        played, end, place = moment.played, moment.end, self.plane.place
        on_plane: dict[str, Columns] = {}
        facts = {**self.facts, "held": "", "ends": 0, "so_far": 0, "lesser": 0}
        nfev = end.nfev if end else self.run.result.nfev
        if played and played.groups:
            groups = played.groups
            some = spaced(len(groups.points), _MOST_POINTS)
            grouped = moment.stage in ("groups", "polish")
            facts |= {
                "memory": len(played.start.memory),
                "improvisations": played.improvisations[-1].count if played.improvisations else 0,
                "groups": len(np.unique(groups.labels)),
                "starts": len(groups.starts),
            }
            if moment.stage != "polish":
                labels = groups.labels[some] if grouped else -1
                on_plane["swarm"] = {**place(groups.points[some]), "group": labels}
                made = played.improvisations
                nfev = groups.nfev if grouped or not made else made[-1].nfev
            if moment.stage == "groups":
                on_plane["starts"] = place(groups.points[groups.starts])
        answers: Floats = end.xl if end else np.empty((0, self.landscape.dims))
        if end:
            on_plane |= {"answers": place(answers), "local": place(end.xl_local[:_MOST_POINTS])}
            facts |= {"ends": len(end.ends), "so_far": len(answers), "lesser": len(end.xl_local)}
        if self.known:
            share = {"part": int(moment.held[moment.stage].sum()), "whole": len(self.known.minima)}
            facts["held"] = Phrase("pipeline.holding", share)
        marks = {"plane": on_plane, "table": self._table(moment, answers)}
        if self.landscape.dims > 2:
            marks["parallel"] = parallel_lines(answers, self.landscape.bounds)
        number = played.start.round if played else end.round if end else 0
        counters = {"round": number + 1, "evaluations": nfev, "answers": len(answers)}
        waiting = () if end else ("parallel",) if self.known else ("parallel", "table")
        line = STAGES.index(moment.stage) + 1
        return Frame(moment.stage, line, facts, counters, marks, waiting=waiting)

    def end(self) -> Frame:
        last, result = self.frame(self.moments[-1]), self.run.result
        marks = {**last.marks, "table": self._table(self.moments[-1], result.xl)}
        marks["plane"] = {**marks["plane"], "answers": self.plane.place(result.xl)}
        kind = "end_blind" if not self.known else "end_some" if self.facts["missed"] else "end_all"
        counters = {**last.counters, "evaluations": result.nfev, "answers": len(result.xl)}
        return Frame(kind, 5, last.facts, counters, marks)

    def _table(self, moment: _Moment, answers: Floats) -> dict[str, Columns]:
        if not self.known:
            values = self.landscape.sign * self.landscape(answers[:ROWS].T)
            rows = [
                [
                    row + 1,
                    _point(answers[row], "charts.point"),
                    Phrase("charts.precise", {"value": value}),
                ]
                for row, value in enumerate(values)
            ]
            return table_marks(
                ["", Phrase("pipeline.point"), Phrase("charts.value")], [1, 8, 4], rows
            )
        minima, score = self.known.minima, self.known.score(answers)
        brief = len(minima) > ROWS
        table: list[list[Any]] = []
        for row, minimum in enumerate(minima):
            cells = [
                ("✓" if moment.held[s][row] else "✕") if s in moment.held else ""
                for s in self.stages
            ]
            error = Phrase("pipeline.error_value", {"value": score.relative_errors[row]})
            name = row + 1 if brief or len(minimum) > 3 else _point(minimum, "charts.rough_point")
            table.append([name, *cells, error if score.found[row] else ""])
        words = "brief" if brief else "columns"
        header = [Phrase(f"pipeline.{words}.{name}") for name in ("minimum", *self.stages, "error")]
        widths = [1 if brief else 2.1, *[1.1] * len(self.stages), 2.2 if brief else 1.6]
        return table_marks(
            header, widths, table, [(row, stage + 1) for row, stage in self._blamed(moment)]
        )


def _point(point: Floats, key: str) -> Phrase:
    return Phrase(key, {"point": tuple(point[:3]) + ("…",) * (len(point) > 3)})
