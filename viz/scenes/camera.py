"""A camera on one Hooke-Jeeves search. It holds still while it can, so that motion shows."""

from collections.abc import Sequence

import numpy as np

from mpbil.core import Floats
from viz.charts.panel import Marks
from viz.scenes.plane import Plane, View

_STEPS_ACROSS = 2.3  # from the middle of a new view to its edge
_SMALLEST_STEP = 0.15  # of that distance: the cross halves once in view before the camera follows
_MARGIN = 1.3  # around the probes, for their labels
_CLOSEST = 1e-12  # of the box or of its distance from 0: closer than this, floats run out


class Camera:
    """Views have the shape of the box, so one number says how far each is magnified."""

    def __init__(self, plane: Plane, scenes: Sequence[tuple[Floats, float]]) -> None:
        """For each iteration: the drawn coordinates of its points, and the step as a share."""
        self._plane = plane
        spans = np.array([plane.xspan, plane.yspan])[: plane.landscape.dims]
        self._low, self._width = spans[:, 0], np.ptp(spans, axis=1)
        closest = _CLOSEST * max(1, float((np.abs(spans).max(axis=1) / self._width).max()))
        self._shots: list[tuple[Floats, float]] = []
        self._grounds: dict[str, tuple[View, Marks]] = {}
        centre, reach = np.zeros(len(spans)), np.inf
        for points, step in scenes:
            unit = (points - self._low) / self._width
            if step < _SMALLEST_STEP * reach or np.abs(unit - centre).max() * 1.15 > reach:
                reach = max(_STEPS_ACROSS * step, _MARGIN * np.ptp(unit, axis=0).max() / 2, closest)
                reach = min(reach, 0.5)
                centre = (unit.min(axis=0) + unit.max(axis=0)) / 2
                centre = (
                    centre.clip(0.8 * reach, 1 - 0.8 * reach) if reach < 0.5 else 0 * centre + 0.5
                )
            self._shots.append((centre, reach))

    def magnification(self, index: int) -> float:
        return 0.5 / self._shots[index][1]

    def moves(self, index: int) -> bool:
        return not index or self._shots[index][0] is not self._shots[index - 1][0]

    def view(self, index: int, through: Floats) -> tuple[View, Marks]:
        """The spans and the ground, with any hidden variables as at `through`."""
        centre, reach = self._shots[index]
        name = f"{hash((centre.tobytes(), reach, through[2:].tobytes())):x}"
        if name not in self._grounds:
            edges = self._low + self._width * np.array([centre - reach, centre + reach])
            xspan, yspan = (tuple(edges[:, axis].tolist()) for axis in (0, -1))
            self._grounds[name] = self._plane.close_up((xspan, yspan), through, name)
        return self._grounds[name]
