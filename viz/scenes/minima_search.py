"""The adaptive search for minima: rounds, optima appearing, arrivals at each, and why it stops."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from mpbil.continuous.adaptive.search import search
from mpbil.continuous.adaptive.steps import MinimaEvidence, MinimaTally, State
from viz.charts.marks import trails
from viz.charts.palette import GREEN, INK, NAVY, ORANGE, PINK, RED, SILVER, SLATE
from viz.charts.panel import HIDDEN, Columns, Layer, Panel
from viz.charts.parallel import parallel_lines, parallel_panel
from viz.knobs.minima_search import adaptive_options
from viz.runs.minima_search import WAYPOINTS, minima_run
from viz.scenes.model import Cue, Frame, Scene, Sheet
from viz.scenes.plane import Plane
from viz.scenes.searches_script import script_of, search_call
from viz.settings import Settings
from viz.text import Phrase

IN_VIEW = ("function", "method")
_TESTS = tuple(MinimaEvidence.__dataclass_fields__)
_MOST_NAMED = 6  # local optima that each carry the word
_MOST_LABELS = 40
_DECIMALS = 12  # of the best value: past them there is mostly rounding error
_LAST = len(WAYPOINTS)

type Rows = dict[str, Columns]


def scene(settings: Settings) -> Scene:
    story = _Story(settings)

    def lines() -> list[str]:
        call = search_call(settings, "find_minima", **adaptive_options(settings), rng=settings.seed)
        counted = 'print(len(result.xl), "optima in", result.nfev, "evaluations")'
        return [f"result = {call}", "print(result.xl)", counted, "print(result.message)"]

    return Scene(
        "minima_search",
        story.panels(),
        list(story.cues()),
        story.facts,
        sources=(search,),
        about=story.plane.formula,
        sheet=story.sheet,
        script=script_of(settings, lines),
    )


class _Story:
    def __init__(self, settings: Settings) -> None:
        self.plane, self.run = Plane(settings), minima_run(settings)
        self.landscape, result = self.plane.landscape, self.run.result
        self.facts: dict[str, Any] = {
            "answers": len(result.xl),
            "local": len(result.xl_local),
            "rounds": result.nit,
            "evaluations": result.nfev,
            "fewest": int(min(result.hits, default=0)),
            "value": round(result.fun, _DECIMALS) + 0.0,
            "success": int(result.success),
            "stop": Phrase(f"stops.{result.stop}"),
            "best": Phrase(f"minima_search.{'lowest' if self.landscape.sign > 0 else 'highest'}"),
        }
        if known := self.landscape.known:
            self.facts["found"] = int(known.score(result.xl).found.sum())

    def panels(self) -> list[Panel]:
        plane = self.plane.panel(
            "minima_search.plane",
            Layer("sample", "point", SLATE, size=7),
            Layer("lows", "ring", ORANGE, "minima_search.low", 20),
            Layer("paths", "line", ORANGE, size=3),
            Layer("local", "point", SLATE, "minima_search.local", 13, "triangle-up"),
            Layer("optima", "point", NAVY, "minima_search.optimum", 20, "diamond"),
            Layer("newton", "point", ORANGE, "minima_search.newton", 13),
            Layer("cloud", "point", PINK, "minima_search.cloud", 13),
            Layer("news", "ring", RED, "minima_search.new", 38),
            Layer("pole", "point", RED, size=30, shape="x"),
            Layer("lesser", "text", SLATE, size=15, apart=True),
            Layer("hits", "text", INK, size=19, bold=True, apart=True),
        )
        layers = (
            Layer("troughs", "rect", SILVER, opacity=0.35),
            Layer("bars", "rect", opacity=0.55),
            Layer("names", "text", size=15, align="left", bold=True, halo=False),
            Layer("amounts", "text", size=14, align="left", halo=False),
        )
        rows = np.arange(len(_TESTS))
        marks = {
            "troughs": {"x": 0, "x2": 1, "y": rows + 0.47, "y2": rows + 0.95},
            "names": {
                "x": 0,
                "y": rows + 0.25,
                "label": [Phrase(f"minima_search.tests.{test}") for test in _TESTS],
            },
        }
        title, spans = Phrase("minima_search.rule"), ((0, 1), (len(_TESTS), 0))
        rule = Panel("rule", title, HIDDEN, HIDDEN, *spans, layers, marks)
        panels = [plane, rule]
        return panels + [parallel_panel(self.landscape.dims)] * (self.landscape.dims > 2)

    def cues(self) -> Iterator[Cue]:
        """Each cue is told the minima that were known before it."""
        known: MinimaTally | None = None
        for number, kept in enumerate(self.run.rounds):
            first = number == 0
            at_pole = kept is self.run.rounds[-1] and self.run.result.stop == "unbounded"
            yield Cue(partial(self.scatter, number, known), opens=True, stop=first)
            for kind, descents in kept.descents.items():
                yield Cue(partial(self.walk, number, known, kind, 0), stop=first)
                for time in (1, 2, _LAST) if first and kind == "descend" else (_LAST,):
                    yield Cue(partial(self.walk, number, known, kind, time), stop=first)
                if at_pole and descents is [*kept.descents.values()][-1]:
                    break  # What those searches reached was no optimum.
                news = len(_news(known, descents.tally)) > 0
                yield Cue(partial(self.record, number, known, kind), event=news, stop=news)
                known = descents.tally
            if not at_pole:
                yield Cue(partial(self.weigh, number, known), stop=True)
        yield Cue(partial(self.end, known), event=True)

    def scatter(self, number: int, known: MinimaTally | None) -> Frame:
        kept = self.run.rounds[number]
        marks = {"sample": self._sample(number, 1)}
        guided = known is not None and len(known.points) > 1
        kind = "first" if number == 0 else "guided" if guided else "scatter"
        return self._frame(kind, "scatter", number, known, marks, kept.scatter.nfev)

    def walk(self, number: int, known: MinimaTally | None, kind: str, time: int) -> Frame:
        kept, place = self.run.rounds[number], self.plane.place
        descents = kept.descents[kind]
        paths, states = descents.paths, descents.states
        keys = np.array([f"{number} {kind} {row}" for row in range(len(paths))])
        size = 13 if len(paths) <= _MOST_LABELS else 7
        as_cloud = descents.rough & (kind == "hop" or time == _LAST)
        marks = {"sample": self._sample(number, 0.35 if time or kind == "hop" else 1)}
        for layer, rows in {"newton": ~as_cloud, "cloud": as_cloud}.items():
            marks[layer] = {**place(paths[rows, time]), "key": keys[rows], "size": size}
        ways = np.column_stack([*place(paths[:, : time + 1]).values()]).reshape(len(paths), -1, 2)
        marks["paths"] = trails(ways, color=np.where(as_cloud, PINK, ORANGE))
        if time == 0 and kind == "descend":
            lows = place(kept.scatter.points[kept.scatter.lows])
            marks["lows"] = {**lows, "size": 1.6 * size, "from_size": 60}
        name, line = (kind, kind) if time else (f"{kind}_starts", _START_LINES[kind])
        if 0 < time < _LAST:
            name = f"step{time}"
        elif time and kind == "descend" and as_cloud.any():
            name = "descend_rough"
        elif time and kind == "descend" and (states == State.SMOOTH).all():
            name = "descend_all"
        spent = descents.tally.nfev if time == _LAST else int(descents.costs[time])
        facts = {
            "searches": len(states),
            "arrived": int((states == State.ARRIVED).sum()),
            "dropped": int((states == State.DROPPED).sum()),
        }
        return self._frame(name, line, number, known, marks, spent, **facts)

    def record(self, number: int, before: MinimaTally | None, kind: str) -> Frame:
        tally = self.run.rounds[number].descents[kind].tally
        news = _news(before, tally)
        marks: Rows = {"news": {**self.plane.place(tally.points[news]), "from_size": 110}}
        name = "found" if len(news) else "nothing_new"
        return self._frame(name, "record", number, tally, marks, tally.nfev, new=len(news))

    def weigh(self, number: int, known: MinimaTally | None) -> Frame:
        verdict = self.run.rounds[number].verdict
        assert verdict is not None
        tests = vars(verdict.evidence)
        short = [test for test, (has, needs) in tests.items() if has < needs]
        test = min(short, key=_BLAME.index, default="enough")
        has, needs = tests.get(test, (0, 0))
        if test == "arrivals" and not has:
            test = "unreached"
        facts = {"has": has, "needs": needs}
        return self._frame(f"wait_{test}", "weigh", number, known, {}, verdict.nfev, **facts)

    def end(self, known: MinimaTally | None) -> Frame:
        result, place = self.run.result, self.plane.place
        kind = "failed" if not result.success else "end" if result.shape == "points" else "run_on"
        marks: Rows = {} if len(result.xl_local) else {"local": {}, "lesser": {}}
        if not result.success:  # What it holds is no answer, and must not look like one.
            marks |= {"optima": {**place(result.xl), "color": RED}, "hits": {}}
        if result.stop == "unbounded":
            marks["pole"] = {**place(result.x), "from_size": 110}
        if result.stop == "flat":
            marks["optima"] = {}
        return self._frame(kind, "stop", len(self.run.rounds) - 1, known, marks, result.nfev)

    def sheet(self) -> Sheet:
        result = self.run.result
        names = [f"x{axis + 1}" for axis in range(self.landscape.dims)]
        best = zip(result.xl.tolist(), result.funl, result.hits, result.found_at, strict=True)
        lesser = zip(result.xl_local.tolist(), result.funl_local, strict=True)
        rows = [["global", *x, float(f), int(hits), int(at)] for x, f, hits, at in best]
        rows += [["local", *x, float(f), "", ""] for x, f in lesser]
        return Sheet("optima", ["kind", *names, "f", "hits", "found_at"], rows)

    def _sample(self, number: int, opacity: float) -> Columns:
        points = self.run.rounds[number].scatter.points
        keys = np.arange(len(points)) + 10_000 * number
        size = float(np.clip(60 / np.sqrt(len(points)), 3.5, 10))
        return {**self.plane.place(points), "key": keys, "size": size, "opacity": opacity}

    def _known(self, tally: MinimaTally | None) -> Rows:
        if tally is None:
            return {}
        best, lesser = slice(tally.n_global), slice(tally.n_global, None)
        optima = {**self.plane.place(tally.points[best]), "key": tally.found_at[best]}
        local = {**self.plane.place(tally.points[lesser]), "key": tally.found_at[lesser]}
        if len(tally.points) > _MOST_LABELS:
            local["size"] = 7
        if tally.n_global > _MOST_LABELS:
            return {"optima": {**optima, "size": 10}, "local": local}
        labels = [f"×{count}" for count in tally.hits[best]]
        marks: Rows = {"optima": optima, "local": local, "hits": {**optima, "label": labels}}
        if 0 < (count := len(local["key"])) <= _MOST_NAMED:
            marks["lesser"] = {**local, "label": [Phrase("minima_search.lesser")] * count}
        return marks

    def _rule(self, number: int) -> Rows:
        """The stopping rule as it stood at the end of that round."""
        if number < 0 or (verdict := self.run.rounds[number].verdict) is None:
            return {}
        has, needs = np.transpose([getattr(verdict.evidence, test) for test in _TESTS])
        rows, passed = np.arange(len(_TESTS)), has >= needs
        amounts = [
            Phrase(f"minima_search.amounts.{test if need else 'none'}", {"has": now, "needs": need})
            for test, now, need in zip(_TESTS, has.tolist(), needs.tolist(), strict=True)
        ]
        lengths = np.where(passed, 1, has / needs.clip(1))
        bars = {"x": 0, "x2": lengths, "y": rows + 0.47, "y2": rows + 0.95, "from_x2": 0}
        return {
            "bars": {**bars, "color": np.where(passed, GREEN, ORANGE)},
            "amounts": {"x": 0.03, "y": rows + 0.71, "label": amounts},
        }

    def _frame(
        self,
        kind: str,
        line: str,
        number: int,
        known: MinimaTally | None,
        marks: Rows,
        spent: int,
        **facts: int,
    ) -> Frame:
        kept, count = self.run.rounds[number], known.n_global if known else 0
        weighed = number if line in ("weigh", "stop") else number - 1
        panels = {"plane": self._known(known) | marks, "rule": self._rule(weighed)}
        shown = "plane", "rule"
        if self.landscape.dims > 2 and known:
            panels["parallel"] = parallel_lines(known.points[:count], self.landscape.bounds)
            shown = "parallel" if line == "stop" and count else "plane", "rule"
        told = {"round": number + 1, "size": kept.size, "lows": kept.lows, "count": count}
        if line == "stop":
            count = len(self.run.result.xl) * (self.run.result.stop != "flat")
        counters = {"round": number + 1, "evaluations": spent, "optima_held": count}
        return Frame(
            kind, line, self.facts | told | facts, counters, panels, show=shown, seconds=0.7
        )


_START_LINES = frozendict(descend="starts", hop="rich")
_BLAME = ("arrivals", "quiet", "rounds", "survey")  # the most telling reason to go on comes first


def _news(before: MinimaTally | None, after: MinimaTally) -> list[int]:
    """The rows of the global minima that were not global before."""
    old = set() if before is None else set(before.found_at[: before.n_global].tolist())
    return [row for row, at in enumerate(after.found_at[: after.n_global]) if at not in old]
