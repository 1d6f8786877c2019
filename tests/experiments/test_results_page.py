import csv
import html
import io
import json
import re
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from mpbil import InputError
from mpbil.experiments import Cell, Trial, grid, shipped_rows, summarise
from viz.export import as_csv
from viz.knobs.results import SECTIONS
from viz.results import by_cell, live
from viz.results.content import paper, success, thesis
from viz.results.reopen import runs_csv
from viz.runs.cache import watcher
from viz.settings import KNOBS, in_group
from viz.text import Text, catalogue

ROOT = Path(__file__).parents[2]


def open_page(**query):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    app.switch_page("pages/results.py")
    app.query_params.update({key: str(value) for key, value in query.items()})
    app.run()
    assert not app.exception
    return app


def tables(app):
    """Each table's body, as rows of the cells' words."""
    bodies = [b for e in app.get("html") for b in re.findall("<tbody>(.*)</tbody>", e.proto.body)]
    return [
        [
            [html.unescape(" ".join(re.sub("<.*?>", " ", cell).split())) for cell in cells]
            for cells in (re.findall("<t[dh].*?</t[dh]>", row) for row in body.split("</tr>")[:-1])
        ]
        for body in bodies
    ]


def charts(app):
    return [json.loads(chart.proto.spec) for chart in app.get("vega_lite_chart")]


@pytest.mark.parametrize("lang", ["en", "pt"])
@pytest.mark.parametrize("section", SECTIONS)
def test_every_section_opens_from_its_link(section, lang):
    app = open_page(section=section, lang=lang, sweep_runs=2)
    assert app.markdown[0].value == catalogue(lang)[f"results.{section}.about"]
    assert not app.error and not app.warning
    assert tables(app) or section == "departures"
    decimal = {"en": ".", "pt": ","}[lang]
    assert all(chart["config"]["locale"]["number"]["decimal"] == decimal for chart in charts(app))


def exported(table):
    return list(csv.DictReader(io.StringIO(as_csv(table.sheet(), Text("pt")).lstrip("\ufeff"))))


def test_each_table_has_a_download_with_its_published_column():
    app = open_page(section="models")
    assert len(app.get("download_button")) == len(tables(app)) == 3
    measured = by_cell(summarise(shipped_rows("hill_climb") + shipped_rows("as_printed")))
    cells = [Cell(100, 10, 5), Cell(100, 20, 5)]
    first, second = exported(success.success_list(measured, "as_printed", cells))
    assert (float(first["published_success"]), float(first["measured_success"])) == (100, 0)
    assert (second["measured_success"], second["measured_interval_high"]) == ("", "")
    assert exported(thesis.z_table(measured, cells))[0]["published_z"] == "-0.73"  # Table 22
    assert exported(thesis.elimination_table(measured, cells))[0]["published_thesis_q1"] == "37.0"
    answers = exported(paper.solution_table(shipped_rows("minima_paper")[0]))[0]
    assert answers["published_answer_x1"] == "-1.3494371"  # the paper's Table 1
    assert float(answers["measured_answer_x1"]) == pytest.approx(-1.3494, abs=1e-3)


def test_a_section_and_its_knobs_go_into_the_address():
    app = open_page()
    app.pills(key="knob_section").set_value("success").run()
    app.selectbox(key="knob_cell_bits").set_value("500").run()
    written = {key: "".join(value) for key, value in app.query_params.items()}
    assert written.items() >= {"section": "success", "cell_bits": "500"}.items()


def test_published_stands_beside_measured_and_unmeasured_cells_say_so():
    app = open_page(section="success", algorithm="as_printed", cell_bits=1000)
    hardest = tables(app)[0][-1]
    assert hardest[:2] == ["100", "83"]  # Table 12
    assert re.fullmatch(r"0 \(0–1.8\) 50,000,000 · n=2", hardest[2])
    assert hardest[4::2] == ["not measured"] * 5


def test_a_cell_reruns_only_when_asked_and_repeats_its_saved_runs():
    app = open_page(section="success", cell_targets=20, cell_runs=2, seed=4)
    assert len(tables(app)) == 2
    app.button(key="rerun").click().run()
    first, second = tables(app)[1]
    (saved,) = [
        r for r in shipped_rows("adaptive") if r.trial == Trial("adaptive", Cell(100, 20, 5), 4)
    ]
    assert (first[0], first[3], first[-3]) == ("4", f"{saved.nfev:,}", "identical")
    assert second[-3] == "none saved"
    assert len(tables(app.selectbox(key="knob_cell_targets").set_value("30").run())) == 2


def test_an_oversized_rerun_is_refused():
    app = open_page(section="success", algorithm="as_printed", cell_bits=1000, cell_runs=50)
    assert "mpbil reproduce" in app.button(key="rerun").click().run().error[0].value


def test_the_default_sweep_shows_the_lesson_of_fc():
    app = open_page(section="sweep", sweep_creation_factor="40 80")
    (rows,) = tables(app)
    low, high = rows[0], rows[-1]
    assert len(charts(app)) == 3 and len(low[-1].split()) == 10
    assert (low[0], low[2], high[0], high[2]) == ("40", "0 of 10", "80", "10 of 10")


def test_swept_values_take_decimal_commas_and_download_as_rows():
    app = open_page(section="sweep", swept="learning_rate", sweep_runs=2, lang="pt")
    app.text_input(key="knob_sweep_learning_rate").set_value("0,5; 0.25, 0,5").run()
    assert [row[0] for row in tables(app)[0]] == ["0,25", "0,5"] and app.get("download_button")
    rows = live.live_rows(live.sweep_trials(app.session_state["visit"].settings))
    runs = list(csv.DictReader(io.StringIO(runs_csv(rows))))
    assert [json.loads(run["options"])["learning_rate"] for run in runs] == [0.25, 0.25, 0.5, 0.5]


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ({"sweep_creation_factor": "50,60,70"}, "with spaces"),
        ({"sweep_creation_factor": "50 nan"}, "0 to 100"),
        ({"sweep_creation_factor": " ".join(map(str, range(13)))}, "2 to 12"),
        ({"swept": "elimination_threshold", "preset": "adaptive"}, "not a setting"),
        ({"preset": "as_printed", "n_bits": 1000}, "limit"),
        ({"layout": "own", "own_targets": "0011_1100"}, "simulated targets"),
        ({"n_bits": 8, "n_targets": 50}, "fewer targets"),
    ],
)
def test_a_sweep_that_cannot_run_says_why(query, said):
    app = open_page(section="sweep", **query)
    assert said in app.error[0].value and not tables(app)


def test_a_long_experiment_reports_progress_and_can_be_abandoned(monkeypatch):
    monkeypatch.setattr("viz.runs.cache.QUICK_SECONDS", 0)
    monkeypatch.setattr("viz.runs.cache.POLL_SECONDS", 0)
    trials, shares = grid("adaptive", n_bits=20, n_targets=2, min_distance=5, runs=4), []

    def stop_halfway(share):
        shares.append(share)
        if share > 0.5:
            raise KeyboardInterrupt

    token = watcher.set(stop_halfway)
    with pytest.raises(KeyboardInterrupt):
        live.live_rows(trials)
    watcher.reset(token)
    assert len(shares) > 10 and shares == sorted(shares) and shares[-1] < 0.75
    monkeypatch.setattr(live, "MAX_SECONDS", 0)
    with pytest.raises(InputError, match="passed the app's limit"):
        live.live_rows(trials)


def test_stop_holds_until_the_visitor_runs_it_again():
    app = open_page(section="sweep", sweep_runs=2)
    visit = app.session_state["visit"]
    visit.stopped = visit.settings
    assert app.run().info and not tables(app)
    assert tables(app.button[0].click().run())


@pytest.mark.parametrize("lang", ["en", "pt"])
def test_every_option_has_a_label(lang):
    keys = {f"knobs.{key}.label" for key in in_group("results")}
    keys |= {f"knobs.{key}.options.{o}" for key in in_group("results") for o in KNOBS[key].options}
    assert keys <= catalogue(lang).keys()
