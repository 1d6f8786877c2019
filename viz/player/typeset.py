"""Words as HTML, with the LaTeX between dollar signs as MathML. docs/player.md has the notation."""

import html
import math
import numbers
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

lazy from latex2mathml.converter import convert_to_element

from viz.charts.palette import NAMED, css
from viz.text import Phrase, Text, parts_of

RESULT_DIGITS, EXTRA_DIGITS = 3, 2  # significant digits of a result; an operand has more
_MATHS = re.compile(r"\$([^$]+)\$")
_SLOT = re.compile(r"\[\[([~=(]?)(\w+)\)?(?::([^\]]*))?\]\]")
_COLOR = re.compile(rf"\\({'|'.join(NAMED)})\s*\{{|\\tint\{{(\w+)\}}\{{")
_SLOT_MARK = 0xE000  # private characters stand for the slots while LaTeX is converted
_MARKED = re.compile("<m[a-z]+[^<>]*>([\ue000-\ue0ff])</m[a-z]+>|([\ue000-\ue0ff])")
_BEFORE_A_SIGN = frozenset("=≈<>≤≥←→(,;[×·")
_ATTRIBUTES = {
    *("accent", "columnalign", "displaystyle", "fence", "form", "linethickness", "lspace", "width"),
    *("mathvariant", "maxsize", "minsize", "movablelimits", "rspace", "scriptlevel", "stretchy"),
}


@dataclass(frozen=True)
class Latex:
    """A fact that is itself a formula, such as a visitor's function. It may have slots too."""

    source: str
    facts: Mapping[str, Any] = field(default_factory=dict)


class _Slot(NamedTuple):
    role: str  # "~" an operand, "(" one that is bracketed if negative, "=" a result, "#" a colour
    name: str
    spec: str


def phrase(words: Phrase, text: Text) -> str:
    return typeset(text.entries[words.key], words.facts, text)


def typeset(template: str, facts: Mapping[str, Any] | None, text: Text) -> str:
    """With no facts, braces in the words are only braces."""
    written = []
    for index, part in enumerate(_MATHS.split(template)):
        if index % 2:
            written.append(f'<math displaystyle="true">{_formula(part, facts or {}, text)}</math>')
        elif facts is None:
            written.append(html.escape(part, quote=False))
        else:
            for literal, name, spec, _ in parts_of(part):
                written.append(html.escape(literal, quote=False))
                written.append(_in_words(facts[name], spec or "", text) if name else "")
    return "".join(written)


def placeholders(template: str) -> set[str]:
    """The facts that a template needs."""
    names: set[str] = set()
    for index, part in enumerate(_MATHS.split(template)):
        if index % 2:
            names |= {piece.name for piece in _converted(part)[0] if isinstance(piece, _Slot)}
        else:
            names |= {name for _, name, _, _ in parts_of(part) if name}
    return names


def _in_words(value: object, spec: str, text: Text) -> str:
    if isinstance(value, Phrase):
        return phrase(value, text)
    if isinstance(value, Latex):
        return f"<math>{_formula(value.source, value.facts, text)}</math>"
    return html.escape(text.format_field(value, spec), quote=False)


def _formula(source: str, facts: Mapping[str, Any], text: Text) -> str:
    pieces, results = _converted(source)
    decimals = max((_decimals(facts[slot.name], slot.spec) for slot in results), default=0)
    comma = text.format_field(0.5, "")[1] == ","
    return "".join(
        (re.sub(r"(?<=\d)\.(?=\d+</mn>)", ",", piece) if comma else piece)
        if isinstance(piece, str)
        else _filled(piece, facts[piece.name], decimals, text)
        for piece in pieces
    )


@lru_cache(maxsize=2048)
def _converted(source: str) -> tuple[list[str | _Slot], list[_Slot]]:
    """MathML cut at its slots, and those of them that are results."""
    slots: list[_Slot] = []

    def mark(slot: _Slot) -> str:
        slots.append(slot)
        return chr(_SLOT_MARK + len(slots) - 1)

    def color(found: re.Match[str]) -> str:
        return rf"{{\color{{{found[1] or mark(_Slot('#', found[2], ''))}}} "

    marked = _SLOT.sub(lambda found: mark(_Slot(found[1], found[2], found[3] or "")), source)
    try:
        markup = _markup(convert_to_element(_COLOR.sub(color, marked))[0])
    except Exception:  # The library's errors share no base. Broken LaTeX is shown as it is.
        return [f"<mtext>{html.escape(source)}</mtext>"], []
    pieces: list[str | _Slot] = []
    for index, piece in enumerate(_MARKED.split(markup)):
        if piece:
            known = index % 3 and ord(piece) - _SLOT_MARK < len(slots)
            pieces.append(slots[ord(piece) - _SLOT_MARK] if known else piece)
    return pieces, [slot for slot in slots if slot.role == "="]


def _markup(node: Element, after_operator: bool = False) -> str:
    """Only attributes of layout pass: LaTeX can also ask for links and styles."""
    words = html.unescape(node.text or "")
    kept = {name: value for name, value in node.attrib.items() if name in _ATTRIBUTES}
    if color := node.get("mathcolor"):
        own = len(color) == 1 and ord(color) >= _SLOT_MARK
        kept |= {
            "class": "tint",
            "style": f"color:{color if own else css(NAMED.get(color, 'ink'))}",
        }
    if node.tag == "mi" and len(words) == 1 and words.isalpha() and "mathvariant" not in kept:
        kept |= {"class": "letter", "mathvariant": "normal"}  # The style sheet slants it.
    if node.tag == "mi" and len(words) > 1 and words.isalpha():
        kept["class"] = "spaced"  # as in "ln N"
    if node.tag in ("msup", "msubsup") and html.unescape(node[-1].text or "") == "′":
        primed = f"<mrow>{_markup(node[0])}<mtext>′</mtext></mrow>"  # The glyph is already raised.
        return primed if node.tag == "msup" else f"<msub>{primed}{_markup(node[1])}</msub>"
    if words in ("|", "‖", "∣", "∥", "/") or (after_operator and words in ("−", "+")):
        kept |= {"lspace": "0", "rspace": "0"}  # A browser would space these as binary operators.
    attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in kept.items())
    signs = [each.tag == "mo" and html.unescape(each.text or "") in _BEFORE_A_SIGN for each in node]
    inside = html.escape(words) + "".join(map(_markup, node, [False, *signs], strict=False))
    return f"<{node.tag}{attributes}>{inside}</{node.tag}>"


def _decimals(value: object, spec: str = "", digits: int = RESULT_DIGITS) -> int:
    if spec.endswith("f"):
        return int(spec[1:-1])
    if isinstance(value, tuple | list):
        return max((_decimals(part, spec, digits) for part in value), default=0)
    if not isinstance(value, numbers.Real) or not 0 < abs(float(value)) < math.inf:
        return digits
    return max(0, digits - 1 - math.floor(math.log10(abs(float(value)))))


def _filled(slot: _Slot, value: Any, decimals: int, text: Text) -> str:
    if slot.role == "#":
        return html.escape(css(value))
    if isinstance(value, Latex):
        return f"<mrow>{_formula(value.source, value.facts, text)}</mrow>"
    if isinstance(value, str | Phrase) or slot.spec.startswith("~"):
        return f"<mtext>{html.escape(text.format_field(value, slot.spec))}</mtext>"
    parts = list(value) if isinstance(value, tuple | list) else [value]
    written = [_digits(part, slot, decimals) for part in parts[:6]]
    separator = '<mo lspace="0">' + text.format_field([1, 1], "")[1] + "</mo>"
    body = separator.join(
        [_number(each, text) for each in written] + ["<mo>…</mo>"] * len(parts[6:7])
    )
    if isinstance(value, tuple) or (slot.role == "(" and re.search("[-e]", written[0])):
        body = f'<mo stretchy="false">(</mo>{body}<mo stretchy="false">)</mo>'
    if slot.role != "=":
        return f"<mrow>{body}</mrow>"
    pairs = zip(written, parts, strict=False)
    exact = all(math.isclose(float(each), part, rel_tol=1e-12) for each, part in pairs)
    return f'<mo form="infix">{"=" if exact else "≈"}</mo><mrow>{body}</mrow>'


def _digits(value: float, slot: _Slot, decimals: int) -> str:
    if slot.spec:
        return format(value, slot.spec)
    if isinstance(value, numbers.Integral) or not hasattr(value, "is_integer"):
        return str(int(value))
    if not slot.role or not math.isfinite(value):
        return format(value, ".4g")
    digits = RESULT_DIGITS + (0 if slot.role == "=" else EXTRA_DIGITS)
    places = _decimals(value, "", digits)
    if slot.role != "=":
        places = max(places, decimals + EXTRA_DIGITS)
    if value and not 1e-4 <= abs(value) < 1e9:
        if abs(value) < 1:
            digits = places + 1 + math.floor(math.log10(abs(value)))
        return format(value, f".{min(digits, 15)}g")
    rounded = format(value, f"z.{min(places, 15)}f")
    exact = math.isclose(float(rounded), value, rel_tol=1e-12)
    return rounded.rstrip("0").rstrip(".") if exact and "." in rounded else rounded


def _number(written: str, text: Text) -> str:
    mantissa, _, power = written.partition("e")
    sign = text.format_field(0.5, "")[1]
    mantissa = mantissa.translate({45: "−", 46: sign, 44: "\u202f"}).replace("inf", "∞")
    if not power:
        return f"<mn>{mantissa}</mn>"
    exponent = str(int(power)).replace("-", "−")
    return f"<mn>{mantissa}</mn><mo>×</mo><msup><mn>10</mn><mn>{exponent}</mn></msup>"
