"""The adaptive preset's own grouping: link each point to a better one with no hill between."""

from functools import partial
from typing import Any

import numpy as np

import mpbil
from mpbil.continuous.cluster_steps import Embedding
from mpbil.core import Floats
from mpbil.errors import InputError
from viz.charts.palette import GREY, INK, RED
from viz.charts.panel import Layer
from viz.runs.cache import shared
from viz.runs.landscape import landscape_of
from viz.runs.pipeline import RUN_GROUPS, pipeline_run
from viz.scenes.grouping import map_panel
from viz.scenes.model import Cue, Frame, Scene
from viz.scenes.plane import Plane, cloud_place
from viz.settings import Settings

STEPS = ("kept", "links", "groups", "starts")


def scene(settings: Settings) -> Scene:
    plane, played = Plane(settings), pipeline_run(settings).round(settings.round)
    groups = played.groups
    if groups is None or groups.links is None or len(groups.points) <= groups.second_looks:
        raise InputError(
            "no_points", "This round has nothing to group: it found no new finite value."
        )
    count = len(groups.points) - groups.second_looks
    points, values = groups.points[:count], groups.values[:count]
    links, members_of = groups.links[:count], groups.labels[:count]
    linked = np.flatnonzero(links >= 0)
    picture = _picture(settings.only(*RUN_GROUPS, "round"))[:count]
    both = {"u": picture[:, 0], "v": picture[:, 1]}
    example = int(linked[0]) if len(linked) else 0
    facts: dict[str, Any] = {
        "groups": len(np.unique(members_of)),
        "points": len(points),
        "memory": len(played.start.memory),
        "round": played.start.round + 1,
        "links": len(linked),
        "starts": len(groups.starts),
        "skipped": len(groups.skipped),
        "extra": len(groups.starts) + len(groups.skipped) - len(np.unique(members_of)),
        "best": values.min(),
        "worst": values.max(),
        "value": values[example],
        "better": values[links[example]],
        "middle": float(plane.landscape(points[example] / 2 + points[links[example]] / 2)),
    }
    dot = float(np.clip(110 / np.sqrt(len(points)), 5, 12))
    members = Layer("points", "point", GREY, "kmeans.member", dot, grouped=True, linked=True)
    panels = [
        plane.panel(
            "eigenvector_map.plane",
            Layer("links", "segment", GREY, "valleys.link", 1.5),
            members,
            Layer("starts", "ring", RED, "valleys.start", 15),
            Layer("skipped", "point", INK, "valleys.skipped", 10, "cross"),
        ),
        map_panel("valleys.map", members, touch="brush"),
    ]

    def frame(kind: str) -> Frame:
        done = STEPS.index(kind)
        labels = {**both, "group": members_of if done >= 2 else -1}
        on_plane = {"points": {**plane.place(points), **labels}}
        if done >= 1:
            on_plane["links"] = dict(plane.segments(points[linked], points[links[linked]]))
        if done >= 3:
            on_plane["starts"] = plane.place(groups.points[groups.starts])
            on_plane["skipped"] = plane.place(points[groups.skipped])
        marks = {"plane": on_plane, "map": {"points": {**cloud_place(picture), **labels}}}
        counters = {
            "round": facts["round"],
            "points": len(points),
            "groups": facts["groups"] if done >= 2 else "?",
        }
        return Frame(kind, done + 1, facts, counters, marks)

    cues = [Cue(partial(frame, kind), opens=True, event=kind == "groups") for kind in STEPS]
    return Scene("valleys", '"plane map" 1fr / 1.3fr 1fr', panels, cues, facts)


@shared
def _picture(settings: Settings) -> Floats:
    """The eigenvector map of the same points: a way to see the groups in any dimension."""
    groups = pipeline_run(settings).round(settings.round).groups
    assert groups is not None
    unit = groups.points / landscape_of(settings).width
    embedding = next(mpbil.spectral_clustering_steps(unit, rng=settings.seed))
    assert isinstance(embedding, Embedding)
    return embedding.picture
