"""Each problem of the gallery finds the answers that an independent method gives."""

import json

import numpy as np
import pytest

from mpbil import parse_bit_formula, parse_equations, parse_formula
from mpbil.problems.gallery import Arm, Peaks, Reactors
from viz.gallery import puzzles
from viz.knobs.gallery import OF_EXHIBIT
from viz.limits import MAX_FORMULA
from viz.player import frames
from viz.runs.gallery import PUZZLES, problem_of, puzzle_run, root_run
from viz.scenes.gallery import scene
from viz.scenes.model import Touch
from viz.settings import Settings
from viz.text import LANGUAGES, Text

# Two settings of each problem's knob, and the answers that each has.
COUNTS = [
    ("arm", {}, 6),
    ("arm", {"arm_x": 0.8}, 2),
    ("arm", {"arm_x": 1.0}, 0),
    ("reactors", {}, 7),
    ("reactors", {"recycle": 0.945}, 3),
    ("peaks", {"peaks": 2}, 2),
    ("peaks", {"peak_noise": 0.5}, 3),
    ("queens", {"board": 5}, 10),
    ("queens", {"board": 4}, 2),
    ("knapsack", {}, 6),
    ("knapsack", {"capacity": 11}, 4),
    ("map", {}, 48),
    ("map", {"colours": 3}, 2),
    ("spins", {}, 18),
    ("spins", {"glass": 13}, 4),
]


def is_worded(shown):
    firsts = {cue.draw().kind: step for step, cue in enumerate(shown.cues)}
    sent = [
        json.loads(frames.window(shown, list(firsts.values()), Text(lang), ""))
        for lang in LANGUAGES
    ]
    return all(frame["say"].strip() for window in sent for frame in window["frames"])


@pytest.mark.parametrize(("exhibit", "knobs", "count"), COUNTS)
def test_the_answers_shown_are_all_the_known_ones(exhibit, knobs, count):
    settings = Settings(exhibit=exhibit, seed=2, **knobs)
    problem, shown = problem_of(settings), scene(settings)
    is_puzzle = isinstance(problem, PUZZLES)
    result = puzzle_run(problem, 2)[0] if is_puzzle else root_run(problem, 2).result
    known = problem.solutions()
    assert len(known) == len(result.xl) == count
    assert np.isclose(result.xl[:, None], known, atol=1e-4).all(axis=2).any(axis=0).all()
    tallies = [cue.draw().counters["solutions"] for cue in shown.cues]
    assert (tallies[0], tallies[-1], tallies) == (0, count, sorted(tallies))
    assert is_worded(shown)


def test_the_reactors_have_the_published_counts():
    ratios = np.linspace(0.935, 0.995, 13)
    counts = [len(Reactors(ratio).solutions()) for ratio in ratios]
    assert counts == [1, 1, 3, 5, 5, 7, 5, 5, 5, 5, 5, 1, 1]


def test_each_pose_is_drawn_with_its_hand_at_the_dragged_point():
    drag = Touch("drag", "thing", 0, -0.3, 0.35, 0, 0, "target", 0)
    arm = problem_of(Settings(exhibit="arm", **scene(Settings()).touch(drag).changes))
    assert arm.joints(arm.solutions())[:, -1] == pytest.approx(np.tile([-0.3, 0.35], (6, 1)))


@pytest.mark.parametrize(
    "knobs",
    [{"exhibit": name} for name in list(OF_EXHIBIT)[3:-1]]
    + [{"exhibit": "queens", "board": 8}, {"exhibit": "map", "colours": 3}],
)
def test_the_stages_get_the_same_fitness(knobs):
    puzzle = problem_of(Settings(**knobs))
    text, strings = (
        puzzles.formula(puzzle),
        np.random.default_rng(0).random((200, puzzle.n_bits)) < 0.4,
    )
    assert len(text) <= MAX_FORMULA
    assert parse_bit_formula(text, puzzle.n_bits)(strings).tolist() == puzzle(strings).tolist()


@pytest.mark.parametrize("system", [Arm(0.4, -0.2), Reactors(0.96), Peaks(3, 0.5)])
def test_the_stages_get_the_sum_of_squares(system):
    equations = parse_equations(system.equations)
    point = np.linspace(0.2, 0.7, equations.dims)
    assert parse_formula(equations.squares)(point) == pytest.approx((equations(point) ** 2).sum())


@pytest.mark.parametrize(
    ("equations", "bounds", "ending"),
    [
        ("tan(x) = x", "-8 8", "no_new_solutions"),
        ("x^2 + y^2 = 1", "-2 2", "continuum"),
        ("x^2 = 1; y = x; z^2 = 4", "-3 3", "no_new_solutions"),
        ("x = 1; y^2 = 2", "1 1; -2 2", "no_new_solutions"),
        ("x^2 + 1", "-1 1", "no_root"),
    ],
)
def test_any_typed_system_has_a_scene(equations, bounds, ending):
    shown = scene(Settings(exhibit="own", equations=equations, equation_bounds=bounds))
    assert shown.cues[-1].draw().kind == ending
    assert is_worded(shown)
