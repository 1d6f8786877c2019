import csv
import io
import tomllib
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from mpbil import FUNCTIONS, find_minima
from mpbil.cli import main
from viz.knobs.searches import minima_options
from viz.lab.questions import QUESTIONS
from viz.lab.work import Work, handed_in, read_work
from viz.lessons import scenarios
from viz.links import read_link
from viz.text import Text
from viz.ui.lab import PAIRS

SIX = {"formula": "sin(x)^2", "bounds": "-1 16"}  # 0, π, …, 5π


def perfect(seed, **more):
    right = {name: min(ask(seed, Text("en")).right()) + 1 for name, ask in QUESTIONS.items()}
    return Work(seed, choices=right, **SIX, **more)


def graded(folder, capsys, status):
    assert main(["grade", str(folder)]) == status
    printed = capsys.readouterr()
    return {
        Path(row["file"]).stem: row for row in csv.DictReader(io.StringIO(printed.out))
    }, printed.err


def test_a_handed_in_file_holds_the_work_and_links_to_its_runs():
    work = perfect(5, names="Ana & João", explanations={"race": 'Two\nlines, "quoted" \\'})
    file = handed_in(work, Text("pt"), "http://localhost:8501")
    assert read_work(file) == work
    assert read_work(b"\xef\xbb\xbf" + file.replace(b"\n", b"\r\n")) == work
    for entry in tomllib.loads(file.decode())["in_words"].values():
        link, dropped = read_link(dict(parse_qsl(urlsplit(entry["run"]).query)))
        assert (link.settings.seed, dropped) == (5, [])


def test_grading_trusts_no_score_names_a_damaged_file_and_keeps_text_as_text(tmp_path, capsys):
    good = perfect(5, names="=HYPERLINK(1)", explanations={"own": '@a,\n"b"'})
    wrong = Work(5, "Bia", "x^2", choices={"broken": 1, "a": 1})
    files = {
        name: handed_in(work, Text("en"), "")
        for name, work in {"good": good, "wrong": wrong}.items()
    }
    files["wrong"] = b"score = 99\n" + files["wrong"]
    files |= {"cut": files["good"][:40], "picture": bytes(range(256))}
    for name, data in files.items():
        (tmp_path / f"{name}.txt").write_bytes(data)
    rows, complaints = graded(tmp_path, capsys, 1)
    assert rows["good"]["score"] == rows["good"]["out_of"] == str(len(QUESTIONS) + 1)
    assert (rows["good"]["names"], rows["good"]["explanation_own"]) == (
        "'=HYPERLINK(1)",
        '\'@a,\n"b"',
    )
    assert [rows["wrong"][name] for name in ("score", "a", "b", "minima")] == ["0", "0", "", "1"]
    assert "cut.txt" in complaints and "picture.txt" in complaints and rows["cut"]["problem"]


def test_grading_never_overwrites_a_file(tmp_path):
    (tmp_path / "marks.csv").write_text("mine")
    assert main(["grade", str(tmp_path), "--out", str(tmp_path / "marks.csv")]) == 2
    assert (tmp_path / "marks.csv").read_text() == "mine"


def missed(settings, seed):
    known = FUNCTIONS[settings.function]
    result = find_minima(
        known.func, known.bounds, vectorized=True, rng=seed, **minima_options(settings)
    )
    return int((~known.score(result.xl).found).sum())


@pytest.mark.parametrize(("name", "cure"), [("a", 1), ("b", 2), ("c", 0)])
def test_each_broken_pipeline_has_its_cure_on_every_pairs_seed(name, cure):
    scenario = scenarios()[f"broken-{name}"]
    cured = scenario.cures[cure].settings
    assert [seed for seed in range(PAIRS + 1) if missed(cured, seed)] == []
    for seed in (5, 6):
        assert missed(scenario.settings, seed)
        assert QUESTIONS[name](seed, Text("en")).right() == {cure}
