"""The picture of elimination: one model beside a found target, over the wall of the others."""

from typing import NamedTuple

import numpy as np

from viz.charts.board import Board, Spot, grid
from viz.charts.palette import GREEN, GREY, INK, NAVY, SILVER
from viz.runs.multi_pbil import MultiPbilRun
from viz.scenes.bit_stage import number, target_name
from viz.scenes.model_views import STATE_COLORS, draw_wall, fits_a_wall, model_name
from viz.scenes.timeline import Moment
from viz.text import Phrase

_SHELF = 8  # targets that fit along the top
_GAUGE = (2.1, 10.4, 6.3)  # left, right, y
_ROW = 3.4  # the y of the pair


class Pair(NamedTuple):
    """The model that a frame is about, and the found target that it is set beside."""

    model: int
    target: int
    score: float | None = None
    state: str | None = None
    victim: int | None = None  # a target that is still missing, and that it was nearer to


def elimination_board(
    run: MultiPbilRun, moment: Moment, pair: Pair | None, threshold: float
) -> Board:
    board, icons = Board(), run.targets.bits[:, run.columns]
    shelf = grid(len(icons), 0, 0, 11, 1.4) if len(icons) <= _SHELF else []
    for target, spot in enumerate(shelf):
        look = {"color": GREEN} if moment.found[target] else {"opacity": 0.2}
        board.tile(f"shelf{target}", icons[target], spot, **look)
    if fits_a_wall(run):
        box = (0, 7.4, 11, 2.6) if pair else (0, 1.7, 11, 8.3)
        draw_wall(
            board, run, moment, grid(run.n_models, *box, largest=3), lifted=pair and pair.model
        )
    if not pair:
        return board

    color = STATE_COLORS.get(pair.state or "")
    mine, found = Spot(3.1, _ROW, 3.5), Spot(7.9, _ROW, 3.5)
    if pair.victim is not None:
        missing, mine, found = (Spot(x, _ROW, 3) for x in (1.55, 5.5, 9.45))
        label = Phrase("elimination.missing", {"target": pair.victim + 1})
        origin = shelf[pair.victim] if shelf else None
        board.tile("victim", icons[pair.victim], missing, label=label, origin=origin)
        board.arrow("heading", 3.9, _ROW, 3.15, _ROW, NAVY)
    p, name = moment.vectors(run)[pair.model], model_name(pair.model)
    board.tile(f"model{pair.model}", p, mine, color=color, edge=color, label=name)
    origin = shelf[pair.target] if shelf and moment.kind != "new_optimum" else mine
    name = target_name(pair.target)
    board.tile(
        f"found{pair.target}", icons[pair.target], found, color=GREEN, label=name, origin=origin
    )
    unsettled = "≈" if (pair.score or 0) > threshold else "≠"
    sign = {"success": "✓", "eliminated": "✕"}.get(pair.state or "", unsettled)
    board.words(f"verdict{sign}", sign, (mine.x + found.x) / 2, _ROW, color or GREY, 36)
    if pair.score is not None:
        _gauge(board, pair.score, threshold, color or NAVY)
    return board


def _gauge(board: Board, score: float, threshold: float, color: str) -> None:
    left, right, y = _GAUGE
    reach, limit = left + (right - left) * np.clip([score, threshold], 0, 1)
    board.bar("track", left, right, y, SILVER, 0.12)
    board.bar("score", left, reach, y, color, 0.45)
    board.rule("threshold", limit, y - 0.45, limit, y + 0.4, INK)
    board.words("threshold", number(threshold), limit, y + 0.68)
    board.words("score", number(score, "board.score"), left - 1.05, y, color, 17)
