"""What counts as a variable's name, and the order of a formula's variables."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from mpbil.errors import InputError
from mpbil.inputs.formula.vocabulary import GREEK, SPELLINGS

MAX_VARIABLES = 50
COORDINATES = ("x", "y", "z")
LETTER = "A-Za-zÀ-ÖØ-öø-ÿα-ω"
NAME = rf"[{LETTER}][{LETTER}0-9_]{{0,39}}(?![{LETTER}0-9_])"


def split_index(name: str) -> tuple[str, int | None]:
    stem = name.rstrip("0123456789")
    return (name, None) if stem == name else (stem.removesuffix("_"), int(name[len(stem) :]))


def standard_name(word: str) -> str:
    """One spelling for each variable: X_1 is x1, and θ is theta."""
    stem, index = split_index(word)
    if stem.lower() in COORDINATES or stem.lower() in GREEK.values():
        stem = stem.lower()
    return GREEK.get(stem, stem) + ("" if index is None else str(index))


def is_symbol(name: str) -> bool:
    """Whether `name` is one Latin or Greek letter, with or without an index."""
    stem, _ = split_index(name)
    return len(stem) == 1 or stem in GREEK.values()


def split_heading(sides: Sequence[str]) -> tuple[tuple[str, ...], str, str]:
    """The variables that "f(a, b) = a + b" lists, its name and its body, from its two sides."""
    left, body = sides[0], sides[-1]
    if len(sides) == 1:
        return (), "", body
    heading = re.fullmatch(rf"({NAME})\s*(?:\(([^()]*)\)\s*)?:?", left.strip())
    if heading and len(sides) == 2:
        words = re.split(r"[,;]", heading[2]) if heading[2] else []
        names = tuple(standard_name(word) for word in map(str.strip, words) if _is_free(word))
        if len(set(names)) == len(words):
            return names, standard_name(heading[1]), body
    raise not_a_function()


def _is_free(word: str) -> bool:
    return bool(re.fullmatch(NAME, word)) and SPELLINGS.get(word.lower(), "e") == "e"


def not_a_function() -> InputError:
    return InputError(
        "formula_equation",
        "Left of = there can only be a name and its variables, each once, as in f(x, y) = x^2 + y. "
        "To solve an equation a = b, give it as a system of equations, or minimise (a - b)^2.",
    )


def order_variables(used: Collection[str], listed: Sequence[str], name: str) -> tuple[str, ...]:
    """The listed order if there is one; else x, y, z, then the alphabet, then the index."""
    is_vector = {split_index(variable)[0] for variable in used} == set(listed[:1]) - set(used)
    if listed and not (len(listed) == 1 and is_vector):  # f(x) = x1 + x2 lists no variable
        ordered = tuple(listed)
        if strangers := sorted(set(used) - set(listed)):
            raise InputError(
                "formula_unlisted",
                "{word} is not among the variables left of =. Add it there, or put a number in "
                "its place.",
                word=strangers[0],
            )
    elif name in used:
        raise not_a_function()
    else:
        ordered = tuple(sorted(used, key=_rank)) or ("x",)
        _check_families(ordered)
    if len(ordered) > MAX_VARIABLES:
        raise InputError(
            "formula_many_variables",
            "The formula has {count} variables, and the limit is {limit}.",
            count=len(ordered),
            limit=MAX_VARIABLES,
        )
    return ordered


def _rank(name: str) -> tuple[bool, str, int, str]:
    stem, index = split_index(name)
    return stem not in COORDINATES, stem.lower(), -1 if index is None else index, name


def _check_families(ordered: Sequence[str]) -> None:
    """Refuse the sets of names that are more often slips than meant, such as x2 + y2."""
    families = defaultdict(list)
    for name in ordered:
        families[split_index(name)[0].lower()].append(name)
    for names in families.values():
        stems, indices = zip(*map(split_index, names), strict=True)
        if len(names) > 1 and (None in indices or len(set(stems)) > 1):
            raise InputError(
                "formula_similar_names",
                "The formula has the similar names {words}. Correct one (a power is written x^2), "
                "or start with f({variables}) = if they are different variables.",
                words=", ".join(names),
                variables=", ".join(ordered),
            )
        if indices[0] is not None and (gaps := set(range(1, len(names) + 1)) - set(indices)):
            missing = min(gaps)
            if missing < indices[-1]:
                raise InputError(
                    "formula_gap",
                    "The formula has {word} but no {missing}. Correct it (a power is written "
                    "x^2), or list the variables first: f({variables}) = ...",
                    word=names[-1],
                    missing=f"{stems[0]}{missing}",
                    variables=", ".join(ordered),
                )
