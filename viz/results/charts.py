"""A plot as an Altair chart."""

import re
from typing import Any

import altair as alt

from mpbil.continuous import FUNCTIONS
from viz.charts.palette import GREY
from viz.charts.terrain import contour_image, sampled
from viz.results.plot import Plot
from viz.runs.cache import shared
from viz.text import Text

_NUMBER = ",.6~r"
_FIT = alt.AutoSizeParams(type="fit-x", contains="padding")  # a legend adds to the height
_SMALL_TEXT = {"labelFontSize": 13, "titleFontSize": 13}


@shared
def chart_spec(plot: Plot, lang: str, height: int) -> dict[str, Any]:
    text = Text(lang)
    thousands, decimal = re.findall(r"\D", text.format_field(1000.5, ","))
    locale = {"decimal": decimal, "thousands": thousands, "grouping": [3], "currency": ["", ""]}
    chart = alt.layer(*_layers(plot, text), height=height, description=plot.title, autosize=_FIT)
    chart = chart.resolve_scale(color="independent", shape="independent").configure(
        locale={"number": locale},
        axis={**_SMALL_TEXT, "titlePadding": 6},
        legend={**_SMALL_TEXT, "orient": "bottom", "labelLimit": 300, "offset": 8, "rowPadding": 2},
    )
    spec: dict[str, Any] = chart.to_dict(validate=False)
    spec.setdefault("datasets", {})["series"] = _records(plot)  # Altair would copy it many times
    return spec


def _layers(plot: Plot, text: Text) -> list[Any]:
    labels = [series.label for series in plot.series]
    colors = alt.Scale(domain=labels, range=[series.style.color for series in plot.series])
    shapes = alt.Scale(domain=labels, range=[series.style.shape for series in plot.series])
    room = 7 * max(map(len, labels), default=0) + 30  # pixels for one entry
    columns = alt.ExprRef(f"max(1, floor(width / {room}))")
    legend = alt.Legend(title=None, columns=columns, symbolOpacity=1) if plot.legend else None
    x, y = _axes(plot)
    base = alt.Chart(alt.NamedData("series")).encode(
        x=x, y=y, color=alt.Color("series:N", scale=colors, legend=None)
    )
    spread = base.encode(y="low:Q", y2="high:Q")
    dash = alt.StrokeDash("dashed:N", scale=alt.Scale(domain=[0, 1], range=[[1, 0], [5, 4]]))
    line = base.mark_line(invalid="break-paths-filter-domains").encode(strokeDash=dash.legend(None))
    tips = [
        alt.Tooltip("series:N", title=text("results.columns.series")),
        alt.Tooltip("at:Q", title=plot.x_label, format=",.4~r"),
        alt.Tooltip("y:Q", title=plot.y_label, format=",.4~r"),
    ]
    points = base.mark_point(filled=True, size=70, opacity=1).encode(
        color=alt.Color("series:N", scale=colors, legend=legend),
        shape=alt.Shape("series:N", scale=shapes, legend=legend),
        tooltip=tips,
    )
    if plot.kind == "scatter":
        return [*_ground(plot.terrain), points.mark_point(filled=True, size=32, opacity=0.85)]
    if plot.kind == "points":
        has_intervals = any(y and y.high for series in plot.series for y in series.y)
        whiskers = spread.mark_rule(opacity=0.55, strokeWidth=1.5)
        return [line, *has_intervals * [whiskers.transform_filter("isValid(datum.low)")], points]
    rule = alt.Chart(alt.InlineData([{"x": plot.rule}])).mark_rule(color=GREY, strokeDash=[2, 3])
    ends = points.mark_point(filled=True, size=130, opacity=1).transform_filter("datum.last")
    return [line, spread.mark_area(opacity=0.2), rule.encode(x="x:Q"), ends]


def _axes(plot: Plot) -> tuple[alt.X, alt.Y]:
    across: dict[str, Any] = {} if plot.x_ticks is None else {"values": list(plot.x_ticks)}
    up: dict[str, Any] = {"values": [10**power for power in range(13)]} if plot.log_y else {}
    x_axis = alt.Axis(format=_NUMBER, labelOverlap=True, labelSeparation=6, grid=False, **across)
    y_axis = alt.Axis(format=_NUMBER, tickCount=13 if plot.log_y else 5, **up)
    return (
        alt.X("x:Q", title=plot.x_label, scale=_scale(plot.x_span, plot.log_x), axis=x_axis),
        alt.Y("y:Q", title=plot.y_label, scale=_scale(plot.y_span, plot.log_y), axis=y_axis),
    )


def _scale(span: tuple[float, float] | None, log: bool) -> alt.Scale:
    fitted: dict[str, Any] = {"domain": list(span)} if span else {"padding": 10}
    return (
        alt.Scale(type="log", nice=False, **fitted)
        if log
        else alt.Scale(nice=False, zero=False, **fitted)
    )


def _records(plot: Plot) -> list[dict[str, Any]]:
    return [
        {
            "series": series.label,
            "dashed": int(series.style.dashed),
            "at": x,
            "x": x + plot.shift(index),
            **dict(zip(("y", "low", "high"), y or (None,) * 3, strict=True)),
            "last": x == series.x[-1],
        }
        for index, series in enumerate(plot.series)
        for x, y in zip(series.x, series.y, strict=True)
    ]


def _ground(function: str | None) -> list[Any]:
    if function is None:
        return []
    known = FUNCTIONS[function]
    across, up = known.bounds
    image = contour_image(sampled(known.func, across, up, 240), across, up)
    ground = alt.Chart(alt.InlineData([dict(image)])).mark_image(aspect=False)
    return [ground.encode(x="x:Q", x2="x2:Q", y="y:Q", y2="y2:Q", url="image:N")]
