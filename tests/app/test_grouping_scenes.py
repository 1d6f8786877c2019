"""The eigenvector map and k-means on screen: their sums, their touches and what they hand out."""

from copy import replace

import numpy as np
import pytest

from viz.player import frames
from viz.runs.rule_trials import pair
from viz.scenes import eigenvector_map, kmeans
from viz.scenes.model import Touch
from viz.settings import Settings
from viz.text import LANGUAGES, Text

SIX = Settings(points="six", laplacian="plain")
ODD = [
    {"points": "own", "own_points": "0_1_2_50_51_52_53_90"},
    {"points": "own", "own_points": "1,1_1,1"},
    {"points": "own", "own_points": "0,0,1_0,0,1_5,1,2_5,2,2_9,9,9", "kernel_width": 0.1},
    {"points": "rings", "kernel_rule": "d < sigma"},
    {"points": "six", "kernel_rule": "0"},
    {"points": "six", "k": 6, "cluster_on": "fiedler", "init": "random"},
    {"points": "moons", "k": 1, "moved": "999,1,1", "brush": "1,2,3"},
    {"function": "own", "formula": "sin(x)", "memory_size": 30, "improvisations": 30},
    {"function": "double_wells_3d", "memory_size": 40, "improvisations": 40, "kernel_width": 1e-3},
]


def drawn(scene, kind=None):
    return [frame for frame in (cue.draw() for cue in scene.cues) if kind in (None, frame.kind)]


def touched(module, settings, kind, panel, x, y, layer=None, key=None):
    click = module.scene(settings).touch(Touch(kind, panel, 0, x, y, x, y, layer, key))
    return settings.turned(**click.changes)


@pytest.mark.parametrize("module", [eigenvector_map, kmeans])
@pytest.mark.parametrize("odd", ODD)
def test_odd_points_and_settings_can_be_told_in_both_languages(module, odd):
    scene = module.scene(Settings(**odd))
    for lang in LANGUAGES:
        told = frames.window(scene, range(len(scene.cues)), Text(lang), "run")
        assert ">nan<" not in told and ">∞<" not in told


def test_six_points_give_the_blackboard_s_numbers():
    scene = eigenvector_map.scene(SIX)
    (weights,), (pull,) = drawn(scene, "weights_cloud"), drawn(scene, "pull")
    assert (weights.facts["sigma"], weights.facts["kernel"]) == pytest.approx((1, np.exp(-0.5)))
    assert pull.facts["degree"] == pytest.approx(2 * np.exp(-0.5), abs=1e-5)
    assert pull.facts["mean"] == pytest.approx(0.5, abs=1e-5)


def test_sorting_w_takes_its_headings_along():
    (blocks,) = drawn(eigenvector_map.scene(SIX), "blocks")
    heads = blocks.marks["weights"]["heads"]
    across = heads["label"][:6][np.argsort(heads["x"][:6])].tolist()
    assert across in ([1, 3, 5, 2, 4, 6], [2, 4, 6, 1, 3, 5])


@pytest.mark.parametrize(
    ("points", "kind"), [("blobs", "collapsed"), ("rings", "collapsed_height")]
)
def test_averaging_collapses_the_groups(points, kind):
    assert drawn(eigenvector_map.scene(Settings(points=points, seed=3)), kind)


def test_a_point_dragged_between_the_groups_lifts_the_second_eigenvalue():
    def lifted(x, y):
        moved = touched(eigenvector_map, SIX, "drag", "bridge", x, y, "handles", 2)
        return drawn(eigenvector_map.scene(moved))[-1].facts

    points = np.array([[0.0, 0], [5, 4], [2.5, 2.5], [4, 4], [0, 1], [5, 3]])
    weights = np.exp(-((points[:, None] - points) ** 2).sum(axis=2) / 2) - np.eye(6)
    expected = np.linalg.eigvalsh(np.diag(weights.sum(axis=1)) - weights)[1]
    assert (lifted(2.5, 2.5)["number"], lifted(2.5, 2.5)["now"]) == (2, pytest.approx(expected))
    assert lifted(0.5, 0.5)["now"] < expected / 100


def test_a_tap_on_the_map_lights_that_dot_s_points_and_a_tap_beside_it_none():
    lit = touched(eigenvector_map, SIX, "click", "map", -1, 0)
    (frame,) = drawn(eigenvector_map.scene(lit), "map_line")
    assert np.flatnonzero(frame.marks["inset"]["points"]["opacity"] == 1).tolist() == [0, 2, 4]
    assert touched(eigenvector_map, lit, "click", "map", 0, 0) == SIX


def test_centres_are_placed_one_by_one_and_taken_away():
    start = Settings(points="six", space="map")
    one = touched(kmeans, start, "click", "plane", 0, 0)
    (frame,) = drawn(kmeans.scene(one))
    assert np.ptp(frame.marks["map"]["points"]["x"]) > 1  # the map still has its two dots
    two = touched(kmeans, one, "click", "plane", 1, 0)
    assert drawn(kmeans.scene(two))[0].kind == "seed_given"
    assert touched(kmeans, two, "click", "plane", 5, 4).centres == "0_1"
    assert touched(kmeans, two, "click", "plane", 1, 0, "placed", 1) == one
    assert not two.turned(seed=1).centres


@pytest.mark.parametrize("seed", range(5))
def test_by_default_the_centres_have_work_to_do_and_the_sums_add_up(seed):
    scene = kmeans.scene(Settings(seed=seed))
    assigned = [frame.facts for frame in drawn(scene, "assign")]
    assert len(assigned) >= 2 and assigned[-1]["now"] < assigned[0]["now"]
    for facts in assigned:
        assert facts["dx"] ** 2 + facts["dy"] ** 2 == pytest.approx(facts["near"])
        assert facts["near"] <= facts["far"]


@pytest.mark.parametrize("own", [{}, {"points": "moons", "kernel_rule": "exp(-d/sigma)"}])
def test_a_script_prints_the_groups_of_the_table(own, capsys):
    settings = Settings(**own)
    scene = kmeans.scene(settings)
    exec(scene.script(), {})
    printed = capsys.readouterr().out.splitlines()
    rows = list(scene.sheet().rows)
    assert [eval(line) for line in printed[1::2]] == [[row[at] for row in rows] for at in (-2, -1)]
    scene = eigenvector_map.scene(settings)
    exec(scene.script(), {})
    assert f"groups: {scene.facts['groups']}" in capsys.readouterr().out


def test_a_kernel_is_set_beside_the_gaussian_on_the_same_swarm():
    settings = Settings(kernel_rule="1")
    both = pair("eigenvector_map", "kernel_rule", settings)
    assert (both.original["recovered"], both.own["recovered"]) == (4, 0)
    assert pair("eigenvector_map", "kernel_rule", replace(settings, kernel_rule="-d")).own is None
