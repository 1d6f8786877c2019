"""The search for roots: descents from many starts, arrivals at each root, and why it stops."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from mpbil.continuous.adaptive.equations.search import MIN_HITS, Search
from mpbil.core import Floats
from mpbil.problems.gallery import Arm, Peaks, Reactors
from viz.charts.curves import PROGRESS, head
from viz.charts.palette import group_color
from viz.charts.panel import Columns, Marks
from viz.gallery.discoveries import batches, discoveries
from viz.gallery.root_map import RootMap
from viz.gallery.things import PANEL, OnAWall, Poses
from viz.player.typeset import Latex
from viz.runs.gallery import ROOT_BUDGET, OwnSystem, RootRun, System, known_answers, root_run
from viz.scenes.model import Click, Cue, Frame, Scene, Sheet, Touch
from viz.text import Phrase

_SAME = 1e-4  # of the box: a fit may be polished after it is first listed
_TOLD_FROM_START = 2  # descents that take two steps
_QUIET_STEPS = 3
_MOST_PATHS, _MOST_NAMED, _LONGEST_ABOUT = 40, 20, 200
_LAST_STEP = 10**6
_LINES = {"start": "start", "new": "keep", "mirror": "mirror", "known": "count"}


@dataclass(frozen=True)
class _Beat:
    kind: str
    attempts: range  # that it shows


class _Story:
    def __init__(self, name: str, system: System, run: RootRun) -> None:
        self.name, self.system, self.run = name, system, run
        listed = run.result.xl[~run.result.on_curve]
        rows = [self._row_of(attempt.solution, listed) for attempt in run.attempts]
        self.order = [row for row in dict.fromkeys(rows) if row >= 0]
        numbers = {row: number for number, row in enumerate(self.order)}
        self.answers = listed[self.order]
        self.reached = np.array([numbers.get(row, -1) for row in rows])  # by attempt, or -1
        self.first_met = np.unique(np.r_[-1, self.reached], return_index=True)[1][1:] - 1
        self.map = RootMap(system, run)
        self.thing: Poses | OnAWall | None = None
        if isinstance(system, Arm):
            self.thing = Poses(system, self.answers)
        elif isinstance(system, Reactors | Peaks):
            self.thing = OnAWall(system, self.answers)

    def _row_of(self, point: Floats | None, listed: Floats) -> int:
        if point is None or not len(listed):
            return -1
        gaps = np.abs((listed - point) / self.run.width).max(axis=1)
        return int(gaps.argmin()) if gaps.min() < _SAME else -1

    def beats(self) -> list[_Beat]:
        """A step for each early answer and for the first of each outcome. The rest are gathered."""
        attempts, total = self.run.attempts, len(self.run.attempts)
        singles = {}
        for outcome in "known", "stalled", "curve":
            fitting = (n for n in range(total) if attempts[n].outcome == outcome)
            for n in fitting:
                if attempts[n].origin != "mirror" and (outcome != "known" or self.reached[n] >= 0):
                    singles[n] = outcome
                    break
        cuts = {total}
        for batch in batches(len(self.answers)):
            n = int(self.first_met[batch.stop - 1])
            cuts.add(n + 1)
            if len(batch) == 1:
                singles[n] = "mirror" if attempts[n].origin == "mirror" else "new"
        cuts |= {n + shift for n in singles for shift in (0, 1)}
        cuts |= set(
            np.linspace(max(cuts - {total}, default=0), total, _QUIET_STEPS + 1).astype(int)
        )
        beats, done, told = [_Beat("posed", range(0))], 0, 0
        for cut in sorted(cuts - {0}):
            kind = singles.get(done, "more") if cut == done + 1 else "more"
            if kind == "more" and cut == done + 1 and attempts[done].outcome == "stalled":
                kind = "stalled"
            if kind == "new" and (told := told + 1) <= _TOLD_FROM_START:
                beats.append(_Beat("start", range(done, cut)))
            beats.append(_Beat(kind, range(done, cut)))
            done = int(cut)
        return [*beats, _Beat(self.run.result.stop, range(total, total))]

    def frame(self, beat: _Beat) -> Frame:
        run, kind, shown = self.run, beat.kind, beat.attempts
        done = shown.start if kind == "start" else shown.stop
        is_end = shown.start == len(run.attempts) and kind != "posed"
        count = int(self.first_met.searchsorted(done))
        nfev = run.result.nfev if is_end else run.attempts[done - 1].nfev if done else 0
        one = run.attempts[shown.start] if shown and kind != "more" else None
        lit = [int(self.reached[shown.start])] if kind in ("new", "mirror", "known") else []
        marks = {"map": self._on_map(beat, done, count, lit), PROGRESS: head(nfev, count)}
        spans = {}
        if self.thing:
            is_trying = one is not None and kind in ("start", "stalled")
            trial = one.path[0 if kind == "start" else -1] if one and is_trying else None
            marks[PANEL] = self.thing.marks(count, lit, trial)
            spans[PANEL] = self.thing.view(count, is_trying)
        return Frame(
            kind,
            "stop" if is_end else _LINES.get(kind, "descend" if shown else ""),
            self._facts(beat, done, count, lit),
            {"solutions": count, "descents": done, "evaluations": nfev},
            marks,
            now=count + 0.5 * is_end,
            spans=spans,
            show=self.thing.show if self.thing else ("map", PROGRESS),
            seconds=0.6,
        )

    def _hits(self, done: int, count: int) -> list[int]:
        latest = {int(self.reached[n]): self.run.attempts[n].hits for n in range(done)}
        return [latest[number] for number in range(count)]

    def _on_map(self, beat: _Beat, done: int, count: int, lit: list[int]) -> Marks:
        attempts, place = self.run.attempts, self.map.place
        roots = place(self.answers[:count])
        samples = [each.solution for each in attempts[:done] if each.outcome == "curve"]
        marks: dict[str, Columns] = {"roots": roots, "samples": place(np.array(samples[:300]))}
        if self.name == "arm":
            marks["roots"] = roots | {"color": [group_color(n) for n in range(count)]}
        if self.name in ("reactors", "own") and count <= _MOST_NAMED:
            marks["roots"] = roots | {"size": 23}
            marks["names"] = roots | {"label": list(range(1, count + 1))}
        shown = attempts[beat.attempts.start : beat.attempts.stop][-_MOST_PATHS:]
        if beat.kind == "more":
            paths = [each.path for each in shown]
            marks["paths"] = self.map.lines(paths, beat.attempts.start)
            keys = beat.attempts.start + np.arange(len(paths))
            marks["starts"] = place(np.array([path[0] for path in paths])) | {"key": keys}
        elif shown:
            path = shown[0].path[: 1 if beat.kind == "start" else None]
            marks["path"] = self.map.lines([path], beat.attempts.start)
            marks["walker"] = place(path[0]) | {"key": beat.attempts.start}
            marks["reached"] = place(self.answers[lit]) | {"key": lit}
            if beat.kind == "known":
                far = place(self.answers[lit])
                marks["skipped"] = place(path[-1]) | {"x2": far["x"], "y2": far["y"]}
        return marks

    def _facts(self, beat: _Beat, done: int, count: int, lit: list[int]) -> dict[str, Any]:
        run, name, shown = self.run, self.name, beat.attempts
        hits = self._hits(done, count)
        reached = self.reached[shown.start : shown.stop]
        new = count - int(self.first_met.searchsorted(shown.start))
        facts: dict[str, Any] = {
            "posed": Phrase(f"gallery.{name}.posed", {"count": run.equations.dims}),
            "tally": Phrase(f"gallery.{name}.count", {"count": count}),
            "descents": done,
            "batch": len(shown),
            "new": new,
            "old": int((reached >= 0).sum()) - new,
            "elsewhere": int((reached < 0).sum()),
            "fewest": min(hits, default=0),
            "needed": MIN_HITS,
            "quiet": done - 1 - int(self.first_met[count - 1]) if count else done,
            "lowest": run.result.fun,
            "check": "",
        }
        if not isinstance(self.system, OwnSystem):
            facts["check"] = Phrase("gallery.check", {"known": len(known_answers(self.system))})
        if shown:
            one = run.attempts[shown.start]
            facts |= {"origin": Phrase(f"gallery.origins.{one.origin}"), "steps": len(one.path) - 1}
            sizes = np.linalg.norm(run.equations(one.path[[0, -1]].T), axis=0)
            facts |= {"before": float(sizes[0]), "after": float(sizes[1]), "hits": one.hits}
        if lit:
            answer = self.answers[lit[0]]
            point = np.where(np.abs(answer) < 1e-12 * run.width, 0.0, answer)
            told = {"number": lit[0] + 1, "point": tuple(point.tolist())}
            told |= self.thing.described(answer) if self.thing else {}
            facts |= {"number": lit[0] + 1, "answer": Phrase(f"gallery.{name}.answer", told)}
        return facts


def root_scene(name: str, system: System, seed: int) -> Scene:
    run = root_run(system, seed)
    story, result = _Story(name, system, run), run.result
    found_at = np.array([run.attempts[n].nfev for n in story.first_met], dtype=int)
    progress = discoveries(found_at, result.nfev)
    beats = story.beats()
    firsts = {beat.kind: beat for beat in reversed(beats)}
    cues = [
        Cue(partial(story.frame, beat), event=beat.kind in ("new", "mirror"), stop=is_stop)
        for beat in beats
        for is_stop in [firsts[beat.kind] is beat and beat.kind != "more"]
    ]
    about = Phrase(f"gallery.{name}.question")
    if isinstance(system, OwnSystem) and len(run.equations.latex) < _LONGEST_ABOUT:
        typeset = Latex(r", \quad ".join(run.equations.latex_lines))
        about = Phrase("gallery.own.solve", {"equations": typeset})
    columns = result.funl, result.found_at, result.hits, result.on_curve
    header = (*run.equations.variables, "squares", "found_at", "hits", "on_curve")
    return Scene(
        "gallery",
        [*([story.thing.panel()] if story.thing else []), story.map.panel(name), progress],
        cues,
        {"found": len(story.answers), "evaluations": result.nfev},
        progress.marks["curve"],
        sources=(Search.steps,),
        about=about,
        touch=_move_target if isinstance(system, Arm) else None,
        sheet=lambda: Sheet("solutions", header, zip(*result.xl.T, *columns, strict=True)),
        script=lambda: _script(system, run, seed),
    )


def _move_target(touch: Touch) -> Click | None:
    x, y = np.clip([touch.x, touch.y], -1, 1).round(3).tolist()
    return Click({"arm_x": x, "arm_y": y}, _LAST_STEP) if touch.kind == "drag" else None


def _script(system: System, run: RootRun, seed: int) -> str:
    solve = "find_least_squares" if system.is_fit else "find_roots"
    return f"""import mpbil

system = mpbil.parse_equations({system.equations!r})
bounds = {list(run.bounds)!r}
result = mpbil.{solve}(system, bounds, vectorized=True, maxfev={ROOT_BUDGET}, rng={seed})
print(result.message)
print(*system.variables)
print(result.xl)
"""
