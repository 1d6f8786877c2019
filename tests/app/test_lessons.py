import pytest

from viz.lessons import lesson, scenarios
from viz.links import Link
from viz.stages import STAGES
from viz.text import Text
from viz.walkthrough import player_data

TAUGHT = [scenario for scenario in scenarios().values() if scenario.lesson != "thesis"]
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
