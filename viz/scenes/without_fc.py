"""The same number of models with Fc and without it: which targets they reach, seed after seed."""

import math
from typing import Any

import numpy as np

from mpbil.binary import TargetSet
from viz.charts.board import Board, Spot
from viz.charts.palette import BLUE, GREY, ORANGE, SILVER
from viz.runs.founders import SEEDS, with_and_without
from viz.settings import Settings
from viz.text import Phrase

_SHOWN_SEEDS = 6
_ARMS = (("with", BLUE, 4), ("without", ORANGE, 12))  # name, colour, the x of its centre


def without_fc(
    settings: Settings, targets: TargetSet, models: int
) -> tuple[str, dict[str, Any], Board]:
    """The frame's kind, its facts and its picture."""
    trial, board = with_and_without(settings, models), Board()
    found, pitch = trial.found, min(1.15, 6.2 / models)
    most = min(models, len(targets))
    for arm, (name, color, centre) in enumerate(_ARMS):
        board.words(name, Phrase(f"model_creation.{name}"), centre, 0.3, color, 20)
        for seed in range(_SHOWN_SEEDS):
            y, reached = (
                1.4 + 1.17 * seed,
                np.sort(trial.reached[arm, seed, trial.exists[seed]]).tolist(),
            )
            # A target's first arrival stands out, and those that only repeat it follow, faded.
            firsts = sorted(set(reached) - {-1})
            repeats = [
                target for at, target in enumerate(reached) if target < 0 or target in reached[:at]
            ]
            for at, target in enumerate(firsts + repeats):
                spot = Spot(centre - 0.4 + (at - (models - 1) / 2) * pitch, y, 0.9 * pitch)
                picture = targets.bits[target] if target >= 0 else np.full(targets.n_bits, 0.5)
                look = {"color": color} if at < len(firsts) else {"color": GREY, "opacity": 0.4}
                board.tile(
                    f"{name}{seed}.{at}", picture, spot, origin=Spot(centre, 0.3, 0.1), **look
                )
            board.words(
                f"{name}{seed}", len(firsts), centre + 0.1 + models * pitch / 2, y, color, 18
            )
        mean, left = float(found[arm].mean()), centre - 3.2
        board.bar(f"{name} track", left, left + 6.4, 8.6, SILVER, 0.12)
        board.bar(f"{name} mean", left, left + 6.4 * mean / most, 8.6, color, 0.55)
        board.words(
            f"{name} mean",
            Phrase("model_creation.mean", {"mean": mean}),
            centre,
            9.45,
            color,
            18,
        )
    gains = found[0] - found[1]
    gain, error = float(gains.mean()), float(gains.std(ddof=1)) / math.sqrt(SEEDS)
    facts = {
        "count": models,
        "seeds": SEEDS,
        "shown": _SHOWN_SEEDS,
        "with_fc": float(found[0].mean()),
        "without_fc": float(found[1].mean()),
        "gain": gain,
        "margin": 2 * error,
    }
    return (
        "fc_unclear" if abs(gain) <= 2 * error else "fc_helps" if gain > 0 else "fc_hurts",
        facts,
        board,
    )
