"""A drawing as plain shapes, which become a scene's marks or a card's SVG."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from mpbil.core import Floats
from viz.charts.palette import INK, PAPER, css
from viz.charts.panel import Columns, Layer, Span

type View = tuple[Span, Span]

_CARD_PIXELS = 280  # about the width at which a card is shown


@dataclass(frozen=True)
class Shape:
    kind: Literal["fill", "stroke", "label"]
    points: Floats  # (vertices, 2), with y upward
    color: str
    opacity: float = 1
    size: float = 2  # of a stroke or a label, in pixels
    label: Any = ""


def fill(points: ArrayLike, color: str, opacity: float = 1) -> Shape:
    return Shape("fill", np.array(points, dtype=float), color, opacity)


def stroke(points: ArrayLike, color: str, size: float = 2, opacity: float = 1) -> Shape:
    return Shape("stroke", np.array(points, dtype=float), color, opacity, size)


def label(place: ArrayLike, words: Any, color: str = INK, size: float = 14) -> Shape:
    return Shape("label", np.array([place], dtype=float), color, 1, size, words)


def arc(
    centre: ArrayLike, radius: float, start: float = 0, turns: float = 1, n: int = 14
) -> Floats:
    angles = start + np.linspace(0, 2 * np.pi * turns, n)
    points: Floats = np.add(centre, radius * np.column_stack([np.cos(angles), np.sin(angles)]))
    return points


def rectangle(left: float, bottom: float, right: float, top: float) -> Floats:
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)], dtype=float)


def capsule(start: Floats, end: Floats, radius: float) -> Floats:
    heading = float(np.arctan2(*(end - start)[::-1]))
    ends = (end, heading - np.pi / 2), (start, heading + np.pi / 2)
    return np.vstack([arc(centre, radius, angle, 0.5, 6) for centre, angle in ends])


def moved(shapes: Iterable[Shape], offset: ArrayLike) -> list[Shape]:
    return [replace(shape, points=np.add(shape.points, offset)) for shape in shapes]


def layers(name: str, *, timed: bool = False) -> tuple[Layer, ...]:
    return (
        Layer(f"{name}_fill", "polygon", timed=timed),
        Layer(f"{name}_stroke", "line", timed=timed),
        Layer(f"{name}_label", "text", timed=timed, bold=True, halo=False),
    )


def marks(name: str, drawings: Sequence[Sequence[Shape]], first: int = 0) -> dict[str, Columns]:
    """For `layers(name)`. Drawing n is born at time n + 1, and keeps its marks between frames."""
    parts = [
        (number, place, shape)
        for number, shapes in enumerate(drawings, first)
        for place, shape in enumerate(shapes)
    ]
    return {
        f"{name}_{kind}": _columns([part for part in parts if part[2].kind == kind])
        for kind in ("fill", "stroke", "label")
    }


def _columns(parts: list[tuple[int, int, Shape]]) -> Columns:
    if not parts:
        return {}
    numbers, places, shapes = zip(*parts, strict=True)
    x, y = np.vstack([shape.points for shape in shapes]).T.round(4)
    each: dict[str, Any] = {"born": np.add(numbers, 1), "series": 1000 * np.array(numbers) + places}
    each |= {field: [getattr(s, field) for s in shapes] for field in ("color", "opacity", "size")}
    if shapes[0].kind == "label":
        each |= {"key": each.pop("series"), "label": [shape.label for shape in shapes]}
        return {"x": x, "y": y, **each}
    counts = [len(shape.points) for shape in shapes]
    repeated = {
        field: values[0]
        if field != "series" and len(set(values)) == 1
        else np.repeat(values, counts)
        for field, values in each.items()
    }
    return {"x": x, "y": y, **repeated}


def svg(shapes: Iterable[Shape], view: View) -> str:
    (left, right), (bottom, top) = view
    scale = _CARD_PIXELS / (right - left)
    parts = []
    for shape in shapes:
        points = (shape.points - (left, top)) * (scale, -scale)
        color = {INK: "currentColor", PAPER: "Canvas"}.get(shape.color) or css(shape.color)
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points.tolist())
        paint = f"opacity:{shape.opacity:g};"
        if shape.kind == "fill":
            parts.append(f'<polygon points="{path}" style="{paint}fill:{color}"/>')
        elif shape.kind == "stroke":
            paint += f"fill:none;stroke:{color};stroke-width:{shape.size:g};stroke-linejoin:round"
            parts.append(f'<polyline points="{path}" style="{paint}"/>')
        else:
            place = f'x="{points[0, 0]:.1f}" y="{points[0, 1]:.1f}" dy=".35em"'
            paint += f"fill:{color};font-size:{shape.size:g}px;text-anchor:middle;font-weight:600"
            parts.append(f'<text {place} style="{paint}">{escape(str(shape.label))}</text>')
    box = f"0 0 {_CARD_PIXELS} {(top - bottom) * scale:.1f}"
    return f'<svg viewBox="{box}" aria-hidden="true">{"".join(parts)}</svg>'
