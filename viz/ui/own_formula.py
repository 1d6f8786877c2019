"""What is typed as mathematics: shown back as it was read, solved, and handed to the stages."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from mpbil.continuous import FUNCTIONS
from mpbil.core import Result
from mpbil.errors import InputError, check_whole
from mpbil.inputs import (
    bit_strings,
    parse_bit_formula,
    parse_bounds,
    parse_equations,
    parse_formula,
)
from mpbil.inputs.formula.function import Parsed
from viz.gallery.cards import EXAMPLE
from viz.limits import MAX_BITS
from viz.runs.gallery import OwnSystem, puzzle_run, root_run
from viz.runs.minima_search import minima_run
from viz.settings import Settings
from viz.ui.controls import knob
from viz.ui.gallery import open_exhibit
from viz.ui.hand_over import as_squares, stage_buttons
from viz.ui.notices import as_plain_text
from viz.ui.progress import show_stopped, showing_progress
from viz.ui.visit import Visit

# For each kind, its knobs with their widths, the text first.
KINDS: Mapping[str, Mapping[str, Any]] = {
    "formula": {"formula": "stretch", "bounds": 240, "goal": 150},
    "equations": {"equations": "stretch", "equation_bounds": 240},
    "fitness": {"fitness": "stretch", "fitness_bits": 150},
}
_EXAMPLES: Mapping[str, Mapping[str, Any]] = {
    "formula": {"formula": FUNCTIONS["himmelblau"].formula, "bounds": "-6 6"},
    "equations": {"equations": EXAMPLE.equations, "equation_bounds": EXAMPLE.bounds},
    "fitness": {
        "fitness": "(x1 or x2) + (not x2 or x3) + (x3 xor x4) + (x4 or not x5) + (x5 xor x6) "
        "+ (not x1 or not x6) + (x7 xor x8) + (x8 or not x3)",
        "fitness_bits": 0,
    },
}
_MOST_ROWS = 10_000


def show(visit: Visit) -> None:
    text, kind = visit.text, visit.settings.bring
    with st.container(horizontal=True):
        for key, width in KINDS[kind].items():
            knob(visit, key, visit.settings, width=width)
    if not getattr(visit.settings, kind).strip():
        st.markdown(text(f"your_problem.{kind}_hint"))
        st.button(text("your_problem.example"), on_click=partial(visit.turn, **_EXAMPLES[kind]))
        return
    try:
        {"formula": _formula, "equations": _equations, "fitness": _fitness}[kind](visit)
    except InputError as error:
        st.error(as_plain_text(text.error(error)))


def _formula(visit: Visit) -> None:
    text, settings = visit.text, visit.settings
    formula = parse_formula(settings.formula)
    parse_bounds(settings.bounds, formula.dims)
    _show_back(visit, formula, f"f({', '.join(formula.latex_variables)}) = {formula.latex}")
    own = {key: getattr(settings, key) for key in KINDS["formula"]}
    with _step_through(visit):
        stage_buttons(visit, Settings(function="own", **own))
    wanted = Settings(function="own", method="adaptive", seed=settings.seed, **own)
    if result := _solved(visit, lambda: minima_run(wanted).result):
        facts = {"count": len(result.xl), "local": len(result.xl_local), "evaluations": result.nfev}
        found = text(f"your_problem.found.{settings.goal}", **facts)
        table = dict(zip(formula.variables, result.xl.T, strict=True)) | {"f(…)": result.funl}
        _answers(visit, result, found, text(f"stops.{result.stop}"), table)


def _equations(visit: Visit) -> None:
    text, settings = visit.text, visit.settings
    system = OwnSystem(settings.equations, settings.equation_bounds)
    equations = parse_equations(system.equations)
    parse_bounds(system.bounds, equations.dims)
    _show_back(visit, equations, equations.latex)
    with _step_through(visit):
        watch = text("your_problem.root_search")
        st.button(watch, on_click=open_exhibit, args=(visit, "own"), type="primary")
        stage_buttons(visit, as_squares(system), borrowed=True)
    if result := _solved(visit, lambda: root_run(system, settings.seed).result):
        separate = int((~result.on_curve).sum())
        found = text("your_problem.found.roots", count=separate, evaluations=result.nfev)
        table: dict[str, Any] = dict(zip(equations.variables, result.xl.T, strict=True))
        if result.on_curve.any():
            table[text("your_problem.on_curve")] = result.on_curve
        _answers(visit, result, found, text(f"your_problem.ended.{result.stop}"), table)


def _fitness(visit: Visit) -> None:
    text, settings = visit.text, visit.settings
    fitness = parse_bit_formula(settings.fitness, settings.fitness_bits or None)
    n_bits = check_whole("fitness_bits", fitness.n_bits, 2, MAX_BITS)
    _show_back(visit, fitness, f"f = {fitness.latex}")
    with _step_through(visit):
        stage_buttons(visit, Settings(layout="fitness", fitness=settings.fitness, n_bits=n_bits))
    if result := _solved(visit, lambda: puzzle_run(fitness, settings.seed)[0]):
        found = text("your_problem.found.bits", count=len(result.xl), evaluations=result.nfev)
        ending = "settled" if result.success else result.stop
        ended = text.table("your_problem.ended")
        names = f"{fitness.variables[0]}…{fitness.variables[-1]}"
        table = {names: bit_strings(result.xl), "f(…)": result.funl}
        _answers(visit, result, found, ended.get(ending, ended["maxfev"]), table)


def _show_back(visit: Visit, typed: Parsed, latex: str) -> None:
    st.latex(latex)
    if typed.has_plain_log:
        st.caption(visit.text("your_problem.plain_log"))


def _step_through(visit: Visit) -> Any:
    row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    row.markdown(visit.text("your_problem.step_through"), width="content")
    return row


def _solved[Found: Result](visit: Visit, solve: Callable[[], Found]) -> Found | None:
    keys = "seed", *KINDS[visit.settings.bring]
    wanted = Settings(**{key: getattr(visit.settings, key) for key in keys})
    if visit.stopped == wanted:
        show_stopped(visit, st.empty(), "your_problem.stopped")
        return None
    with showing_progress(st.empty(), visit.text, partial(setattr, visit, "stopped", wanted)):
        return solve()


def _answers(visit: Visit, result: Result, found: str, ending: str, table: dict[str, Any]) -> None:
    """The cells stay numbers, so that the table's download is one that programs can read."""
    if result.success:
        st.success(f"{found} {ending}")
    else:
        st.warning(f"{ending} {visit.text('your_problem.no_success', evaluations=result.nfev)}")
    if len(result.xl) and result.stop != "flat":
        if len(result.hits):
            table[visit.text("your_problem.arrivals")] = result.hits
        decimals = [name for name in table if np.asarray(table[name][:1]).dtype.kind == "f"]
        st.dataframe(
            {name: column[:_MOST_ROWS] for name, column in table.items()},
            height=min(260, 38 + 35 * len(result.xl)),
            hide_index=True,
            column_config={name: st.column_config.NumberColumn(format="%.8g") for name in decimals},
        )
