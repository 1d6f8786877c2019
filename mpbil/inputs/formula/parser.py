"""From tokens to a tree, by recursive descent. Text with two common readings is refused.

sum     = product {("+" | "-") product}
product = signed {["*" | "/"] signed}
signed  = ("+" | "-") signed | operand ["^" signed]
operand = number | name | "(" sum ")" | "|" sum "|" | function ["^" number] arguments
"""

from collections.abc import Collection
from itertools import pairwise

from mpbil.errors import InputError
from mpbil.inputs.ambiguity import ambiguous_comma
from mpbil.inputs.formula.tokens import BRACKETS, Token, excerpt, unknown_function, unknown_name
from mpbil.inputs.formula.tree import Call, Chain, Constant, Node, Number, Variable
from mpbil.inputs.formula.variables import COORDINATES, split_index
from mpbil.inputs.formula.vocabulary import ONE_ARGUMENT, TWO_ARGUMENTS

MAX_DEPTH = 60
_OPERAND_STARTS = {"number", "constant", "variable", "word", "function", *BRACKETS}


class Parser:
    def __init__(self, text: str, tokens: list[Token], listed: Collection[str]) -> None:
        self.text, self.tokens, self.listed = text, tokens, listed
        self.place = 0
        self.depth = 0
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
        return first

    def _list(self, closer: str) -> list[Node]:
        outer, self.closer = self.closer, closer
        items, commas = [self._sum()], []
        while self.ahead.kind in (",", ";"):
            commas.append(self.place)
            self._take()
            items.append(self._sum())
        if self.ahead.kind != closer:
            raise InputError(
                "formula_brackets",
                "The brackets or bars do not pair up near “{near}”. Close each one, and write "
                "abs(...) for bars inside bars.",
                near=self._near(),
            )
        if len(commas) > 1 and ";" not in self.text:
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
        return self.ahead.kind in _OPERAND_STARTS or (self.ahead.kind == "|" != self.closer)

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

    def _signed(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise InputError(
                "formula_deep",
                "The formula nests brackets, signs or powers more than {limit} deep. Simplify it.",
                limit=MAX_DEPTH,
            )
        if self.ahead.kind in ("+", "-"):
            sign, node = self._take().kind, self._signed()
            node = Call("negative", (node,)) if sign == "-" else node
        else:
            node = self._operand()
            if self.ahead.kind == "^":
                self._take()
                node = Call("pow", (node, self._exponent(node)))
        self.depth -= 1
        return node

    def _exponent(self, base: Node) -> Node:
        """x^2y and e^x sin(x) are products to everyone, but e^2x and x^1/2 are not."""
        exponent = self._signed()
        last = self.behind
        if last.kind in BRACKETS.values():
            return exponent
        if last.value == "1" and self.ahead.kind == "/":
            raise self._ambiguous("x^(1/2)", "(x^1)/2")
        if last.kind == "number":
            is_clear = not isinstance(base, Number) and base != Constant("e")
        else:
            is_clear = self.ahead.kind == "function"
        if self._operand_follows() and not is_clear:
            raise self._ambiguous("e^(2*x)", "(e^2)*x")
        return exponent

    def _operand(self) -> Node:
        if self.ahead.kind not in _OPERAND_STARTS and self.ahead.kind != "|":
            raise InputError(
                "formula_missing_value",
                "A number or a variable is missing in “{near}”.",
                near=self._near(),
            )
        token = self._take()
        match token.kind:
            case "number":
                return Number(float(token.value))
            case "constant":
                return Constant(token.value)
            case "variable" | "word":
                return Variable(token.value)
            case "function":
                return self._call(token.value)
            case "|":
                return Call("abs", (self._group("|"),))
        return self._group(BRACKETS[token.kind])

    def _call(self, name: str) -> Node:
        power = None
        if self.ahead.kind == "^":  # sin^2(x)
            self._take()
            is_number = self.ahead.kind in ("number", *BRACKETS)
            if not is_number or not isinstance(power := self._operand(), Number):
                raise self._ambiguous("arcsin(x)", "(sin(x))^(-1)")
        if self.ahead.kind in BRACKETS:
            arguments = self._list(BRACKETS[self._take().kind])
        elif name in ONE_ARGUMENT and name.isalpha() and self._operand_follows():
            arguments = [self._bare_argument(name)]
        else:
            arguments = []
        _check_count(name, len(arguments))
        call = Call(name, tuple(arguments))
        return call if power is None else Call("pow", (call, power))

    def _bare_argument(self, name: str) -> Node:
        """The argument of sin x or sin 2πx ends at a space, a sum or the next function."""
        is_root = name == "sqrt"  # √2x may be either, while √2*x is clear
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


def _check_count(name: str, count: int) -> None:
    if name == "ln" and count > 1:
        raise InputError(
            "formula_log_base",
            "A logarithm takes one argument. Write ln(x), log10(x), log2(x), or ln(x)/ln(b) for "
            "base b, and decimals as 0.5.",
        )
    if name in ONE_ARGUMENT:
        fits, example = count == 1, "x"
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
