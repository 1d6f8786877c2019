"""What the scenes of lecture 1 share: their counters, and what a visitor takes away."""

import math
from collections.abc import Sequence
from typing import SupportsFloat

import numpy as np

from mpbil.binary import TargetSet
from mpbil.core import Bits
from mpbil.problems.pictures import PICTURES
from viz.charts.board import Board, Spot, grid
from viz.charts.palette import GREEN, GREY, NAVY
from viz.knob import Python
from viz.runs.bit_problem import problem_of
from viz.scenes.model import Sheet
from viz.settings import Options, Settings
from viz.text import Phrase

PILES = 8  # up to here each target has a column of its own


def plain(value: SupportsFloat) -> int | float:
    """A fitness, with no decimals if it is whole."""
    value = float(value)
    return (
        int(value)
        if math.isfinite(value) and value == round(value) and abs(value) < 1e15
        else value
    )


def number(value: SupportsFloat, key: str = "board.value") -> Phrase:
    return Phrase(key, {"value": plain(value)})


def part_of(part: object, whole: int) -> Phrase:
    return Phrase("counters.of", {"part": part, "whole": whole})


def target_name(index: int) -> Phrase:
    return Phrase("charts.target_name", {"target": int(index) + 1})


def about(settings: Settings) -> Phrase | None:
    """A visitor's own fitness, and where the answers in the pictures come from."""
    if settings.layout != "fitness":
        return None
    written = str(settings.fitness)
    facts = {"fitness": written if len(written) <= 50 else written[:49] + "…"}
    return Phrase("board.about", {**facts, "count": len(problem_of(settings).targets)})


def piles(board: Board, icons: Bits, homes: Sequence[int], found: Bits, width: float) -> list[Spot]:
    """Draw the targets in a row, and return a spot for each tile under the target of its home."""
    if len(icons) > PILES:
        spots = grid(len(homes), 0, 0, width, 10)
        return [spots[rank] for rank in np.argsort(np.argsort(homes, kind="stable"))]
    pitch, counts = width / len(icons), np.bincount(homes, minlength=len(icons))
    slots = []
    for index, icon in enumerate(icons):
        head = Spot((index + 0.5) * pitch, 1, min(1.7, 0.85 * pitch))
        board.tile(
            f"icon{index}",
            icon,
            head,
            color=GREEN if found[index] else NAVY,
            opacity=1 if found[index] else 0.35,
        )
        board.words(f"count{index}", f"× {counts[index]}", head.x, 2.3, size=18)
        if index:
            board.rule(f"fence{index}", index * pitch, 0.1, index * pitch, 10, GREY)
        column = grid(
            int(counts.max()), (index + 0.04) * pitch, 2.8, 0.92 * pitch, 7.2, largest=1.3
        )
        rise = column[0].y - column[0].size / 2 - 2.85
        slots.append([spot._replace(y=spot.y - rise) for spot in column])
    return [slots[home].pop(0) for home in homes]


def targets_sheet(targets: TargetSet, **columns: Sequence[object]) -> Sheet:
    rows = zip(
        range(1, len(targets) + 1),
        *columns.values(),
        targets.bits.astype(int).tolist(),
        strict=True,
    )
    header = ["target", *columns, *bit_names(targets.n_bits)]
    return Sheet("optima", header, ([*facts, *bits] for *facts, bits in rows))


def bit_names(n_bits: int, letter: str = "x") -> list[str]:
    return [f"{letter}{bit + 1}" for bit in range(n_bits)]


def script(settings: Settings, *lines: str) -> str:
    """Python that sets up the problem as `fitness`, `n_bits` and `optimum`, and then runs `lines`.

    What a visitor typed enters only by `repr`.
    """
    problem, layout = problem_of(settings), settings.resolved("layout")
    imports = ["import mpbil"]
    if layout in PICTURES:
        imports.append("from mpbil.problems.pictures import pictures")
        fitness = f"pictures{PICTURES[layout]!r}"
    elif layout == "own":
        fitness = call("TargetSet", repr(settings.own_targets.split("_")))
    elif layout != "fitness":
        size = {name: settings.resolved(name) for name in ("n_targets", "n_bits", "min_distance")}
        fitness = call("simulate_targets", **size, layout=layout, rng=settings.seed)
    elif isinstance(settings.fitness, Python):
        fitness = f"{settings.fitness.name}  # your own function"
    else:
        imports.append("from mpbil.inputs import parse_bit_formula")
        fitness = f"parse_bit_formula({settings.fitness!r}, {problem.n_bits})"
    imports += [line for line in lines if line.startswith("from ")]
    optimum = "float('inf')" if problem.optimum == math.inf else repr(plain(problem.optimum))
    opening = [f"fitness = {fitness}", f"n_bits, optimum = {problem.n_bits}, {optimum}"]
    return "\n".join([*imports, "", *opening, *(line for line in lines if line not in imports), ""])


def solving(name: str, options: Options, seed: int) -> str:
    """A call of the engine on the problem of `script`."""
    return call(name, "fitness", "n_bits", "optimum=optimum", **options, rng=seed)


def call(name: str, *arguments: str, **keywords: object) -> str:
    parts = [*arguments, *(f"{key}={value!r}" for key, value in keywords.items())]
    return f"mpbil.{name}(\n" + "".join(f"    {part},\n" for part in parts) + ")"
