"""The manual's examples run, its links lead somewhere, and it names every setting."""

import dataclasses
import doctest
import pkgutil
import re
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from mpbil import FUNCTIONS, binary, continuous
from mpbil.binary._support.objective import STOPS
from mpbil.continuous.results import MESSAGES
from viz.lessons import read_lesson
from viz.links import read_link
from viz.stages import STAGES
from viz.walkthrough import active_scenario

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
by_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def words(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", words(page), re.DOTALL)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "python") and page.stem != "player"],
    ids=lambda page: page.name,
)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for code in blocks(page, "python"):
        if code.startswith(">>>"):
            example = doctest.DocTestParser().get_doctest(code, names, page.name, None, 0)
            assert not doctest.DocTestRunner().run(example, clear_globs=False).failed
            names = example.globs
        elif "tcp://" not in code:
            exec(code, names)
    assert names


def test_every_dotted_name_in_the_docs_can_be_imported():
    named = set(re.findall(r"\bmpbil(?:\.[A-Za-z_]\w*)+", "".join(map(words, PAGES))))
    assert len(named) > 15
    for name in named:
        pkgutil.resolve_name(name)


def test_each_lit_line_of_the_taught_engine_is_in_the_architecture():
    sources = [
        file for part in ("binary", "continuous") for file in ROOT.glob(f"mpbil/{part}/*.py")
    ]
    lines = set(re.findall(r"# line: (\w+)", "".join(map(words, sources))))
    assert len(lines) > 30
    assert not [line for line in lines if f"`{line}`" not in words("docs/architecture.md")]


@by_page
def test_links_between_pages_have_their_file_and_heading(page):
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", words(page))
    for file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", words(target))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
    assert links


def test_links_to_the_app_open_whole():
    links = re.findall(r"localhost:8501/(\w+)\?([^)\s]+)", "".join(map(words, PAGES)))
    assert {page for page, _ in links} == set(STAGES)
    for page, query in links:
        link, dropped = read_link(dict(parse_qsl(query)))
        assert dropped == []
        assert active_scenario(page, link) or not link.lecture


@pytest.mark.parametrize(
    ("pages", "classes", "others"),
    [
        (
            ("binary", "bit-search"),
            (binary.MultiPbilSettings, binary.BitSearchSettings, binary.GaSettings),
            STOPS,
        ),
        (
            ("continuous", "minima", "clustering"),
            continuous.MINIMA_PRESETS.values(),
            MESSAGES | FUNCTIONS,
        ),
    ],
)
def test_every_setting_and_stop_is_described(pages, classes, others):
    names = {field.name for settings in classes for field in dataclasses.fields(settings)}
    manual = "".join(words(f"docs/{page}.md") for page in pages)
    assert not [name for name in names | set(others) if f"`{name}`" not in manual]


def test_the_teachers_example_scenario_works(tmp_path):
    (tmp_path / "mine.toml").write_text(blocks("docs/teaching.md", "toml")[0], encoding="utf-8")
    _, (scenario,) = read_lesson(tmp_path / "mine.toml")
    facts = STAGES[scenario.page].scene(scenario.settings).facts
    assert scenario.holds(facts) and scenario.question.right(facts) == 0
