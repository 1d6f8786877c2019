"""A result as a notebook shows it: its message, its curve of discoveries and a table of optima."""

import math
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from mpbil.core import Ints, Result

_ROWS, _COORDINATES, _BITS = 20, 8, 100  # the most that the table shows
_WIDTH, _HEIGHT, _LEFT, _TOP = 360, 100, 48, 10  # of the curve, in pixels


def result_html(result: Result) -> str:
    facts = f"{result.nfev:,} evaluations"
    if not math.isnan(result.unseen):
        facts += f"; estimated unseen: {result.unseen:.3g}"
    verdict = "Success" if result.success else "No success"
    curve = _curve(result.found_at, result.nfev) if len(result.found_at) else ""
    heading = f"<p><b>{verdict}.</b> {escape(result.message)}<br>{facts}</p>"
    return f"<div>{heading}{curve}{_table(result) if len(result.xl) else ''}</div>"


def _table(result: Result) -> str:
    columns = {
        "xl": [f"<code>{_point(point)}</code>" for point in result.xl[:_ROWS]],
        "funl": [f"{value:.10g}" for value in result.funl[:_ROWS]],
        "found_at": [f"{evaluation:,}" for evaluation in result.found_at[:_ROWS]],
        "hits": [f"{count:,}" for count in result.hits[:_ROWS]],
    }
    columns = {name: cells for name, cells in columns.items() if cells}
    head = "".join(f"<th>{name}</th>" for name in ("", *columns))
    body = "".join(
        f"<tr><th>{row}</th>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
        for row, cells in enumerate(zip(*columns.values(), strict=True))
    )
    rest = len(result.xl) - _ROWS
    more = f"<p>… and {rest:,} more in <code>xl</code>.</p>" if rest > 0 else ""
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{more}"


def _point(point: NDArray[Any]) -> str:
    if point.dtype == bool:
        return "".join("01"[bit] for bit in point[:_BITS].tolist()) + "…" * (len(point) > _BITS)
    shown = ", ".join(f"{coordinate:.7g}" for coordinate in point[:_COORDINATES])
    return shown + ", …" * (len(point) > _COORDINATES)


def _curve(found_at: Ints, nfev: int) -> str:
    """Optima found against evaluations. A long flat end is what a complete run looks like."""
    right, bottom = _LEFT + _WIDTH, _TOP + _HEIGHT
    across, counts = np.unique(
        np.rint(_LEFT + _WIDTH * found_at / max(nfev, 1)), return_counts=True
    )
    up = bottom - _HEIGHT * counts.cumsum() / len(found_at)
    stairs = "".join(f"H{x:.0f}V{y:.1f}" for x, y in zip(across, up, strict=True))
    return (
        f'<svg width="{right + 10}" height="{bottom + 22}" font-size="12" fill="currentColor" '
        'text-anchor="end" role="img" aria-label="Optima found against evaluations">'
        f'<path d="M{_LEFT} {_TOP}V{bottom}H{right}" fill="none" stroke="gray"/>'
        f'<path d="M{_LEFT} {bottom}{stairs}H{right}" fill="none" stroke="#0072b2" '
        'stroke-width="2"/>'
        f'<text x="{_LEFT - 6}" y="{_TOP + 4}">{len(found_at):,}</text>'
        f'<text x="{_LEFT - 6}" y="{_TOP + _HEIGHT // 2 + 4}">found</text>'
        f'<text x="{_LEFT - 6}" y="{bottom + 16}">0</text>'
        f'<text x="{right}" y="{bottom + 16}">{nfev:,} evaluations</text></svg>'
    )
