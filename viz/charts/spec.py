"""A panel as an Altair chart over named data, so that the browser only swaps rows."""

import json
from functools import lru_cache
from typing import Any

import altair as alt

from viz.charts.palette import GREY, GROUP_COLORS, GROUP_SHAPES, INK, PAPER, RED
from viz.charts.panel import Axis, Key, Layer, Panel
from viz.text import Text, parts_of

_GLYPHS = {
    "circle": "●",
    "square": "■",
    "triangle-up": "▲",
    "diamond": "◆",
    "cross": "✚",
    "rect": "■",
    "box": "▭",
    "ring": "◯",
}
_UNGROUPED = (
    "(luminance(ink) < 0.5 ? '#58626e' : '#b9c2cc')"  # a grey that stands out of either theme
)
# The player sets these: theme colours, font size, axis spans, the frame's time and the brush.
_SIGNALS = {
    "ink": "#000",
    "paper": "#fff",
    "em": 15,
    "xspan": [1, 2],
    "yspan": [1, 2],
    "now": 0,
    "picked": False,
}


def describe(panel: Panel, text: Text) -> dict[str, Any]:
    """All that the player needs to set a panel up, but its marks."""
    keys = [*panel.keys, *(_key(layer, layer.legend) for layer in panel.layers if layer.legend)]
    left = 0.4 if panel.y.kind == "hidden" else 4.4 if panel.y.title else 3.2
    bottom = 0.3 if panel.x.kind == "hidden" else 3.2 if panel.x.title else 1.7
    left, right = panel.margin or (left, 1.1)
    return {
        "name": panel.name,
        "title": text(panel.title.key, **panel.title.facts),
        "legend": [[glyph, color, text(key)] for glyph, color, key in keys],
        "spec": _spec(panel.x, panel.y, panel.layers, panel.touch == "brush", text.lang),
        "padding": {"left": left, "right": right, "top": 0.5, "bottom": bottom},
        "spans": [panel.xspan, panel.yspan],
        "touch": panel.touch,
        "phoneHeight": panel.phone_height,
    }


def _key(layer: Layer, legend: str) -> Key:
    stroke = "┅" if layer.dashed else "━"
    glyph = _GLYPHS[layer.shape] if layer.mark == "point" else _GLYPHS.get(layer.mark, stroke)
    return ("●■▲" if layer.grouped and layer.mark == "point" else glyph), layer.color, legend


@lru_cache(maxsize=256)  # A few kilobytes each, and no setting of a run is in the key.
def _spec(x: Axis, y: Axis, layers: tuple[Layer, ...], brush: bool, lang: str) -> str:
    text = Text(lang)
    frame = (
        alt.Chart(alt.NamedData(name="axes"))
        .mark_point()
        .encode(
            x=alt.X("x:Q", scale=_scale(x, "xspan"), axis=_axis(x, "width / em / 4", text)),
            y=alt.Y("y:Q", scale=_scale(y, "yspan"), axis=_axis(y, "height / em / 2.8", text)),
        )
    )
    if brush:
        frame = frame.add_params(alt.selection_interval(name="brush", zoom=False))
    spec: dict[str, Any] = frame.to_dict(validate=False)
    ink, size = {"expr": "ink"}, {"expr": "0.93 * em"}
    return json.dumps(
        {
            "layer": [
                {key: spec[key] for key in ("data", "mark", "encoding", "params") if key in spec},
                *(_layer(layer, lang) for layer in layers),
            ],
            "datasets": {layer.name: [] for layer in layers},
            "params": [{"name": name, "value": value} for name, value in _SIGNALS.items()],
            "autosize": {"type": "none", "contains": "padding"},
            "background": None,
            "config": {
                "aria": False,
                "font": "'Source Sans', system-ui, sans-serif",
                "view": {"stroke": None},
                "axis": {
                    **dict.fromkeys(("labelColor", "titleColor"), ink),
                    **dict.fromkeys(("labelFontSize", "titleFontSize"), size),
                    **dict.fromkeys(("domainColor", "tickColor"), GREY),
                    "titleFontWeight": "normal",
                    "grid": False,
                },
            },
        }
    )


def _scale(axis: Axis, span: str) -> alt.Scale:
    kind: Any = {"type": "log"} if axis.kind == "log" else {"zero": False}
    return alt.Scale(domain=alt.ExprRef(expr=span), nice=False, **kind)


def _axis(axis: Axis, ticks: str, text: Text) -> alt.Axis | None:
    if axis.kind == "hidden":
        return None
    usual = "format(datum.value, abs(datum.value) >= 1e4 ? '~s' : '~g')"
    label = {
        "number": usual,
        "whole": f"datum.value % 1 ? '' : {usual}",
        "log": "abs(log(datum.value) / LN10 - round(log(datum.value) / LN10)) > 1e-6 ? ''"
        " : format(datum.value, datum.value >= 1 ? '~s' : '.0e')",
    }[axis.kind]
    if axis.prefix:
        label = f"datum.value % 1 ? '' : {json.dumps(text(axis.prefix))} + datum.value"
    return alt.Axis(
        title=text(axis.title) if axis.title else None,
        labelExpr=label,
        tickCount=alt.ExprRef(
            expr=f"max(2, {ticks} * {2.6 if axis.prefix else 1.5 if axis.kind == 'whole' else 1})"
        ),
        ticks=axis.kind == "number",
        labelPadding=4,
        labelOverlap=True,
        labelFlush=False,
    )


@lru_cache(maxsize=512)
def _layer(layer: Layer, lang: str) -> dict[str, Any]:
    chart = _mark(alt.Chart(alt.NamedData(name=layer.name)), layer).encode(x="x:Q", y="y:Q")
    if layer.timed:
        chart = chart.transform_filter("datum.born <= now && !(datum.died <= now)")
    if layer.cells:
        bits = f"sequence(1, length(datum.{layer.cells[0]}) + 1)"
        chart = chart.transform_calculate(bit=bits).transform_flatten(["bit", *layer.cells])
        half = 0 if layer.mark == "text" else 0.5
        chart = chart.transform_calculate(x=f"datum.bit - {half}", x2="datum.bit + 0.5")
    if layer.mark in ("image", "photo", "rect", "box", "segment"):
        chart = chart.encode(x2="x2:Q", y2="y2:Q")
    if layer.mark in ("line", "steps"):
        chart = chart.encode(detail="series:N", order=alt.value(None))
    if layer.mark == "text":
        chart = chart.encode(text="label:N")
    if layer.tooltip:
        chart = chart.transform_calculate(tip=_sentence(Text(lang).entries[layer.tooltip]))
        chart = chart.encode(tooltip="tip:N")
    spec: dict[str, Any] = chart.to_dict(validate=False)
    return {key: spec[key] for key in ("data", "mark", "encoding", "transform") if key in spec}


def _mark(chart: alt.Chart, layer: Layer) -> Any:
    color = layer.color if layer.color in (INK, PAPER) else json.dumps(layer.color)
    shape, opacity = json.dumps(layer.shape), str(layer.opacity)
    if layer.grouped:
        color = f"datum.group < 0 ? {_UNGROUPED} : {_cycle(GROUP_COLORS)}"
        shape = f"datum.group < 0 ? 'circle' : {_cycle(GROUP_SHAPES)}"
    if layer.linked:
        inside = "inrange(datum.u, picked.x) && inrange(datum.v, picked.y)"
        color = f"picked && picked.x && {inside} ? '{RED}' : ({color})"
        opacity = f"picked && picked.x ? ({inside} ? 1 : 0.25) : {opacity}"
    paint, size = alt.ExprRef(expr=color), f"{layer.size} * em / 15"
    width, area = alt.ExprRef(expr=size), alt.ExprRef(expr=f"pow({size}, 2)")
    look: dict[str, Any] = {"opacity": alt.ExprRef(expr=opacity)}
    look["clip"] = layer.mark not in ("point", "ring", "text")  # These may sit on the edge.
    if layer.dashed:
        look["strokeDash"] = [6, 4]
    match layer.mark:
        case "image" | "photo":
            return chart.mark_image(aspect=layer.mark == "photo", smooth=layer.smooth, **look)
        case "rect":
            return chart.mark_rect(color=paint, **look)
        case "box":
            return chart.mark_rect(filled=False, color=paint, strokeWidth=width, **look)
        case "segment":
            return chart.mark_rule(color=paint, strokeWidth=width, **look)
        case "line" | "steps":
            bend: Any = "step-after" if layer.mark == "steps" else "linear"
            return chart.mark_line(color=paint, strokeWidth=width, interpolate=bend, **look)
        case "point":
            edge: dict[str, Any] = {"stroke": alt.ExprRef(expr="paper"), "strokeWidth": 0.6}
            figure = alt.ExprRef(expr=shape)
            return chart.mark_point(fill=paint, size=area, shape=figure, **edge, **look)
        case "ring":
            return chart.mark_point(color=paint, size=area, strokeWidth=2, **look)
        case "text":
            if layer.cells:  # Digits show only where their cells are wide enough.
                room = "width / abs(span(xspan)) > 0.7 * em && height / abs(span(yspan)) > 0.8 * em"
                look["opacity"] = alt.ExprRef(expr=f"{room} ? 1 : 0")
            look["dx"] = alt.ExprRef(expr=f"{layer.indent} * em")
            return chart.mark_text(color=paint, fontSize=width, align=layer.align, **look)


def _cycle(choices: tuple[str, ...]) -> str:
    return f"{json.dumps(choices)}[datum.group % {len(choices)}]"


def _sentence(template: str) -> str:
    """A text with placeholders as a Vega expression over the row."""
    parts = []
    for literal, column, number_format, _ in parts_of(template):
        parts.append(json.dumps(literal))
        if column:
            parts.append(f"format(datum.{column}, '{number_format or '.4~g'}')")
    return " + ".join(parts)
