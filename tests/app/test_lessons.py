import json
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from mpbil import InputError
from viz.lessons import lesson, read_lesson, scenarios
from viz.links import Link, read_link
from viz.stages import STAGES
from viz.text import Text
from viz.walkthrough import player_data

TAUGHT = [scenario for scenario in scenarios().values() if scenario.lesson != "thesis"]
PINNED = json.loads((Path(__file__).parent / "links_v1.json").read_text(encoding="utf-8"))
SEEDS = range(10)


def facts_of(page, settings, seed):
    return STAGES[page].scene(settings.with_seed(seed)).facts


@pytest.mark.parametrize("scenario", TAUGHT, ids=lambda scenario: scenario.id)
def test_a_scenarios_claim_holds_as_linked_and_on_most_seeds(scenario):
    holds = [scenario.holds(facts_of(scenario.page, scenario.settings, seed)) for seed in SEEDS]
    assert scenario.claims
    assert holds[0]
    assert sum(holds) >= 7


@pytest.mark.parametrize("page", STAGES)
def test_each_stage_has_two_scenarios_and_a_question_that_its_run_answers(page):
    own = [scenario for scenario in lesson(STAGES[page].lecture) if scenario.page == page]
    asking = [scenario for scenario in own if scenario.question]
    assert len(own) >= 2
    assert asking
    for scenario in asking:
        for lang in ("en", "pt"):
            link = Link(scenario.settings, lang, scenario.id)
            question = player_data(page, link, Text(lang))["question"]
            assert 0 <= question["right"] < len(question["options"])
            assert "{" not in question["why"]


@pytest.mark.parametrize(
    ("scenario_id", "answer"),
    [
        ("targets-worst", "4"),
        ("pbil-one-peak", "0.595"),
        ("creation-four", "No, fewer"),
        ("elimination-neighbour", "95%"),
        ("sharing-right", "The loner"),
        ("landscape-look", "12"),
        ("harmony-long", "Fewer"),
        ("map-pieces", "4"),
        ("map-swarm", "About 4"),
        ("kmeans-random", "Seldom"),
        ("polish-four", "A shorter step"),
        ("pipeline-blame", "k-means"),
    ],
)
def test_the_run_agrees_with_the_blackboard(scenario_id, answer):
    scenario = scenarios()[scenario_id]
    right = scenario.question.right(facts_of(scenario.page, scenario.settings, 0))
    assert scenario.question.options[right]["en"] == answer


@pytest.mark.parametrize("scenario", lesson("lab"), ids=lambda scenario: scenario.id)
def test_exactly_one_knob_cures_each_broken_pipeline(scenario):
    cured = [
        sum(facts_of("pipeline", cure.settings, seed)["missed"] == 0 for seed in SEEDS[:6])
        for cure in scenario.cures
    ]
    assert sorted(cured)[:-1] == [0, 0]
    assert max(cured) >= 5


@pytest.mark.parametrize("address", PINNED)
def test_a_link_of_version_one_still_shows_its_frame(address):
    """Links sit in slides for years. If this fails, old slides would show something else."""
    page, _, query = address.partition("?")
    link, dropped = read_link(dict(parse_qsl(query)))
    scene = json.loads(player_data(page, link, Text(link.lang))["scene"])
    frame = scene["frames"][link.step - scene["first"]]
    assert dropped == []
    assert [scene["steps"], frame["say"], dict(frame["counters"])] == PINNED[address]


def test_the_adaptive_pipelines_link_still_finds_its_minima():
    """Its counts depend on the processor's rounding, so they are not pinned."""
    link, dropped = read_link({"v": "1", "seed": "0", "scenario": "pipeline-adaptive"})
    assert (link.settings.function, link.settings.method) == ("rotated_parsopoulos", "adaptive")
    assert (dropped, facts_of("pipeline", link.settings, 0)["found"]) == ([], 10)


def test_a_teacher_adds_a_scenario_in_one_language_without_code(tmp_path):
    file = tmp_path / "mine.toml"
    written = '[[scenario]]\nid = "slow"\npage = "pbil"\ntitle = "Slow"\nnote = "Patience."\n'
    file.write_text(written + "settings = { pbil_learning_rate = 0.02 }")
    assert read_lesson(file)[0].settings.resolved("pbil_learning_rate") == 0.02
    file.write_text(written + "settings = { pbil_learning_rate = 20 }")
    with pytest.raises(InputError, match=r"mine\.toml.*pbil_learning_rate = 20"):
        read_lesson(file)
