"""The picture of a landscape, whatever its number of variables, and places on it."""

from functools import cache
from typing import Any

import numpy as np

from mpbil.core import Floats
from mpbil.inputs import Formula, parse_formula
from viz.charts.curves import padded
from viz.charts.marks import RELIEF, relief
from viz.charts.palette import INK, SLATE
from viz.charts.panel import Axis, Columns, Key, Layer, Marks, Panel, Span
from viz.charts.terrain import DEEP, sampled
from viz.knob import Python
from viz.knobs.searches import handed_on_early
from viz.player.typeset import Latex
from viz.runs.cache import shared
from viz.runs.landscape import Landscape, landscape_of
from viz.settings import Settings
from viz.text import Phrase

type View = tuple[Span, Span]

FIRST, SECOND = Axis("charts.first_variable"), Axis("charts.second_variable")
_CURVE = (Layer("fill", "polygon", DEEP, opacity=0.16), Layer("ground", "line", SLATE))
_MOST_STRETCH = 4  # A box that is longer than this for its height gives up equal axes.
_LONGEST_FORMULA = 260  # characters of LaTeX that fit above the picture
_SHORT_FORMULAS = {
    "cross_in_tray": r"-10^{-4} (|\sin(x) \sin(y)| e^{|100 - \|(x, y)\| / \pi|} + 1)^{0.1}",
    "rotated_parsopoulos": r"\cos^2 u + \sin^2 v, \; (u, v) = R_{30^\circ}(x, y)",
    "shubert": r"g(x) \, g(y), \quad g(t) = \sum_{j=1}^{5} j \cos((j + 1) t + j)",
    "four_wells_5d": r"\min_{i \le 4} \|x - c_i\|^2",
}
_built_in_formula = cache(parse_formula)


class Plane:
    """Two variables are shown as they are, one against f, and more by their first two."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.landscape = landscape = landscape_of(settings)
        (self.xspan, self.yspan), self.ground = _backdrop(settings.only("function"))
        source = landscape.source
        self._formula = source if isinstance(source, Formula) else None
        if landscape.known:
            self._formula = _built_in_formula(landscape.known.formula)
        self._lettered = self._formula is not None and (
            self._formula.variables[:2] == ("x", "y")[: landscape.dims]
        )

    @property
    def about(self) -> Phrase:
        """The function's formula, and word of a swarm that was handed on early."""
        told: dict[str, Any] = {"formula": self.formula, "early": handed_on_early(self._settings)}
        told["planned"] = self._settings.resolved("improvisations")
        return Phrase("plane.handed_on" if told["early"] else "plane.about", told)

    @property
    def formula(self) -> Phrase:
        goal = "plane.minimise" if self.landscape.sign > 0 else "plane.maximise"
        if (formula := self._formula) is None:
            return Phrase(goal, {"function": str(self.landscape.source)})
        body = _SHORT_FORMULAS.get(self._settings.function, formula.latex)
        names = formula.latex_variables
        listed = ", ".join(names) if len(names) <= 3 else rf"{names[0]}, \ldots, {names[-1]}"
        whole = f"f({listed})" + (f" = {body}" if len(body) <= _LONGEST_FORMULA else "")
        return Phrase(goal, {"function": Latex(whole)})

    def variable(self, axis: int) -> Latex:
        """The name of one of the two variables that are drawn."""
        return Latex("xy"[axis] if self._lettered else f"x_{axis + 1}")

    def shown(self, values: Any) -> Any:
        """The searches minimise -f where maxima are wanted; the screen always gives f."""
        return self.landscape.sign * values + 0.0

    def place(self, points: Floats) -> dict[str, Any]:
        points = np.reshape(points, (-1, self.landscape.dims))
        if self.landscape.dims > 1 or not len(points):
            return {"x": points[:, 0], "y": points[:, min(1, self.landscape.dims - 1)]}
        heights = self.shown(np.nan_to_num(self.landscape(points.T), nan=np.inf))
        return {"x": points[:, 0], "y": heights.clip(*self.yspan)}

    def segments(self, starts: Floats, ends: Floats) -> dict[str, Any]:
        far = self.place(ends)
        return {**self.place(starts), "x2": far["x"], "y2": far["y"]}

    def close_up(self, view: View, through: Floats, name: str) -> tuple[View, Marks]:
        """The ground of a part of the box, with the hidden variables as at `through`.

        Grounds of different names fade into each other.
        """
        view, marks = _ground(self.landscape, view, through[None, 2:], 96)
        if self.landscape.dims == 1:
            return view, marks
        lines = marks["contours"]
        keys = [f"{name} {level}" for level in range(len(lines.get("path", ())))]
        ground = marks["ground"] and {**marks["ground"], "key": name}
        return view, {"ground": ground, "contours": {**lines, "key": keys}}

    def panel(
        self,
        title: str,
        *layers: Layer,
        marks: Marks | None = None,
        name: str = "plane",
        axes: tuple[Axis, Axis] | None = None,
        **more: Any,
    ) -> Panel:
        landscape, dims = self.landscape, self.landscape.dims
        all_marks = {**self.ground, **(marks or {})}
        if landscape.known:
            ring = 24 if len(landscape.known.minima) <= 12 else 13
            key = Layer("minima", "ring", INK, "charts.true_minimum", ring, opacity=0.6, halo=False)
            layers = key, *layers
            all_marks.setdefault("minima", self.place(landscape.known.minima))
        heading = Phrase(title)
        if dims > 2:
            heading = Phrase("charts.projected", {"title": heading, "dims": dims})
        x, y = (Axis("plane.x"), Axis("plane.y")) if self._lettered else (FIRST, SECOND)
        goal = "low" if landscape.sign > 0 else "high"
        keys: tuple[Key, ...] = (("■", DEEP, f"plane.{goal}{'_behind' * (dims > 2)}"),)
        stretch = np.ptp(self.xspan) / np.ptp(self.yspan)
        usual: dict[str, Any] = {
            "keys": keys if dims > 1 else (),
            "equal": dims > 1 and bool(1 / _MOST_STRETCH <= stretch <= _MOST_STRETCH),
            "phone_height": 22,
        }
        return Panel(
            name,
            heading,
            *(axes or (x, y if dims > 1 else Axis("charts.value"))),
            self.xspan,
            self.yspan,
            (*(RELIEF if dims > 1 else _CURVE), *layers),
            all_marks,
            **usual | more,
        )


def nearest_shown(place: Columns, panel: Panel, x: float, y: float) -> int:
    """The point that a click on `panel` means."""
    across, up = (place["x"] - x) / np.ptp(panel.xspan), (place["y"] - y) / np.ptp(panel.yspan)
    return int((across**2 + up**2).argmin())


@shared
def _backdrop(settings: Settings) -> tuple[View, Marks]:
    landscape = landscape_of(settings)
    spans = [(low, high) if low < high else padded([low]) for low, high in landscape.bounds]
    slow = isinstance(landscape.source, Python)  # It takes one point at a time.
    low, high = np.transpose(landscape.bounds)[:, 2:]
    if landscape.known:
        behind = np.unique(landscape.known.minima[:, 2:], axis=0)[: 8 if len(low) else 1]
    else:
        count = 1 if not len(low) else 8 if slow else max(4, 96 // landscape.dims)
        behind = np.random.default_rng(0).uniform(low, high, (count, len(low)))
    size = int((140 if slow else 420) / np.sqrt(len(behind) * max(1, landscape.dims / 3)))
    return _ground(landscape, (spans[0], spans[min(1, len(spans) - 1)]), behind, size)


def _ground(landscape: Landscape, view: View, behind: Floats, size: int) -> tuple[View, Marks]:
    """The best value at each spot, over the rows of `behind` as the hidden variables."""
    if landscape.dims == 1:
        return _curve(landscape, view[0], 4 * size)
    low, high = np.transpose(landscape.bounds)[:, :2, None]

    def best(spots: Floats) -> Floats:
        inside = spots.clip(low, high)  # The function is never asked about a point outside.
        hidden = behind[:, :, None].repeat(spots.shape[1], axis=2)
        values = np.fmin.reduce([landscape(np.vstack([inside, rest])) for rest in hidden])
        return np.where(((inside == spots) | (low == high)).all(axis=0), values, np.nan)

    return view, relief(sampled(best, *view, size), *view)


def _curve(landscape: Landscape, xspan: Span, size: int) -> tuple[View, Marks]:
    x = np.linspace(*xspan, min(size, 700)).clip(*landscape.bounds[0])
    heights = landscape(x[None])
    finite = heights[np.isfinite(heights)]
    # The worst heights may be cut off, and the best too if they run away, as at a pole.
    best, good, bad = np.percentile(finite, [0, 2, 98]) if len(finite) else (0, 0, 0)
    shown = [best if good - best < bad - good else good, bad]
    yspan = padded(landscape.sign * np.array(shown), 0.1)
    tall = np.ptp(yspan)
    y = np.where(np.isfinite(heights), landscape.sign * heights, np.nan)
    y = y.clip(yspan[0] - tall, yspan[1] + tall)
    floor = yspan[0] - tall
    fill = {"x": np.r_[x[0], x, x[-1]], "y": np.r_[floor, np.nan_to_num(y, nan=floor), floor]}
    return (xspan, yspan), {"ground": {"x": x, "y": y}, "fill": fill}
