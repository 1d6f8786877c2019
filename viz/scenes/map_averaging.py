"""Why the map works: each point moves to its neighbours' mean, and every group shrinks to a dot."""

from functools import cached_property
from typing import Any

import numpy as np

from mpbil.core import Floats
from viz.charts.panel import Columns, Marks
from viz.runs.averaging import COLLAPSED, average, averagings, share_a_middle
from viz.scenes import map_views as views
from viz.scenes.grouping import joining, picked
from viz.scenes.map_frames import MapEasel
from viz.scenes.model import Frame
from viz.text import Phrase

_TILT = 0.3  # the height of the ground in the view from the side, whose heights span 1


class Averaging:
    """Groups that share a middle would shrink to one spot, so there random heights are averaged."""

    def __init__(self, easel: MapEasel) -> None:
        self.easel, self.subject = easel, easel.subject
        subject = easel.subject
        self.embedding, self.flat = subject.embedding, subject.points[:, :2]
        self.on_heights = subject.dims > 1 and share_a_middle(self.flat, subject.labels)
        values = self.flat
        if self.on_heights:
            values = np.random.default_rng(subject.settings.seed).random((subject.size, 1))
        self.rounds = averagings(self.embedding, values, subject.labels, not self.on_heights)

    @cached_property
    def means(self) -> Columns:
        """Where each point's neighbours pull it."""
        embedding = self.embedding
        return self.subject.place(average(embedding, self.flat[embedding.nodes])[embedding.node_of])

    def pull(self) -> Frame:
        point, embedding = self.subject.example, self.embedding
        before, after = self.rounds[0].values, self.rounds[1].values
        degree = float(embedding.degrees[embedding.node_of[point]])
        facts: dict[str, Any] = {"i": point + 1, "degree": degree, "mean": float(after[point, 0])}
        facts["sum"] = facts["mean"] * degree
        kind = "pull_height" if self.on_heights else "pull"
        if self.on_heights:
            place, goal = self._raised(before, before), self._raised(after, before)
            marks = self._side_view(before)
        else:
            place, goal = self.subject.home, self.means
            marks = self.easel.plane(own_links=views.own_link_rows(embedding, place, point, 1.2))
        arrow = {**joining(picked(place, point), picked(goal, point)), "size": 5}
        marks |= {**self.easel.actor(place, point), "pulls": arrow}
        return self._frame(kind if degree else "pull_alone", facts, marks, seconds=0.8)

    def averaged(self, index: int) -> Frame:
        now = self.rounds[index]
        facts = {"times": now.times, "left": now.left, "stretch": 1 / (np.ptp(now.values) or 1)}
        kind = "averaged"
        if now is self.rounds[-1] and now.left < COLLAPSED:
            kind = "collapsed" if self.subject.labels.any() else "collapsed_all"
        elif now is self.rounds[-1] and now.left < 0.4 and self.subject.labels.any():
            kind = "averaged" if self.on_heights else "gathered"
        if self.on_heights:
            caption = Phrase("eigenvector_map.heights_after", facts)
            return self._frame(f"{kind}_height", facts, self._side_view(now.values), caption)
        marks = self.easel.plane(place=self.subject.place(now.values), ghosts=self.subject.home)
        return self._frame(kind, facts, marks, Phrase("eigenvector_map.plane_after", facts))

    def _frame(
        self,
        kind: str,
        facts: dict[str, Any],
        marks: Marks,
        caption: Phrase | None = None,
        seconds: float = 0.6,
    ) -> Frame:
        panel = "heights" if self.on_heights else "plane"
        captions = {panel: caption} if caption else {}
        return self.easel.frame(
            kind, "degrees", facts, {panel: marks}, (panel,), captions=captions, seconds=seconds
        )

    @cached_property
    def _ground(self) -> Columns:
        x, y = (
            (self.flat - self.flat.min(axis=0)) / np.maximum(np.ptp(self.flat, axis=0), 1e-300)
        ).T
        return {"x": x, "y": _TILT * y}

    def _share(self, heights: Floats, among: Floats) -> Floats:
        share: Floats = (heights[:, 0] - among.min()) / (np.ptp(among) or 1)
        return share

    def _raised(self, heights: Floats, among: Floats) -> Columns:
        return {**self._ground, "y": self._ground["y"] + 0.28 + self._share(heights, among)}

    def _side_view(self, heights: Floats) -> dict[str, Columns]:
        place = self._raised(heights, heights)
        marks = self.easel.points(place, self._share(heights, heights).round(2))
        stems = joining(self._ground, place) if self.subject.size <= 500 else {}
        return {**marks, "ghosts": self._ground, "stems": stems}
