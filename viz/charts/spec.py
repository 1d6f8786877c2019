"""A panel as a Vega chart over named data, so that the browser only swaps rows."""

import json
from functools import lru_cache
from itertools import takewhile
from typing import Any

from viz.charts.palette import GREY, GROUP_SHAPES
from viz.charts.panel import Axis, Layer, Panel
from viz.text import Text, parts_of

type Json = dict[str, Any]

# The player sets these: the theme, the font size, the axes' spans and the plot area in pixels.
_SIGNALS: Json = {
    **{"ink": "#000", "paper": "#fff", "font": "sans-serif", "em": 15},
    **{"xspan": [1, 2], "yspan": [1, 2], "left": 0, "top": 0, "w": 1, "h": 1},
    "crowd": 0,  # how many rows are in motion
}
_X, _Y = "scale('x', datum.x)", "scale('y', datum.y)"
_X2, _Y2 = "scale('x', datum.x2)", "scale('y', datum.y2)"
_SIZE = "datum.size * em / 15"
# Points may sit on the edge of the plot, but must go when the camera leaves them behind.
_LOOSE_CLIP = {"path": {"signal": "'M-9,-9H' + (w + 9) + 'V' + (h + 9) + 'H-9Z'"}}
_SHAPES = {"x": "M-1,-.6L-.6,-1L0,-.4L.6,-1L1,-.6L.4,0L1,.6L.6,1L0,.4L-.6,1L-1,.6L-.4,0Z"}
CONTOUR_UNITS = 1000  # a contour's path runs from 0 to this across its box


def padding(panel: Panel) -> dict[str, float]:
    """Around the plot area, in ems."""
    left = 0.5 if panel.y.kind == "hidden" else 4.2 if panel.y.title else 3
    bottom = 0.5 if panel.x.kind == "hidden" else 3 if panel.x.title else 1.7
    left, right = panel.margin or (left, 0.5 if panel.x.kind == "hidden" else 1.1)
    return {"left": left, "right": right, "top": 0.6, "bottom": bottom}


def ground_count(layers: tuple[Layer, ...]) -> int:
    """How many layers lie in the ground: pictures that seldom change, and are slow to draw."""
    return len(list(takewhile(lambda layer: layer.mark in ("image", "photo", "contour"), layers)))


@lru_cache(maxsize=256)  # A few kilobytes each, and no setting of a run is in the key.
def chart(x: Axis, y: Axis, layers: tuple[Layer, ...], lang: str) -> str:
    """Two charts, one above the other, so that moving marks do not redraw the axes and ground."""
    text, split = Text(lang), ground_count(layers)
    axes = [_axis(axis, name, text) for name, axis in (("x", x), ("y", y)) if axis.kind != "hidden"]
    scales = [_scale(x, "x", [0, {"signal": "w"}]), _scale(y, "y", [{"signal": "h"}, 0])]
    numbered = list(enumerate(layers))
    sheets = (
        _sheet(numbered[:split], scales, axes, text),
        _sheet(numbered[split:], scales, [], text),
    )
    return json.dumps(sheets, separators=(",", ":"))


def _sheet(
    layers: list[tuple[int, Layer]], scales: list[Json], axes: list[Json], text: Text
) -> Json:
    # A layer's beat changes whenever the player has moved its rows in place.
    beats = {f"beat{index}": 0 for index, _ in layers}
    plot = {
        "type": "group",
        "encode": _encode(x="left", y="top", width="w", height="h"),
        "axes": axes,
        "marks": [mark for index, layer in layers for mark in _marks(layer, index, text)],
    }
    return {
        "autosize": "none",
        "config": {"aria": False},
        "signals": [{"name": name, "value": value} for name, value in (_SIGNALS | beats).items()],
        "data": [_data(layer, f"rows{index}") for index, layer in layers],
        "scales": scales,
        "marks": [plot],
    }


def _encode(**channels: str) -> Json:
    # Vega calls a named scale faster than one in an expression.
    direct = {_X: ("x", "x"), _Y: ("y", "y"), _X2: ("x", "x2"), _Y2: ("y", "y2")}
    update = {
        name: dict(zip(("scale", "field"), direct[formula], strict=True))
        if formula in direct
        else {"signal": formula}
        for name, formula in channels.items()
    }
    return {"update": update}


def _scale(axis: Axis, name: str, pixels: list[Any]) -> Json:
    kind = "log" if axis.kind == "log" else "linear"
    domain = {"signal": f"{name}span"}
    return {"name": name, "type": kind, "domain": domain, "range": pixels, "zero": False}


def _axis(axis: Axis, scale: str, text: Text) -> Json:
    usual = "format(datum.value, abs(datum.value) >= 1e4 ? '~s' : '~g')"
    label = {
        "whole": f"datum.value % 1 ? '' : {usual}",
        "log": "abs(log(datum.value) / LN10 - round(log(datum.value) / LN10)) > 1e-6 ? ''"
        " : format(datum.value, datum.value >= 1 ? '~s' : datum.value > 5e-4 ? '~g' : '.0e')",
    }.get(axis.kind, usual)
    if axis.prefix:
        label = f"datum.value % 1 ? '' : {json.dumps(text(axis.prefix))} + datum.value"
    room = "w / em / 5" if scale == "x" else "h / em / 3.5"
    density = 3.2 if axis.prefix else 1.4 if axis.kind == "whole" else 1
    font = {"Color": "ink", "Font": "font", "FontSize": "0.9 * em"}
    return {
        "scale": scale,
        "orient": "bottom" if scale == "x" else "left",
        "title": text(axis.title) if axis.title else None,
        "tickCount": {"signal": f"max(2, {room} * {density})"},
        "ticks": axis.kind == "number",
        "labels": axis.kind != "labelled",
        "labelPadding": 4,
        "labelOverlap": True,
        "labelSeparation": 4,
        "labelOpacity": 0.75,
        "titleFontWeight": "normal",
        **({"titleY": {"signal": "1.75 * em"}} if scale == "x" else {}),
        **({"titleX": {"signal": "-3 * em"}} if scale == "y" else {}),
        "domainColor": GREY,
        "tickColor": GREY,
        **{part + key: {"signal": font[key]} for part in ("label", "title") for key in font},
        "encode": {"labels": _encode(text=label)},
    }


def _data(layer: Layer, name: str) -> Json:
    if not layer.cells:
        return {"name": name}
    half = 0 if layer.mark == "text" else 0.5
    bits = f"sequence(1, length(datum.{layer.cells[0]}) + 1)"
    steps = [
        {"type": "formula", "as": "bit", "expr": bits},
        {"type": "flatten", "fields": ["bit", *layer.cells]},
        {"type": "formula", "as": "x", "expr": f"datum.bit - {half}"},
        {"type": "formula", "as": "x2", "expr": "datum.bit + 0.5"},
    ]
    return {"name": name, "transform": steps}


def _marks(layer: Layer, index: int, text: Text) -> list[Json]:
    data, opacity = f"rows{index}", f"datum.opacity + 0 * beat{index}"

    def mark(kind: str, clip: object = True, **channels: str) -> Json:
        if layer.tooltip:
            channels["tooltip"] = _sentence(text.entries[layer.tooltip])
        return {
            "type": kind,
            "from": {"data": data},
            "clip": clip,
            "interactive": bool(layer.tooltip),
            "encode": _encode(**{"x": _X, "y": _Y, "opacity": opacity, **channels}),
        }

    def words(halo: bool, **channels: str) -> list[Json]:
        size = f"{_SIZE} * min(1, w / em / {layer.room})" if layer.room else _SIZE
        weight = "600" if layer.bold else "400"
        label = "isValid(datum.label) ? toString(datum.label) : ''"
        look = {"text": label, "font": "font", "fontSize": size, "fontWeight": weight}
        look |= {"align": repr(layer.align), "baseline": "'middle'", "lineBreak": r"'\n'"}
        edge = {"stroke": "paper", "strokeWidth": "em / 4", "strokeJoin": "'round'"}
        letters = mark("text", False, **{"fill": "datum.color", **look, **channels})
        return [mark("text", False, **look | channels | edge), letters] if halo else [letters]

    stroke = {"stroke": "datum.color", "strokeWidth": _SIZE, "strokeJoin": "'round'"}
    stroke |= {"strokeDash": "[6, 4]"} if layer.dashed else {"strokeCap": "'round'"}
    corner, area = {"x2": _X2, "y2": _Y2}, f"pow({_SIZE}, 2)"
    match layer.mark:
        case "point":
            shapes = f"{json.dumps(GROUP_SHAPES)}[max(0, datum.group) % {len(GROUP_SHAPES)}]"
            shape = (
                f"{shapes} || 'circle'"
                if layer.grouped
                else repr(_SHAPES.get(layer.shape, layer.shape))
            )
            # Edges and curves are what a point costs, and in a moving crowd nobody sees them.
            edge = {"stroke": "datum.size > 5 && crowd < 600 ? paper : null", "strokeWidth": "0.8"}
            shape = f"crowd > 2000 ? 'square' : {shape}"
            return [mark("symbol", _LOOSE_CLIP, fill="datum.color", size=area, shape=shape, **edge)]
        case "ring":
            ring = {"size": area, "shape": repr(_SHAPES.get(layer.shape, layer.shape))}
            under = mark("symbol", _LOOSE_CLIP, stroke="paper", strokeWidth="4.5", **ring)
            over = mark("symbol", _LOOSE_CLIP, stroke="datum.color", strokeWidth="2.2", **ring)
            return [under, over] if layer.halo else [over]
        case "text":
            seen = f"inrange({_X}, [-em, w + em]) && inrange({_Y}, [-em, h + em])"
            if layer.cells:  # Digits show only where their cells are large enough.
                seen = "w / abs(span(xspan)) > 0.7 * em && h / abs(span(yspan)) > 0.8 * em"
            shift = {"dx": f"{layer.indent} * em", "dy": f"{-layer.lift} * em"}
            halo = layer.halo and not layer.cells
            if layer.apart:
                return [
                    _kept_apart(each, layer, index)
                    for each in words(halo, seen=f"{seen} && {opacity}")
                ]
            return words(halo, opacity=f"{seen} ? {opacity} : 0", **shift)
        case "xticks":
            return words(False, y="h + 0.95 * em", fontSize="0.9 * em")
        case "yticks":
            return words(False, x="-0.4 * em", align="'right'", fontSize="0.9 * em")
        case "tile":
            width = "(datum.size * w / abs(span(xspan)))"
            height = f"({width} * datum.image.height / datum.image.width)"
            box = {"x": f"{_X} - {width} / 2", "y": f"{_Y} - {height} / 2"}
            box |= {"width": width, "height": height}
            edge = {"stroke": "datum.edge", "strokeWidth": f"clamp({width} / 16, 1.5, 4)"}
            under_it = {"y": f"{_Y} + {height} / 2 + 0.8 * em", "fontSize": "0.9 * em"}
            return [
                mark("image", False, image="datum.image", smooth="false", aspect="false", **box),
                mark("rect", False, cornerRadius="1", **box, **edge),
                *words(layer.halo, fill="ink", **under_it),
            ]
        case "line" | "steps" | "polygon":
            bend = {"line": "linear", "steps": "step-after", "polygon": "linear-closed"}[layer.mark]
            paint = {"fill": "datum.color"} if layer.mark == "polygon" else stroke
            defined = "isValid(datum.x) && isValid(datum.y)"
            line = mark("line", interpolate=repr(bend), defined=defined, **paint)
            return [
                {
                    "type": "group",
                    "from": {"facet": {"name": "series", "data": data, "groupby": "series"}},
                    "clip": True,
                    "marks": [{**line, "from": {"data": "series"}, "clip": False}],
                }
            ]
        case "voronoi":
            # `site` changes when a row moves, which tells Vega to cut the cells again.
            paint = {"fill": "datum.color", "fillOpacity": opacity, "opacity": "1"}
            paint |= {"stroke": "ink", "strokeOpacity": f"min(0.55, 4 * ({opacity}))"}
            cells = mark("path", x="0", y="0", siteX=_X, siteY=_Y, **paint)
            cut = {"type": "voronoi", "x": "siteX", "y": "siteY", "size": {"signal": "[w, h]"}}
            return [{**cells, "transform": [cut]}]
        case "segment":
            return [mark("rule", **corner, **stroke)]
        case "arrow":
            angle = f"atan2({_Y2} - {_Y}, {_X2} - {_X})"
            length = f"hypot({_Y2} - {_Y}, {_X2} - {_X})"
            head = f"min({length}, 0.4 * em + 2.4 * {_SIZE})"
            neck = {"x2": f"{_X2} - {head} * cos({angle})", "y2": f"{_Y2} - {head} * sin({angle})"}
            tip = {"x": _X2, "y": _Y2, "angle": f"{angle} * 180 / PI", "fill": "datum.color"}
            tip |= {"shape": "'M0,0L-2,-0.9L-2,0.9Z'", "size": f"pow({head}, 2)"}
            under = mark("rule", **neck, stroke="paper", strokeWidth=f"{_SIZE} + 2.5")
            return [under] * layer.halo + [mark("rule", **neck, **stroke), mark("symbol", **tip)]
        case "rect":
            return [mark("rect", fill="datum.color", **corner)]
        case "box":
            return [mark("rect", **corner, **stroke)]
        case "image" | "photo":
            look = {"aspect": json.dumps(layer.mark == "photo"), "smooth": json.dumps(layer.smooth)}
            return [mark("image", image="datum.image", **corner, **look)]
        case "contour":
            stretch = {
                "scaleX": f"({_X2} - {_X}) / {CONTOUR_UNITS}",
                "scaleY": f"({_Y2} - {_Y}) / {CONTOUR_UNITS}",
            }
            return [mark("path", path="datum.path", **stretch, **stroke)]


def _kept_apart(labels: Json, layer: Layer, index: int) -> Json:
    sides = ["top", "right", "left", "bottom", "top-right", "top-left", "bottom-right"]
    # Whatever makes Vega put the labels back on their points must also make it place them again.
    causes = f"beat{index} + xspan[0] + yspan[0] + em + width + height + length(paper + font)"
    placing = {
        "type": "label",
        "size": {"signal": f"[w, h + 0 * ({causes})]"},
        "anchor": sides,
        "offset": [{"signal": f"{max(layer.lift - 0.5, 0.5)} * em"}],
        "padding": 8,
        "as": ["x", "y", "fits", "align", "baseline"],
    }
    showing = {"type": "formula", "as": "opacity", "expr": "datum.fits * datum.seen"}
    return {**labels, "transform": [placing, showing]}


def _sentence(template: str) -> str:
    """A text with placeholders as a Vega expression over the row."""
    parts = []
    for literal, column, number_format, _ in parts_of(template):
        parts.append(json.dumps(literal))
        if column:
            parts.append(f"format(datum.{column}, '{number_format or '.4~g'}')")
    return " + ".join(parts)
