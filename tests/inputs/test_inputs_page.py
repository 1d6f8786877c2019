"""The examples and tables of docs/inputs.md are true."""

import ast
import doctest
import re
from pathlib import Path

import pytest

from mpbil import InputError
from mpbil.inputs import Limits, load_problem, parse_bounds, parse_formula
from mpbil.inputs.formula.vocabulary import FUNCTIONS

PAGE = (Path(__file__).parents[2] / "docs" / "inputs.md").read_text(encoding="utf-8")


def table(first_heading):
    """The pieces of code in each row."""
    rows = PAGE.split(f"\n| {first_heading} |")[1].split("\n\n")[0].splitlines()[2:]
    return [re.findall("`(.*?)`", row) for row in rows]


def test_the_python_example():
    example = doctest.DocTestParser().get_doctest(PAGE, {}, "inputs.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed


def test_every_function_is_listed():
    assert set(FUNCTIONS) <= set(" ".join(code for row in table("Kind") for code in row).split())


@pytest.mark.parametrize(("typed", "read"), table("Typed"))
def test_readings(typed, read):
    formula = parse_formula(typed)
    point = [0.3, 0.8][: formula.dims]
    assert formula(point) == pytest.approx(parse_formula(read)(point))


@pytest.mark.parametrize("row", table("Refused"), ids=lambda row: row[0])
def test_refusals_and_their_cures(row):
    with pytest.raises(InputError):
        parse_formula(row[0])
    assert all(parse_formula(cure).dims for cure in row[1:])


@pytest.mark.parametrize(("typed", "box"), table("Bounds"))
def test_bounds(typed, box):
    assert parse_bounds(typed, 2) == ast.literal_eval(box)


def test_the_saved_problem_opens():
    saved = PAGE.split("```json")[1].split("```")[0]
    assert load_problem(saved.encode()).settings == {"seed": "7"}


def test_the_limits_are_the_defaults():
    for field, default in vars(Limits()).items():
        assert f"| `{field}` | {default:,} |" in PAGE
