"""The pictures on the gallery's cards, drawn from the known answers, with no search."""

from dataclasses import replace

import numpy as np

from mpbil.inputs import parse_equations
from mpbil.problems.gallery import Arm, Peaks, Reactors
from viz.charts.palette import INK, PAPER, group_color
from viz.gallery import puzzles, shapes, systems
from viz.gallery.root_map import zero_curves
from viz.gallery.shapes import Shape, View
from viz.gallery.wall import Wall
from viz.runs.cache import shared
from viz.runs.gallery import OwnSystem, known_answers, problem_of, root_run
from viz.settings import Settings

SHAPE = 1.62
EXAMPLE = OwnSystem("x^2 + y = 11\nx + y^2 = 7", "-6 6")
_SHOWN = {"queens": 6, "knapsack": 3, "map": 4, "spins": 2}


@shared
def picture(name: str) -> str:
    problem = EXAMPLE if name == "own" else problem_of(Settings(exhibit=name))
    match problem:
        case Arm():
            return _poses(problem)
        case Reactors():
            return _crossings(problem.equations, known_answers(problem), ((-0.03, 0.83), (0, 0.8)))
        case OwnSystem():
            return _crossings(problem.equations, root_run(problem, 0).result.xl, ((-6, 6), (-6, 6)))
        case Peaks():
            drawings = [
                systems.fitted(problem, fit) for fit in known_answers(problem)[[0, 3, 4, 5]]
            ]
            width = systems.PEAKS_WIDTH
        case _:
            answers = known_answers(problem)
            spread = np.linspace(0, len(answers) - 1, _SHOWN[name]).astype(int)
            drawings = [puzzles.drawing(problem, string) for string in answers[spread]]
            width = puzzles.width_of(problem)
    wall = Wall(drawings, width, SHAPE)
    is_labelled = name == "knapsack"
    drawn = [s for each in wall.drawings for s in each if s.kind != "label" or is_labelled]
    return shapes.svg(drawn, wall.view(len(drawings)))


def _poses(arm: Arm) -> str:
    target = arm.target_x, arm.target_y
    poses = [systems.pose(arm, angles, group_color(n)) for n, angles in enumerate(arm.solutions())]
    rings = [shape for shape in systems.reach(arm) if shape.kind == "fill"]
    drawn = [*rings, *(shape for pose in poses for shape in pose), *systems.shoulder()]
    aim = [shapes.fill(shapes.arc(target, r, n=24), c) for r, c in ((0.04, PAPER), (0.028, INK))]
    return shapes.svg(drawn + aim, ((0.3 - 0.42 * SHAPE, 0.3 + 0.42 * SHAPE), (-0.27, 0.57)))


def _crossings(equations: str, roots: np.ndarray, view: View) -> str:
    corner, scale = np.array(view)[:, 0], (SHAPE, 1) / np.ptp(view, axis=1)
    drawn: list[Shape] = [
        replace(curve, points=(curve.points - corner) * scale)
        for curve in zero_curves(parse_equations(equations), view)
    ]
    for place in (roots - corner) * scale:
        drawn += [shapes.fill(shapes.arc(place, r), c) for r, c in ((0.046, PAPER), (0.034, INK))]
    return shapes.svg(drawn, ((0, SHAPE), (0, 1)))
