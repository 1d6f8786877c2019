"""Stop paying for a found target: a tile beside the picture that it is turning into."""

import math
from copy import replace
from functools import partial
from typing import Any

import numpy as np

from mpbil.binary import elimination_scores
from mpbil.binary.elimination import Referee
from viz.charts import bit_rows as rows
from viz.charts.board import across, board_panel
from viz.charts.curves import curve, head, progress_panel
from viz.charts.images import spaced
from viz.charts.marks import tiles
from viz.charts.palette import GREEN, GREY, RED
from viz.charts.panel import Axis, Columns, Layer, Marks, Panel
from viz.rules import is_own
from viz.runs.multi_pbil import MultiPbilRun, multi_pbil_run
from viz.runs.stretch import stretch
from viz.scenes import bit_stage, model_views, timeline
from viz.scenes.elimination_board import Pair, elimination_board
from viz.scenes.model import Cue, Frame, Scene
from viz.scenes.model_views import STATE_KEYS
from viz.settings import Settings
from viz.text import Phrase

GROUPS = ("multi", "targets")
IN_VIEW = ("elimination", "elimination_threshold")

_BY_DISTANCE = ("proximity", "euclidean", "sum_ratio")
_VERTICES = 321  # of the curve of the run without elimination
_MOST_LOST = 3  # targets that the last chart has room for


def scene(settings: Settings) -> Scene:
    story = _Story(settings)
    return Scene(
        "elimination",
        story.panels(),
        story.cues(),
        story.facts,
        story.curve,
        sources=(Referee.judge,),
        about=bit_stage.about(settings),
        sheet=partial(timeline.models_sheet, story.run),
        script=partial(_script, settings),
    )


def _script(settings: Settings) -> str:
    return bit_stage.script(
        settings,
        f"result = {timeline.solving('multi_pbil', settings)}",
        f"without = {timeline.solving('multi_pbil', settings, elimination='none')}",
        'print(len(result.xl), "optima in", result.nfev, "evaluations")',
        'print("without elimination:", len(without.xl), "in", without.nfev)',
    )


class _Story:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.unchecked: MultiPbilRun | None = None
        own = is_own(settings, "elimination_rule")
        self.rule = "own" if own else settings.resolved("elimination")
        with stretch(0, 1 if self.rule == "none" else 0.45):
            self.run = multi_pbil_run(settings)
        self.moments, self.facts = (
            timeline.moments(self.run),
            timeline.run_facts(self.run, settings),
        )
        self.curve, self.has_wall = _cost(self.run), model_views.fits_a_wall(self.run)
        self.icons = self.run.targets.bits[:, self.run.columns]
        if self.rule != "none":
            with stretch(0.45, 1):
                self.unchecked = multi_pbil_run(
                    replace(settings, elimination="none", elimination_rule=None), filmed=False
                )
            without = timeline.run_facts(self.unchecked, settings)
            saved = without["evaluations"] - self.facts["evaluations"]
            self.facts |= {
                "saved": saved,
                "saved_percent": 100 * saved / without["evaluations"],
                "evaluations_without": without["evaluations"],
                "found_without": without["found"],
                "lost": without["found"] - self.facts["found"],
            }

    def cues(self) -> list[Cue]:
        """A lecture stops at the first few endings of each kind."""
        cues, quota = [], {"new_optimum": 1, "known_optimum": 1, "eliminated": 3, "neighbour": 2}
        for index, moment in enumerate(self.moments):
            pair = self._ending(moment)
            tag = pair and (
                "neighbour"
                if pair.victim is not None
                else "eliminated"
                if pair.state == "eliminated"
                else moment.kind
            )
            quota[tag or ""] = left = quota.get(tag or "", 0) - 1
            opens, event = (
                moment.kind in ("generation", "end"),
                moment.kind == "end" or bool(moment.fates),
            )
            cues.append(
                Cue(
                    partial(self.frame, index),
                    opens,
                    event,
                    stop=left >= 0,
                    tags=(tag,) if tag else (),
                )
            )
        return cues

    def panels(self) -> list[Panel]:
        longest = max(self.run.spent[-1], self.unchecked.spent[-1] if self.unchecked else 0)
        axes = Axis("charts.generation", "whole"), Axis("charts.evaluations")
        cost = progress_panel(
            Phrase("elimination.cost"), *axes, self.curve, (0, 1.08 * longest), "line"
        )
        layers = (
            Layer("level", "segment", GREY, size=1, dashed=True),
            Layer("saving", "segment", GREEN, size=5),
            Layer(
                "amount", "text", GREEN, size=16, align="right", indent=-0.5, lift=0.8, bold=True
            ),
            Layer("lost", "tile", RED),
        )
        dashed = Layer("without", "line", RED, "elimination.without", 2.5, dashed=True, timed=True)
        without = {"without": _cost(self.unchecked, filmed=False)} if self.unchecked else {}
        return [
            board_panel(
                Phrase("elimination.board"), 11, 10 if self.has_wall else 7.4, keys=STATE_KEYS
            ),
            replace(cost, layers=(dashed, *cost.layers, *layers), marks={**cost.marks, **without}),
            model_views.heatmap_panel(self.run, [], "probability"),
        ]

    def frame(self, index: int) -> Frame:
        moment, run = self.moments[index], self.run
        pair = self._ending(moment) or self._leader(moment)
        facts = {**self.facts, **timeline.moment_facts(run, moment), **self._pair_facts(pair)}
        facts["per_generation"] = facts["active"] * facts["samples"]
        heatmap = {"image": model_views.heatmap(run, moment, "probability")}
        if pair:
            heatmap["outline"] = rows.outline(pair.model, run.targets.n_bits)
        ended = moment.kind == "end"
        now = (
            max(run.generations, self.unchecked.generations)
            if ended and self.unchecked
            else moment.generation
        )
        reach = max(now, run.generations)
        tallest = max(_spent_by(each, reach) for each in (run, self.unchecked or run))
        show = (
            ("board", "progress") if self.has_wall else ("models", "board" if pair else "progress")
        )
        kind, line = self._kind(moment, pair)
        lost = self._lost(reach, tallest) if kind == "end_lost" else {}
        return Frame(
            kind,
            line,
            facts,
            timeline.counters(run, moment),
            {
                "board": elimination_board(run, moment, pair, facts["threshold"]).marks(),
                "models": heatmap,
                "progress": {**self._saving(now), "lost": lost},
            },
            now,
            {"progress": ((0, 1.03 * reach), (0, 1.12 * tallest))},
            waiting=() if self.has_wall or pair else ("board",),
            show=("progress", "board" if self.has_wall else "models") if ended else show,
            seconds=0.5 if moment.fates or ended else 0.3,
        )

    def _ending(self, moment: timeline.Moment) -> Pair | None:
        """Of the models that end now, one that costs a target is shown before any other."""
        pairs = []
        for fate in moment.fates:
            ending, lost = fate.ending, fate.nearer is not None and not moment.found[fate.nearer]
            if ending.optimum is not None and fate.listed:
                victim = fate.nearer if lost and ending.state == "eliminated" else None
                pairs.append(Pair(ending.model_id, fate.target, ending.score, ending.state, victim))
        return max(
            pairs,
            key=lambda pair: (pair.victim is not None, pair.state == "eliminated"),
            default=None,
        )

    def _leader(self, moment: timeline.Moment) -> Pair | None:
        """The highest score against a target that the class has seen found."""
        shot = moment.snapshot
        if (
            moment.kind != "generation"
            or not shot
            or not moment.found.any()
            or not shot.scores.any()
        ):
            return None
        rule, known = (
            self.rule if self.rule in _BY_DISTANCE else "proximity",
            np.flatnonzero(shot.found),
        )
        table = elimination_scores(rule, moment.vectors(self.run)[shot.active], self.icons[known])
        nearest = known[table.argmax(axis=1)]
        scores = np.where(moment.found[nearest], shot.scores, -np.inf)
        row = int(scores.argmax())
        return (
            Pair(int(shot.active[row]), int(nearest[row]), float(scores[row]))
            if scores[row] > -np.inf
            else None
        )

    def _kind(self, moment: timeline.Moment, pair: Pair | None) -> tuple[str, str]:
        if moment.kind == "end":
            if timeline.is_too_slow(self.run, self.settings):
                return "end_too_slow", ""
            if not self.unchecked:
                return "end_off", ""
            return "end_lost" if self.facts["lost"] > 0 else "end_saved" if self.facts[
                "saved"
            ] > 0 else "end_no_gain", ""
        if moment.kind == "generation":
            quiet = (
                "off" if self.rule == "none" else "running" if moment.found.any() else "searching"
            )
            over = pair and (pair.score or 0) > self.facts["threshold"]
            return ("over" if over else "scored", "threshold") if pair else (quiet, "score")
        if pair and pair.state == "eliminated":
            alone = "eliminated" if self.rule in ("proximity", "euclidean") else self.rule
            return (
                "neighbour"
                if pair.victim is not None
                else "many"
                if moment.kind == "many"
                else alone,
                "eliminate",
            )
        return moment.kind, "" if moment.kind in ("start", "no_progress") else "success"

    def _pair_facts(self, pair: Pair | None) -> dict[str, Any]:
        if not pair:
            return {"working": ""}
        n_bits, score = self.run.targets.n_bits, pair.score or 0.0
        ones = max(1, int(self.run.targets.bits[pair.target].sum()))
        facts = {
            "model": pair.model + 1,
            "target": pair.target + 1,
            "victim": (pair.victim or 0) + 1,
            "score": score,
            "n_bits": n_bits,
            "ones": ones,
            # What the rule summed to get its score.
            "total": {
                "proximity": (1 - score) * n_bits,
                "euclidean": (1 - score) * math.sqrt(n_bits),
                "sum_ratio": score * ones,
            }.get(self.rule),
        }
        shown = pair.score is not None
        return {
            **facts,
            "working": Phrase(f"elimination.working.{self.rule}", facts) if shown else "",
        }

    def _lost(self, reach: int, tallest: int) -> Columns:
        """The price of the saving, under the curves: targets that only the other run found."""
        if not self.unchecked or not self.has_wall:
            return {}
        missing = timeline.moments(self.unchecked)[-1].found & ~self.moments[-1].found
        targets = np.flatnonzero(missing)[:_MOST_LOST]
        return tiles(
            self.icons[targets],
            across(self.icons.shape[1]),
            x=reach * (0.87 - 0.24 * np.arange(len(targets))),
            y=0.25 * tallest,
            size=0.21 * reach,
            edge=RED,
            label=[
                Phrase("elimination.missing", {"target": each + 1}) for each in targets.tolist()
            ],
        )

    def _saving(self, generation: int) -> Marks:
        spent = _spent_by(self.run, generation)
        marks = head(min(generation, self.run.generations), spent)
        if self.unchecked and (without := _spent_by(self.unchecked, generation)) > spent:
            marks["level"] = {"x": marks["head"]["x"], "x2": generation, "y": spent, "y2": spent}
            marks["saving"] = {"x": generation, "x2": generation, "y": spent, "y2": without}
            marks["amount"] = {
                "x": generation,
                "y": without,
                "label": bit_stage.number(spent - without),
            }
        return marks


def _spent_by(run: MultiPbilRun, generation: int) -> int:
    return int(run.spent[min(generation, run.generations)])


def _cost(run: MultiPbilRun, filmed: bool = True) -> Columns:
    shot = np.array([0, *(shot.generation for shot in run.snapshots)])
    generations = shot if filmed else spaced(len(run.spent), _VERTICES)
    return curve(generations, run.spent[generations])
