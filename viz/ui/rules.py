"""Beside the box in which a student rewrites a rule: ideas, and a trial against the original."""

from copy import replace

import streamlit as st

from mpbil.errors import InputError
from viz.rules import RULES, is_own, plain_latex
from viz.runs.rule_trials import SEEDS, PairedTrial, mean_of, pair, pairs, verdict
from viz.settings import Settings
from viz.stages import STAGES
from viz.text import Phrase, Text
from viz.ui.notices import as_plain_text
from viz.ui.progress import showing_progress
from viz.ui.visit import Visit


def about_rule(visit: Visit, key: str, settings: Settings) -> None:
    """Only a stage that keeps the rule in view can try it out."""
    if visit.page not in STAGES or key not in STAGES[visit.page].in_view(settings):
        return
    own = is_own(settings, key)
    label = visit.text("rules.compare" if own else "rules.ideas")
    box = st.popover(label, key=f"about_{key}", on_change="rerun")
    if box.open:
        with box, st.container(width=640):
            _ideas(visit, key, own)
            try:
                _formulas(settings, key, own, visit.text)
                if own:
                    _comparison(visit, key, settings)
            except InputError as error:
                st.error(as_plain_text(visit.text.error(error)))


def _ideas(visit: Visit, key: str, own: bool) -> None:
    operator, text = RULES[key], visit.text
    st.caption(text(f"knobs.{key}.help"))
    names = text.entries[f"rules.{operator.keyword}.ideas"]
    with st.container(horizontal=True):
        for name, idea in zip(names, operator.ideas, strict=True):
            st.button(name, on_click=visit.turn, kwargs={key: idea})
        if own:
            st.button(text("rules.restore"), on_click=visit.turn, kwargs={key: None})


def _formulas(settings: Settings, key: str, own: bool, text: Text) -> None:
    st.markdown(f"{text('rules.original')}: ${plain_latex(replace(settings, **{key: None}), key)}$")
    if own:
        st.markdown(f"{text('rules.yours')}: ${plain_latex(settings, key)}$")


def _comparison(visit: Visit, key: str, settings: Settings) -> None:
    """This run at once; the other seeds follow, unless the visitor stops them."""
    text, scene = visit.text, STAGES[visit.page].scene_name(settings)
    table, words = st.empty(), st.empty()
    columns = _columns([pair(scene, key, settings)], text("rules.this_run"), text)
    table.markdown(_table(columns))
    with showing_progress(words, text, lambda: st.session_state.update({f"about_{key}": False})):
        done = pairs(scene, key, settings)
    columns += _columns(done, text("rules.mean", count=SEEDS), text)[1:]
    table.markdown(_table(columns))
    found = verdict(done)
    figure = Phrase(f"facts.{next(iter(done[0].original))}")
    outcome = "luck" if found.chance >= 0.05 else "better" if found.wins > found.losses else "worse"
    sentences = ["count", *["broken"] * bool(found.broken), *[outcome] * (found.ties < SEEDS)]
    facts = {**vars(found), "figure": figure, "count": SEEDS}
    words.markdown(" ".join(text(f"rules.verdict.{name}", **facts) for name in sentences))


def _columns(done: list[PairedTrial], title: str, text: Text) -> list[list[str]]:
    figures = list(done[0].original)
    columns = [["", *(text(f"facts.{figure}") for figure in figures)]]
    for who, runs in (
        ("original", [each.original for each in done]),
        ("yours", [each.own for each in done]),
    ):
        means = [mean_of([*runs], figure) for figure in figures]
        cells = ["–" if mean is None else text.format_field(_tidy(mean), "") for mean in means]
        columns.append([f"{title}: {text(f'rules.{who}').lower()}", *cells])
    return columns


def _tidy(mean: float) -> float:
    return round(mean) if abs(mean) >= 1000 else mean


def _table(columns: list[list[str]]) -> str:
    header, *rows = zip(*columns, strict=True)
    ruler = ("---", *["--:"] * (len(columns) - 1))
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ruler, *rows))
