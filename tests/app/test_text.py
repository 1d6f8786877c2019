import ast
from pathlib import Path

import pytest

from mpbil.continuous.results import MESSAGES
from mpbil.errors import InputError, check_whole
from viz.lessons import scenarios
from viz.player.typeset import placeholders
from viz.settings import KNOBS
from viz.text import Phrase, Text, catalogue

ROOT = Path(__file__).parents[2]


def shape(entry):
    """The placeholders of a text, or of each text in a list."""
    if isinstance(entry, list):
        return [shape(part) for part in entry]
    return placeholders(entry)


def raised_errors():
    for file in [*ROOT.glob("mpbil/**/*.py"), *ROOT.glob("viz/**/*.py")]:
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            is_error = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "InputError"
            if is_error and not any(keyword.arg is None for keyword in node.keywords):
                yield node.args[0].value, node.args[1].value


def test_both_languages_have_the_same_keys_and_placeholders():
    english = {key: shape(entry) for key, entry in catalogue("en").items()}
    english |= {f"errors.{code}": shape(template) for code, template in raised_errors()}
    assert {key: shape(entry) for key, entry in catalogue("pt").items()} == english


def test_an_error_code_has_one_english_wording():
    wordings = set(raised_errors())
    assert len(wordings) == len(dict(wordings))


def test_every_knob_option_and_stop_has_its_words():
    wanted = {f"knobs.{key}.label" for key in KNOBS} | {f"stops.{stop}" for stop in MESSAGES}
    wanted |= {f"knobs.{key}.options.{o}" for key, knob in KNOBS.items() for o in knob.options}
    assert wanted - set(catalogue("en")) == set()


def test_the_lessons_are_written_in_both_languages():
    for scenario in scenarios().values():
        question = scenario.question
        for words in [scenario.note, *([question.ask, question.reveal] if question else [])]:
            assert words == {"en": ""} or shape(words["en"]) == shape(words["pt"]), scenario.id


@pytest.mark.parametrize(
    ("value", "spec", "english", "portuguese"),
    [
        (-0.595, "", "−0.595", "−0,595"),
        (1234567, "", "1,234,567", "1.234.567"),
        (2005, "", "2005", "2005"),
        ((1.5, -2.0), ".1f", "(1.5, −2.0)", "(1,5; −2,0)"),
        (1, "~bit|bits", "bit", "bit"),
        (2, "~bit|bits", "bits", "bits"),
        (Phrase("counters.of", {"part": 1, "whole": 4}), "", "1 of 4", "1 de 4"),
    ],
)
def test_numbers_are_written_as_each_language_writes_them(value, spec, english, portuguese):
    assert Text("en").format_field(value, spec) == english
    assert Text("pt").format_field(value, spec) == portuguese


def test_an_error_is_translated_and_names_the_knob():
    with pytest.raises(InputError) as raised:
        check_whole("n_targets", 0, 1, 200)
    said = [Text(lang).error(raised.value) for lang in ("en", "pt")]
    assert said[0] != said[1]
    for lang, message in zip(("en", "pt"), said, strict=True):
        assert Text(lang)("knobs.n_targets.label") in message and "200" in message
