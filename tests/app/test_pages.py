import io
import json
from pathlib import Path

import openpyxl
import pytest
from streamlit.testing.v1 import AppTest

from viz.lab.work import Work, read_work
from viz.lessons import scenarios
from viz.stages import STAGES
from viz.walkthrough import outcome

ROOT = Path(__file__).parents[2]
PAGES = sorted(file.stem for file in (ROOT / "pages").glob("*.py"))


def opened(page, **query):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120).run()
    app.query_params.clear()
    app.query_params.update({"seed": "0", **{key: str(value) for key, value in query.items()}})
    app.switch_page(f"pages/{page}.py").run()
    assert not app.exception
    return app


def widget(app, label):
    kinds = (app.number_input, app.slider, app.selectbox, app.text_input, app.button, app.radio)
    return next(each for kind in kinds for each in kind if each.label.startswith(label))


def players(app):
    protos = [each.proto for each in app.get("bidi_component")]
    return [json.loads(each.bytes) for each in protos if each.component_name == "mpbil_player"]


def player(app):
    (data,) = players(app)
    return {**data, "scene": json.loads(data["scene"])}


def facts(app):
    visit = app.session_state["visit"]
    return outcome(visit.page, visit.last_good)


def unfolded(app):
    app.session_state["more"] = True
    return app.run()


def plain(alert):
    return alert.value.replace("\\", "").replace("\u2060", "")


@pytest.mark.parametrize("lang", ["en", "pt"])
@pytest.mark.parametrize("page", PAGES)
def test_every_page_opens_first_with_nothing_to_complain_of(page, lang):
    app = opened(page, lang=lang)
    assert not app.error
    assert app.session_state["visit"].page == page
    if page in STAGES and page != "gallery":
        assert player(app)["scene"]["name"] == page


def test_a_knob_changes_the_run_keeps_the_seed_and_enters_the_link():
    app = opened("pbil", seed=7)
    widget(app, "Learning rate").set_value(0.3).run()
    assert facts(app)["alpha"] == 0.3
    assert player(app)["query"] == "v=2&seed=7&pbil_learning_rate=0.3&lang=en"


def test_a_preset_brings_its_own_values_into_the_knobs():
    app = unfolded(opened("model_creation", creation_factor=70, n_bits=12, min_distance=2))
    widget(app, "Multi-PBIL preset").set_value("repaired").run()
    assert widget(app, "Creation factor").value == 80


def test_an_impossible_setting_names_its_cause_and_keeps_the_last_good_run():
    app = unfolded(opened("targets", n_targets=6, lang="pt"))
    good = player(app)["scene"]["id"]
    widget(app, "Distância mínima").set_value(30).run()
    assert "30 bits" in plain(app.error[0])
    assert "última execução válida" in plain(app.error[0])
    assert player(app)["scene"]["id"] == good


def test_a_scenario_holds_for_any_seed_but_not_for_another_knob():
    app = opened("pbil")
    app.menu_button(key="scenario").click("pbil-hasty").run()
    widget(app, "Seed").set_value(3).run()
    assert "scenario=pbil-hasty" in player(app)["query"]
    widget(app, "Learning rate").set_value(0.5).run()
    assert "scenario" not in player(app)["query"]


def test_a_scenario_gives_back_the_targets_that_it_set_aside():
    app = opened("targets", layout="own", own_targets="0011_1100_0110")
    visit = app.session_state["visit"]
    visit.open(scenarios()["targets-worst"])
    assert visit.settings.own_targets == "00000000_11111111"
    visit.go("your_problem")
    assert visit.settings.own_targets == "0011_1100_0110"


def test_centres_placed_on_a_cloud_leave_the_swarms_stages_alone():
    app = opened("hooke_jeeves", points="blobs", centres="160_3_70")
    assert not app.error
    assert player(app)["scene"]["id"] == player(opened("hooke_jeeves"))["scene"]["id"]
    widget(unfolded(app), "Groups k").set_value(2).run()
    assert facts(app)["searches"] == 2


def test_one_visitors_data_is_not_shown_to_another():
    first = opened("targets", layout="own", own_targets="0011_1100")
    second = opened("targets", layout="own")
    assert facts(first)["n_bits"] == 4
    assert "Your problem" in plain(second.error[0])


def test_the_lab_keeps_its_answers_and_opens_each_task_with_its_own_settings():
    app = opened("lab", seed=4, n_bits=100, rival="adaptive", formula="x^2")
    widget(app, "Your names").set_value("Ana").run()
    app.radio(key="lab_choices.a").set_value(2).run()
    app.button(key="door_sweep").click().run()
    visit = app.session_state["visit"]
    assert (visit.page, visit.settings.seed, visit.settings.formula) == ("results", 4, "x^2")
    assert not {"n_bits", "rival"} & set(visit.settings.changed)
    assert read_work(visit.lab.encode()) == Work(4, "Ana", choices={"a": 2})


def test_a_link_whose_data_is_missing_shows_no_other_run_and_keeps_its_address():
    app = opened("evolution", v=2, layout="own", needs_file="own_targets.0123456789", lang="en")
    assert app.error and not players(app)
    assert "own_targets.0123456789" in str(app.query_params["needs_file"])


def test_pasted_targets_are_previewed_and_survive_a_ragged_paste():
    app = opened("your_problem", bring="targets")
    app.text_area[0].set_value("Alvos\nnome;bits\nA; 0011\n\nB;1100 ").run()
    assert "2 targets of 4 bits" in app.success[0].value
    app.text_area[0].set_value("0011\n1100\n11").run()
    assert "3" in plain(app.error[0])
    widget(app, "Evolution").click().run()
    assert facts(app)["found"] == 2


def test_an_uploaded_workbook_of_points_flows_to_kmeans():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [("x", "y"), (0, 0), (0, 1), (1, 0), (50, 50), (50, 51), (51, 50)]:
        book.active.append(row)
    book.save(file)
    app = opened("your_problem", bring="points")
    app.file_uploader(key="uploaded_points").set_value(("points.xlsx", file.getvalue(), "")).run()
    assert "6 points of 2 coordinates" in app.success[0].value
    widget(app, "k-means").click().run()
    assert (facts(app)["points"], facts(app)["groups"]) == (6, 2)


def test_too_few_distinct_points_are_counted_in_the_message():
    app = opened("kmeans", points="own", own_points="1_2_3_4_5_5_5", k=6)
    assert "only 5 distinct points" in plain(app.error[0])
