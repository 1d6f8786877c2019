"""What the scenes of Harmony Search, Hooke-Jeeves and the pipeline claim, against plain sums."""

from copy import replace

import numpy as np
import pytest

import mpbil
from viz.knob import Python
from viz.player.frames import window
from viz.runs.landscape import landscape_of
from viz.runs.pipeline import pipeline_run
from viz.runs.swarm import swarm_run
from viz.scenes import harmony_search, hooke_jeeves, landscape, pipeline
from viz.scenes.answer_key import valley_of
from viz.scenes.model import Touch
from viz.settings import Settings
from viz.text import LANGUAGES, Text

SMALL = {"memory_size": 30, "improvisations": 60}
SCENES = (landscape, harmony_search, hooke_jeeves, pipeline)


def own(formula, bounds="-2 2", **more):
    return Settings(function="own", formula=formula, bounds=bounds, **SMALL | more)


def frames(scene):
    return [cue.draw() for cue in scene.cues]


@pytest.mark.parametrize(
    "settings",
    [
        own("sin(3*x)", goal="maximise"),
        own("1/x"),
        own("0*x*y"),
        own("sqrt(x) + y^2", memory_rate=0.3),
        own("x^2 + y^2", "1 1; -2 2", improvisations=0, tolerance=0.1),
        own("(x^2 - 1)^2 + y^2 + z^2", "0 1e6; -2 2; -2 2", memory_size=2),
        own(Python(lambda x: float(x[0] ** 2 + x[1] ** 2)), "-1 1; -1 1"),
    ],
    ids=["maximum", "pole", "flat", "holes", "fixed", "uneven", "python"],
)
def test_awkward_functions_are_drawn_in_every_language(settings):
    for module in SCENES:
        scene = module.scene(settings)
        last = len(scene.cues) - 1
        steps = sorted({*range(min(8, last)), last // 2, last - 1, last})
        for lang in LANGUAGES:
            assert (
                "nan" not in window(scene, steps, Text(lang), "run").partition('"pool"')[0].split()
            )
        assert all(len(row) == len(sheet.header) for sheet in [scene.sheet()] for row in sheet.rows)


def test_donors_hold_the_coordinates_that_they_lend():
    swarm = swarm_run(Settings(**SMALL))
    for time, row in enumerate(range(swarm.size, len(swarm.points))):
        members = swarm.members(time)
        assert swarm.values[swarm.rivals[row]] == swarm.values[members].max()
        for axis in np.flatnonzero(swarm.donors[row] >= 0):
            donor = swarm.donors[row, axis]
            lent = np.clip(swarm.points[donor, axis] + swarm.nudges[row, axis], -5, 5)
            assert donor in members and swarm.points[row, axis] == lent


def test_a_maximised_function_is_reported_in_its_own_sign():
    settings = own("7 - x^2 - y^2", goal="maximise")
    last = harmony_search.scene(settings).cues[-1].draw().facts
    assert 0 < last["worst"] < last["best"] <= 7
    assert pipeline.scene(settings).facts["value"] == pytest.approx(7)
    assert next(iter(hooke_jeeves.scene(settings).sheet().rows))[-1] == pytest.approx(7)


def test_only_a_choice_hands_on_an_early_swarm_and_later_stages_say_so():
    scene = harmony_search.scene(Settings())
    click = scene.touch(Touch("click", "valleys", 9, 2.2, 0, 2.2, 0))
    assert click.changes == {"stop": 2}
    assert scene.cues[click.step].draw().counters["improvisations"] == 2
    assert scene.touch(Touch("click", "valleys", 9, 300, 0, 300, 0)).changes == {"stop": 0}
    early = Settings(function="parsopoulos", stop=2)
    for module in (hooke_jeeves, pipeline):
        assert module.scene(early).about.facts["early"] == 2
    facts = pipeline.scene(early).facts
    assert facts["lost_swarm"] == facts["missed"] > 0 and facts["blame"] == 1


def test_a_start_beyond_a_hill_is_credited_to_no_minimum():
    tray = landscape_of(Settings())
    assert valley_of(tray, np.array([[4.5, 4.5], [2.5, 2.5]])).tolist() == [-1, 3]


def test_a_click_follows_the_search_that_was_picked():
    settings = Settings(function="parsopoulos")
    scene = hooke_jeeves.scene(settings)
    bases = scene.cues[0].draw().marks["plane"]["bases"]
    click = scene.touch(Touch("click", "plane", 0, 0, 0, 0, 0, "bases", int(bases["key"][6])))
    frame = hooke_jeeves.scene(replace(settings, **click.changes)).cues[click.step].draw()
    assert frame.marks["plane"]["base"]["x"] == bases["x"][6]


@pytest.mark.parametrize("seed", range(3))
def test_the_camera_keeps_the_cross_in_view_and_stops_at_the_first_halving(seed):
    scene = hooke_jeeves.scene(Settings(function="himmelblau", seed=seed, first_step=0.01))
    drawn = frames(scene)
    for frame in filter(lambda frame: frame.spans, drawn):
        for axis, (low, high) in zip("xy", frame.spans["plane"], strict=True):
            base = frame.marks["plane"]["base"][axis]
            tips = frame.marks["plane"]["tips"][axis]
            assert low <= min(*tips, *base) and max(*tips, *base) <= high
            assert np.ptp(tips) > 0.05 * (high - low)
    halving = [frame.kind for frame in drawn].index("shrink")
    assert scene.cues[halving - 1].stop and scene.cues[halving].stop
    assert drawn[halving - 1].turn.right == 2 and not drawn[-1].spans


def test_the_last_screens_agree_with_success():
    for module in (landscape, hooke_jeeves, pipeline):
        assert module.scene(own("1/x")).cues[-1].draw().kind == "failed"
        assert module.scene(own("x^2")).cues[-1].draw().kind != "failed"


def test_each_script_gives_its_own_stage_s_result():
    settings = own("7 - (x^2 - 1)^2 - y^2", goal="maximise")
    run, results = pipeline_run(settings), {}
    for module in (harmony_search, hooke_jeeves, pipeline):
        names = {"print": lambda *_: None}
        exec(module.scene(settings).script(), names)
        results[module] = names["result"]
    assert (results[harmony_search].memory == run.groups.points).all()
    assert (results[hooke_jeeves].ends == run.paths[-1]).all()
    assert isinstance(results[pipeline], mpbil.continuous.MinimaResult)
    assert (results[pipeline].xl == run.result.xl).all()


def test_a_function_with_no_finite_value_is_explained():
    settings = own("sqrt(-1 - x^2 - y^2)")
    for module in (landscape, harmony_search, pipeline):
        scene = module.scene(settings)
        assert window(scene, range(min(8, len(scene.cues))), Text("pt"), "run")
    assert scene.cues[-1].draw().kind == "failed"
    with pytest.raises(mpbil.InputError) as refusal:
        hooke_jeeves.scene(settings)
    assert refusal.value.code == "no_searches"
