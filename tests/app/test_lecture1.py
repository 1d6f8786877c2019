"""What the scenes of lecture 1 claim, against sums made here."""

import contextlib
import io
import json
import re

import numpy as np
import pytest

import mpbil
from mpbil import InputError
from mpbil.problems.pictures import DRAWINGS, ICONS, pictures
from viz.charts.board import Spot, across, grid, pixel_at, pixel_box
from viz.charts.hills import HillMap
from viz.knob import Python
from viz.player import frames
from viz.runs.cache import watcher
from viz.runs.founders import with_and_without
from viz.runs.race import race
from viz.runs.stretch import stretch
from viz.scenes import pbil
from viz.scenes.model import Touch
from viz.settings import Settings
from viz.stages import STAGES, chain
from viz.text import Text

SMALL_GA = {"ga_population": 60, "ga_generations": 20}


def scene(page, **knobs):
    return STAGES[page].scene(Settings(**knobs))


def drawn(scene, *kinds):
    return [frame for cue in scene.cues if (frame := cue.draw()).kind in kinds]


def printed(scene):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        exec(scene.script(), {})
    return out.getvalue()


def click(scene, x, y, key=None):
    return scene.touch(Touch("click", "board", 0, x, y, x, y, key and "buttons", key))


@pytest.mark.parametrize("n_bits", [2, 7, 32, 64, 101, 1000])
def test_a_click_on_a_pixel_finds_that_pixel(n_bits):
    spot = Spot(3, 4, 6)
    for bit in (0, across(n_bits) - 1, n_bits - 1):
        left, top, right, bottom = pixel_box(spot, n_bits, bit)
        assert pixel_at(spot, n_bits, (left + right) / 2, (top + bottom) / 2) == bit
    assert pixel_at(spot, n_bits, 6.1, 4) is None


@pytest.mark.parametrize("count", [1, 5, 28, 120])
def test_tiles_of_a_grid_stay_inside_it_and_apart(count):
    x, y, size = np.transpose(grid(count, 1, 2, 10, 7, caption=0.2))
    assert (x - size / 2).min() >= 1 and (x + size / 2).max() <= 11
    assert (y - size / 2).min() >= 2 and (y + size / 2).max() <= 9
    apart = np.maximum(abs(x - x[:, None]), abs(y - y[:, None])) + 99 * np.eye(count)
    assert apart.min() > size[0]


def test_the_map_is_the_mean_of_the_targets_weighted_by_their_matches():
    icons = pictures(*ICONS)
    hills, string = HillMap(icons), np.random.default_rng(0).random(64) < 0.5
    weights = np.exp((string == icons.bits).mean(axis=1) / 0.12)
    expected = np.average(hills.anchors, axis=0, weights=weights)
    np.testing.assert_allclose(hills.place(string)[0], expected, atol=1e-3)
    assert np.hypot(*(hills.place(icons.bits) - hills.anchors).T).max() < 0.2


def test_painting_a_pixel_and_making_the_picture_a_target():
    heart = DRAWINGS["heart"]
    painted = click(scene("targets", string=heart), 0.4, 1.6).changes
    assert painted == {"string": "1" + heart[1:]}
    assert scene("targets", **painted).facts["fitness"] == 63
    added = click(scene("targets", **painted), 4.3, 8.1, "add").changes
    own = STAGES["targets"].scene(Settings(**painted).turned(**added))
    assert (own.facts["n_targets"], own.facts["fitness"], own.facts["closest"]) == (6, 64, 1)
    removed = click(own, 4.3, 8.1, "remove").changes
    assert removed["own_targets"].split("_") == [DRAWINGS[name] for name in ICONS]


def test_a_string_of_the_wrong_length_is_refused():
    with pytest.raises(InputError) as error:
        scene("targets", string="0101")
    assert (error.value.facts["n_bits"], error.value.facts["length"]) == (64, 4)


def test_a_size_in_a_link_means_the_simulator():
    assert scene("targets", n_bits=32).facts["n_bits"] == 32


@pytest.mark.parametrize("rule", [None, "clip(p + alpha*(winner - loser), 0, 1)"])
def test_the_update_exercise_can_be_redone_from_the_digits_shown(rule):
    for frame in drawn(scene("pbil", update_rule=rule), "select", "select_both"):
        p, x, z = round(frame.facts["before"], 5), frame.facts["x"], frame.facts["z"]
        expected = np.clip(p + 0.1 * (x - z), 0, 1) if rule else 0.9 * p + 0.1 * x
        right = frame.turn.options[frame.turn.right].facts["value"]
        assert right == pytest.approx(expected, abs=5.1e-4)
        assert (frame.kind == "select_both") == bool(rule)


def test_a_rule_s_trial_is_the_run_on_screen():
    settings = Settings(update_rule="clip(p + alpha*(winner - loser), 0, 1)", seed=3)
    facts, figures = STAGES["pbil"].scene(settings).facts, pbil.trial(settings)
    assert (figures["best"], figures["generations"]) == (facts["best"], facts["generations"])


def test_the_fc_exercise_shows_nothing_of_its_answer():
    cues = scene("model_creation", population=30).cues
    questions = [cue.draw() for cue in cues if cue.turn]
    assert {frame.turn.right for frame in questions} == {0, 1}
    for frame in questions:
        assert frame.turn.right == (100 * frame.facts["equal"] / 64 >= 58)
        board = frame.marks["board"]
        assert "bars" not in board and set(board["tiles"]["edge"]) <= {None, "ink"}
    stops = {cue.draw().kind for cue in cues if cue.stop}
    assert {"admit", "reject"} <= stops


def test_a_strict_fc_beats_the_same_number_of_models_without_it():
    arms = with_and_without(Settings(creation_factor=52, max_models=5), 5)
    assert (arms.reached >= 0).all()
    assert arms.found[0].mean() > arms.found[1].mean()


@pytest.mark.parametrize("rule", ["proximity", "euclidean", "sum_ratio"])
def test_the_sum_shown_for_an_elimination_is_that_of_the_two_tiles(rule):
    shown = scene("elimination", elimination=rule, elimination_threshold=0.8)
    told = drawn(shown, "eliminated", "sum_ratio", "neighbour", "scored", "over")
    assert told
    for frame in told:
        tiles = frame.marks["board"]["tiles"]
        pixels = dict(zip(tiles["key"], tiles["pixels"], strict=True))
        p, t = (
            (np.frombuffer(pixels[key].encode(), np.uint8) - 48) / 40
            for key in (f"model{frame.facts['model'] - 1}", f"found{frame.facts['target'] - 1}")
        )
        total = {"proximity": abs(p - t).sum(), "euclidean": np.linalg.norm(p - t)}
        assert frame.facts["total"] == pytest.approx(total.get(rule, p.sum()), abs=0.4)


def test_the_neighbour_s_models_die_and_a_lecture_stops_there():
    shown = scene("elimination", layout="neighbours")
    victims = [cue for cue in shown.cues if "neighbour" in cue.tags]
    assert victims[0].stop
    facts = victims[0].draw().facts
    assert {facts["target"], facts["victim"]} == {1, 2}


def test_the_ga_accounts_for_every_evaluation():
    (frame,) = drawn(scene("sharing_ga", **SMALL_GA), "evaluate_probed")
    assert frame.counters["evaluations"] == frame.facts["population"] + frame.facts["probes"]


def test_the_race_ignores_other_pages_and_ends_each_line_where_its_run_does():
    plain = scene("sharing_ga", ga_view="race", **SMALL_GA)
    assert scene("sharing_ga", ga_view="race", creation_factor=40, **SMALL_GA).facts == plain.facts
    climbs = mpbil.hill_climb(pictures(*ICONS), 64, optimum=64, maxfev=1232, rng=0)
    assert sorted(race(Settings(**SMALL_GA))["climber"].found_at) == sorted(climbs.found_at)
    (finds,) = [panel for panel in plain.panels if panel.name == "finds"]
    assert finds.marks["climber"]["x"][-1] == climbs.found_at.max() < finds.marks["ga"]["x"][-1]


@pytest.mark.parametrize("page", ["pbil", "evolution", "elimination", "sharing_ga"])
def test_the_script_spends_what_the_screen_shows(page):
    shown = scene(page, seed=2, population=20, **SMALL_GA)
    assert re.search(rf"\b{shown.facts['evaluations']} evaluations", printed(shown))


@pytest.mark.parametrize(
    "fitness",
    [
        {"fitness": "abs(sum(x) - 6)/7 - 2", "n_bits": 12},
        {"fitness": "(x1 or x2) + (x3 or not x4) + x5"},
        {"fitness": Python(lambda x: np.where(x[:, 0], np.nan, x.sum(axis=1))), "n_bits": 9},
    ],
    ids=["formula", "clauses", "python"],
)
def test_every_stage_runs_on_a_fitness_of_one_s_own(fitness):
    pages = [(stage.page, {}) for stage in chain("lecture1")] + [
        ("sharing_ga", {"ga_view": "race"})
    ]
    for page, view in pages:
        shown = scene(page, layout="fitness", population=8, **SMALL_GA, **fitness, **view)
        steps = {cue.draw().kind: step for step, cue in enumerate(shown.cues)}
        sent = json.loads(frames.window(shown, sorted(steps.values()), Text("pt"), ""))
        assert sent["about"] and shown.facts.get("found", 1) >= 1
        assert not {"compare", "score", "paint"} & set(steps) or page != "targets"


def test_two_runs_share_one_bar():
    reports = []
    token = watcher.set(reports.append)
    for part in ((0, 0.4), (0.4, 1)):
        with stretch(*part):
            watcher.get()(0.5)
    watcher.reset(token)
    assert reports == pytest.approx([0.2, 0.7])
