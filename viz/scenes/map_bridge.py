"""A point carried between two groups links them, and an eigenvalue lifts off zero."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from mpbil.continuous import SpectralSettings
from mpbil.continuous.cluster_steps import Embedding
from mpbil.core import Floats
from viz.charts.marks import signed
from viz.charts.palette import RED, SILVER
from viz.charts.panel import Marks, Panel
from viz.rules import rule_options
from viz.runs.averaging import narrowest_gap, with_point_at
from viz.runs.landscape import read_rows
from viz.scenes import map_views as views
from viz.scenes.grouping import picked
from viz.scenes.map_frames import MapEasel
from viz.scenes.model import Frame
from viz.text import Phrase

_WAY = (0.0, 0.25, 0.5)  # shares of the gap between the two groups
_PARTED = 3.5  # groups this many σ apart have hardly a link
_MOST_POINTS = 1000  # each place costs a whole new map


class Bridge:
    def __init__(self, easel: MapEasel) -> None:
        self.easel, self.subject = easel, easel.subject
        self.embedding = easel.subject.embedding
        possible = self.subject.labels.any() and self.subject.size <= _MOST_POINTS
        self.frames = len(_WAY) if possible else 0

    def panels(self) -> list[Panel]:
        invite = Phrase("eigenvector_map.invite_drag")
        plane = views.plane_panel(self.subject, "bridge", invite=invite)
        title = Phrase("eigenvector_map.bridge")
        return [replace(plane, title=title), views.lift_panel()] if self.frames else []

    @cached_property
    def _stops(self) -> list[tuple[int, Embedding]]:
        """The point that is carried, and the map with it there. The visitor chooses the last."""
        points, settings = self.embedding.points, self.subject.settings
        first, second = self._ends
        moves = [
            (first, points[first] + share * (points[second] - points[first])) for share in _WAY
        ]
        moves[-1] = self._own_move or moves[-1]
        chosen = SpectralSettings(
            self.embedding.k,
            laplacian=settings.resolved("laplacian"),
            **rule_options(settings, "kernel_rule"),
        )
        return [
            (point, with_point_at(self.embedding, point, to, self._sigma, chosen))
            for point, to in moves
        ]

    @cached_property
    def _ends(self) -> tuple[int, int]:
        return narrowest_gap(self.embedding, self.subject.labels)

    @cached_property
    def _sigma(self) -> float:
        """One point adds little to groups that are linked already, so a narrower σ parts them."""
        embedding = self.embedding
        first, second = embedding.points[list(self._ends)] / embedding.scale
        parting = float(f"{np.linalg.norm(first - second) / _PARTED:.2g}")
        return min(embedding.sigma, max(parting, embedding.sigma / 2))

    @cached_property
    def _own_move(self) -> tuple[int, Floats] | None:
        written = self.subject.settings.moved
        point, *to = read_rows(written).ravel() if written.strip(" _") else [-1]
        if len(to) != 2 or point not in range(self.subject.size):
            return None
        place = self.embedding.points[int(point)].copy()
        place[:2] = np.clip(to, *np.transpose(self.subject.view))[: len(place)]
        return int(point), place

    @cached_property
    def _values(self) -> Floats:
        """The first k eigenvalues at each stop. A point dropped on another may leave one fewer."""
        k = self.embedding.k
        return np.array([np.resize(mapped.eigenvalues[:k], k) for _, mapped in self._stops])

    def frame(self, index: int) -> Frame:
        (point, mapped), values = self._stops[index], self._values
        lifted = 1 + int((values[-1, 1:] - values[0, 1:]).argmax())
        before, now = float(values[0, lifted]), float(values[index, lifted])
        facts = {
            "i": point + 1,
            "number": lifted + 1,
            "before": views.small_number(before),
            "now": now,
        }
        kind = "bridge" if index == 0 else "lifted" if now > 1.5 * before else "not_lifted"
        if kind == "bridge" and not mapped.self_tuning and mapped.sigma < self.embedding.sigma:
            kind, facts["sigma"] = "bridge_narrowed", mapped.sigma
        place = self.subject.place(mapped.points)
        vector = mapped.eigenvectors[:, min(lifted, mapped.eigenvectors.shape[1] - 1)]
        reach = np.percentile(np.abs(vector), 98) or 1
        plane = self.easel.plane(
            signed(vector.clip(-reach, reach)),
            place=place,
            own_links=views.own_link_rows(mapped, place, point),
            handles={"key": self.subject.keys, **place},
            ghosts=picked(self.subject.home, point) if index else {},
        ) | self.easel.actor(place, point)
        top = float(values.max()) or 1
        spans = {"lift": ((0.3, values.shape[1] + 0.7), (-0.04 * top, 1.2 * top))}
        marks = {"bridge": plane, "lift": self._bars(values[index], lifted)}
        title = "bridge" if mapped.self_tuning else "bridge_at"
        captions = {"bridge": Phrase(f"eigenvector_map.{title}", {"sigma": mapped.sigma})}
        frame = self.easel.frame(
            kind,
            "spectrum",
            facts,
            marks,
            tuple(marks),
            spans=spans,
            captions=captions,
            seconds=0.7,
        )
        return replace(frame, counters={**frame.counters, "groups": self.embedding.k})

    def _bars(self, values: Floats, lifted: int) -> Marks:
        x = np.arange(len(values)) + 1
        colors = np.where(x == lifted + 1, RED, SILVER)
        label = views.small_number(float(values[lifted]))
        return {
            "bars": {"x": x - 0.35, "x2": x + 0.35, "y": 0, "y2": values, "color": colors},
            "feet": {"x": x, "y": values, "color": colors},
            "value": {"x": lifted + 1, "y": values[lifted], "label": label},
        }
