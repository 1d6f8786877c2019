import pytest

from mpbil import InputError
from mpbil.cli import main
from viz.lessons import OWN_FOLDER, lesson, lesson_title, own_lessons, read_lesson
from viz.lessons.writing import Draft, written_scenario
from viz.links import read_link
from viz.settings import Settings
from viz.text import Text

SLOW = '[[scenario]]\nid = "slow"\npage = "pbil"\ntitle = "Slow"\nnote = "Patience."\n'
ASKING = SLOW + '[scenario.question]\nask = "Well?"\n'
YES_NO = 'options = [{ label = "No", up_to = 0 }, { label = "Yes" }]\n'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(OWN_FOLDER, str(tmp_path))
    return tmp_path


def test_a_folder_adds_lessons_and_a_broken_file_costs_only_itself(folder):
    written = f'title = "Week 3"\n{SLOW}step = 4\nsettings = {{ pbil_learning_rate = 0.02 }}'
    (folder / "week3.toml").write_text(written, encoding="utf-8-sig", newline="\r\n")
    (folder / "week4.toml").write_text(SLOW.replace("slow", "pbil-hasty"))
    (name,) = own_lessons().titles
    assert [scenario.id for scenario in lesson(name)] == ["slow"]
    assert lesson_title(name, Text("pt")) == "Week 3"
    link, dropped = read_link({"scenario": "slow"})
    assert (link.settings.pbil_learning_rate, link.step, dropped) == (0.02, 4, [])
    assert [error.facts["file"] for error in own_lessons().mistakes] == ["week4.toml"]


@pytest.mark.parametrize(
    ("written", "entry", "cure"),
    [
        (SLOW + "settings = { pbil_learning_rate = 20 }", "pbil_learning_rate", "from 0 to 1"),
        (SLOW + "settings = { pbil_lerning_rate = 0.2 }", "settings", "pbil_learning_rate"),
        (SLOW + 'settings = { preset = "fast" }', "preset", "repaired"),
        (SLOW + 'knobs = "seed"', "slow → knobs", "list"),
        (SLOW + "claims = { found = 3 }", "claims → found", "[1, 3]"),
        (SLOW.replace('"pbil"', '"pbill"'), "slow → page", "pbil"),
        (SLOW.replace("note", "notes"), "notes", "note"),
        (SLOW.replace('title = "Slow"\n', ""), "slow → title", "missing"),
        (SLOW.replace('"Slow"', "Slow"), "4:9", "quotes"),
        (SLOW.replace("[[scenario]]", "[scenario]"), "scenario", "[[scenario]]"),
        (ASKING + YES_NO + "right = 3", "question → right", "1 to 2"),
        (ASKING + 'fact = "found"\noptions = ["No", "Yes"]', "options 1", "table"),
    ],
)
def test_a_mistake_gets_its_file_entry_and_cure(tmp_path, written, entry, cure):
    (tmp_path / "mine.toml").write_text(written)
    with pytest.raises(InputError) as raised:
        read_lesson(tmp_path / "mine.toml")
    assert entry in raised.value.facts["entry"]
    assert "mine.toml" in str(raised.value) and cure in str(raised.value.facts["cure"])
    assert Text("pt").error(raised.value) != str(raised.value)


def test_the_command_names_a_fact_that_the_run_lacks_before_it_serves(folder, capsys):
    (folder / "mine.toml").write_text(ASKING + YES_NO + 'fact = "fonud"')
    assert main(["app", "--lessons", str(folder)]) == 2
    complaint = capsys.readouterr().err
    assert "mine.toml" in complaint and "fonud" in complaint and "evaluations" in complaint


def test_saved_screens_read_back_as_they_were_typed_one_after_another(tmp_path):
    settings = Settings(seed=3, function="own", formula='x^2 "', improvisations=40)
    typed = Draft('[scenario] "Ação"', "a\nb \\", ["k"], "Which?", ["{a}", "b"], 2, "As {so}.")
    written = [written_scenario("kmeans", settings, 5, each) for each in (typed, Draft("Other"))]
    (tmp_path / "week.toml").write_text("\n".join(written), encoding="utf-8")
    _, (first, second) = read_lesson(tmp_path / "week.toml")
    assert (first.settings, first.step, first.knobs) == (settings, 5, ("k",))
    assert (first.title["en"], first.note["en"]) == (typed.title, typed.note)
    assert first.question.right({}) == 1
    assert Text("en").fill(first.question.reveal["en"], {}) == typed.reveal
    assert second.question is None
