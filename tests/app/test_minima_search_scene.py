"""The scene of the adaptive search tells the run that the engine made."""

import pytest

import mpbil
from viz.settings import Settings
from viz.stages import STAGES


def frames(**chosen):
    scene = STAGES["pipeline"].scene(Settings(method="adaptive", **chosen))
    return scene, [cue.draw() for cue in scene.cues]


def own(formula, bounds, **more):
    return frames(function="own", formula=formula, bounds=bounds, **more)


def test_the_screen_counts_what_the_engine_counted():
    scene, drawn = frames(function="himmelblau", seed=5, least_arrivals=9)
    known = mpbil.FUNCTIONS["himmelblau"]
    result = mpbil.find_minima(known.func, known.bounds, vectorized=True, arrivals=9, rng=5)
    spent = [frame.counters["evaluations"] for frame in drawn]
    assert spent == sorted(spent) and spent[-1] == result.nfev
    assert drawn[-1].marks["plane"]["hits"]["label"] == [f"×{hits}" for hits in result.hits]
    assert [frame.kind for frame in drawn].count("wait_enough") == 1
    assert (drawn[-2].kind, drawn[-1].kind, scene.facts["found"]) == ("wait_enough", "end", 4)


def test_maxima_are_shown_as_f():
    scene, _ = own("3 + sin(x)", "0 10", goal="maximise")
    assert scene.facts["value"] == 4
    assert [row[2] for row in scene.sheet().rows if row[0] == "global"] == pytest.approx([4, 4])


@pytest.mark.parametrize(
    ("formula", "ending"),
    [
        ("1/x", "failed"),
        ("0*x", "failed"),
        ("sqrt(-1 - x^2 - y^2)", "failed"),
        ("(x^2 + y^2 + z^2 - 1)^2", "run_on"),
    ],
)
def test_a_run_ends_as_what_it_was(formula, ending):
    assert own(formula, "-2 2")[1][-1].kind == ending
