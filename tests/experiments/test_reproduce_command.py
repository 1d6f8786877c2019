import csv
import re
import shlex
from pathlib import Path

import pytest
from PIL import Image

from mpbil.cli import main
from mpbil.experiments import METHODS, read_rows, subsets
from mpbil.experiments.trials import MINIMA_METHODS
from viz.results import say
from viz.results.latex import as_latex
from viz.results.table import Tabular, as_html, given
from viz.text import Text

PAGE = (Path(__file__).parents[2] / "docs" / "results.md").read_text(encoding="utf-8")


def reproduce(words, out):
    try:
        return main(["reproduce", "--workers", "1", "--out", str(out), *shlex.split(words)])
    except SystemExit as exit:
        return exit.code


def read(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def planned(monkeypatch, tmp_path):
    """The trials that some words ask for, without running them."""

    def plan(words):
        asked = []

        def note(trials, *_, **__):
            asked.extend(trials)
            raise KeyboardInterrupt

        monkeypatch.setattr("mpbil.commands.reproduce.run_experiment", note)
        assert reproduce(words, tmp_path) == 130
        return asked

    return plan


def test_a_part_of_the_grid_gives_csv_latex_and_figures(tmp_path, capsys):
    words = "--methods adaptive --bits 100 --targets 10 --distances 5 --runs 2 --lang pt"
    assert reproduce(words, tmp_path) == 0
    out, err = capsys.readouterr()
    assert "2 of 2 runs" in err and "left" in err and "Publicado" in out
    runs, (summary,) = read(tmp_path / "runs.csv"), read(tmp_path / "summary.csv")
    assert [int(run["nfev"]) for run in runs] == [row.nfev for row in read_rows(tmp_path / "rows")]
    assert float(summary["nfev"]) == sum(int(run["nfev"]) for run in runs) / 2
    assert summary["published_nfev"] == "32700000" and runs[1]["link"].startswith("evolution?")
    table = (tmp_path / "tables" / "success_adaptive_100.tex").read_text(encoding="utf-8")
    assert "10 & 5 & 100 & 32.700.000 & 100 & 83,2--100 &" in table
    inputs = re.findall(r"\\input\{(.*)\}", (tmp_path / "tables.tex").read_text())
    assert {tmp_path / f"{name}.tex" for name in inputs} == set((tmp_path / "tables").iterdir())
    pictures = list((tmp_path / "figures").glob("*.png"))
    assert len(pictures) == 3 and all(Image.open(path).width > 1000 for path in pictures)
    assert all(path.with_suffix(".pdf").read_bytes().startswith(b"%PDF") for path in pictures)


def test_it_resumes_refuses_other_settings_and_starts_afresh(tmp_path, capsys):
    words = "--methods minima_paper --functions branin --runs 2"
    saved = tmp_path / "rows" / "minima_paper.jsonl"
    assert reproduce(words, tmp_path) == 0
    before = saved.read_bytes()
    assert reproduce(words, tmp_path) == 0
    capsys.readouterr()
    assert reproduce(f"{words} --set k=3", tmp_path) == 2
    assert re.fullmatch(r"mpbil: .* other settings.*--fresh\)\.\n", capsys.readouterr().err)
    assert saved.read_bytes() == before
    assert reproduce(f"{words} --set k=3 --fresh", tmp_path) == 0
    assert [run["options"] for run in read(tmp_path / "runs.csv")] == ['{"k": 3}'] * 2


def test_a_second_run_reports_the_whole_folder_and_deletes_only_its_own_stale_files(tmp_path):
    paper = "--methods minima_paper --runs 1 --functions"
    assert reproduce("--methods minima_adaptive --runs 1 --functions branin", tmp_path) == 0
    assert reproduce(f"{paper} cross_in_tray --set k=3", tmp_path) == 0
    table = (tmp_path / "tables" / "paper_cross_in_tray.tex").read_text(encoding="utf-8")
    assert "k=3)" in table and table.count("missed") == 1
    methods = {run["method"] for run in read(tmp_path / "runs.csv")}
    assert methods == set(MINIMA_METHODS) and len(list(tmp_path.glob("figures/*"))) == 4
    copied, edited = tmp_path / "figures/paper_mine.png", tmp_path / "figures/paper_surfaces.pdf"
    copied.write_bytes((tmp_path / "figures/paper_surfaces.png").read_bytes())
    edited.write_bytes(edited.read_bytes() + b"% with my notes")
    assert reproduce(f"{paper} branin --fresh", tmp_path) == 0
    assert set(tmp_path.glob("figures/*")) == {copied, edited}
    assert [path.name for path in tmp_path.glob("tables/*")] == ["paper_rates.tex"]


def test_what_each_choice_runs(planned):
    assert planned("") == subsets.quick() and {t.method for t in planned("")} == set(METHODS)
    assert {t.seed for t in planned("--runs 2 --seed 7")} == {7, 8}
    assert {t.unseeded for t in planned("--runs 1")} == {t.unseeded for t in planned("")}
    assert len(planned("--subset full --methods adaptive --runs 50")) == 9000
    assert len(planned("--bits 500 --targets 10 10")) == 6 * 6 * 3
    assert {t.method for t in planned("--functions shubert")} == set(MINIMA_METHODS)


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("--runs 0", "runs"),
        ("--seed -1", "seed"),
        ("--bits 10", "min_distance"),
        ("--methods annealing", "--methods"),
        ("--methods adaptive --set sigma=0.3", "sigma"),
        ("--methods repaired --set creation_factor", "creation_factor"),
        ("--methods adaptive --functions branin", "--functions"),
        ("--subset quick --bits 100", "--bits"),
        ("--subset shipped --runs 2", "--runs"),
        ("--budget 0.5", "--budget"),
        ("--workers 0", "workers"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(words, named, tmp_path, capsys):
    assert reproduce(words, tmp_path / "out") == 2
    error = capsys.readouterr().err
    assert named in error and error.count("\n") == 1 and not (tmp_path / "out").exists()


def test_text_stays_text_in_latex_and_html():
    title, text = say("remarked", title=r"50% \input{x}", remark="a_b <i>"), Text("en")
    entry = given("seed", say("remarked", title="[1] $&", remark="#~^"))
    latex, html = (write(Tabular("", title, [[entry]]), text) for write in (as_latex, as_html))
    assert r"50\% \textbackslash{}input\{x\} (a\_b $<$i$>$)" in latex
    assert r"{[}1] \$\& (\#\textasciitilde{}" in latex
    assert "<i>" not in html and "&lt;i&gt;" in html


def test_the_commands_in_the_docs_are_accepted(planned, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = re.findall(r"(?m)^mpbil reproduce([^#\n]*)", PAGE)
    assert len(commands) >= 5
    for words in commands:
        assert "--dask" in words or planned(words)


def test_the_python_example_in_the_docs_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    exec(re.findall(r"```python\n(.*?)```", PAGE, re.S)[0], {})
    assert "p_value" in capsys.readouterr().out
