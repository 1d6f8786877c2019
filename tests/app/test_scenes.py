"""What holds for every scene. Each stage's own claims are tested beside it."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mpbil
from mpbil.settings import Number, Whole
from viz.charts.images import spaced
from viz.lessons import scenarios
from viz.player import frames
from viz.player.source import source_lines
from viz.settings import KNOBS, Settings, in_group
from viz.stages import STAGES
from viz.text import LANGUAGES, Text

RUNS = {page: (page, Settings()) for page in STAGES} | {
    name: (each.page, each.settings)
    for name, each in scenarios().items()
    if each.lesson.startswith("lecture")
}


def sent(scene, steps, lang="en"):
    return json.loads(frames.window(scene, steps, Text(lang), ""), parse_constant=pytest.fail)


@pytest.mark.parametrize("name", RUNS)
def test_every_frame_has_one_picture_its_words_and_a_real_line(name):
    page, chosen = RUNS[name]
    scene = STAGES[page].scene(chosen)
    layers = {panel.name: {layer.name for layer in panel.layers} for panel in scene.panels}
    lines = {line for source in scene.sources for line, _ in source_lines(source)}
    pseudocode = Text("en").table(f"{scene.name}.{scene.code}")
    first_of_kind = {}
    for step, cue in enumerate(scene.cues):
        frame = cue.draw()
        first_of_kind.setdefault(frame.kind, step)
        assert not frame.line or frame.line in lines & set(pseudocode), step
        assert 1 <= len(frame.show) <= 2, step
        assert frame.show[0] in set(layers) - set(frame.waiting), step
        assert all(set(marks) <= layers[panel] for panel, marks in frame.marks.items()), step
        assert cue.turn == bool(frame.turn), step
    for lang in LANGUAGES:
        for frame in sent(scene, list(first_of_kind.values()), lang)["frames"]:
            assert frame["say"].strip()
            # LaTeX that did not convert would be left as it was written.
            assert not {"\\", "$"} & set(frame["say"] + frame["formula"]), frame["step"]


def extreme(knob):
    if knob.options:
        return st.sampled_from([o for o in knob.options if o not in ("as_printed", "adaptive")])
    if isinstance(knob.allowed, Whole):
        return st.integers(knob.allowed.low, knob.allowed.low + 3)
    if isinstance(knob.allowed, Number):
        written = map(str, (knob.allowed.low, knob.allowed.high))
    else:
        written = ["", "_", "0", "1_1", "01_10", "1,2_3", "e"]
    return st.sampled_from([knob.default, *filter(None, map(knob.parse, written))])


@settings(derandomize=True, max_examples=30, deadline=None, database=None)
@given(st.data())
def test_extreme_settings_give_frames_or_our_own_error(data):
    stage = STAGES[data.draw(st.sampled_from(list(STAGES)))]
    chosen = data.draw(st.lists(st.sampled_from(in_group(*stage.groups)), max_size=4))
    knobs = {"generations": 40, **{key: data.draw(extreme(KNOBS[key])) for key in chosen}}
    try:
        scene = stage.scene(Settings(**knobs))
    except mpbil.InputError as error:
        assert Text("pt").error(error) != str(error)
    else:
        assert sent(scene, spaced(len(scene.cues), 12).tolist())["frames"]
