import json
from math import pi
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mpbil import InputError
from mpbil.inputs import Limits, Problem, dump_problem, load_problem, parse_bounds

# People keep these files, so this one must open for ever. Never regenerate it.
VERSION_1 = (Path(__file__).parent / "data" / "problem-v1.json").read_text().encode()


def changed(**parts):
    return json.dumps(json.loads(VERSION_1) | parts).encode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_opens_whole(encoding):
    problem = load_problem(VERSION_1.decode().encode(encoding))
    assert problem.formula.variables == ("a", "b")
    assert problem.formula([pi / 2, 3]) == -2
    assert parse_bounds(problem.bounds, 2) == ((-pi, pi), (0, 1))
    assert problem.maximise is True
    assert problem.targets.bits.tolist() == [[0, 0, 1, 1], [1, 1, 0, 0]]
    assert problem.points.tolist() == [[0.1, -2.5], [3, 1e-300]]
    assert problem.settings == {"seed": "7", "preset": "paper"}


def test_saving_again_gives_the_same_file():
    assert dump_problem(load_problem(VERSION_1)) == VERSION_1


def test_every_part_is_optional():
    assert vars(load_problem(dump_problem(Problem()))) == vars(Problem())


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "not a saved problem"),
        (VERSION_1[:-20], "cut short"),
        (b"[" * 100_000, "not a saved problem"),
        (changed(format="other"), "not a saved problem"),
        (changed(version=3, extra=1), "Update mpbil"),
        (changed(version="1"), "“version”"),
        (changed(formla="x"), "“formla”"),
        (changed(formula="x +"), "missing"),
        (changed(bounds="1 0"), "lower limit first"),
        (changed(maximise="no"), "“maximise”"),
        (changed(targets=["01", "011"]), "“targets”"),
        (changed(targets=[11]), "“targets”"),
        (changed(points=[[1, 2], [3]]), "“points”"),
        (changed(points=[[float("nan")]]), "“points”"),
        (changed(points=[[10**400]]), "“points”"),
        (changed(settings={"seed": 7}), "“settings”"),
        (changed(settings={"seed": "7" * 2001}), "“settings”"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_is_named(data, words):
    with pytest.raises(InputError, match=words):
        load_problem(data)


@pytest.mark.parametrize(
    "field", ["max_bytes", "max_targets", "max_bits", "max_points", "max_dims"]
)
def test_limits_hold_for_saved_problems(field):
    with pytest.raises(InputError, match="limit"):
        load_problem(VERSION_1, limits=Limits(**{field: 1}))


def test_what_could_not_be_opened_is_not_saved():
    with pytest.raises(InputError, match="points"):
        dump_problem(Problem(points=np.array([[np.inf]])))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("01x -", max_size=4),
    lambda parts: st.lists(parts, max_size=3) | st.dictionaries(st.text(max_size=2), parts),
    max_leaves=6,
)
EDITED = st.builds(
    lambda key, part: changed(**{key: part}), st.sampled_from(list(json.loads(VERSION_1))), JSON
)
SPLICED = st.builds(
    lambda place, patch: VERSION_1[:place] + patch + VERSION_1[place + 1 :],
    st.integers(0, len(VERSION_1)),
    st.binary(max_size=2),
)


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(EDITED | SPLICED)
def test_any_file_gives_a_problem_or_an_input_error(data):
    try:
        problem = load_problem(data)
    except InputError:
        return
    saved = dump_problem(problem)
    assert dump_problem(load_problem(saved)) == saved
