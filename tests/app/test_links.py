import re
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mpbil.settings import Whole
from viz.knob import Typed
from viz.links import LONGEST_VALUE, Link, long_values, read_link, with_found, write_link
from viz.settings import KNOBS, Settings

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def values_of(knob):
    if knob.options:
        return st.sampled_from(knob.options)
    allowed = knob.allowed
    if isinstance(allowed, Typed):
        texts = st.from_regex(allowed.pattern, fullmatch=True)
        return texts.filter(lambda text: 0 < len(text) < min(30, allowed.high))
    return (st.integers if isinstance(allowed, Whole) else st.floats)(allowed.low, allowed.high)


any_settings = st.lists(st.sampled_from(list(KNOBS)), max_size=8).flatmap(
    lambda keys: st.builds(Settings, **{key: values_of(KNOBS[key]) for key in keys})
)


@seeded
@given(any_settings, st.none() | any_settings, st.sampled_from(["en", "pt"]))
def test_any_screen_survives_its_link(chosen, pin, lang):
    link = Link(chosen, lang, pin=pin)
    assert read_link(dict(parse_qsl(urlencode(write_link(link))))) == (link, [])


odd_values = st.text(max_size=12) | st.sampled_from(
    ["nan", "inf", "-1", "1e999", "9" * 5000, "1.5"]
)
keys = st.sampled_from([*KNOBS, "v", "step", "lang", "pin", "scenario", "needs_file"]) | st.text()


@seeded
@given(st.dictionaries(keys, odd_values, max_size=6))
def test_any_query_gives_settings_within_their_limits(query):
    link, dropped = read_link(query)
    for key, knob in KNOBS.items():
        value = getattr(link.settings, key)
        assert value is None or knob.parse(str(value)) == value
        if query.get(key) and knob.parse(query[key]) is None:
            assert any(part.startswith(key[:39]) for part in dropped)


def test_a_damaged_link_keeps_the_rest_and_names_what_it_dropped():
    query = "v=7&seed=4&n_bits=1001&n_targets=6&layout=sideways&step=-3&colour=red&utm_source=x"
    link, dropped = read_link(dict(parse_qsl(query)))
    assert link == Link(Settings(seed=4, n_targets=6))
    assert sorted(dropped) == ["colour=red", "layout=sideways", "n_bits=1001", "step=-3", "v=7"]


def test_a_scenario_gives_its_settings_unless_the_link_has_others():
    link, _ = read_link({"scenario": "pbil-hasty", "pbil_generations": "9"})
    assert (
        link.settings.resolved("pbil_learning_rate"),
        link.settings.resolved("pbil_generations"),
    ) == (0.9, 9)


def test_data_too_long_for_a_link_is_named_as_missing_except_to_its_owner():
    own = Settings(layout="own", own_targets="01" * LONGEST_VALUE)
    query = write_link(Link(own))
    assert "own_targets" not in query
    assert read_link(query, long_values(own)) == (Link(own), [])
    other = Settings(layout="own", own_targets="10" * LONGEST_VALUE)
    lacking, _ = read_link(query, long_values(other))
    assert lacking.missing and not lacking.settings.own_targets
    assert write_link(lacking) == query
    assert with_found(lacking, "own_targets", other.own_targets) == lacking
    assert with_found(lacking, "own_targets", own.own_targets) == Link(own)


def test_a_link_can_undo_what_its_scenario_sets():
    link = Link(Settings(), scenario="pbil-hasty", lecture=True)
    assert read_link(write_link(link)) == (link, [])


@pytest.mark.parametrize("key", KNOBS)
def test_every_key_is_documented(key):
    manual = (Path(__file__).parents[2] / "docs" / "links.md").read_text(encoding="utf-8")
    assert key in re.findall(r"`(\w+)`", manual)
