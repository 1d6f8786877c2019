"""The adaptive bit search's scene says what its run did."""

import pytest

import mpbil
from viz.player import frames
from viz.runs.bit_problem import problem_of
from viz.settings import Settings
from viz.stages import STAGES
from viz.text import LANGUAGES, Text

RUNS = {
    "icons": {},
    "without explaining": {"bit_explaining": "no"},
    "more than fit": {"layout": "spread", "n_targets": 70, "n_bits": 200, "min_distance": 5},
    "few bits": {"layout": "fitness", "fitness": "(x1 xor x2) + (x2 xor x3) - 0.1"},
    "rough": {"layout": "fitness", "fitness": "-abs(3x1 + 5x2 + 7x3 + 9x4 + sum(x) + x11 - 20)"},
}


def scene_of(**settings):
    return STAGES["evolution"].scene(Settings(preset="adaptive", **settings))


@pytest.mark.parametrize("name", RUNS)
def test_every_frame_is_worded_and_the_run_ends_with_the_answers(name):
    scene = scene_of(**RUNS[name])
    drawn = [cue.draw() for cue in scene.cues]
    spent = [frame.counters["evaluations"] for frame in drawn]
    assert spent == sorted(spent) and spent[-1] == scene.facts["evaluations"]
    answers = problem_of(Settings(**RUNS[name])).targets
    assert answers.score([row[3:] for row in scene.sheet().rows]).n_found == len(answers)
    one_of_each = list({frame.kind: step for step, frame in enumerate(drawn)}.values())
    for lang in LANGUAGES:
        assert frames.window(scene, one_of_each, Text(lang), "")


def test_a_scout_on_an_unknown_hill_scores_more_than_the_targets_found_allow():
    shown = [cue.draw() for cue in scene_of().cues]
    beyond = [frame.facts for frame in shown if frame.kind == "scout_beyond"]
    assert beyond and all(facts["score"] > 64 - facts["distance"] for facts in beyond)


def test_the_script_repeats_the_run(capsys):
    scene, names = scene_of(bit_arrivals=2, bit_explaining="no", seed=3), {}
    exec(scene.script(), names)
    assert isinstance(names["result"], mpbil.Result)
    assert names["result"].nfev == scene.facts["evaluations"]
