import ast
import html
import json
from pathlib import Path

import numpy as np
import pytest

import mpbil
from viz.stages import CHAINS

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


def wells(x):
    return (x[0] ** 2 - 1) ** 2 + float(x[1]) ** 2  # It takes one point only.


def two_ends(strings):
    return np.abs(strings.sum(axis=1) - 4.5) / 3 - 7


@pytest.mark.parametrize("file", NOTEBOOKS, ids=lambda file: file.stem)
def test_a_notebook_runs_and_shows_the_player(file):
    names, shown = {}, []
    for cell in json.loads(file.read_text(encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            code = ast.parse("".join(cell["source"]))
            last = code.body.pop() if isinstance(code.body[-1], ast.Expr) else None
            exec(compile(code, file.name, "exec"), names)
            value = eval(ast.unparse(last), names) if last else None
            shown.append(
                html.unescape(value._repr_html_()) if hasattr(value, "_repr_html_") else ""
            )
    assert len(NOTEBOOKS) == 3
    assert any('data-testid="player"' in markup for markup in shown)


@pytest.mark.parametrize("stage", CHAINS["lecture1"] + CHAINS["lecture2"])
def test_every_stage_plays_on_a_students_own_function(stage, tmp_path):
    calls = []
    if stage in CHAINS["lecture1"]:
        own = {"fitness": lambda x: calls.append(1) or two_ends(x), "n_bits": 9}
        own |= {"ga_generations": 10} if stage == "sharing_ga" else {}
    else:
        own = {"func": lambda x: calls.append(1) or wells(x), "bounds": [(-2, 2), (-1e-3, 1)]}
        own |= {"memory_size": 40, "improvisations": 60}
    mpbil.play(stage, seed=1, lang="pt", **own).save(tmp_path / "page.html")
    assert calls
    assert 'data-testid="player"' in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_play_shows_the_run_of_the_same_call_and_follows_a_changed_function():
    box, shift = [(-2, 2), (-1, 1)], [0]

    def func(x):
        return wells(x) + shift[0]

    result = mpbil.find_minima(func, box, preset="paper", rng=3)
    assert mpbil.play("pipeline", func=func, bounds=box, seed=3).facts["evaluations"] == result.nfev
    shift[0] = 5
    assert mpbil.play("pipeline", func=func, bounds=box, seed=3).facts["value"] == pytest.approx(5)


def test_a_students_operator_is_the_one_that_runs():
    frozen = mpbil.play("pbil", update=lambda p, winner, alpha: p, pbil_generations=80)
    assert frozen.facts["found"] == 0 < mpbil.play("pbil", pbil_generations=80).facts["found"]


@pytest.mark.parametrize(
    ("stage", "keywords", "named"),
    [
        ("pbill", {}, "pbil"),
        ("pbil", {"sead": 1}, "seed"),
        ("pbil", {"seed": -1}, "seed"),
        ("pbil", {"fitness": two_ends}, "n_bits"),
        ("pbil", {"func": wells, "bounds": [(0, 1)] * 2}, "pipeline"),
        ("pipeline", {"func": wells}, "bounds"),
        ("pbil", {"update": lambda p, winner, alpha: p + 1}, "update"),
    ],
)
def test_a_mistake_is_named(stage, keywords, named):
    with pytest.raises(mpbil.InputError, match=named):
        mpbil.play(stage, **keywords)
