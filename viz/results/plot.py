"""A plot as plain data, and as the Vega-Lite chart that the page shows and the report prints."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from mpbil.experiments import Estimate
from viz.charts.palette import GREY, GROUP_COLORS, GROUP_SHAPES
from viz.charts.panel import Columns, Span
from viz.charts.spec import Json
from viz.text import Phrase, Text


class Style(NamedTuple):
    color: str
    shape: str
    dashed: bool = False  # what is published always is, and nothing else


class Series(NamedTuple):
    """A point with no y is a cell with no figure: no line is drawn across it."""

    label: Phrase
    style: Style
    points: Sequence[tuple[float, Estimate | float | None]]


class Ruler(NamedTuple):
    title: Phrase
    span: Span | None = None
    ticks: Sequence[float] | None = None
    log: bool = False


class Plot(NamedTuple):
    """With no rulers, it is its `ground` alone."""

    title: Phrase
    rulers: tuple[Ruler, Ruler] | None
    series: Sequence[Series] = ()
    kind: Literal["whiskers", "bands", "dots"] = "whiskers"
    dodge: float = 0  # along x between series, so that equal figures do not hide each other
    rule: float | None = None  # a vertical line
    ground: Columns | None = None  # an image that lies beneath


PUBLISHED = Style(GREY, "triangle-left", dashed=True)
PUBLISHED_GA = Style(GREY, "triangle-right", dashed=True)
# The two blues go to methods whose curves lie far apart.
_BY_COLOR = ("adaptive", "repaired", "hill_climb", "ga_tuned", "as_printed", "ga_as_printed")
_DASHES = {"domain": [0, 1], "range": [[1, 0], [5, 4]]}
_SHAPES = (*GROUP_SHAPES, "triangle-down")


def nth_style(index: int, dashed: bool = False) -> Style:
    """The first six differ in both colour and shape, and the first 36 in either."""
    count = len(GROUP_COLORS)
    return Style(GROUP_COLORS[index % count], _SHAPES[(index + index // count) % count], dashed)


def method_style(method: str) -> Style:
    return nth_style(_BY_COLOR.index(method))


def for_page(plot: Plot, text: Text, height: int) -> Json:
    fit = {"type": "fit-x", "contains": "padding"}  # a legend adds to the height
    return _chart(plot, text, "width") | {"height": height, "autosize": fit} | _config(text)


def for_print(plots: Sequence[Plot], title: Phrase, text: Text) -> Json:
    """The plots side by side."""
    width = 400 if plots[1:] else 640
    titled = [
        _chart(plot, text, str(width))
        | {"width": width, "height": 400 if plot.kind == "dots" else 320}
        | {"title": {"text": text.format_field(plot.title, ""), "fontWeight": "normal"}}
        for plot in plots
    ]
    heading = {"text": text.format_field(title, ""), "anchor": "middle", "fontSize": 15}
    apart = {"scale": dict.fromkeys(("color", "shape"), "independent")}
    return {"title": heading, "hconcat": titled, "resolve": apart, "padding": 12} | _config(text)


def _config(text: Text) -> Json:
    thousands, decimal = re.findall(r"\D", text.format_field(1000.5, ","))
    number = {"decimal": decimal, "thousands": thousands, "grouping": [3], "currency": ["", ""]}
    small = {"labelFontSize": 13, "titleFontSize": 13, "titleFontWeight": "normal"}
    axis = small | {
        "format": ",.6~r",
        "titlePadding": 6,
        "labelOverlap": True,
        "labelSeparation": 6,
    }
    legend = small | {"orient": "bottom", "labelLimit": 300, "offset": 8, "symbolOpacity": 1}
    look = {"axis": axis, "axisX": {"grid": False}, "legend": legend, "view": {"stroke": None}}
    return {"config": {"locale": {"number": number}, **look}}


def _chart(plot: Plot, text: Text, width: str) -> Json:
    """Rows sit in the layers, where Streamlit passes them on as they are, without pandas."""
    layers = [_marks(plot, plot.rulers, text, width)] if plot.rulers else []
    if plot.ground:
        hidden = {} if plot.rulers else {"axis": None}
        corner = {"x2": {"field": "x2"}, "y2": {"field": "y2"}, "url": {"field": "image"}}
        at = {name: _field(name, **hidden) for name in "xy"} | corner
        image = {"type": "image", "aspect": not plot.rulers}
        layers.insert(0, {"data": {"values": [dict(plot.ground)]}, "mark": image, "encoding": at})
    if plot.rule:
        rule, at = {"type": "rule", "color": GREY, "strokeDash": [2, 3]}, {"x": _field("x")}
        layers.append({"data": {"values": [{"x": plot.rule}]}, "mark": rule, "encoding": at})
    return {"layer": layers, "description": text.format_field(plot.title, "")}


def _marks(plot: Plot, rulers: tuple[Ruler, Ruler], text: Text, width: str) -> Json:
    labels = [text.format_field(series.label, "") for series in plot.series]
    colors, shapes, _ = zip(*(series.style for series in plot.series), strict=True)
    columns = {"expr": f"max(1, floor({width} / {7 * max(map(len, labels)) + 30}))"}
    legend = {"title": None, "columns": columns} if labels[1:] and plot.kind != "dots" else None

    def by_series(values: Sequence[object], legend: Json | None) -> Json:
        return {"field": "series", "scale": {"domain": labels, "range": values}, "legend": legend}

    def layer(kind: str, encoding: Json, only: str = "true", **look: object) -> Json:
        return {
            "mark": {"type": kind, **look},
            "encoding": encoding,
            "transform": [{"filter": only}],
        }

    x, y = (_along(name, ruler, text) for name, ruler in zip("xy", rulers, strict=True))
    tips = [{"field": "series", "title": text("results.columns.series")}]
    tips += [_field(at, title=axis["title"], format=",.4~r") for at, axis in (("at", x), ("y", y))]
    point = {"shape": by_series(shapes, legend), "tooltip": tips}
    dashes = {"strokeDash": {"field": "dashed", "scale": _DASHES, "legend": None}}
    line = layer("line", dashes, invalid="break-paths-filter-domains")
    spread = {"y": {**y, "field": "low"}, "y2": {"field": "high"}}
    rows = [
        {"series": labels[index], "at": at, "x": at + plot.dodge * (index - (len(labels) - 1) / 2)}
        | dict(zip(("y", "low", "high"), up if isinstance(up, Estimate) else [up], strict=False))
        | {"last": at == series.points[-1][0], "dashed": int(series.style.dashed)}
        for index, series in enumerate(plot.series)
        for at, up in series.points
    ]
    has_whiskers = any(row.get("low") is not None for row in rows)
    layers = {
        "dots": [layer("point", point, filled=True, size=32, opacity=0.85)],
        "whiskers": [
            line,
            *[layer("rule", spread, "isValid(datum.low)", opacity=0.55)] * has_whiskers,
            layer("point", point, filled=True, size=70, opacity=1),
        ],
        "bands": [
            line,
            layer("area", spread, opacity=0.2),
            layer("point", point, "datum.last", filled=True, size=130, opacity=1),
        ],
    }
    shared = {"x": x, "y": y, "color": by_series(colors, legend)}
    return {"data": {"values": rows}, "encoding": shared, "layer": layers[plot.kind]}


def _along(name: str, ruler: Ruler, text: Text) -> Json:
    scale: Json = {"domain": ruler.span} if ruler.span else {"padding": 10}
    scale |= {"nice": False} | ({"type": "log"} if ruler.log else {"zero": False})
    ticks = ruler.ticks or ([10**power for power in range(13)] if ruler.log else None)
    axis = {"values": list(ticks), "tickCount": len(ticks)} if ticks else {"tickCount": 5}
    return _field(name, title=text.format_field(ruler.title, ""), scale=scale, axis=axis)


def _field(name: str, **more: object) -> Json:
    return {"field": name, "type": "quantitative", **more}
