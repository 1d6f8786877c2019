"""The camera follows one search as its cross probes, leaps and shrinks, then pulls back to all."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mpbil.continuous.hooke_jeeves import descend
from mpbil.continuous.steps import Action
from mpbil.errors import InputError
from viz.charts.curves import padded
from viz.charts.images import spaced
from viz.charts.marks import trails
from viz.charts.palette import GREY, INK
from viz.charts.panel import HIDDEN, Axis, Columns, Layer, Panel
from viz.charts.parallel import parallel_lines, parallel_panel
from viz.runs.pipeline import pipeline_run
from viz.scenes.answer_key import nearest_minimum, reached, valley_of
from viz.scenes.camera import Camera
from viz.scenes.close_up import LAYERS, CloseUp
from viz.scenes.landscape import searches_sheet
from viz.scenes.model import Click, Cue, Frame, Scene, Touch
from viz.scenes.plane import Plane
from viz.scenes.searches_script import script_of, search_call
from viz.settings import Settings
from viz.text import Phrase

GROUPS = ("polish", "search", "kmeans", "map", "stop", "swarm", "function")
IN_VIEW = ("first_step", "pattern_moves")
_DWELL = 5  # iterations told probe by probe
_MOST_PATHS = 40
_TRAIL = 2  # earlier bases in the close-up
_LINES = {Action.RETREAT: "retreat", Action.SHRINK: "shrink", Action.DONE: "stop"}


def scene(settings: Settings) -> Scene:
    story = _Story(settings)
    cues = [Cue(story.start, opens=True), Cue(story.approach, added=True, stop=True)]
    for index, step in enumerate(story.steps):
        cues += story.probing_cues(index)
        opens, finished = index >= _DWELL, bool((step.actions == Action.DONE).any())
        stop = index in (0, story.first_leap, story.first_halving, len(story.close_ups) - 1)
        cues.append(Cue(partial(story.verdict, index), opens, finished, stop=stop))
    cues.append(Cue(story.end, opens=True, event=True))

    def follow(touch: Touch) -> Click | None:
        return None if touch.key is None else Click({"search": int(touch.key) + 1}, 1)

    def lines() -> list[str]:
        options = settings.for_engine("polish")
        return [
            f"starts = {story.paths[0].tolist()!r}  # one member of each group",
            f"result = {search_call(settings, 'hooke_jeeves', 'starts', **options)}",
            "print(result.ends)",
            "print(result.end_values)",
        ]

    return Scene(
        "hooke_jeeves",
        story.panels(),
        cues,
        story.facts,
        sources=(descend,),
        about=story.plane.about,
        touch=follow,
        sheet=partial(searches_sheet, story.plane, story.paths[0], story.paths[-1]),
        script=script_of(settings, lines),
    )


class _Story:
    """Time is the number of recorded iterations made."""

    def __init__(self, settings: Settings) -> None:
        self.plane, self.run = Plane(settings), pipeline_run(settings)
        self.landscape, self.steps, self.paths = (
            self.plane.landscape,
            self.run.searches,
            self.run.paths,
        )
        if not self.steps:
            raise InputError(
                "no_searches",
                "There is nothing to polish: no member of the swarm has a finite value. "
                "Check the formula and its ranges.",
            )
        self.count = self.paths.shape[1]
        self.followed = min(settings.search, self.count) - 1
        # Should the search end within the opening iterations, another is followed through them.
        self.close_ups = [
            CloseUp(self.plane, step, int((step.ids == self.followed).argmax()))
            for index, step in enumerate(self.steps)
            if index < _DWELL or self.followed in step.ids
        ]
        self.camera = Camera(self.plane, [(each.extent(), each.share) for each in self.close_ups])
        actions = [each.action for each in self.close_ups]
        leaps = [bool(each.step.leaped[each.row]) for each in self.close_ups]
        self.first_leap = leaps.index(True) if True in leaps else None
        self.first_halving = actions.index(Action.SHRINK) if Action.SHRINK in actions else None
        self.facts = self._outcome()

    def _outcome(self) -> dict[str, Any]:
        result, ends = self.run.result, self.paths[-1]
        facts: dict[str, Any] = {
            "searches": self.count,
            "evaluations": result.nfev - self.run.groups.nfev,
            "iterations": self.steps[-1].iteration + 1,
            "stop": Phrase(f"stops.{result.stop}"),
        }
        if self.first_halving is not None:
            told = self.close_ups[self.first_halving].facts()
            facts |= {"stuck_step": told["step"], "next_step": told["new_step"]}
            facts["step_ratio"] = told["new_step"] / (told["step"] or 1)
        if known := self.landscape.known:
            homes, valleys = reached(self.landscape, ends), valley_of(self.landscape, self.paths[0])
            nearest = known.minima[nearest_minimum(self.landscape, ends, near_only=False)]
            misses = np.linalg.norm(ends - nearest, axis=1)
            facts |= {
                "found": int(known.score(ends).found.sum()),
                "n_minima": len(known.minima),
                "elsewhere": int((homes < 0).sum()),
                "strayed": int(((valleys >= 0) & (homes >= 0) & (valleys != homes)).sum()),
                "error": float(np.median(misses)),
            }
        return facts

    def panels(self) -> list[Panel]:
        some = spaced(self.count, _MOST_PATHS)
        place = self.plane.place(self.paths[:, some].swapaxes(0, 1))
        paths = np.column_stack([place["x"], place["y"]]).reshape(len(some), -1, 2)
        marks = {"paths": trails(paths, group=some)}
        starts = {"starts": {**self.plane.place(self.paths[0]), "group": np.arange(self.count)}}

        def searches(size: float, legend: str | None = None) -> tuple[Layer, ...]:
            return (
                Layer("paths", "line", size=size / 5, timed=True),
                Layer("starts", "ring", GREY, legend and "hooke_jeeves.start", size / 2),
                Layer("bases", "point", GREY, legend, size, grouped=True, touch="click"),
            )

        more: dict[str, Any] = {"axes": (HIDDEN, HIDDEN), "invite": Phrase("hooke_jeeves.invite")}
        layers = *searches(17, "hooke_jeeves.search"), Layer("view", "box", INK, size=3), *LAYERS
        large = self.plane.panel("hooke_jeeves.plane", *layers, marks=marks | starts, **more)
        layers = *searches(10), Layer("view", "box", INK), Layer("followed", "ring", INK, size=20)
        marks["minima"] = {}
        small = self.plane.panel("hooke_jeeves.all", *layers, marks=marks, name="all", **more)
        small = replace(small, title=Phrase("hooke_jeeves.all"), keys=(), phone_height=13)
        many = [parallel_panel(self.landscape.dims)] * (self.landscape.dims > 2)
        return [replace(large, invite=None, keys=()), small, self._step_panel(some), *many]

    def _step_panel(self, some: Any) -> Panel:
        sizes = np.full(self.paths.shape[:2], np.nan)
        sizes[0] = self.steps[0].step_before.max(axis=1)
        for time, step in enumerate(self.steps, start=1):
            sizes[time, step.ids] = step.step.max(axis=1)
        sizes = np.maximum(sizes[:, some].T, 1e-300)
        iterations = np.array([0] + [step.iteration + 1 for step in self.steps])
        lines = trails(np.stack(np.broadcast_arrays(iterations, sizes), axis=2), group=some)
        return Panel(
            "sizes",
            Phrase("hooke_jeeves.sizes"),
            Axis("hooke_jeeves.iteration", "whole"),
            Axis(kind="log"),
            (0, padded(iterations)[1]),
            (np.nanmin(sizes) / 2, np.nanmax(sizes) * 2),
            (Layer("lines", "line", size=1.8, timed=True),),
            # A list, since an array would be rounded to the digits that a linear scale shows.
            {"lines": {**lines, "y": lines["y"].tolist()}},
            margin=(3.6, 1.1),
            phone_height=11,
        )

    def probing_cues(self, index: int) -> list[Cue]:
        """What is shown of an iteration before its verdict."""
        if index >= _DWELL and index != self.first_halving:
            return []
        parts = len(self.close_ups[index].parts())
        stuck = Cue(partial(self.stuck, index), turn=True, added=True, stop=True, tags=("stuck",))
        if index >= _DWELL:
            return [stuck]
        cues = [
            Cue(partial(self.part, index, done), done == 1, turn=True, stop=stop)
            for done in range(1, parts + 1)
            for stop in [index == 0 or (index == self.first_leap and done == 1)]
        ]
        if index == self.first_halving:
            cues[-1] = replace(cues[-1], stop=True, tags=stuck.tags)
        return cues

    def start(self) -> Frame:
        return self._from_afar("start", "", 0)

    def approach(self) -> Frame:
        return replace(self._close("approach", "repeat", 0, 0), seconds=1.0)

    def part(self, index: int, done: int) -> Frame:
        close = self.close_ups[index]
        part = close.parts()[done - 1]
        frame = self._close(close.kind(part), "leap" if part is None else "explore", index, done)
        facts = {**frame.facts, **({} if part is None else close.part_facts(part))}
        return replace(frame, facts=facts, turn=close.turn(part))

    def stuck(self, index: int) -> Frame:
        parts = self.close_ups[index].parts()
        frame = self._close("stuck", "compare", index, len(parts))
        return replace(frame, turn=self.close_ups[index].turn(parts[-1]))

    def verdict(self, index: int) -> Frame:
        if index >= len(self.close_ups):
            return self._from_afar("others", "repeat", index + 1)
        close = self.close_ups[index]
        kind, line = close.action.name.lower(), _LINES.get(close.action, "move")
        frame = self._close(kind, line, index, len(close.parts()), decided=True)
        told = index < _DWELL or index == self.first_halving
        action = Phrase("hooke_jeeves.decide" if told else "hooke_jeeves.iterate")
        return replace(frame, facts={**frame.facts, "action": action})

    def end(self) -> Frame:
        kind = "end" if self.landscape.known else "end_blind"
        return self._from_afar(kind if self.run.result.success else "failed", "", len(self.steps))

    def _from_afar(self, kind: str, line: str, time: int) -> Frame:
        marks = self._all_searches(time)
        marks["plane"] = {"bases": marks["all"]["bases"]}
        counters = self._counters(time)
        facts = {**self.facts, "search": self.followed + 1, "going": counters["searching"]}
        companion = ("parallel",) if "parallel" in marks else ("sizes",) * bool(time)
        waiting = ("all",) if time else ("all", "sizes")
        shown = ("plane", *companion)
        return Frame(
            kind, line, facts, counters, marks, time, waiting=waiting, show=shown, seconds=1.2
        )

    def _close(self, kind: str, line: str, index: int, parts: int, decided: bool = False) -> Frame:
        close, time = self.close_ups[index], index + decided
        view, ground = self.camera.view(index, close.step.origin[close.row])
        earlier = np.arange(max(0, time - _TRAIL), time + 1)
        trail = {**self.plane.place(self.paths[earlier, close.search]), "key": earlier}
        marks = self._all_searches(time)
        marks["all"]["followed"] = self.plane.place(self.paths[time, close.search])
        marks["all"]["view"] = dict(zip(("x", "x2", "y", "y2"), (*view[0], *view[1]), strict=True))
        marks["plane"] = {**ground, "paths": {}, "starts": {}, "trail": trail}
        marks["plane"]["view"] = marks["all"]["view"]
        marks["plane"] |= close.marks(parts, view, decided)
        if self.landscape.dims > 2:
            marks["plane"]["minima"] = {}  # They do not lie in this slice.
        counters = self._counters(time)
        counters["evaluations"] += 0 if decided else close.evaluations(parts)
        zoom = {
            "search": close.search + 1,
            "times": max(1, round(self.camera.magnification(index))),
        }
        caption = Phrase(f"hooke_jeeves.{'slice' if self.landscape.dims > 2 else 'close_up'}", zoom)
        return Frame(
            kind,
            line,
            {**self.facts, **close.facts()},
            counters,
            marks,
            time,
            {"plane": view},
            () if time else ("sizes",),
            show=("plane", "all"),
            captions={"plane": caption},
            seconds=0.6 if self.camera.moves(index) else 0.4,
        )

    def _all_searches(self, time: int) -> dict[str, dict[str, Columns]]:
        numbers = np.arange(self.count)
        bases = {**self.plane.place(self.paths[time]), "group": numbers, "key": numbers}
        marks: dict[str, dict[str, Columns]] = {"all": {"bases": bases}}
        if self.landscape.dims > 2:
            marks["parallel"] = parallel_lines(self.paths[time], self.landscape.bounds)
        return marks

    def _counters(self, time: int) -> dict[str, Any]:
        done = self.steps[time - 1] if time else None
        return {
            "iteration": done.iteration + 1 if done else 0,
            "evaluations": done.nfev if done else self.run.groups.nfev,
            "searching": int((done.actions != Action.DONE).sum()) if done else self.count,
        }
