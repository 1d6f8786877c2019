"""What every frame of the eigenvector map's scene has: the points, the counters, the camera."""

from collections.abc import Mapping
from typing import Any

from mpbil.core import Floats
from viz.charts.panel import Columns, Marks
from viz.scenes.grouping import Subject, picked
from viz.scenes.map_views import BY_HAND
from viz.scenes.model import Frame
from viz.text import Phrase

type Colors = Floats | list[str]  # values along the diverging ramp, or the colours themselves

_PANELS = (
    *("plane", "inset", "kernel", "heights", "weights", "mixed", "degrees", "laplacian"),
    *("spectrum", "map", "lift", "bridge"),
)


class MapEasel:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.by_hand = subject.size <= BY_HAND and len(subject.embedding.nodes) == subject.size

    def points(self, place: Columns, colors: Colors | None = None) -> dict[str, Columns]:
        keyed = {"key": self.subject.keys, **place}
        marks: dict[str, Columns] = {
            "points": keyed
            if colors is None
            else {**keyed, "color" if isinstance(colors, list) else "value": colors}
        }
        if self.by_hand:
            marks["names"] = {**keyed, "label": self.subject.keys + 1}
        return marks

    def plane(
        self,
        colors: Colors | None = None,
        *,
        place: Columns | None = None,
        ground: bool = False,
        **more: Columns,
    ) -> dict[str, Columns]:
        """The map knows nothing of the landscape, so that fades once the points are linked."""
        bare = {} if ground else self.subject.no_ground
        return {**bare, **self.points(place or self.subject.home, colors), **more}

    def actor(self, place: Columns, point: int) -> dict[str, Columns]:
        """A ring and a name on the point that a sentence speaks of."""
        name = Phrase("eigenvector_map.point", {"i": point + 1})
        tags = {} if self.by_hand else {**picked(place, point), "label": name}
        return {"actor": picked(place, point), "tags": tags}

    def frame(
        self,
        kind: str,
        line: str,
        facts: Mapping[str, Any],
        marks: Mapping[str, Marks],
        show: tuple[str, ...] = ("plane",),
        **more: Any,
    ) -> Frame:
        subject = self.subject
        counted = subject.embedding.k if line in ("gap", "map") else "?"
        spans = dict.fromkeys(("plane", "inset", "bridge") * (kind != "points"), subject.view)
        if "plane" in show[1:]:
            marks = {"inset" if name == "plane" else name: rows for name, rows in marks.items()}
            show = show[0], "inset"
        return Frame(
            kind,
            line,
            facts,
            {**subject.counters, "groups": counted},
            marks,
            spans=spans | more.pop("spans", {}),
            waiting=tuple(name for name in _PANELS if name not in marks),
            show=show,
            **more,
        )
