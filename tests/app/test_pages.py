import io
import json
from pathlib import Path

import openpyxl
import pytest
from streamlit.testing.v1 import AppTest

from viz.lessons import scenarios
from viz.stages import STAGES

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


def player(app):
    protos = [each.proto for each in app.get("bidi_component")]
    proto = next(each for each in protos if each.component_name == "mpbil_player")
    data = json.loads(proto.json or proto.mixed.json)
    return {**data, "scene": json.loads(data["scene"])}


def plain(alert):
    return alert.value.replace("\\", "").replace("\u2060", "")


@pytest.mark.parametrize("lang", ["en", "pt"])
@pytest.mark.parametrize("page", PAGES)
def test_every_page_opens_first_with_nothing_to_complain_of(page, lang):
    app = opened(page, lang=lang)
    assert not app.error
    assert app.session_state["visit"].page == page
    if page in STAGES:
        assert player(app)["scene"]["name"] == page


def test_a_knob_changes_the_run_keeps_the_seed_and_enters_the_link():
    app = opened("pbil", seed=7)
    widget(app, "Learning rate").set_value(0.3).run()
    assert "α = 0.3" in player(app)["scene"]["frames"][0]["formula"]
    assert player(app)["query"] == "v=1&seed=7&pbil_learning_rate=0.3&lang=en"


def test_a_preset_brings_its_own_values_into_the_knobs():
    app = opened("model_creation", creation_factor=70)
    widget(app, "Multi-PBIL preset").set_value("repaired").run()
    assert (widget(app, "Creation factor").value, widget(app, "First population").value) == (
        80,
        500,
    )


def test_an_impossible_setting_names_its_cause_and_keeps_the_last_good_run():
    app = opened("targets", n_targets=6, lang="pt")
    good = player(app)["scene"]["id"]
    widget(app, "Distância mínima").set_value(30).run()
    assert "30 bits" in plain(app.error[0])
    assert "última execução válida" in plain(app.error[0])
    assert player(app)["scene"]["id"] == good


def test_a_scenario_holds_for_any_seed_but_not_for_another_knob():
    app = opened("pbil")
    app.pills[0].set_value("pbil-hasty").run()
    widget(app, "Seed").set_value(3).run()
    assert player(app)["idea"].startswith("With α = 0.9")
    widget(app, "Samples").set_value(30).run()
    assert player(app)["idea"].startswith("PBIL keeps no population")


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
    widget(app, "Groups k").set_value(2).run()
    assert player(app)["scene"]["frames"][0]["counters"][-1] == ["Still searching", "2"]


def test_one_visitors_data_is_not_shown_to_another():
    first = opened("targets", layout="own", own_targets="0011_1100")
    second = opened("targets", layout="own")
    assert player(first)["scene"]["steps"] == 6
    assert "Your problem" in plain(second.error[0])


@pytest.mark.parametrize(("choice", "kind"), [(1, "success"), (2, "warning")])
def test_the_lab_judges_a_cure_by_running_it(choice, kind):
    app = opened("lab", seed=4)
    widget(app, "What cures A").set_value(choice).run()
    assert "12" in getattr(app, kind)[0].value


def answers(app):
    table = app.dataframe[0].value
    return sorted(tuple(float(cell.replace("−", "-")) for cell in row) for row in table.to_numpy())


@pytest.mark.parametrize(
    ("formula", "bounds", "expected"),
    [
        ("√x", "-1 1", [(0, 0)]),
        ("x² + (y−1)²", "1 1; 0 2", [(1, 1, 1)]),
        ("x^2 - 3", "0 4", [(0, -3)]),
        ("f(X, y) = (|X| − 0,5)^2 + sen(y)^2", "-1 1", [(-0.5, 0, 0), (0.5, 0, 0)]),
        ("np.cos(2x) × π", "0 2pi", [(1.5708, -3.1416), (4.7124, -3.1416)]),
        ("1e-12 (x1 − 1e6)^2 + ln(x2)^2", "0 3e6; 0.1 5", [(1e6, 1, 0)]),
    ],
)
def test_a_formula_as_people_type_it_gets_its_minima(formula, bounds, expected):
    app = opened("your_problem", formula=formula, bounds=bounds)
    assert app.latex
    assert answers(app) == [pytest.approx(row, rel=1e-4, abs=1e-3) for row in expected]


def test_maxima_come_back_in_the_visitors_sign_and_flow_to_the_stages():
    app = opened("your_problem", formula="5 - (x^2 - 1)^2", goal="maximise")
    assert answers(app) == [pytest.approx((x, 5), abs=1e-3) for x in (-1, 1)]
    widget(app, "Pipeline").click().run()
    assert player(app)["scene"]["frames"][-1]["formula"].startswith("best f = 5")


@pytest.mark.parametrize(
    ("formula", "bounds", "kind", "said"),
    [
        ("√(−1 − x²)", "-1 1", "warning", "no finite value"),
        ("1 + 0x", "-1 1", "success", "flat"),
        ("(x^2 + y^2 - 1)^2", "-2 2", "success", "curve"),
        ("x", "1 -1", "error", "ound"),
        ("x", "-1e308 1e308", "error", "ound"),
        ("__import__('os')", "0 1", "error", ""),
        ("sin(x, y)", "0 1", "error", "sin"),
    ],
)
def test_a_hard_formula_gets_a_message_and_is_not_lost(formula, bounds, kind, said):
    app = opened("your_problem", formula=formula, bounds=bounds)
    assert said in plain(getattr(app, kind)[0])
    assert widget(app, "Formula").value == formula


def test_pasted_targets_are_previewed_and_survive_a_ragged_paste():
    app = opened("your_problem", bring="targets")
    app.text_area[0].set_value("Alvos\nnome;bits\nA; 0011\n\nB;1100 ").run()
    assert "2 targets of 4 bits" in app.success[0].value
    app.text_area[0].set_value("0011\n1100\n11").run()
    assert "3" in plain(app.error[0])
    widget(app, "Evolution").click().run()
    assert dict(player(app)["scene"]["frames"][-1]["counters"])["Targets found"] == "2 of 2"


def test_an_uploaded_workbook_of_points_flows_to_kmeans():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [("x", "y"), (0, 0), (0, 1), (1, 0), (50, 50), (50, 51), (51, 50)]:
        book.active.append(row)
    book.save(file)
    app = opened("your_problem", bring="points")
    app.file_uploader(key="uploaded_points").set_value(("points.xlsx", file.getvalue(), "")).run()
    assert "6 points of 2 coordinates" in app.success[0].value
    widget(app, "k-means").click().run()
    assert "sizes: 3, 3" in player(app)["scene"]["frames"][-1]["formula"]


def test_too_few_distinct_points_are_counted_in_the_message():
    app = opened("kmeans", points="own", own_points="1_2_3_4_5_5_5", k=6)
    assert "only 5 distinct points" in plain(app.error[0])
