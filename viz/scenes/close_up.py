"""One iteration of one Hooke-Jeeves search: its leap, its cross of probes and its verdict."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mpbil.continuous.steps import Action, HookeJeevesStep
from mpbil.core import Floats
from viz.charts.palette import GREEN, INK, NAVY, ORANGE, RED
from viz.charts.panel import Columns, Layer
from viz.player.typeset import Latex
from viz.scenes.model import Turn
from viz.scenes.plane import Plane, View
from viz.text import Phrase

type Part = int | None  # the probes along an axis, or the leap

LAYERS = (
    Layer("trail", "line", NAVY, size=2, opacity=0.55),
    Layer("cross", "segment", INK, size=2.2, opacity=0.75),
    Layer("tips", "ring", INK, size=8, halo=False),
    Layer("leap", "arrow", ORANGE, "hooke_jeeves.leap", 4),
    Layer("gains", "arrow", GREEN, size=4),
    Layer("worse", "point", RED, "hooke_jeeves.worse", 19, "x"),
    Layer("better", "point", GREEN, "hooke_jeeves.better", 17),
    Layer("base", "point", NAVY, "hooke_jeeves.base", 17, "square"),
    Layer("changes", "text", size=17, bold=True),
)
_SIDES = ("plus", "minus", "neither")  # by `kept`, which is -1 for neither
_OUTCOMES = {Action.MOVE: 0, Action.PATTERN: 0, Action.RETREAT: 1}  # the others shrink or stop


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

    @property
    def share(self) -> float:
        """The step, as a share of the box."""
        return float((self.step.step_before[self.row] / self.plane.landscape.width).max())

    def parts(self) -> list[Part]:
        """What happens before the verdict: perhaps a leap, then the axes that the picture has."""
        return [*[None] * int(self.step.leaped[self.row]), *range(self.step.probes.shape[1])]

    def kind(self, part: Part) -> str:
        return "leap" if part is None else _SIDES[self.step.kept[self.row, part]]

    def extent(self) -> Floats:
        """The drawn coordinates of all that this iteration touches."""
        step, row = self.step, self.row
        around = self._tips(step.base[row], step.step[row])[:, :2]
        probes = step.probes[row].reshape(-1, step.probes.shape[-1])
        return np.vstack([step.base_before[row, :2], step.origin[row, :2], probes, around])

    def evaluations(self, parts: int) -> int:
        """What the first `parts` cost this search."""
        leaped = int(self.step.leaped[self.row])
        tried = self.step.probe_values[self.row, : max(0, parts - leaped)]
        return min(parts, leaped) + int(np.count_nonzero(~np.isnan(tried)))

    def facts(self) -> dict[str, Any]:
        step, row = self.step, self.row
        before, reached = step.value_before[row], self._value_before(step.kept.shape[1])
        origin, base = step.origin[row], step.base_before[row]
        digits = self._digits(before, reached, step.origin_value[row])
        places = f".{max(2, 2 - int(np.log10(step.step_before[row].max() or 1)))}f"
        return {
            "search": self.search + 1,
            "at": _written(tuple(base[:2]), places),
            "origin": _written(tuple(origin[:2]), places),
            "move": _written(tuple((origin - base)[:2]), places),
            "end": _written(tuple(step.base[row]), places),
            "before": self._value(before, digits),
            "reached": self._value(reached, digits),
            "origin_value": self._value(step.origin_value[row], digits),
            "relation": self._relation(reached, before),
            "step": step.step_before[row].max(),
            "new_step": step.step[row].max(),
        }

    def part_facts(self, axis: int) -> dict[str, Any]:
        here, tried = self._value_before(axis), self.step.probe_values[self.row, axis]
        digits = self._digits(here, *tried)
        facts: dict[str, Any] = {
            "axis": self.plane.variable(axis),
            "here": self._value(here, digits),
        }
        for side, value in enumerate(tried):
            outcome = "kept" if side == self.step.kept[self.row, axis] else "spurned"
            told = {**facts, "sign": Latex("+-"[side]), "value": self._value(value, digits)}
            told["relation"] = self._relation(value, here)
            key = f"hooke_jeeves.probes.{'edge' if np.isnan(value) else outcome}"
            facts[_SIDES[side]] = Phrase(key, told)
        return facts

    def turn(self, part: Part) -> Turn:
        """About whatever comes after this part."""
        parts, landscape = self.parts(), self.plane.landscape
        if part == parts[-1]:
            right, facts = _OUTCOMES.get(self.action, 2), self.facts()
            facts["how"] = Phrase(f"hooke_jeeves.turn.{'leapt' if None in parts else 'stayed'}")
            names, question = ("move", "retreat", "shrink"), "verdict"
        else:
            axis = 0 if part is None else part + 1
            right, names, question = int(self.step.kept[self.row, axis]) % 3, _SIDES, "probe"
            # Both values are given: that one was never tried would give the answer away.
            tips = self._tips(self._centre(axis), self.step.step_before[self.row])
            values = self._value_before(axis), *landscape(tips[2 * axis : 2 * axis + 2].T)
            shown = [self._value(value, self._digits(*values)) for value in values]
            facts = dict(zip(("here", "plus", "minus"), shown, strict=True))
            facts["axis"] = self.plane.variable(axis)
        facts["goal"] = Phrase(f"hooke_jeeves.turn.{'lower' if landscape.sign > 0 else 'higher'}")
        return Turn(
            Phrase(f"hooke_jeeves.turn.{question}", facts),
            [Phrase(f"hooke_jeeves.turn.{name}") for name in names],
            right,
            Phrase(f"hooke_jeeves.turn.why_{names[right]}"),
        )

    def marks(self, parts: int, view: View, decided: bool = False) -> dict[str, Columns]:
        """After this many parts. Once `decided`, the base and its cross are the next ones."""
        step, row, plane = self.step, self.row, self.plane
        leaped = bool(step.leaped[row]) and parts > 0
        axes = parts - leaped
        base = (step.base if decided else step.base_before)[row]
        centre = base if decided or not parts else self._centre(max(0, axes - 1))
        tips = self._tips(centre, (step.step if decided else step.step_before)[row])
        marks = {
            "base": plane.place(base),
            "cross": plane.segments(np.tile(centre, (len(tips), 1)), tips),
            "tips": plane.place(tips),
            **self._probes(axes, view),
        }
        if decided and self.action not in (Action.SHRINK, Action.DONE):
            marks["changes"] = {}  # The next cross would run through them.
        if decided and self.action == Action.RETREAT:
            marks["gains"] = marks["better"] = {}
        if leaped:
            leap = plane.segments(step.base_before[row], step.origin[row])
            marks["leap"] = _growing(leap, [step.iteration])
        return marks

    def _probes(self, axes: int, view: View) -> dict[str, Columns]:
        step, row = self.step, self.row
        tried = np.argwhere(~np.isnan(step.probe_values[row, :axes]))
        if not len(tried):
            return {}
        axis, side = tried.T
        centres = np.array([self._centre(each) for each in axis])
        tips = centres.copy()
        tips[:, :2] = step.probes[row, axis, side]
        arms, kept = self.plane.segments(centres, tips), step.kept[row, axis] == side
        keys = 4 * step.iteration + 2 * axis + side
        ends = {"x": arms["x2"], "y": arms["y2"], "from_x": arms["x"], "from_y": arms["y"]}
        ends["key"] = keys
        with np.errstate(invalid="ignore", over="ignore"):
            changes = step.probe_values[row, axis, side] - [*map(self._value_before, axis)]
        labels = [Phrase("hooke_jeeves.change", {"value": self.plane.shown(c)}) for c in changes]
        # A label lies over the tip of a level arm, and beyond the tip of an upright one.
        lift = 0.055 * np.ptp(view[1]) * np.where(axis & side, -1, 1)
        shift = 0.06 * np.ptp(view[0]) * (axis == 0) * (1 - 2 * side)
        beside = {"x": arms["x2"] + shift, "y": arms["y2"] + lift, "key": keys, "label": labels}
        return {
            "better": {name: column[kept] for name, column in ends.items()},
            "worse": {name: column[~kept] for name, column in ends.items()},
            "gains": _growing({name: column[kept] for name, column in arms.items()}, keys[kept]),
            "changes": {**beside, "color": np.where(kept, GREEN, RED).tolist()},
        }

    def _centre(self, axis: int) -> Floats:
        """The point from which this axis is probed."""
        centre: Floats = self.step.origin[self.row].copy()
        for earlier, side in enumerate(self.step.kept[self.row, :axis]):
            if side >= 0:
                centre[:2] = self.step.probes[self.row, earlier, side]
        return centre

    def _value_before(self, axis: int) -> float:
        tried = self.step.probe_values[self.row, :axis].ravel()
        return float(np.fmin.reduce(tried, initial=self.step.origin_value[self.row]))

    def _tips(self, centre: Floats, steps: Floats) -> Floats:
        arms = np.diag(steps)[:2].repeat(2, axis=0)
        arms[1::2] *= -1
        return np.asarray(np.clip(centre + arms, *np.transpose(self.plane.landscape.bounds)))

    def _digits(self, *values: float) -> int:
        """Enough to tell the values apart, and one more."""
        distinct = {float(value) for value in values if not np.isnan(value)}
        apart = (n for n in range(4, 16) if len({f"{v:.{n}g}" for v in distinct}) == len(distinct))
        return next(apart, 16) + 1

    def _value(self, value: float, digits: int) -> Latex:
        return _written(float(self.plane.shown(value)), f"#.{digits}g")

    def _relation(self, value: float, other: float) -> Latex:
        left, right = self.plane.shown(value), self.plane.shown(other)
        return Latex("<" if left < right else ">" if left > right else "=")


def _written(value: object, spec: str) -> Latex:
    return Latex(f"[[value:{spec}]]", {"value": value})


def _growing(arrows: Columns, keys: Any) -> Columns:
    return {**arrows, "from_x2": arrows["x"], "from_y2": arrows["y"], "key": keys}
