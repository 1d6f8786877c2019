"""One iteration of one Hooke-Jeeves search, in units of its step: the leap and the probe cross."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mpbil.continuous.steps import Action, HookeJeevesStep
from mpbil.core import Floats
from viz.charts.palette import BLUE, GREEN, INK, ORANGE, RED
from viz.charts.panel import Axis, Columns, Layer, Panel, Span
from viz.charts.terrain import contour_image, sampled
from viz.scenes.model import Turn
from viz.scenes.plane import Plane
from viz.text import Phrase

_SUBSCRIPTS = "₁₂"
_OUTCOMES = {Action.MOVE: 0, Action.PATTERN: 0, Action.RETREAT: 1}  # the others shrink or stop


def close_up_panel() -> Panel:
    layers = (
        Layer("ground", "image", smooth=True),
        Layer("leap", "segment", ORANGE, "hooke_jeeves.leap", 3, dashed=True),
        Layer("arms", "segment", INK, size=1.2),
        Layer("origin", "ring", ORANGE, size=13),
        Layer("base", "point", BLUE, "hooke_jeeves.base", 14, "square"),
        Layer("worse", "point", RED, "hooke_jeeves.worse", 13, "cross"),
        Layer("better", "point", GREEN, "hooke_jeeves.better", 15),
    )
    axis = Axis(kind="whole")
    return Panel("close_up", Phrase("hooke_jeeves.close_up"), axis, axis, (-1, 1), (-1, 1), layers)


@dataclass(frozen=True)
class CloseUp:
    plane: Plane
    step: HookeJeevesStep
    row: int

    @property
    def search(self) -> int:
        return int(self.step.ids[self.row])

    @property
    def action(self) -> Action:
        return Action(self.step.actions[self.row])

    def parts(self) -> list[str | int]:
        """What happens before the verdict: perhaps a leap, then the axes that the picture has."""
        leap: list[str | int] = ["leap"] if self.step.leaped[self.row] else []
        return leap + list(range(self.step.probes.shape[1]))

    def kind(self, part: str | int) -> str:
        if isinstance(part, str):
            return part
        return {0: "plus", 1: "minus", -1: "neither"}[int(self.step.kept[self.row, part])]

    def facts(self) -> dict[str, Any]:
        step, row = self.step, self.row
        return {
            "search": self.search + 1,
            "at": tuple(step.base_before[row]),
            "before": step.value_before[row],
            "after": step.value[row],
            "gain": step.value_before[row] - step.value[row],
            "reached": self._value_before(step.kept.shape[1]),
            "origin": tuple(step.origin[row]),
            "origin_value": step.origin_value[row],
            "step": step.step_before[row].max(),
            "new_step": step.step[row].max(),
        }

    def part_facts(self, part: str | int) -> dict[str, Any]:
        if isinstance(part, str):
            return {}
        tried = [
            "–" if np.isnan(value) else value for value in self.step.probe_values[self.row, part]
        ]
        return {
            "axis": _SUBSCRIPTS[part],
            "arm": part + 1,
            "here": self._value_before(part),
            "plus": tried[0],
            "minus": tried[1],
        }

    def _value_before(self, axis: int) -> float:
        """The value of the point from which this axis is probed."""
        tried = self.step.probe_values[self.row, :axis].ravel()
        return float(np.fmin.reduce(tried, initial=self.step.origin_value[self.row]))

    def turn(self, part: str | int) -> Turn:
        """About whatever comes after this part."""
        parts = self.parts()
        if part == parts[-1]:
            right = _OUTCOMES.get(self.action, 2)
            facts = {
                **self.facts(),
                "how": Phrase(f"hooke_jeeves.turn.{'leapt' if 'leap' in parts else 'stayed'}"),
            }
            names, question = ("move", "retreat", "shrink"), "verdict"
        else:
            axis = int(parts[parts.index(part) + 1])
            right, facts = int(self.step.kept[self.row, axis]) % 3, self.part_facts(axis)
            if facts["minus"] == "–":  # That it was never tried would give the answer away.
                facts["minus"] = self._untried(axis)
            names, question = ("plus", "minus", "neither"), "probe"
        return Turn(
            Phrase(f"hooke_jeeves.turn.{question}", facts),
            [Phrase(f"hooke_jeeves.turn.{name}") for name in names],
            right,
            Phrase(f"hooke_jeeves.turn.why_{names[right]}"),
        )

    def _untried(self, axis: int) -> float:
        """The value of the − probe, from the point that the earlier axes led to."""
        step, landscape = self.step, self.plane.landscape
        signs = np.array([1, -1, 0])[step.kept[self.row]]
        signs[axis], signs[axis + 1 :] = -1, 0
        probe = step.origin[self.row] + signs * step.step_before[self.row]
        return float(landscape(probe.clip(*np.transpose(landscape.bounds))))

    def _unit(self) -> float:
        return float(self.step.step_before[self.row].max()) or 1.0

    def _local(self, points: Floats) -> Floats:
        """The first two coordinates, in steps from the base. Each axis has its own step."""
        first_two = np.atleast_2d(points)[:, :2]
        away = (first_two - self.step.base_before[self.row, :2]) / self._steps()
        return np.pad(away, ((0, 0), (0, 2 - away.shape[1]))).round(3)

    def _steps(self) -> Floats:
        width = self.plane.landscape.width
        return np.asarray(self._unit() * width[:2] / width.max())

    def spans(self) -> tuple[Span, Span]:
        tips = self.step.probes[self.row].reshape(-1, self.step.probes.shape[-1])
        reach = max(2.0, np.ceil(np.abs(self._local(tips)).max())) + 0.4
        return (-1.4 * reach, 1.4 * reach), (-reach, reach)

    def marks(self, parts_done: int) -> dict[str, Columns]:
        step, row = self.step, self.row
        here = self._local(step.origin[row])[0]
        marks: dict[str, Columns] = {"base": {"x": 0, "y": 0}, "ground": self._ground()}
        arms, probes = [], {"better": [], "worse": []}  # type: ignore[var-annotated]
        for part in self.parts()[:parts_done]:
            if isinstance(part, str):
                marks["origin"] = {"x": here[0], "y": here[1]}
                marks["leap"] = {**marks["origin"], "x2": 0, "y2": 0}
                continue
            tips, kept = self._local(step.probes[row, part]), step.kept[row, part]
            for side in np.flatnonzero(~np.isnan(step.probe_values[row, part])):
                arms.append([*here, *tips[side]])
                probes["better" if side == kept else "worse"].append(tips[side])
            here = tips[kept] if kept >= 0 else here
        marks["arms"] = dict(zip(("x", "y", "x2", "y2"), np.reshape(arms, (-1, 4)).T, strict=True))
        for name, tips_of in probes.items():
            marks[name] = dict(zip("xy", np.reshape(tips_of, (-1, 2)).T, strict=True))
        return marks

    def _ground(self) -> Columns:
        landscape = self.plane.landscape
        if landscape.dims != 2:
            return {}
        base, steps = self.step.base_before[self.row][:, None], self._steps()[:, None]
        low, high = np.array(landscape.bounds).T[:, :, None]

        def inside_box(local: Floats) -> Floats:
            points = base + local * steps
            return np.where(
                ((low <= points) & (points <= high)).all(axis=0), landscape(points), np.nan
            )

        return contour_image(sampled(inside_box, *self.spans(), 72), *self.spans())
