"""What a system's solutions are in the world. Each kind gives a panel, and its marks at a step."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mpbil.core import Floats
from mpbil.problems.gallery import Arm, Peaks, Reactors
from viz.charts.curves import PROGRESS
from viz.charts.palette import GREY, INK, group_color
from viz.charts.panel import HIDDEN, Layer, Marks, Panel
from viz.gallery import shapes, systems
from viz.gallery.shapes import View
from viz.gallery.wall import Wall
from viz.text import Phrase

PANEL = "thing"
_WHOLE_REACH: View = (-1.02, 1.02), (-1.02, 1.02)
_AT_REST = np.array([2.4, -0.35])


class Poses:
    """All the poses at one shoulder. A descent is a grey arm that swings into place."""

    show = PANEL, PROGRESS

    def __init__(self, arm: Arm, answers: Floats) -> None:
        self.arm, self.answers, self._reach = arm, answers, systems.reach(arm)
        joints = arm.joints(answers).reshape(-1, 2)
        around = np.vstack([joints, (0, 0), (arm.target_x, arm.target_y)])
        middle, half = (around.min(0) + around.max(0)) / 2, np.ptp(around, axis=0).max() / 2 + 0.16
        (left, bottom), (right, top) = (middle - half).tolist(), (middle + half).tolist()
        self._close: View = ((left, right), (bottom, top)) if len(answers) else _WHOLE_REACH

    def panel(self) -> Panel:
        layers = (
            *shapes.layers("reach"),
            *shapes.layers("poses"),
            *shapes.layers("base"),
            Layer("aim", "ring", INK, size=30),
            Layer("target", "point", INK, size=15, touch="drag"),
        )
        target = {"x": self.arm.target_x, "y": self.arm.target_y}
        marks = shapes.marks("base", [systems.shoulder()]) | {"aim": target, "target": target}
        title, invite = Phrase("gallery.arm.picture"), Phrase("gallery.arm.invite")
        panel = Panel(PANEL, title, HIDDEN, HIDDEN, *_WHOLE_REACH, layers, marks, equal=True)
        return replace(panel, invite=invite, phone_height=22)

    def marks(self, count: int, lit: Sequence[int], trial: Floats | None) -> Marks:
        poses = [
            systems.pose(self.arm, angles, group_color(n), 1 if n in lit or not lit else 0.35)
            for n, angles in enumerate(self.answers[:count])
        ]
        if trial is not None:
            poses = [[replace(shape, opacity=0.25) for shape in pose] for pose in poses]
        if trial is not None or not count:
            poses.append(systems.pose(self.arm, _AT_REST if trial is None else trial, GREY))
        low, high = np.transpose(self.view(count, trial is not None))
        in_view = [
            shape
            for shape in self._reach
            if shape.kind == "fill"
            or ((low + 0.06 < shape.points) & (shape.points < high - 0.06)).all()
        ]
        return shapes.marks("poses", poses) | shapes.marks("reach", [in_view])

    def view(self, count: int, is_trying: bool) -> View:
        return _WHOLE_REACH if is_trying or not count else self._close

    @staticmethod
    def described(answer: Floats) -> dict[str, Any]:
        shoulder, elbow = np.degrees(answer).round().astype(int).tolist()
        return {"shoulder": shoulder, "elbow": elbow}


class OnAWall:
    def __init__(self, system: Reactors | Peaks, answers: Floats) -> None:
        self.system = system
        if isinstance(system, Peaks):
            self.name, self.show = "peaks", (PANEL, "map")
            drawings = [systems.fitted(system, centres) for centres in answers]
            self.wall = Wall(drawings, systems.PEAKS_WIDTH, 585 / 505)
        else:
            self.name, self.show = "reactors", ("map", PANEL)
            drawings = [systems.tanks(state, n) for n, state in enumerate(answers, 1)]
            self.wall = Wall(drawings, systems.TANKS_WIDTH, 235 / 250)

    def panel(self) -> Panel:
        return self.wall.panel(PANEL, Phrase(f"gallery.{self.name}.picture"))

    def marks(self, count: int, lit: Sequence[int], trial: Floats | None) -> Marks:
        marks = dict(self.wall.newest(lit))
        if not count and isinstance(peaks := self.system, Peaks):
            first = systems.readings(peaks) if trial is None else systems.fitted(peaks, trial)
            marks |= shapes.marks("trial", [first])
        return marks

    def view(self, count: int, is_trying: bool) -> View:
        return self.wall.view(count)

    @staticmethod
    def described(answer: Floats) -> dict[str, Any]:
        return {}
