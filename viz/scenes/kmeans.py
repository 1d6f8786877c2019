"""Assign, then move: k-means on the points, then in the map, whose labels fly back to them."""

from functools import cached_property

import numpy as np

from mpbil.continuous.kmeans import lloyd
from viz.charts.panel import Panel
from viz.knobs.clustering import placed_centres, still_placing
from viz.limits import MAX_CLICKS
from viz.runs.averaging import spread_within
from viz.runs.clustering import plane_kmeans, plane_options
from viz.scenes.grouping import Subject, arguments, picked
from viz.scenes.kmeans_act import Act, centre_rows
from viz.scenes.model import Click, Cue, Frame, Scene, Sheet, Touch
from viz.scenes.plane import nearest_shown
from viz.settings import Settings

GROUPS = ("points", "space", "kmeans", "map", "stop", "swarm", "function")
IN_VIEW = ("space", "init")
_TIGHT = 0.5  # the map has helped if its groups are this much tighter than the plane's


def scene(settings: Settings) -> Scene:
    story = _Story(settings)
    return Scene(
        "kmeans",
        list(story.panels.values()),
        [Cue(story.placing)] if still_placing(settings) else story.cues(),
        story.acts[-1].facts,
        story.acts[0].curve,
        sources=(lloyd,),
        about=story.subject.about,
        touch=story.touch,
        sheet=story.sheet,
        script=story.script if story.subject.has_script else None,
    )


class _Story:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.subject = subject = Subject(settings)
        self.k = subject.grouping.clustering.k
        self.placed = [point for point in placed_centres(settings) if point < subject.size]
        self.acts = []
        if settings.space != "map":
            self.acts.append(Act(subject, "plane", plane_kmeans(settings, subject.grouping)))
        if settings.space != "plane":
            self.acts.append(Act(subject, "map", subject.grouping))
        if len(self.acts) > 1 and not self.placed:  # A placed centre keeps its colour in both.
            self.acts[0].dress_like(self.acts[1])

    @cached_property
    def panels(self) -> dict[str, Panel]:
        act = self.acts[0]
        names = dict.fromkeys(["plane", self.acts[-1].space])
        panels = [draw(name, self.placed) for name in names for draw in (act.picture, act.inset)]
        panels.append(act.progress())
        return {panel.name: panel for panel in panels}

    def cues(self) -> list[Cue]:
        *first, last = self.acts
        cues = []
        for act in first:
            cues += [*act.cues(added=True), Cue(act.verdict, True, True, added=True, stop=True)]
            cues.append(Cue(self.arrival, True, True, added=True, stop=True))
        return [*cues, *last.cues(added=False), Cue(self.end, opens=True, event=True)]

    def placing(self) -> Frame:
        act, subject = self.acts[0], self.subject
        marks = {
            name: {
                "points": {"key": subject.keys, **place, "group": -1},
                **centre_rows(picked(place, self.placed)),
            }
            for name, place in (("plane", subject.home), ("map", subject.mapped))
            if name in self.panels
        }
        facts = {"placed": len(self.placed), "groups": self.k, "more": self.k - len(self.placed)}
        show = (act.space, *(name for name in marks if name != act.space))
        return act.staged("placing", "seed", facts, marks, show)

    def arrival(self) -> Frame:
        """The points fly to the map with the colours that they got on the plane."""
        plane, mapped = self.acts
        labels = mapped.grouping.clustering.labels
        facts = {
            act.space: spread_within(act.rows, labels) / (spread_within(act.rows, 0 * labels) or 1)
            for act in self.acts
        }
        old = plane.looks[plane.grouping.clustering.labels]
        marks = {"map": mapped.members("map", old), "plane": plane.members("plane", old)}
        kind = "arrival" if facts["map"] < _TIGHT * facts["plane"] else "arrival_loose"
        return mapped.staged(kind, "seed", facts, marks, ("map", "plane"), seconds=1.2)

    def end(self) -> Frame:
        act = self.acts[-1]
        if act.space == "plane":
            return act.verdict()
        labels = act.grouping.clustering.labels
        marks = {name: act.members(name, labels) for name in ("plane", "map")}
        kind = "back_scored" if "recovered" in act.facts else "back"
        return act.staged(kind, "result", act.facts, marks, ("plane", "map"), seconds=1.2)

    def touch(self, done: Touch) -> Click | None:
        """A click places a centre, takes one away, or with all in place moves the nearest."""
        if self.k > MAX_CLICKS:
            return None
        place = self.subject.mapped if done.panel == "map" else self.subject.home
        panel, placed = self.panels[done.panel], list(self.placed)
        point = nearest_shown(place, panel, done.x, done.y)
        if done.layer == "placed" and isinstance(done.key, int) and done.key < len(placed):
            del placed[done.key]
        elif point in placed:
            placed.remove(point)
        elif len(placed) >= self.k:
            placed[nearest_shown(picked(place, placed), panel, done.x, done.y)] = point
        else:
            placed.append(point)
        return Click({"centres": "_".join(map(str, placed)), "k": self.k}, 0)

    def sheet(self) -> Sheet:
        subject = self.subject
        labels = np.column_stack([act.grouping.clustering.labels + 1 for act in self.acts])
        names = ["group_without_map", "group"][-len(self.acts) :]
        rows = zip(subject.keys + 1, subject.points, labels, strict=True)
        header = ["point", *subject.columns(), *names]
        return Sheet("groups", header, ([n, *point, *groups] for n, point, groups in rows))

    def script(self) -> str:
        lines = self.subject.script()
        for act in self.acts:
            name = "clustering"
            if act.space == "plane":
                name, options = "alone", plane_options(self.settings, self.subject.points, self.k)
                call = f"mpbil.kmeans(embedding.points, clustering.k, {arguments(options)})"
                lines.append(f"alone = {call}")
            lines.append(f'print("inertia in the {act.space}:", {name}.inertia)')
            lines.append(f"print(({name}.labels + 1).tolist())")
        return "\n".join(lines) + "\n"
