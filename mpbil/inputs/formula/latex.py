"""A parsed formula as LaTeX. It is written from the tree, so it shows how the text was read."""

from mpbil.inputs.formula.tree import Call, Chain, Constant, Node, Numeral, Typeset, Variable
from mpbil.inputs.formula.variables import split_index
from mpbil.inputs.formula.vocabulary import GREEK

_FRAMES = {
    "sqrt": (r"\sqrt{", "}"),
    "cbrt": (r"\sqrt[3]{", "}"),
    "abs": (r"\left|", r"\right|"),
    "floor": (r"\left\lfloor ", r"\right\rfloor "),
    "ceil": (r"\left\lceil ", r"\right\rceil "),
}
_LOGARITHMS = {"log10": r"\log_{10}", "log2": r"\log_{2}"}
_RELATIONS = {
    "<": "<",
    "≤": r"\le",
    ">": ">",
    "≥": r"\ge",
    "≡": "=",
    "≠": r"\ne",
    "and": r"\land",
    "or": r"\lor",
    "xor": r"\oplus",
}


def to_latex(node: Node) -> str:
    match node:
        case Numeral(value):
            digits, _, exponent = repr(float(value)).removesuffix(".0").partition("e")
            return rf"{digits} \times 10^{{{int(exponent)}}}" if exponent else digits
        case Constant(name):
            return r"\pi" if name == "pi" else name
        case Variable(name):
            return variable_latex(name)
        case Typeset(_, latex):
            return latex
        case Call("negative", (argument,)):
            return "-" + _term(argument)
        case Call("not", (argument,)):
            return r"\lnot " + _base(argument)
        case Call("sum"):
            return r"\left(\sum_{i} x_{i}\right)"
        case Call(name, arguments) if name in _RELATIONS:  # in brackets, as it is a number here
            return _brackets(f" {_RELATIONS[name]} ".join(map(to_latex, arguments)))
        case Call("where", (test, yes, no)):
            condition = to_latex(test)
            if isinstance(test, Call) and test.name in _RELATIONS:
                condition = condition.removeprefix(r"\left(").removesuffix(r"\right)")
            cases = rf"{to_latex(yes)} & {condition} \\ {to_latex(no)} & \cdots"
            return rf"\left\{{\begin{{matrix}}{cases}\end{{matrix}}\right\}}"
        case Call("root", (base, degree)):
            return rf"\sqrt[{{{to_latex(degree)}}}]{{{to_latex(base)}}}"
        case Call("pow", (base, exponent)):
            return f"{_base(base)}^{{{to_latex(exponent)}}}"
        case Call(name, (argument,)) if name in _FRAMES:
            return to_latex(argument).join(_FRAMES[name])
        case Call(name, arguments):
            head = _LOGARITHMS.get(name, rf"\operatorname{{{name}}}")
            return head + _brackets(", ".join(map(to_latex, arguments)))
        case Chain(first, rest) if node.is_sum:
            return to_latex(first) + "".join(f" {sign} {_term(term)}" for sign, term in rest)
        case Chain():
            return _product(node)


def variable_latex(name: str) -> str:
    stem, index = split_index(name)
    if stem in GREEK.values():
        stem = "\\" + stem
    elif len(stem) > 1 or not stem.isascii():
        stem = r"\textit{" + stem.replace("_", r"\_") + "}"
    return stem if index is None else f"{stem}_{{{index}}}"


def _brackets(latex: str) -> str:
    return rf"\left({latex}\right)"


def _is_sum(node: Node) -> bool:
    return isinstance(node, Chain) and node.is_sum


def _term(node: Node) -> str:
    """`node` as it must be written after a sign or beside a factor."""
    latex = to_latex(node)
    return _brackets(latex) if _is_sum(node) or latex.startswith("-") else latex


def _base(node: Node) -> str:
    latex = to_latex(node)
    match node:
        case Chain() | Call("negative" | "pow"):
            return _brackets(latex)
        case Numeral() if "^" in latex:
            return _brackets(latex)
    return latex


def _product(chain: Chain) -> str:
    """Each run of divisions makes one fraction of the factors before it: a*b/c/d*e."""
    fractions: list[tuple[list[Node], list[Node]]] = [([chain.first], [])]
    for sign, factor in chain.rest:
        if sign == "*" and fractions[-1][1]:
            fractions.append(([], []))
        fractions[-1][sign == "/"].append(factor)
    return r" \cdot ".join(
        rf"\frac{{{_factors(above)}}}{{{_factors(below)}}}"
        if below
        else _factors(above, alone=False, leading=place == 0)
        for place, (above, below) in enumerate(fractions)
    )


def _factors(nodes: list[Node], *, alone: bool = True, leading: bool = True) -> str:
    """Factors side by side. Brackets are spared where a fraction bar or a leading sign does."""
    first, *others = nodes
    plain = (alone and not others) or (leading and not _is_sum(first))
    pieces = [to_latex(first) if plain else _term(first)]
    for node in others:
        latex = _term(node)
        needs_dot = latex[0].isdigit() or latex.startswith((r"\frac", r"\textit"))
        pieces.append((r" \cdot " if needs_dot or _opens_with_value(node) else r" \, ") + latex)
    return "".join(pieces)


def _opens_with_value(node: Node) -> bool:
    match node:
        case Typeset(_, latex, is_number):
            return is_number or r"\textit" in latex
        case Call("pow", (first, _)) | Chain(first) if not _is_sum(node):
            return _opens_with_value(first)
    return False
