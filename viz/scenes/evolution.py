"""Models search independently: a wall of tiles that sharpen, and their trails on the map."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from mpbil.binary import Generation
from mpbil.binary.evolution import evolve_models
from mpbil.core import Floats
from viz.charts import bit_rows as rows
from viz.charts.board import Board, board_panel, grid, spot_at
from viz.charts.curves import curve, head, progress_panel
from viz.charts.hills import FEW_TARGETS, HillMap
from viz.charts.images import spaced
from viz.charts.marks import trails
from viz.charts.palette import BLUE, NAVY, PAPER, PINK
from viz.charts.panel import Axis, Columns, Layer, Marks, Panel
from viz.runs.multi_pbil import multi_pbil_run
from viz.scenes import bit_stage, model_views, timeline
from viz.scenes.model import Click, Cue, Frame, Scene, Touch
from viz.scenes.model_views import NAMED_MODELS, STATE_COLORS, STATE_KEYS
from viz.settings import Settings
from viz.text import Phrase

GROUPS = ("heatmap", "multi", "targets")
IN_VIEW = ("preset", "heatmap")

_LINES = frozendict(start="start", generation="update", end="done", many="retire")
_MOST_TRAILS, _TRAIL = 60, 50


def scene(settings: Settings) -> Scene:
    story = _Story(settings)
    *cues, end = map(story.cue, range(len(story.moments)))
    return Scene(
        "evolution",
        story.panels(),
        [*cues, *[Cue(story.overview, opens=True, stop=True, added=True)] * story.has_wall, end],
        story.facts,
        story.curve,
        sources=(evolve_models,),
        about=bit_stage.about(settings),
        touch=story.follow,
        sheet=partial(timeline.models_sheet, story.run),
        script=partial(_script, settings),
    )


def _script(settings: Settings) -> str:
    return bit_stage.script(
        settings,
        f"result = {timeline.solving('multi_pbil', settings)}",
        "print(result.xl.astype(int))",
        'print(len(result.xl), "optima in", result.nfev, "evaluations")',
    )


class _Story:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.run = settings, multi_pbil_run(settings)
        run = self.run
        self.moments, self.facts = timeline.moments(run), timeline.run_facts(run, settings)
        self.n_bits, self.hills = run.targets.n_bits, HillMap(run.targets)
        self.followed = min(settings.model, run.n_models) - 1
        spent = run.spent[[moment.generation for moment in self.moments]]
        self.curve = curve(
            spent, [moment.found.sum() for moment in self.moments], np.arange(len(spent))
        )
        self.colour = "agreement" if settings.heatmap == "agreement" else "probability"
        self.has_wall, self.named = model_views.fits_a_wall(run), run.n_models <= NAMED_MODELS
        self.spots = grid(run.n_models, 0, 0, 11, 10, caption=0.42 * self.named, largest=3.6)
        self.show = ("board", "map")
        if settings.heatmap != "pictures" or not self.has_wall:
            self.show = ("models", "targets" if len(run.targets) <= FEW_TARGETS else "map")

    def cue(self, index: int) -> Cue:
        moment, found = self.moments[index], self.curve["y"]
        discovery = bool(index and found[index] > found[index - 1])
        first = self.facts["first_generation"] or self.run.generations
        passed = [3 * self.moments[at].generation // first for at in (max(index - 1, 0), index)]
        stop = (discovery and found[index] in (1, found[-1])) or passed[0] < passed[1] < 3
        return Cue(
            partial(self.frame, index),
            moment.kind in ("generation", "end"),
            moment.kind == "end" or discovery,
            stop=stop,
        )

    def follow(self, touch: Touch) -> Click | None:
        model = (
            round(touch.y) - 1 if touch.panel == "models" else spot_at(self.spots, touch.x, touch.y)
        )
        if model is None:
            return None
        return Click({"model": int(np.clip(model + 1, 1, self.run.n_models))})

    def panels(self) -> list[Panel]:
        run, invite = self.run, Phrase("evolution.invite")
        layers = (
            Layer("trails", "line", BLUE, size=1.5, opacity=0.6, timed=True),
            Layer("followed", "line", PINK, "evolution.followed", size=3, timed=True),
            Layer("models", "point", NAVY, size=8 if self.named else 5),
        )
        drawn = spaced(run.n_models, _MOST_TRAILS)
        paths = {"trails": self._trails(drawn), "followed": self._trails([self.followed])}
        history = {
            **rows.heat(self._history(), self.n_bits),
            "y": -0.5,
            "y2": run.generations + 0.5,
        }
        keys = (*STATE_KEYS, ("□", PINK, "evolution.followed"))
        wall = board_panel(
            Phrase("evolution.wall"), 11, 10, keys=keys, touch="click", invite=invite
        )
        return [
            *[wall, board_panel(Phrase("evolution.piles"), 11, 10, "piles", keys=STATE_KEYS)]
            * self.has_wall,
            self.hills.panel(*layers, marks=paths),
            model_views.heatmap_panel(run, self.moments, self.colour, touch="click", invite=invite),
            rows.targets_panel(run.targets.bits, wide=True),
            progress_panel(
                Phrase("charts.targets_found"),
                Axis("charts.evaluations"),
                Axis(kind="whole"),
                self.curve,
                (-0.04 * len(run.targets), 1.08 * len(run.targets)),
            ),
            Panel(
                "history",
                Phrase("evolution.history", {"model": self.followed + 1}),
                Axis("charts.bit", "whole"),
                Axis("charts.generation", "whole"),
                rows.across(self.n_bits),
                (run.generations + 0.5, -0.5),
                (Layer("image", "image"), Layer("future", "rect", PAPER)),
                {"image": history},
            ),
        ]

    def frame(self, index: int) -> Frame:
        moment, run = self.moments[index], self.run
        facts = {**self.facts, **timeline.moment_facts(run, moment)}
        told = moment.fates[0].ending.model_id if len(moment.fates) == 1 else self.followed
        heatmap = {
            "image": model_views.heatmap(run, moment, self.colour),
            "outline": rows.outline(told, self.n_bits),
        }
        if moment.snapshot:
            update = moment.snapshot.update
            facts |= {
                **vars(update),
                "leader": update.model + 1,
                "bit": update.bit + 1,
                "model": told + 1,
            }
            facts["fitness"] = bit_stage.plain(update.fitness)
            if moment.snapshot.whole and self.show[0] == "models":
                heatmap["cells"] = self._cells(moment.snapshot.whole)
        future = {
            "x": 0,
            "x2": self.n_bits + 1,
            "y": moment.generation + 0.5,
            "y2": run.generations + 1,
        }
        marks = {
            "map": self._on_map(moment),
            "models": heatmap,
            "targets": rows.ticks(moment.found, self.n_bits),
            "progress": head(self.curve["x"][index], self.curve["y"][index]),
            "history": {"future": future},
        }
        ended = moment.kind == "end"
        piled = ended and self.has_wall
        if self.has_wall:
            marks |= {"piles": self._piles(moment)} if piled else {"board": self._wall(moment)}
        return Frame(
            self._kind(moment),
            _LINES.get(moment.kind, "judge"),
            facts,
            timeline.counters(run, moment),
            marks,
            index,
            waiting=("board",) if piled else ("piles",),
            show=("piles", "map") if piled and self.show[0] == "board" else self.show,
            seconds=1 if ended else 0.3,
        )

    def overview(self) -> Frame:
        """The map as the large picture, with every trail."""
        frame = self.frame(len(self.moments) - 2)
        hills = len(set(self.run.snapshots[-1].nearest.tolist()))
        facts, wall = {**frame.facts, "hills": hills}, Board()
        model_views.draw_wall(wall, self.run, self.moments[-1], self.spots)  # too small for names
        return replace(
            frame,
            kind="trails",
            marks={**frame.marks, "board": wall.marks()},
            line="done",
            facts=facts,
            show=("map", "board"),
            seconds=0.8,
        )

    def _kind(self, moment: timeline.Moment) -> str:
        if moment.kind == "end":
            if timeline.is_too_slow(self.run, self.settings):
                return "end_too_slow"
            spare = self.run.n_models > len(self.run.targets)
            return "end_some" if self.facts["missed"] else "end_all" if spare else "end_exact"
        eliminated = len(moment.fates) == 1 and moment.fates[0].ending.state == "eliminated"
        return "eliminated" if eliminated else moment.kind

    def _wall(self, moment: timeline.Moment) -> Marks:
        board = Board()
        model_views.draw_wall(board, self.run, moment, self.spots, self.named)
        if moment.snapshot and moment.kind == "generation":
            update = moment.snapshot.update
            board.named_pixel(
                f"bit{moment.generation}", self.spots[update.model], self.n_bits, update.bit
            )
        x, y, half = self.spots[self.followed].scaled(0.54)
        board.box("followed", x - half, y - half, x + half, y + half, PINK)
        return board.marks()

    def _piles(self, moment: timeline.Moment) -> Marks:
        board, homes = Board(), self.run.snapshots[-1].nearest.copy()
        for fate in moment.ended:
            if fate.ending.state == "success":
                homes[fate.ending.model_id] = fate.target
        spots = bit_stage.piles(board, self.run.targets.bits, homes.tolist(), moment.found, 11)
        model_views.draw_wall(board, self.run, moment, spots)
        return board.marks()

    def _on_map(self, moment: timeline.Moment) -> Marks:
        states = {fate.ending.model_id: STATE_COLORS[fate.ending.state] for fate in moment.ended}
        x, y = self.hills.place(moment.vectors(self.run), self.run.columns).T
        colors = [states.get(model, NAVY) for model in range(len(x))]
        return {"models": {"x": x, "y": y, "color": colors}, **self.hills.icons(moment.found)}

    @cached_property
    def _trail_times(self) -> list[int]:
        drawn = [
            at for at, moment in enumerate(self.moments) if moment.kind in ("start", "generation")
        ]
        return [drawn[index] for index in spaced(len(drawn), _TRAIL)]

    def _trails(self, models: ArrayLike) -> Columns:
        vectors = (
            self.moments[at].vectors(self.run)[np.asarray(models)] for at in self._trail_times
        )
        places = np.array([self.hills.place(p, self.run.columns) for p in vectors])
        return trails(places.swapaxes(0, 1), self._trail_times)

    def _cells(self, step: Generation) -> Columns:
        return {
            "y": step.model_ids + 0.5,
            "y2": step.model_ids + 1.5,
            "model": step.model_ids + 1,
            "alpha": self.facts["alpha"],
            "before": step.p_before.round(5),
            "toward": step.winners.astype(int),
            "learned": step.p_learned.round(3),
        }

    def _history(self) -> Floats:
        """The followed model at evenly spaced generations."""
        run, row = self.run, self.followed
        states = [run.creation.p[row, run.columns], *(shot.p[row] / 255 for shot in run.snapshots)]
        generations = np.array([0] + [shot.generation for shot in run.snapshots])
        wanted = spaced(run.generations + 1, 250)
        history: Floats = np.array(states)[generations.searchsorted(wanted, side="right") - 1]
        return history
