"""The gallery's problems over bits: a drawing of one string, and the fitness as a formula."""

from itertools import combinations

import numpy as np

from mpbil.core import Bits
from mpbil.problems.gallery import STATES
from mpbil.problems.puzzles import Colouring, Knapsack, Queens, SpinGlass
from viz.charts import palette
from viz.charts.palette import BLUE, INK, MIST, NAVY, ORANGE, PAPER, RED, SILVER, SKY, SLATE
from viz.gallery.shapes import Shape, arc, fill, label, rectangle, stroke

type Puzzle = Queens | Knapsack | Colouring | SpinGlass

_CROWN = np.array([(-3, -3), (3, -3), (4, 3), (1.7, 0), (0, 4), (-1.7, 0), (-4, 3)]) / 8.6
_ARROW = np.array([(0, 3.2), (2.8, -0.2), (1, -0.2), (1, -3), (-1, -3), (-1, -0.2), (-2.8, -0.2)])
_MAP_COLORS = BLUE, ORANGE, palette.GREEN, palette.PINK
# Rough outlines, as degrees east and south.
_OUTLINES = {
    "WA": "129 15  127.3 13.9  125.4 14.6  123.6 17  122.7 16.5  121.5 19.2  117 20.7  114 22  "
    "113.5 25.8  115.7 31.6  115.1 34.2  118 35.1  120 34  123.6 33.9  126 32.3  129 31.7",
    "NT": "129 15  130.3 12.8  132.6 12.1  132.4 11.3  135.3 12.2  136.9 12.3  135.5 14.9  "
    "138 16.6  138 26  129 26",
    "SA": "129 26  141 26  141 38  139.7 37.1  139.2 35.7  138.2 35.6  137.8 32.9  135.7 34.8  "
    "134 32.4  131.2 31.5  129 31.7",
    "Q": "138 16.6  140.7 17.6  141.6 15  142.4 10.8  143.8 14.3  145.3 15  146.3 18.9  "
    "148.8 20.4  150.8 22.7  153.1 25.6  153.5 28.2  151.3 29.1  150.3 28.6  149 29  141 29  "
    "141 26  138 26",
    "NSW": "141 29  149 29  150.3 28.6  151.3 29.1  153.5 28.2  152.6 32.3  151 34.2  150 37.5  "
    "148.1 36.7  147.8 36  144.8 36.1  142.3 34.3  141 34",
    "V": "141 34  142.3 34.3  144.8 36.1  147.8 36  148.1 36.7  150 37.5  147.9 37.9  146.3 39  "
    "144.9 38.1  143.5 38.8  141 38",
}
_MIDDLES = (122, 25.5), (133.5, 20), (135, 29), (144.5, 23.5), (147, 32.3), (143.8, 37.1)


def width_of(puzzle: Puzzle) -> float:
    return 0.62 if isinstance(puzzle, Knapsack) else 1.3 if isinstance(puzzle, Colouring) else 1


def drawing(puzzle: Puzzle, string: Bits | None) -> list[Shape]:
    """With no string, the problem as it is posed."""
    match puzzle:
        case Queens():
            return _board(puzzle, string)
        case Knapsack():
            return _bag(puzzle, string)
        case Colouring():
            return _map(puzzle, string)
        case SpinGlass():
            return _lattice(puzzle, string)


def _board(queens: Queens, string: Bits | None) -> list[Shape]:
    size = queens.size
    # Rows wound one way and columns the other cancel where they cross: one polygon for all.
    stripes = np.vstack([rectangle(0, n, size, n + 1) for n in range(0, size, 2)])
    chequers = np.vstack([stripes, stripes[:1], stripes[:, ::-1]]) / size - 0.5
    shapes = [fill(rectangle(-0.5, -0.5, 0.5, 0.5), MIST), fill(chequers, SKY, 0.28)]
    for row, column in enumerate([] if string is None else queens.columns(string[None])[0]):
        shapes.append(fill((np.add(_CROWN, (column + 0.5, size - row - 0.5))) / size - 0.5, NAVY))
    return shapes


def _bag(bag: Knapsack, string: Bits | None) -> list[Shape]:
    body = [(-0.25, -0.5), (0.25, -0.5), (0.29, -0.46), (0.29, 0.36), (0.25, 0.4)]
    handle = np.vstack([arc((0, 0.38), 0.13, 0, 0.5), arc((0, 0.38), 0.1, np.pi, -0.5)])
    shapes = [
        fill(handle, SLATE),
        fill([*body, *((-x, y) for x, y in body[:1:-1])], SLATE),
        fill(rectangle(-0.26, -0.47, 0.26, 0.37), MIST),
    ]
    unit, floor = 0.82 / bag.capacity, -0.46
    for item in [] if string is None else np.flatnonzero(string)[::-1].tolist():
        top = floor + unit * bag.weights[item]
        shapes += _item(bag, item, rectangle(-0.245, floor + 0.004, 0.245, top - 0.004))
        floor = top
    return shapes


def shelf(bag: Knapsack) -> list[Shape]:
    """All the items, in three columns that fill a square."""
    shapes, rows = [], -(-bag.n_bits // 3)
    for item in range(bag.n_bits):
        left, top = item % 3 / 3 - 0.5, 0.5 - item // 3 / rows
        shapes += _item(bag, item, rectangle(left, top - 0.9 / rows, left + 0.32, top))
    return shapes


def _item(bag: Knapsack, item: int, box: np.ndarray) -> list[Shape]:
    words = f"{bag.weights[item]} kg, ${bag.values[item]}"
    color = palette.group_color(item // 2 + 3 * (item % 2))
    return [fill(box, color, 0.62), label(box.mean(axis=0), words, size=12)]


def _map(colouring: Colouring, string: Bits | None) -> list[Shape]:
    colours = colouring.given if string is None else colouring.colours(string[None])[0]
    shapes = []
    for place, state in enumerate(STATES):
        degrees = np.array([*_OUTLINES[state].split(), *_MIDDLES[place]], dtype=float)
        *outline, middle = (degrees.reshape(-1, 2) - (133.5, 25)) * (0.0315, -0.035)
        color = _MAP_COLORS[colours[place]] if place < len(colours) else SILVER
        shapes += [fill(outline, color), stroke([*outline, outline[0]], PAPER, 1)]
        shapes += [label(middle, state, INK if place else PAPER, 18)] * (string is None)
    return shapes


def _lattice(glass: SpinGlass, string: Bits | None) -> list[Shape]:
    side = round(glass.n_bits**0.5)
    sites = (np.column_stack(np.divmod(np.arange(glass.n_bits), side)[::-1]) + 0.5) / side - 0.5
    shapes = [fill(rectangle(-0.5, -0.5, 0.5, 0.5), MIST)]
    for first, second, coupling in glass.bonds:
        middle = (sites[first] + sites[second]) / 2
        if string is None:
            shapes.append(label(middle, "=" if coupling > 0 else "≠", SLATE, 20))
        elif (string[first] == string[second]) != (coupling > 0):
            half = np.where(sites[first] == sites[second], 0.4, 0.07) / side
            shapes.append(fill(rectangle(*(middle - half), *(middle + half)), RED))
    if string is None:
        return shapes + [fill(arc(site, 0.22 / side, n=24), SILVER) for site in sites]
    for site, is_up in zip(sites, string.tolist(), strict=True):
        arrow = _ARROW * (1 if is_up else -1) / (9.5 * side)
        shapes.append(fill(site + arrow, NAVY if is_up else SKY))
    return shapes


def formula(puzzle: Puzzle) -> str:
    """For `parse_bit_formula`: the same fitness, in a form that any stage and link can take."""
    match puzzle:
        case Queens(size):
            columns = _numbers(puzzle.n_bits, size)
            attacks = [
                f"(abs(2abs({_minus(columns[upper], columns[lower])})-{rows})={rows})"
                for upper, lower in combinations(range(size), 2)
                for rows in [lower - upper]
            ]
            return _penalty(attacks + _out_of_range(columns, size, size))
        case Knapsack(weights, values, capacity):
            worth, weight = (
                " + ".join(f"{each}x{item}" for item, each in enumerate(row, 1))
                for row in (values, weights)
            )
            return f"({worth}) * ({weight} <= {capacity})"
        case Colouring(regions, borders, n_colours, given):
            free = _numbers(puzzle.n_bits, regions - len(given))
            colours = [*map(str, given), *free]
            clashes = [f"({colours[first]}={colours[second]})" for first, second in borders]
            return _penalty(clashes + _out_of_range(free, n_colours, regions))
        case SpinGlass(_, bonds):
            kept = (f"(x{i + 1}{'=' if sign > 0 else '≠'}x{j + 1})" for i, j, sign in bonds)
            return f"2({' + '.join(kept)}) - {len(bonds)}"


def _numbers(n_bits: int, count: int) -> list[str]:
    """Each of `count` numbers as a sum of its bits: 4x1+2x2+x3."""
    weights = [str(2**power) if power else "" for power in reversed(range(n_bits // count))]
    return [
        "+".join(f"{weight}x{first + place}" for place, weight in enumerate(weights))
        for first in range(1, n_bits + 1, len(weights))
    ]


def _minus(one: str, other: str) -> str:
    return f"{one}-{other.replace('+', '-')}"


def _out_of_range(numbers: list[str], limit: int, cost: int) -> list[str]:
    return [f"{cost}({number}>={limit})" for number in numbers] if limit.bit_count() > 1 else []


def _penalty(terms: list[str]) -> str:
    return f"-({'+'.join(terms)})"
