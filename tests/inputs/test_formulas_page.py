"""The examples and tables of docs/formulas.md are true."""

import ast
import doctest
import re
from pathlib import Path

import pytest

from mpbil import InputError
from mpbil.inputs import parse_bounds
from mpbil.inputs.formula import parse_bit_formula, parse_formula, parse_rule
from mpbil.inputs.formula.vocabulary import FUNCTIONS

PAGE = (Path(__file__).parents[2] / "docs" / "formulas.md").read_text(encoding="utf-8")


def table(first_heading):
    """The pieces of code in each row."""
    rows = PAGE.split(f"\n| {first_heading} |")[1].split("\n\n")[0].splitlines()[2:]
    return [re.findall("`(.*?)`", row) for row in rows]


def test_the_python_example():
    example = doctest.DocTestParser().get_doctest(PAGE, {}, "formulas.md", None, 0)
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


def test_the_formulas_over_bits():
    values = [[parse_bit_formula(text, 3)([1, 1, 0]) for text in row] for row in table("Problem")]
    assert values == [[3], [7], [2, 2], [0], [2]]


@pytest.mark.parametrize("row", table("Variable"), ids=lambda row: row[0])
def test_the_spellings_in_rules(row):
    assert {parse_rule(spelling, row[:1]).used for spelling in row} == {(row[0],)}
