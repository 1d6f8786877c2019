"""From tokens to a tree, by recursive descent. Text with two common readings is refused.

choice  = logic ["if" logic "else" choice]
logic   = compare {("and" | "xor" | "or") compare}, binding in that order
compare = sum {("<" | "≤" | ">" | "≥" | "≡" | "≠") sum}
sum     = product {("+" | "-") product}
product = signed {["*" | "/"] signed}
signed  = ("+" | "-" | "not") signed | operand ["^" signed]
operand = number | name | "(" choice ")" | "|" choice "|" | function ["^" number] arguments
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import pairwise

from mpbil.errors import InputError
from mpbil.inputs.ambiguity import ambiguous_comma
from mpbil.inputs.formula.tokens import BRACKETS, Token, excerpt, unknown_function, unknown_name
from mpbil.inputs.formula.tree import Call, Chain, Constant, Node, Numeral, Variable
from mpbil.inputs.formula.variables import COORDINATES, split_index
from mpbil.inputs.formula.vocabulary import (
    COMPARISONS,
    LOGIC,
    ONE_ARGUMENT,
    THREE_ARGUMENTS,
    TWO_ARGUMENTS,
)

MAX_DEPTH = 60
_OPERAND_STARTS = {"number", "constant", "variable", "word", "function", "sum", *BRACKETS}


class Parser:
    def __init__(
        self, text: str, tokens: list[Token], listed: Collection[str], *, over_bits: bool = False
    ) -> None:
        self.text, self.tokens, self.listed = text, tokens, listed
        self.over_bits = over_bits
        self.last_group: Node | None = None
        self.place = 0
        self.depth = 0
        self.repeats = 0  # chains such as a < b < c
        self.closer = "end"  # the token that ends the innermost group
        self.bar_could_have_opened = False

    def parse(self) -> Node:
        return self._group("end")

    @property
    def ahead(self) -> Token:
        return self.tokens[self.place]

    @property
    def behind(self) -> Token:
        return self.tokens[self.place - 1]

    def _take(self) -> Token:
        token = self.ahead
        self.place = min(self.place + 1, len(self.tokens) - 1)
        return token

    def _near(self) -> str:
        return excerpt(self.text, self.ahead.start, self.ahead.end)

    def _group(self, closer: str) -> Node:
        first, *others = self._list(closer)
        if others:
            raise InputError(
                "formula_comma",
                "Commas separate only the arguments of a function such as max(x, y), and “{near}” "
                "has another. Give one formula, and write decimals as 0.5.",
                near=self._near(),
            )
        self.last_group = first
        return first

    def _list(self, closer: str, expected: int | None = None) -> list[Node]:
        outer, self.closer = self.closer, closer
        items, commas = [self._choice()], []
        while self.ahead.kind in (",", ";"):
            commas.append(self.place)
            self._take()
            items.append(self._choice())
        if self.ahead.kind != closer:
            raise InputError(
                "formula_brackets",
                "The brackets or bars do not pair up near “{near}”. Close each one, and write "
                "abs(...) for bars inside bars.",
                near=self._near(),
            )
        if len(commas) > 1 and ";" not in self.text and len(items) != expected:
            self._refuse_decimal_commas(commas)
        self._take()
        self.closer = outer
        return items

    def _refuse_decimal_commas(self, commas: list[int]) -> None:
        """max(0,5) can only have two arguments, but max(x,0,5) may have two or three."""
        for place in commas:
            around = self.tokens[place - 1 : place + 2]
            touching = all(left.end == right.start for left, right in pairwise(around))
            if touching and around[0].value.isdigit() and around[2].value.isdigit():
                raise ambiguous_comma(around[0].value, around[2].value)

    def _choice(self) -> Node:
        node = self._logic()
        if self.ahead.kind != "if":
            return node
        self._take()
        test = self._logic()
        if self.ahead.kind != "else":
            raise InputError(
                "formula_else",
                "An else is missing in “{near}”. Write a if x < 1 else b, or if(x < 1, a, b).",
                near=self._near(),
            )
        self._take()
        with self._deeper():
            return Call("where", (test, node, self._choice()))

    def _logic(self) -> Node:
        operands, words = [self._comparison()], list[str]()
        while self.ahead.kind in LOGIC or self._bar_means_or():
            self._refuse_bare_sum(operands[-1])
            word = self._take().kind
            if word == "|" == self.ahead.kind:
                self._take()
            words.append("or" if word == "|" else word)
            operands.append(self._comparison())
        if words:
            self._refuse_bare_sum(operands[-1])
        return _bind(operands, words, list(LOGIC))

    def _bar_means_or(self) -> bool:
        """Over bits, x1 | x2 is a clause, while 2|x1 - x2| is still a product."""
        is_free_bar = self.ahead.kind == "|" != self.closer
        return self.over_bits and is_free_bar and self.behind.kind != "number"

    def _refuse_bare_sum(self, operand: Node) -> None:
        if isinstance(operand, Chain) and operand is not self.last_group:
            raise self._ambiguous("(x1 or x2) + x3", "x1 or (x2 + x3 > 0)")

    def _comparison(self) -> Node:
        left, tests, repeats = self._sum(), list[Node](), self.repeats
        while self.ahead.kind in COMPARISONS:
            # a < b < c holds b twice, so one such chain inside another would double it again.
            if tests and self.repeats > repeats:
                raise self._ambiguous("(a < b) and (b < c)", "(a < b) < c")
            sign, right = self._take().kind, self._sum()
            tests.append(Call(sign, (left, right)))
            left = right
        self.repeats += len(tests) > 1
        return Call("and", tuple(tests)) if len(tests) > 1 else tests[0] if tests else left

    def _sum(self) -> Node:
        first, rest = self._product(), []
        while self.ahead.kind in ("+", "-"):
            rest.append((self._take().kind, self._product()))
        return Chain(first, tuple(rest)) if rest else first

    def _product(self) -> Node:
        first = self._signed()
        rest: list[tuple[str, Node]] = []
        while self.ahead.kind in ("*", "/") or self._operand_follows():
            if self.ahead.kind in ("*", "/"):
                sign = self._take().kind
            else:
                self._check_unwritten_product(after_division=bool(rest) and rest[-1][0] == "/")
                sign = "*"
            rest.append((sign, self._signed()))
        return Chain(first, tuple(rest)) if rest else first

    def _operand_follows(self) -> bool:
        opens_bars = self.ahead.kind == "|" != self.closer and not self._bar_means_or()
        return self.ahead.kind in _OPERAND_STARTS or opens_bars

    def _check_unwritten_product(self, *, after_division: bool) -> None:
        left, right = self.behind, self.ahead
        for token in (left, right):
            if token.kind == "word":  # "x squared" is no product
                raise unknown_name(token.value)
        if right.kind == "number" or (left.kind, right.kind) == ("variable", "["):
            raise InputError(
                "formula_missing_sign",
                "A sign is missing in “{near}”. Write * for a product or ^ for a power.",
                near=self._near(),
            )
        is_plain = left.value in self.listed or split_index(left.value)[0] in COORDINATES
        if left.kind == "variable" and right.kind in BRACKETS and not is_plain:
            raise unknown_function(left.value)
        if after_division:
            raise self._ambiguous("(1/2)*x", "1/(2*x)")
        if right.kind == "|" != left.kind and self.bar_could_have_opened:
            raise self._ambiguous("abs(2)*x*abs(-1)", "abs(2*abs(x) - 1)")
        if left.kind == "|" != right.kind:
            self.bar_could_have_opened = True

    def _ambiguous(self, one: str, other: str) -> InputError:
        return InputError(
            "formula_ambiguous",
            "“{near}” can be read in two ways. Add brackets, as in {one} or {other}.",
            near=self._near(),
            one=one,
            other=other,
        )

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise InputError(
                "formula_deep",
                "The formula nests brackets, signs or powers more than {limit} deep. Simplify it.",
                limit=MAX_DEPTH,
            )
        yield
        self.depth -= 1

    def _signed(self) -> Node:
        with self._deeper():
            if self.ahead.kind in ("+", "-", "not"):
                sign, node = self._take().kind, self._signed()
                return node if sign == "+" else Call("negative" if sign == "-" else sign, (node,))
            node = self._operand()
            if self.ahead.kind != "^":
                return node
            self._take()
            if self.over_bits and self.ahead.kind == "variable" and not isinstance(node, Numeral):
                raise self._ambiguous("x1 xor x2", "x1^(x2)")
            return Call("pow", (node, self._exponent(node)))

    def _exponent(self, base: Node) -> Node:
        """x^2y and e^x sin(x) are products to everyone, but e^2x and x^1/2 are not."""
        exponent = self._signed()
        last = self.behind
        if last.kind in BRACKETS.values():
            return exponent
        if last.value == "1" and self.ahead.kind == "/":
            raise self._ambiguous("x^(1/2)", "(x^1)/2")
        if last.kind == "number":
            is_clear = not isinstance(base, Numeral) and base != Constant("e")
        else:
            is_clear = self.ahead.kind == "function"
        if self._operand_follows() and not is_clear:
            raise self._ambiguous("e^(2*x)", "(e^2)*x")
        return exponent

    def _operand(self) -> Node:
        if self.ahead.kind not in _OPERAND_STARTS and self.ahead.kind not in ("|", "if"):
            raise InputError(
                "formula_missing_value",
                "A number or a variable is missing in “{near}”.",
                near=self._near(),
            )
        token = self._take()
        match token.kind:
            case "number":
                return Numeral(float(token.value))
            case "constant":
                return Constant(token.value)
            case "variable" | "word":
                return Variable(token.value)
            case "function":
                return self._call(token.value)
            case "if":
                return self._call("where")
            case "sum":
                return Call("sum", ())
            case "|":
                return Call("abs", (self._group("|"),))
        return self._group(BRACKETS[token.kind])

    def _call(self, name: str) -> Node:
        power = None
        if self.ahead.kind == "^":  # sin^2(x)
            self._take()
            is_number = self.ahead.kind in ("number", *BRACKETS)
            if not is_number or not isinstance(power := self._operand(), Numeral):
                raise self._ambiguous("arcsin(x)", "(sin(x))^(-1)")
        if self.ahead.kind in BRACKETS:
            expected = 3 if name in THREE_ARGUMENTS else None
            arguments = self._list(BRACKETS[self._take().kind], expected)
        elif name in ONE_ARGUMENT and name.isalpha() and self._operand_follows():
            arguments = [self._bare_argument(name)]
        else:
            arguments = []
        _check_count(name, len(arguments))
        call = Call(name, tuple(arguments))
        return call if power is None else Call("pow", (call, power))

    def _bare_argument(self, name: str) -> Node:
        """The argument of sin x or sin 2πx ends at a space, a sum or the next function."""
        is_root = name in ("sqrt", "cbrt")  # √2x may be either, while √2*x is clear
        first, rest = self._signed(), []
        while not is_root and self.ahead.start == self.behind.end:
            if self.ahead.kind != "variable" and self.ahead.value != "pi":
                break
            rest.append(("*", self._signed()))
        continues = self._operand_follows()
        following = self.ahead
        if self.ahead.kind in ("*", "/") and not is_root:
            continues, following = True, self.tokens[self.place + 1]
        if continues and following.kind != "function":
            raise self._ambiguous(f"{name}(2*x)", f"{name}(2)*x")
        return Chain(first, tuple(rest)) if rest else first


def _bind(operands: list[Node], words: list[str], loosest_first: list[str]) -> Node:
    """One tree from operands and the logical words between them."""
    if not words:
        return operands[0]
    loosest, *others = loosest_first
    cuts = [0, *(place + 1 for place, word in enumerate(words) if word == loosest), len(operands)]
    parts = [_bind(operands[a:b], words[a : b - 1], others) for a, b in pairwise(cuts)]
    return Call(loosest, tuple(parts)) if len(parts) > 1 else parts[0]


def _check_count(name: str, count: int) -> None:
    if name == "ln" and count > 1:
        raise InputError(
            "formula_log_base",
            "A logarithm takes one argument. Write ln(x), log10(x), log2(x), or ln(x)/ln(b) for "
            "base b, and decimals as 0.5.",
        )
    if name in ONE_ARGUMENT:
        fits, example = count == 1, "x"
    elif name in THREE_ARGUMENTS:
        fits, example = count == 3, "x, 0, 1" if name == "clip" else "x < 1, a, b"
    else:
        fits, example = count == 2 or (count > 2 and name not in TWO_ARGUMENTS), "x, y"
    if not fits:
        raise InputError(
            "formula_arguments",
            "{word} needs its arguments in brackets, as in {word}({example}); here it has {count}.",
            word=name,
            example=example,
            count=count,
        )
