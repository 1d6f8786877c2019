"""Drawings of the gallery's systems: poses of an arm, pairs of tanks, and fitted peaks."""

from itertools import pairwise

import numpy as np

from mpbil.core import Floats
from mpbil.problems.gallery import Arm, Peaks
from viz.charts.palette import BLUE, GREEN, GREY, INK, MIST, ORANGE, PAPER, RED, SKY, SLATE
from viz.gallery.shapes import Shape, arc, capsule, fill, label, rectangle, stroke
from viz.text import Phrase

TANKS_WIDTH, PEAKS_WIDTH = 2.1, 1.55
_ORIGIN = np.zeros(2)
_HEATS = ((0.15, SKY), (0.45, ORANGE), (np.inf, RED))  # up to each temperature
_LABEL_ANGLES = -2.1, -1.2, 0.7  # from the point's direction: in view, and clear of most poses
_BELLS = BLUE, ORANGE, GREEN


def pose(arm: Arm, angles: Floats, color: str, opacity: float = 1) -> list[Shape]:
    joints = arm.joints(angles[None])[0]
    radii = 0.015, 0.012, 0.009
    links = [capsule(joints[n], joints[n + 1], radius) for n, radius in enumerate(radii)]
    edges = [capsule(joints[n], joints[n + 1], radius + 0.004) for n, radius in enumerate(radii)]
    hubs = [arc(joint, 0.022 - 0.003 * n) for n, joint in enumerate(joints[1:3])]
    return [
        *(fill(edge, PAPER, opacity) for edge in edges),
        *(fill(part, color, opacity) for part in (*links, *hubs)),
        *(fill(arc(joint, 0.009), PAPER, opacity) for joint in joints[1:3]),
    ]


def reach(arm: Arm) -> list[Shape]:
    """Rings, each with the number of poses that reach a point in it."""
    edges = arm.folds()
    shapes = []
    heading = np.arctan2(arm.target_y, arm.target_x)
    for (inner, outer), aside in zip(pairwise(edges), _LABEL_ANGLES, strict=True):
        middle = min((inner + outer) / 2, inner + 0.11)
        count = len(Arm(middle, 0).solutions())
        ring = np.vstack([arc(_ORIGIN, outer, n=90), arc(_ORIGIN, inner, turns=-1, n=60)])
        place = arc(_ORIGIN, middle, heading + aside, n=1)[0]
        words = Phrase("gallery.arm.count", {"count": count})
        shapes += [fill(ring, MIST, 1 if count > 2 else 0.4), label(place, words, SLATE)]
    return shapes


def shoulder() -> list[Shape]:
    foot = [(-0.075, -0.085), (0.075, -0.085), (0.035, 0), (-0.035, 0)]
    return [
        fill(foot, SLATE),
        fill(arc(_ORIGIN, 0.05, n=24), SLATE),
        fill(arc(_ORIGIN, 0.018), PAPER),
    ]


def tanks(state: Floats, number: int) -> list[Shape]:
    """Each tank is filled to its temperature, and the pipe over them recycles."""
    pipe = [(-0.62, -0.2), (0.98, -0.2), (0.98, 0.46), (-0.62, 0.46), (-0.62, -0.2)]
    shapes = [fill(capsule(start, end, 0.018), GREY) for start, end in pairwise(np.array(pipe))]
    for middle, heat in zip((-0.18, 0.54), state.tolist(), strict=True):
        color = next(color for limit, color in _HEATS if heat < limit)
        left, right = middle - 0.27, middle + 0.27
        shapes += [
            fill(rectangle(left - 0.03, -0.47, right + 0.03, 0.36), SLATE),
            fill(rectangle(left, -0.44, right, 0.33), MIST),
            fill(rectangle(left, -0.44, right, -0.36 + 0.9 * heat), color),
        ]
    return [*shapes, label((-0.88, 0), number)]


def readings(peaks: Peaks) -> list[Shape]:
    frame = fill(rectangle(-PEAKS_WIDTH / 2, -0.5, PEAKS_WIDTH / 2, 0.5), MIST, 0.45)
    places = _on_chart(peaks, peaks.TIMES, peaks.readings)
    return [frame, *(fill(arc(place, 0.02, n=11), INK) for place in places)]


def fitted(peaks: Peaks, centres: Floats) -> list[Shape]:
    """Each bell has its own colour and letter, so that swapping two of them shows."""
    times = np.linspace(0.6, 9.4, 60)
    bells = peaks.bells(centres, times)
    frame, *dots = readings(peaks)
    shapes = [frame]
    for name, color, centre, bell in zip("xyz", _BELLS, centres, bells, strict=False):
        area = _on_chart(peaks, np.r_[times[0], times, times[-1]], np.r_[0, bell, 0])
        merged = np.abs(centres - centre) < 0.4
        shift = 0.5 * (merged[: "xyz".index(name)].sum() - (merged.sum() - 1) / 2)
        below = _on_chart(peaks, centre + shift, 0)[0, 0], -0.42
        shapes += [fill(area, color, 0.6), label(below, name, color, 16)]
    return [*shapes, *dots, stroke(_on_chart(peaks, times, bells.sum(axis=0)), INK, 1.6)]


def _on_chart(peaks: Peaks, times: Floats | float, heights: Floats | float) -> Floats:
    low, high = peaks.readings.min(initial=-0.1), 1.1 * peaks.readings.max(initial=1.55)
    up = (np.asarray(heights) - low) / (high - low)
    return np.column_stack([(np.asarray(times) - 5) / 9.2 * PEAKS_WIDTH, 0.8 * up - 0.35])
