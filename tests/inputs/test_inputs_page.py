"""The examples and tables of docs/inputs.md are true."""

import doctest
from pathlib import Path

from mpbil.inputs import Limits, load_problem
from mpbil.inputs.files.grid import Choices

PAGE = (Path(__file__).parents[2] / "docs" / "inputs.md").read_text(encoding="utf-8")


def test_the_python_example():
    example = doctest.DocTestParser().get_doctest(PAGE, {}, "inputs.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed


def test_every_choice_is_listed():
    assert all(f"\n| `{name}` |" in PAGE for name in Choices.__annotations__)


def test_the_saved_problem_opens():
    saved = PAGE.split("```json")[1].split("```")[0]
    assert load_problem(saved.encode()).settings == {"seed": "7"}


def test_the_limits_are_the_defaults():
    for field, default in vars(Limits()).items():
        assert f"| `{field}` | {default:,} |" in PAGE
