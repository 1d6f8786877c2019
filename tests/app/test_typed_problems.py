"""Formulas, equations and fitnesses, from "Your problem" and the gallery to the stages."""

import json
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from viz import own_data
from viz.settings import Settings
from viz.stages import STAGES

APP = str(Path(__file__).parents[2] / "app.py")


def opened(page, **query):
    app = AppTest.from_file(APP, default_timeout=120).run()
    app.query_params.update({"seed": "0", **query})
    app.switch_page(f"pages/{page}.py").run()
    assert not app.exception
    return app


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception
    return app.session_state["visit"]


def answers(app):
    """As the table's download has them, without the arrivals."""
    lines = app.dataframe[0].value.iloc[:, :-1].to_csv(index=False).splitlines()[1:]
    return sorted(tuple(map(float, line.split(","))) for line in lines)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"formula": "x² + (y−1)²", "bounds": "1 1; 0 2"}, [(1, 1, 1)]),
        ({"formula": "x^(1/3)", "bounds": "-8 8"}, [(-8, -2)]),
        ({"formula": "5 - (x^2 - 1)^2", "goal": "maximise"}, [(-1, 5), (1, 5)]),
        ({"bring": "equations", "equations": "x^2 = 4\ny = x - 1"}, [(-2, -3), (2, 1)]),
        ({"bring": "fitness", "fitness": "-(x1 = x2) - x3"}, [(10, 0), (100, 0)]),
    ],
)
def test_each_kind_is_shown_back_and_solved(query, expected):
    app = opened("your_problem", **query)
    assert app.latex
    assert app.success
    assert answers(app) == [pytest.approx(row, abs=1e-4) for row in expected]


@pytest.mark.parametrize(
    ("query", "kind"),
    [
        ({"formula": "√(−1 − x²)"}, "warning"),
        ({"formula": "1 + 0x"}, "warning"),
        ({"formula": "x", "bounds": "1 -1"}, "error"),
        ({"bring": "equations", "equations": "1/x"}, "warning"),
        ({"bring": "equations", "equations": "x > 1"}, "error"),
        ({"bring": "fitness", "fitness": "sum(x)"}, "error"),
    ],
)
def test_the_page_claims_no_success_that_the_search_does_not(query, kind):
    app = opened("your_problem", **query)
    assert getattr(app, kind)
    assert not app.success


def test_a_new_formula_has_no_remembered_step():
    old, new = (Settings(function="own", formula=formula) for formula in ("x^2", "x^4"))
    assert STAGES["kmeans"].cursor(old) != STAGES["kmeans"].cursor(new)
    assert STAGES["kmeans"].cursor(old) == STAGES["kmeans"].cursor(old.turned(k=3))


def test_equations_go_through_the_stages_and_leave_the_formula_as_it_was():
    app = opened("your_problem", bring="equations", equations="x^2 = 4", formula="x + 7")
    visit = press(app, "Harmony Search")
    assert (visit.page, visit.settings.formula) == ("harmony_search", "f(x) = (x^2-(4))^2")
    visit.go("your_problem")
    assert visit.settings.formula == "x + 7"


def test_a_card_opens_its_problem():
    app = opened("gallery")
    assert press(app, "Two reactors").settings.exhibit == "reactors"
    assert not app.error


def test_the_new_kinds_are_saved():
    settings = Settings(equations="x = 1\ny = 2", equation_bounds="0 3", bring="fitness")
    settings = settings.turned(fitness="sum(x)", fitness_bits=12)
    assert own_data.opened_file(own_data.saved_file(settings)) == (settings, [])
    assert own_data.can_be_saved(settings)
    assert not own_data.can_be_saved(settings.turned(equation_bounds="3 0"))
    by_hand = {"format": "mpbil-problem", "version": 2, "fitness": "sum(x)", "n_bits": 5}
    loaded, _ = own_data.opened_file(json.dumps(by_hand).encode())
    assert (loaded.layout, loaded.n_bits, loaded.bring) == ("fitness", 5, "fitness")
