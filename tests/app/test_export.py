import csv
import io
import json
import re

import numpy as np
import pytest

from mpbil import InputError
from viz import own_data
from viz.export import offline_file, run_table
from viz.links import Link
from viz.runs.clustering import cloud_run
from viz.runs.pipeline import pipeline_run
from viz.script import script
from viz.settings import Settings
from viz.stages import STAGES
from viz.text import Text


def run_script(page, settings):
    names = {}
    exec(script(page, settings), names)
    return names


@pytest.mark.parametrize(
    ("page", "knobs"),
    [
        ("pbil", {"pbil_learning_rate": 0.2}),
        ("evolution", {"layout": "own", "own_targets": "0000000011_1111111100"}),
        ("elimination", {"preset": "adaptive"}),
        ("sharing_ga", {"ga_sigma": 0.2}),
        ("harmony_search", {"view": "landscape", "starts": "1,1_-2,3"}),
        ("pipeline", {"function": "parsopoulos", "stop": 400, "pattern_moves": "no"}),
        ("pipeline", {"method": "adaptive", "function": "branin"}),
    ],
)
def test_the_script_repeats_the_run_on_screen(page, knobs):
    settings = Settings(seed=5, **knobs)
    shown = STAGES[page].scene(settings).facts
    assert run_script(page, settings)["result"].nfev == shown["evaluations"]


def test_the_script_of_a_formula_and_of_a_cloud_give_the_same_answers():
    own = Settings(function="own", formula="f(a, b) = sin(a) − b²", goal="maximise")
    assert np.array_equal(run_script("pipeline", own)["result"].xl, pipeline_run(own).result.xl)
    cloud = Settings(points="rings", kernel_width=0.03)
    labels = cloud_run(cloud).clustering.labels
    assert np.array_equal(run_script("kmeans", cloud)["result"].labels, labels)


def test_the_table_has_a_row_of_numbers_for_each_step():
    scene = STAGES["pbil"].scene(Settings())
    rows = list(csv.DictReader(io.StringIO(run_table(scene, Text("pt")).decode("utf-8-sig"))))
    assert [int(row["step"]) for row in rows] == list(range(len(scene.cues)))
    assert (rows[4]["kind"], rows[4]["before"], rows[4]["evaluations"]) == ("update", "0.5", "12")
    assert not any(row["sentence"].startswith(("=", "+", "-", "@")) for row in rows)


def test_what_a_visitor_typed_cannot_end_the_offline_files_script():
    link = Link(Settings(), pin=Settings(function="own", formula="x", bounds="0 1"))
    typed = Link(Settings(formula="</script><b>"), pin=link.pin)
    page = offline_file("<i>", [("pipeline", typed)], Text("en")).decode()
    data = re.search(r'id="walkthrough">(.*?)</script>', page, re.DOTALL)[1]
    assert "<" not in data
    assert json.loads(data)[0]["page"] == "pipeline"
    assert "<title>&lt;i&gt;</title>" in page


def test_a_saved_problem_opens_with_all_its_data_and_settings():
    rng = np.random.default_rng(0)
    settings = Settings(
        seed=9,
        layout="own",
        own_targets="_".join("".join(map(str, row)) for row in rng.integers(2, size=(100, 1000))),
        own_points=own_data.written_points(rng.normal(size=(5000, 10))),
        formula="sen(x) × y",
        bounds="-1 1; 0 2",
        goal="maximise",
        starts="_".join(["-0.12345,0.54321"] * 40),
        preset="adaptive",
    )
    assert own_data.opened_file(own_data.saved_file(settings)) == (settings, [])


def test_a_saved_problem_is_held_to_the_limits_of_the_widgets():
    head = {"format": "mpbil-problem", "version": 1}
    opened, dropped = own_data.opened_file(
        json.dumps({**head, "formula": "x", "settings": {"n_bits": "5000", "seed": "2"}}).encode()
    )
    assert (opened.n_bits, opened.seed, dropped) == (32, 2, ["n_bits=5000"])
    with pytest.raises(InputError, match="1000"):
        own_data.opened_file(json.dumps({**head, "targets": ["01" * 501]}).encode())
    with pytest.raises(InputError, match="50000 numbers"):
        own_data.opened_file(json.dumps({**head, "points": [[1] * 50] * 1001}).encode())
