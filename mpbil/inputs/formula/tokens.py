"""From a formula as people type or paste it to numbers, names and signs."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import NamedTuple

from mpbil.errors import InputError
from mpbil.inputs.ambiguity import ambiguous_number
from mpbil.inputs.formula.variables import COORDINATES, LETTER, NAME, is_symbol, standard_name
from mpbil.inputs.formula.vocabulary import (
    COMPARISONS,
    CONSTANTS,
    FUNCTIONS,
    GREEK,
    KEYWORDS,
    ONE_ARGUMENT,
    SPELLINGS,
)

BRACKETS = {"(": ")", "[": "]", "{": "}"}


class Token(NamedTuple):
    kind: str  # "number", "constant", "variable", "word", "function", "end", or a sign or keyword
    value: str  # in its standard spelling
    start: int
    end: int


_LOOKALIKES = str.maketrans(
    "−–—‐‑×·⋅∙•∗÷∕∣ˆϕϑϵµ₀₁₂₃₄₅₆₇₈₉", "-----******//|^φθεμ0123456789", "\u200b\u2061\u2062\ufeff"
)
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ˣʸᶻ"
_LOWERED = str.maketrans(_RAISED, "0123456789+-()xyz")
_REWRITES = [
    (r"\\left|\\right|\\[,;! ]|^\$+|\$+$|;$", " "),
    (r"\\cdot|\\times", "*"),
    (r"\*\*", "^"),
    (r"<=|⩽|\\leq?\b", "≤"),
    (r">=|⩾|\\geq?\b", "≥"),
    (r"!=|<>|~=|\\neq?\b", "≠"),
    (r"==", "≡"),
    (r"&&", "&"),
    (r"\\sqrt\[3\]", "∛"),
    ("⅓", "(1/3)"),
    ("⅔", "(2/3)"),
    (r"(?<![0-9.])\.(?=[*/^])", ""),  # MATLAB's x.^2
    (rf"(?<=[{LETTER}])(?:\[ ?([0-9]+) ?\]|_\{{([0-9]+)\}})", r"_\1\2 "),  # x[0] and x_{1}
    (rf"(?<![{LETTER}])([xX])\(([0-9]+)\)", r"\1_\2 "),  # MATLAB's x(1)
]
_NUMBER = r"(?:[0-9]+{0}[0-9]+|[0-9]+\.?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_POINT_NUMBER = re.compile(_NUMBER.format(r"\."))
_COMMA_NUMBER = re.compile(_NUMBER.format("[.,]"))
_WORD = re.compile(rf"(?P<prefix>(?i:np|numpy|math)\.|\\)?(?P<name>{NAME})")
# Elsewhere, log and round take a second argument, so a comma in them may not be a decimal one.
_NO_DECIMAL_COMMA = (set(FUNCTIONS) - set(ONE_ARGUMENT)) | {"ln", "round", "if"}


def tidy(text: str) -> str:
    """The same formula in plain characters: x² − 3×y becomes x^(2) - 3*y."""
    text = "".join(
        unicodedata.normalize("NFKC", character)  # a word processor's italic letters
        if unicodedata.decomposition(character).startswith(("<font>", "<wide>"))
        else character
        for character in unicodedata.normalize("NFC", text)
    )
    text = " ".join(text.translate(_LOOKALIKES).split())
    text = re.sub(f"[{_RAISED}]+", lambda raised: f"^({raised[0].translate(_LOWERED)})", text)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text.strip()


def split_outside_brackets(text: str, separator: str) -> list[str]:
    """`text` cut at each match of the pattern `separator` that no bracket encloses."""
    pieces, depth, start = [], 0, 0
    for found in re.finditer(rf"[(\[{{]|[)\]}}]|(?P<cut>{separator})", text):
        if found["cut"] is None:
            depth += 1 if found[0] in BRACKETS else -1
        elif depth <= 0:
            pieces.append(text[start : found.start()])
            start = found.end()
    return [*pieces, text[start:]]


def excerpt(text: str, start: int, end: int) -> str:
    """A piece of the formula with a little of what surrounds it, for a message."""
    start, end = max(0, start - 10, end - 40), end + 10
    return ("…" if start else "") + text[start:end].strip() + ("…" if end < len(text) else "")


def tokenise(text: str, listed: Collection[str]) -> list[Token]:
    """`text` is tidy, and `listed` holds the variables named left of an equals sign."""
    tokens: list[Token] = []
    comma_separates = [False]  # for each open bracket
    has_semicolons = ";" in text
    place = 0
    while place < len(text):
        sign = text[place]
        numbers = _POINT_NUMBER if comma_separates[-1] and not has_semicolons else _COMMA_NUMBER
        if sign == " ":
            place += 1
            continue
        if number := numbers.match(text, place):
            tokens.append(Token("number", _standard_number(number[0]), *number.span()))
        elif word := _WORD.match(text, place):
            tokens.extend(_read_word(word, listed))
        elif sign in "√∛":
            tokens.append(Token("function", "sqrt" if sign == "√" else "cbrt", place, place + 1))
        elif sign in KEYWORDS and (sign != "!" or text[place + 1 :].strip()):
            tokens.append(Token(KEYWORDS[sign], KEYWORDS[sign], place, place + 1))
        elif sign == "=" and len(comma_separates) > 1:
            tokens.append(Token("≡", "≡", place, place + 1))
        elif sign in "+-*/^|,;()[]{}" or sign in COMPARISONS:
            if sign in BRACKETS:
                comma_separates.append(bool(tokens) and tokens[-1].value in _NO_DECIMAL_COMMA)
            elif sign in BRACKETS.values() and len(comma_separates) > 1:
                comma_separates.pop()
            tokens.append(Token(sign, sign, place, place + 1))
        else:
            raise InputError(
                "formula_symbol",
                "The formula cannot have “{symbol}” in “{near}”. Use numbers, short names, "
                "+ - * / ^, brackets and functions such as sin(x).",
                symbol=sign if sign.isprintable() else ascii(sign)[1:-1],
                near="".join(filter(str.isprintable, excerpt(text, place, place + 1))),
            )
        place = tokens[-1].end
    _check_words(tokens)
    return [*tokens, Token("end", "", len(text), len(text))]


def _standard_number(typed: str) -> str:
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", typed):
        raise ambiguous_number(typed)
    number = typed.replace(",", ".")
    if math.isinf(float(number)):
        raise InputError(
            "formula_huge_number", "{text} is too large: numbers end near 1e308.", text=typed[:40]
        )
    return number


def _read_word(word: re.Match[str], listed: Collection[str]) -> Iterator[Token]:
    """One name, or several that are written together, as in xy, x1x2 and 2pisinx."""
    name = word["name"]
    kind, value = _meaning(name, listed)
    if word["prefix"] and kind in ("word", "variable") and not value.startswith(_GREEK_NAMES):
        raise unknown_function(word[0])
    if kind != "word":
        yield Token(kind, value, *word.span())
        return
    pieces = list(_piece_pattern(listed).finditer(word.string, *word.span("name")))
    if sum(len(piece[0]) for piece in pieces) < len(name):
        yield Token(kind, value, *word.span())
        return
    for piece in pieces:
        meaning = ("number", piece[0]) if piece[0].isdigit() else _meaning(piece[0], listed)
        yield Token(*meaning, *piece.span())


def _meaning(word: str, listed: Collection[str]) -> tuple[str, str]:
    name = standard_name(word)
    if name not in listed and (keyword := KEYWORDS.get(word.lower())):
        return keyword, keyword
    if name not in listed and (known := SPELLINGS.get(word.lower())):
        return ("constant" if known in CONSTANTS else "function"), known
    return ("variable" if name in listed or is_symbol(name) else "word"), name


_GREEK_NAMES = tuple(GREEK.values())
_JOINED_VARIABLES = [*COORDINATES, *GREEK, *_GREEK_NAMES]
_JOINED_NAMES = [word for word, name in SPELLINGS.items() if name in ONE_ARGUMENT | CONSTANTS]


def _piece_pattern(listed: Collection[str]) -> re.Pattern[str]:
    choices = {name: f"(?i:{name})" for name in _JOINED_NAMES}
    choices |= {name: f"(?i:{name})(?:_?[0-9]+)?" for name in _JOINED_VARIABLES}
    choices = {name: name for name in listed} | choices
    longest_first = sorted(choices, key=len, reverse=True)
    return re.compile("|".join(choices[name] for name in longest_first) + "|[0-9]+")


def _check_words(tokens: list[Token]) -> None:
    """A word such as width is a variable, but ab, cost and wxyz may be something else."""
    letters = {token.value for token in tokens if token.kind == "variable"} | set(COORDINATES)
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if token.kind != "word":
            continue
        word = token.value
        if following and following.kind in BRACKETS:
            raise unknown_function(word)
        short = len(word) < 4 and "_" not in word
        if short or set(word) <= letters or SPELLINGS.get(word[:-1].lower()) in ONE_ARGUMENT:
            raise unknown_name(word)


def unknown_name(word: str) -> InputError:
    return InputError(
        "formula_unknown_name",
        "It is not clear what {word} is. Write a product with *, as in a*b, and a function with "
        "brackets, as in cos(t). If it is one variable, list it first: f({word}, ...) = ...",
        word=word,
    )


def unknown_function(word: str) -> InputError:
    return InputError(
        "formula_unknown_function",
        "{word} is not a known function. For a product write {word}*(...). The functions are "
        "{functions}.",
        word=word,
        functions=", ".join(FUNCTIONS),
    )
