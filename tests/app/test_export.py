import csv
import json
import re

import numpy as np
import pytest

from mpbil import InputError
from viz import own_data
from viz.export import as_csv, take_away
from viz.links import Link
from viz.player.offline import offline_page
from viz.scenes.model import Sheet
from viz.settings import Settings
from viz.stages import STAGES
from viz.text import Text


@pytest.mark.parametrize("page", STAGES)
def test_each_stage_gives_its_data_as_a_table(page):
    name, contents = take_away("csv", page, Link(Settings(seed=5), "pt"))
    header, *rows = csv.reader(contents.removeprefix("\ufeff").splitlines())
    assert re.fullmatch(rf"{page}_seed5_\w+\.csv", name)
    assert {len(row) for row in rows} == {len(header)}
    assert "−" not in contents


def test_each_stage_has_a_script_that_prints_its_own_result(capsys):
    printed = set()
    for page in STAGES:
        exec(take_away("script", page, Link(Settings(seed=5)))[1], {"__name__": "__main__"})
        printed.add(capsys.readouterr().out)
    assert len(printed - {""}) == len(STAGES)


def test_numbers_stay_numbers_and_text_stays_text_in_a_table():
    sheet = Sheet("any", ["x", "name"], [(np.float64(-0.1), "=1+1"), (np.int64(3), "0011")])
    assert as_csv(sheet, Text("pt")).splitlines()[1:] == ["-0.1,'=1+1", "3,0011"]


def test_an_exported_page_holds_only_what_it_shows_and_the_licences():
    private = Settings(function="own", formula="x + 31415926", bounds="0 1")
    _, page = take_away("html", "targets", Link(private, pin=private))
    assert "31415926" not in page
    assert "University of Washington Interactive Data Lab" in page
    assert "Redistributions in binary form must reproduce" in page


def test_no_words_can_end_the_offline_files_script():
    page = offline_page("<i>", "en", [{"title": "</script><b>"}])
    data = re.search(r'application/json">(.*?)</script>', page, re.DOTALL)[1]
    assert json.loads(data) == [{"title": "</script><b>"}]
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
