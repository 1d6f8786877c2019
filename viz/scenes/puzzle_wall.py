"""The optima of a problem over bits, each drawn as the thing itself, in the order found."""

from functools import partial
from typing import Any

import numpy as np

from mpbil.binary.adaptive.search import search
from mpbil.inputs import bit_strings
from mpbil.problems.puzzles import Colouring, Knapsack, Queens, SpinGlass
from viz.charts.curves import PROGRESS, head
from viz.charts.panel import HIDDEN, Panel
from viz.gallery import shapes
from viz.gallery.discoveries import batches, discoveries
from viz.gallery.puzzles import Puzzle, drawing, shelf, width_of
from viz.gallery.wall import Wall
from viz.runs.gallery import BIT_BUDGET, known_answers, puzzle_run
from viz.scenes.model import Cue, Frame, Scene, Sheet
from viz.text import Phrase

_WALL_SHAPE = 585 / 505
_SMALL_AFTER = 9  # answers: from then on the newest is also shown by itself


def puzzle_scene(name: str, puzzle: Puzzle, seed: int) -> Scene:
    result, last = puzzle_run(puzzle, seed)
    order = np.argsort(last.found_at, kind="stable")
    strings, found_at = last.found[order], last.found_at[order]
    drawings = [drawing(puzzle, string) for string in strings]
    wall, told = Wall(drawings, width_of(puzzle), _WALL_SHAPE), _told(puzzle, result.fun)
    is_bag = isinstance(puzzle, Knapsack)
    half = 0.5 if is_bag else width_of(puzzle) / 2 + 0.02
    view, layers = ((-half, half), (-0.52, 0.52)), shapes.layers("one")
    items = shapes.marks("one", [shelf(puzzle)]) if isinstance(puzzle, Knapsack) else {}
    title = Phrase(f"gallery.{name}.beside")
    beside = Panel("beside", title, HIDDEN, HIDDEN, *view, layers, items, equal=not is_bag)
    progress = discoveries(found_at, result.nfev)

    def frame(kind: str, line: str, new: range, nfev: int) -> Frame:
        count = new.stop
        marks = {"wall": dict(wall.newest(new)), PROGRESS: head(nfev, count)}
        if not count:
            marks["wall"] |= shapes.marks("trial", [drawing(puzzle, None)])
        elif not is_bag:
            marks["beside"] = shapes.marks("one", [drawings[count - 1]], first=count)
        is_beside = is_bag or (len(new) > 0 and count > _SMALL_AFTER)
        facts = told | {
            "count": count,
            "new": len(new),
            "nfev": nfev,
            "quiet": nfev - int(found_at[-1]),
            "known": len(known_answers(puzzle)),
            "tally": Phrase(f"gallery.{name}.count", {"count": count}),
            "posed": Phrase(f"gallery.{name}.posed", told),
            "merit": Phrase(f"gallery.{name}.merit", told),
        }
        return Frame(
            kind,
            line,
            facts,
            {"solutions": count, "evaluations": nfev},
            marks,
            now=count + 0.5 * (nfev == result.nfev),
            spans={"wall": wall.view(count)},
            waiting=() if count else (PROGRESS,) if is_bag else (PROGRESS, "beside"),
            show=("wall", "beside" if is_beside else PROGRESS)[: 1 + bool(count or is_bag)],
            seconds=0.5,
        )

    cues = [Cue(partial(frame, "puzzle", "", range(0), 0))]
    for new in batches(len(strings)):
        line = "search" if last.source[order[new.stop - 1]] < 0 else "spread"
        draw = partial(frame, "optima", line, new, int(found_at[new.stop - 1]))
        cues.append(Cue(draw, event=True, stop=new.stop in (1, 2, len(strings))))
    ending = "settled" if result.success else "spent"
    cues.append(
        Cue(partial(frame, ending, "judge", range(len(strings), len(strings)), result.nfev))
    )
    rows = zip(bit_strings(strings), puzzle(strings), found_at, last.hits[order], strict=True)
    table = list(rows)
    return Scene(
        "gallery",
        [wall.panel("wall", Phrase(f"gallery.{name}.picture")), beside, progress],
        cues,
        {"found": len(strings), "evaluations": result.nfev, "known": len(known_answers(puzzle))},
        progress.marks["curve"],
        sources=(search,),
        code="bit_code",
        about=Phrase(f"gallery.{name}.question"),
        sheet=lambda: Sheet("optima", ("bits", "fitness", "found_at", "hits"), table),
        script=lambda: _script(puzzle, seed),
    )


def _told(puzzle: Puzzle, best: float) -> dict[str, Any]:
    told = {"bits": puzzle.n_bits, "best": round(best)}
    match puzzle:
        case Queens(size):
            return told | {"size": size}
        case Knapsack(_, _, capacity):
            return told | {"capacity": capacity}
        case Colouring(_, _, n_colours):
            return told | {"colours": n_colours}
        case SpinGlass(_, bonds):
            return told | {"bonds": len(bonds), "broken": round(len(bonds) - best) // 2}


def _script(puzzle: Puzzle, seed: int) -> str:
    return f"""import mpbil
from mpbil.problems.puzzles import {type(puzzle).__name__}

puzzle = {puzzle!r}
result = mpbil.multi_pbil(puzzle, puzzle.n_bits, maxfev={BIT_BUDGET}, rng={seed})
print(result.message)
for string, value in zip(result.xl.astype(int), result.funl):
    print(*string, " ", value, sep="")
"""
