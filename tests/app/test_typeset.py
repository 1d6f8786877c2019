import re
import xml.etree.ElementTree as ET

import numpy as np
import pytest

from viz.charts.palette import GREEN, ORANGE
from viz.player.typeset import Latex, placeholders, typeset
from viz.text import Phrase, Text


def parsed(template, lang="en", **facts):
    return ET.fromstring(f"<p>{typeset(template, facts, Text(lang))}</p>")


def read(template, lang="en", **facts):
    return "".join(parsed(template, lang, **facts).itertext())


@pytest.mark.parametrize(
    ("template", "facts", "expected"),
    [
        ("$[[~a]] [[=b]]$", {"a": 0.7531234, "b": 0.77781}, "0.75312≈0.778"),
        ("$[[~a]] [[=b]]$", {"a": 0.5, "b": 0.55}, "0.5=0.55"),
        ("$[[~a]] - [[(b)]] [[=c]]$", {"a": 2, "b": -0.25, "c": 2.25}, "2−(−0.25)=2.25"),
        ("$[[~a]] [[=b]]$", {"a": 100.00123456, "b": 0.00123456}, "100.0012346≈0.00123"),
        ("$[[=b]]$", {"b": 2.4712e-12}, "≈2.47×10−12"),
        ("$[[=b:.1f]]$", {"b": np.float32(2.26)}, "≈2.3"),
        ("$f [[=b]]$", {"b": np.inf}, "f=∞"),
        ("$[[=b]]$", {"b": (1.0, -2.5)}, "=(1,−2.5)"),
        ("$x_{[[i]]}$ of {n}, for $5", {"i": np.int64(12), "n": 3}, "x12 of 3, for $5"),
        ("{f}", {"f": Latex("[[a]] x^2", {"a": 3})}, "3x2"),
    ],
)
def test_numbers_are_written_as_the_notation_says(template, facts, expected):
    assert read(template, **facts) == expected


def test_a_sum_redone_from_the_screen_gives_its_result():
    rng, agreed = np.random.default_rng(0), 0
    for p, rate in rng.uniform(size=(300, 2)):
        shown = read("$[[~p]]; [[~a]] [[=new]]$", p=p, a=rate, new=(1 - rate) * p + rate)
        p, rate, new = re.split("[;≈=]", shown)
        agreed += round((1 - float(rate)) * float(p) + float(rate), len(new) - 2) == float(new)
    assert agreed >= 294  # A result within a hundredth of a rounding boundary may fall either way.


def test_the_decimal_sign_follows_the_language():
    assert read("$0.5 + [[x]] [[=y]]$", "pt", x=0.25, y=(0.75, 1.5)) == "0,5+0,25=(0,75;1,5)"


def test_a_symbol_takes_the_colour_of_its_mark():
    tree = parsed(r"$\orange{x} + \tint{c}{[[n]]} + y$", c=GREEN, n=2)
    tinted = {"".join(node.itertext()): node.get("style") for node in tree.iterfind(".//*[@style]")}
    assert list(tinted) == ["x", "2"]
    assert ORANGE in tinted["x"]
    assert GREEN in tinted["2"]


@pytest.mark.parametrize(
    "typed",
    [
        "<img src=x>",
        r"$\text{<img src=x>}$",
        r"$\text{&lt;img src=x&gt;}$",
        r"$\href{elsewhere.html}{x}$",
        r'$\color{red" onclick="x}y$',
        r"$\style{position:fixed}{x}$",
        r"$\frac{<img src=x>$",
    ],
)
def test_what_a_lecturer_or_a_visitor_types_stays_text(typed):
    text = Text("en")
    facts = {"word": typed, "phrase": Phrase("counters.of", {"part": typed, "whole": 1})}
    markup = typeset(typed, None, text) + typeset("{word} {phrase} $[[word]]$", facts, text)
    for node in list(ET.fromstring(f"<p>{markup}</p>").iter())[1:]:
        assert node.tag.startswith("m")
        assert not {"href", "src", "onclick"} & set(node.attrib)
        assert re.fullmatch(r"(color:[-\w(),#]+)?", node.get("style", ""))


def test_placeholders_are_found_in_words_and_in_maths():
    assert placeholders(r"{a:.2f} $\frac{x}{[[~b]]} \tint{c}{y} [[=d]]$") == set("abcd")
