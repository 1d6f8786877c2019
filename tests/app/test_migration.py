"""Links sit in slides for years. links_v1.json holds what version 1 showed for each of these."""

import json
import tomllib
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from viz import migration
from viz.lessons import scenarios
from viz.links import read_link, write_link
from viz.stages import STAGES

SHOWN = json.loads((Path(__file__).parent / "links_v1.json").read_text(encoding="utf-8"))
OLD = tomllib.loads(Path(migration.__file__).with_name("version1.toml").read_text(encoding="utf-8"))


def opened(address, **more):
    page, _, query = address.partition("?")
    link, dropped = read_link(dict(parse_qsl(query)) | more, page=page)
    assert dropped == []
    return link, STAGES[page].scene(link.settings)


@pytest.mark.parametrize("address", SHOWN)
def test_an_old_link_opens_the_same_run_with_each_of_its_steps(address):
    link, scene = opened(address, step="2")
    then = dict(SHOWN[address])
    old_steps = [step for step, cue in enumerate(scene.cues) if not cue.added]
    assert len(old_steps) == then.pop("steps")
    assert link.step == old_steps[2]
    assert {fact: scene.facts[fact] for fact in then} == then
    assert read_link(write_link(link))[0].settings == link.settings


def test_an_old_adaptive_link_keeps_its_problem_and_finds_its_optima():
    link, scene = opened("pipeline?v=1&scenario=pipeline-adaptive&round=2&grouping=spectral")
    assert (link.settings.function, link.settings.method) == ("rotated_parsopoulos", "adaptive")
    assert scene.facts["found"] == 10
    _, scene = opened("evolution?v=1&preset=adaptive&wave=2&n_targets=6&learning_rate=0.2")
    assert scene.facts["found"] == 6


def test_the_old_repaired_keeps_its_first_population_in_a_pin_too():
    link, _ = read_link({"v": "1", "preset": "repaired", "pin": "preset=repaired&seed=2"})
    for settings in (link.settings, link.pin):
        assert settings.resolved("first_population") == "uniform_density"
    assert read_link({"preset": "repaired"})[0].settings.resolved("first_population") == "fair"


def test_every_released_scenario_id_still_exists():
    linked = {dict(parse_qsl(address)).get("scenario") for address in SHOWN} - {None}
    assert linked | set(OLD["scenarios"]) <= set(scenarios())
