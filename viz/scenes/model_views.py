"""All of a run's models at one moment: as a wall of tiles, or as the rows of a heatmap."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from viz.charts import bit_rows as rows
from viz.charts.board import PICTURE_BITS, Board, Spot
from viz.charts.images import AGREEMENT, PROBABILITY
from viz.charts.palette import GREEN, GREY, ORANGE, PAPER, PINK, SLATE
from viz.charts.panel import Axis, Columns, Key, Layer, Panel
from viz.runs.multi_pbil import MultiPbilRun
from viz.scenes.timeline import Moment
from viz.text import Phrase

STATE_COLORS = frozendict(success=GREEN, eliminated=ORANGE, stalled=SLATE)
STATE_KEYS: tuple[Key, ...] = (("■", GREEN, "board.success"), ("■", ORANGE, "board.eliminated"))
MOST_TILES = 120
NAMED_MODELS = 40
_AGREEMENT_KEYS: tuple[Key, ...] = (
    ("■", GREEN, "evolution.agrees"),
    ("□", GREY, "charts.p_half"),
    ("■", PINK, "evolution.disagrees"),
)


def fits_a_wall(run: MultiPbilRun) -> bool:
    return run.targets.n_bits <= PICTURE_BITS and run.n_models <= MOST_TILES


def model_name(model: int) -> Phrase:
    return Phrase("board.model", {"model": model + 1})


def draw_wall(
    board: Board,
    run: MultiPbilRun,
    moment: Moment,
    spots: Sequence[Spot],
    named: bool = False,
    lifted: int | None = None,
) -> None:
    """A model that has ended takes the colour of its fate. The `lifted` one is left out."""
    colors = {fate.ending.model_id: STATE_COLORS[fate.ending.state] for fate in moment.ended}
    now = {fate.ending.model_id for fate in moment.fates}
    for model, (p, spot) in enumerate(zip(moment.vectors(run), spots, strict=True)):
        if model != lifted:
            color = colors.get(model)
            look: dict[str, Any] = {
                "color": color,
                "edge": color if model in now else None,
                "label": model_name(model) if named else None,
            }
            board.tile(f"model{model}", p, spot.scaled(1.15 if model in now else 1), **look)


def heatmap_panel(run: MultiPbilRun, told: Sequence[Moment], colour: str, **more: object) -> Panel:
    """`colour` is "probability" or "agreement". Fates appear when `Frame.now` is their moment."""
    fates = [(index, fate) for index, moment in enumerate(told) for fate in moment.fates]
    labels = [
        Phrase(f"evolution.fates.{fate.ending.state}", {"target": fate.target + 1})
        for _, fate in fates
    ]
    notes = rows.notes([fate.ending.model_id for _, fate in fates], labels, run.targets.n_bits)
    cells = ("before", "toward", "learned")
    return rows.rows_panel(
        "models",
        Phrase(f"evolution.{colour}"),
        (run.n_models, run.targets.n_bits),
        Layer("cells", "rect", PAPER, opacity=0, cells=cells, tooltip="evolution.cell"),
        Layer("fates", "text", size=13, align="left", timed=True),
        x=Axis("charts.bit", "whole"),
        y=rows.MODELS,
        keys=_AGREEMENT_KEYS if colour == "agreement" else rows.PROBABILITY_KEYS,
        marks={"fates": {**notes, "born": [index for index, _ in fates]}}
        if fates and run.n_models <= NAMED_MODELS
        else {},
        **more,
    )


def heatmap(run: MultiPbilRun, moment: Moment, colour: str) -> Columns:
    p = moment.vectors(run)
    if colour == "probability":
        return rows.heat(p, run.targets.n_bits, PROBABILITY)
    nearest = (
        moment.snapshot.nearest if moment.snapshot else run.targets.nearest(run.creation.p > 0.5)
    )
    agreement = np.where(run.targets.bits[nearest][:, run.columns], p, 1 - p)
    return rows.heat(agreement, run.targets.n_bits, AGREEMENT)
