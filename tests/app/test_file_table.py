"""The preview of a visitor's table, and the choices under it."""

from pathlib import Path

from streamlit.testing.v1 import AppTest

ROOT = Path(__file__).parents[2]


def pasted(kind, *contents):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=60)
    app.query_params.update(bring=kind)
    app.switch_page("pages/your_problem.py").run()
    for content in contents:
        app.text_area[0].set_value(content).run()
    assert not app.exception
    return app


def table(app):
    return next(html.proto.body for html in app.get("html") if "<table>" in html.proto.body)


def test_a_doubt_shows_the_table_and_is_settled_by_a_button_or_a_control():
    app = pasted("points", "0,1,2\n1.5,2,7\n3.5,4,1")
    assert app.error and not app.success and "<tr class=refused><th>1<" in table(app)
    next(button for button in app.button if button.label == "It is a header").click().run()
    assert not app.error and table(app).count("class=skipped") == 3
    app.multiselect(key="columns_points").set_value(["3", "1"]).run()
    assert "(7, 1.5)" in app.success[0].value and table(app).count("class=skipped") == 5
    app.number_input(key="header_points").set_value(0).run()
    assert "(2, 0)" in app.success[0].value
    app.text_area[0].set_value("1.5 2\n3.5 7").run()
    assert "(1.5, 2)" in app.success[0].value  # the choices were the other table's


def test_a_refusal_hides_the_earlier_success_and_cells_stay_text():
    app = pasted("targets", "0011\n1100", "0011\n<img src=x>\n1100")
    assert app.error and not app.success
    assert "&lt;img src=x&gt;" in table(app) and "<img" not in table(app)
