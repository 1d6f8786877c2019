import json
import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mpbil
from viz.links import Link
from viz.runs.pipeline import pipeline_run
from viz.settings import KNOBS, Settings
from viz.stages import STAGES
from viz.text import Text
from viz.walkthrough import player_data

VARIANTS = [
    *((page, {}) for page in STAGES),
    *((page, {"preset": "adaptive"}) for page in ("model_creation", "evolution", "elimination")),
    *(("elimination", {"elimination": rule}) for rule in KNOBS["elimination"].options),
    *(("evolution", {"elimination": rule}) for rule in KNOBS["elimination"].options),
    ("evolution", {"preset": "as_printed", "n_bits": 100, "max_models": 3, "heatmap": "agreement"}),
    ("targets", {"n_targets": 100, "n_bits": 100, "min_distance": 50}),
    ("harmony_search", {"view": "landscape"}),
    ("eigenvector_map", {"points": "six"}),
    ("kmeans", {"points": "moons", "space": "plane", "centres": "0_1"}),
    *(
        (page, {"method": "adaptive", "grouping": grouping, **function})
        for page in list(STAGES)[6:]
        for grouping, function in [
            ("hill_valley", {"function": "four_wells_5d"}),
            ("spectral", {"function": "own", "formula": "x sin(3x)", "goal": "maximise"}),
        ]
    ),
]


def frames_of(page, lang="en", **knobs):
    data = player_data(page, Link(Settings(**knobs)), Text(lang), offline=True)
    return json.loads(data["scene"], parse_constant=pytest.fail)


@pytest.mark.parametrize("lang", ["en", "pt"])
@pytest.mark.parametrize(("page", "knobs"), VARIANTS, ids=str)
def test_every_step_has_its_picture_sentence_formula_and_lit_line(page, knobs, lang):
    scene = frames_of(page, lang, **knobs)
    layers = {panel["name"]: json.loads(panel["spec"])["datasets"] for panel in scene["panels"]}
    assert set(re.findall(r"[a-z_]{3,}", scene["grid"])) == set(layers)
    assert len(scene["frames"]) == scene["steps"] > 1
    for frame in scene["frames"]:
        assert all(frame[part].strip() for part in ("say", "formula", "next"))
        assert 1 <= frame["line"] <= len(scene["code"])
        assert all(set(marks) <= set(layers[panel]) for panel, marks in frame["marks"].items())


@pytest.mark.parametrize("page", ["pbil", "evolution"])
def test_the_arithmetic_on_screen_can_be_redone_by_hand(page):
    pattern = r"= \(1 − ([\d.]+)\) × ([\d.]+) \+ ([\d.]+) × (\d)\n= ([\d.]+)"
    sums = [re.search(pattern, frame["formula"]) for frame in frames_of(page)["frames"]]
    rows = np.array([found.groups() for found in sums if found], dtype=float)
    rate, before, again, bit, after = rows.T
    assert len(rows) > 20
    assert after == pytest.approx((1 - rate) * before + again * bit, abs=1.1e-3)


def test_model_creation_opens_on_the_thesis_example():
    assert frames_of("model_creation")["frames"][0]["formula"].endswith("100 × 3 / 7\n= 43")


def test_an_exercise_is_answered_by_the_next_frame():
    frames = frames_of("model_creation")["frames"]
    asked = [(now["turn"], then) for now, then in pairwise(frames) if now["turn"]]
    assert {turn["right"] for turn, _ in asked} == {0, 1}
    assert all((turn["right"] == 0) == ("founds model" in then["say"]) for turn, then in asked)
    frames = frames_of("hooke_jeeves", function="himmelblau")["frames"]
    signs = {
        "+ step": "Adding a step to x. lowers",
        "− step": "subtracting one does",
        "Neither": "Neither step",
        "Move there": "new base|paid off",
        "Back to the base": "goes back",
        "Halve the step": "halves it",
    }
    for now, then in pairwise(frames):
        if turn := now["turn"]:
            assert re.search(signs[turn["options"][turn["right"]]], then["say"])


@pytest.mark.parametrize(
    ("page", "knobs", "wanted"),
    [
        ("pbil", {}, 1),
        ("evolution", {}, 4),
        ("sharing_ga", {}, 4),
        ("pipeline", {}, 4),
        ("pipeline", {"function": "parsopoulos"}, 12),
    ],
)
def test_the_defaults_succeed_on_nine_seeds_in_ten(page, knobs, wanted):
    found = [STAGES[page].scene(Settings(seed=seed, **knobs)).facts["found"] for seed in range(30)]
    assert found.count(wanted) >= 27


def test_the_pages_show_the_run_that_python_gives():
    targets = mpbil.simulate_targets(4, 32, 8, rng=3)
    result = mpbil.multi_pbil(targets, 32, optimum=32, rng=3)
    facts = STAGES["evolution"].scene(Settings(seed=3, preset="adaptive")).facts
    assert (facts["evaluations"], facts["found"]) == (result.nfev, len(result.xl))


def test_a_stopped_swarm_is_the_start_of_the_whole_one():
    whole = pipeline_run(Settings()).round(1).improvisations[119].memory
    assert np.array_equal(pipeline_run(Settings(stop=120)).round(1).graph.embedding.points, whole)


def test_a_group_lights_up_without_a_pointer():
    panels = STAGES["eigenvector_map"].scene(Settings(points="six", lit_group=1)).panels
    lit = next(panel for panel in panels if panel.name == "plane").marks["points"]["group"] >= 0
    assert lit.tolist() in ([True, False] * 3, [False, True] * 3)


def test_a_rejected_improvisation_does_not_light_the_replacement():
    frames = [cue.draw() for cue in STAGES["harmony_search"].scene(Settings()).cues]
    lit = {(frame.kind, frame.line) for frame in frames if frame.kind in ("accepted", "rejected")}
    assert lit == {("accepted", 7), ("rejected", 6)}


def extreme(knob):
    if knob.options:
        return st.sampled_from([o for o in knob.options if o not in ("as_printed", "adaptive")])
    if knob.pattern:
        return st.sampled_from(["", "_", "0", "1_1", "01_10", "1,2_3", "e"]).filter(knob.parse)
    whole = isinstance(knob.low, int)
    return st.integers(knob.low, knob.low + 3) if whole else st.sampled_from([knob.low, knob.high])


@settings(derandomize=True, max_examples=120, deadline=None, database=None)
@given(st.data())
def test_extreme_settings_give_frames_or_our_own_error(data):
    page = data.draw(st.sampled_from(list(STAGES)))
    keys = [key for key, knob in KNOBS.items() if knob.group in STAGES[page].groups]
    chosen = data.draw(st.lists(st.sampled_from(keys), max_size=4))
    knobs = {"generations": 40, **{key: data.draw(extreme(KNOBS[key])) for key in chosen}}
    try:
        assert frames_of(page, **knobs)["frames"]
    except mpbil.InputError as error:
        assert Text("pt").error(error) != str(error)
