"""A student's own rule, such as an update or a kernel: a formula in given variables, on arrays."""

import re
from collections.abc import Callable, Mapping, Sequence
from inspect import Parameter, Signature

import numpy as np
from numpy.typing import ArrayLike

from mpbil.core import Floats
from mpbil.errors import InputError
from mpbil.inputs.formula.function import Parsed
from mpbil.inputs.formula.latex import to_latex, variable_latex
from mpbil.inputs.formula.parser import Parser
from mpbil.inputs.formula.tokens import tidy
from mpbil.inputs.formula.tree import Typeset, evaluator, substitute, variables_in
from mpbil.inputs.formula.variables import LETTER, standard_name

# Greek letters need no entry: α is alpha everywhere.
_OTHER_SPELLINGS = {
    "p": "prob probability probabilidade",
    "winner": "w b best win vencedor vencedora melhor",
    "loser": "l worst lose looser perdedor perdedora pior",
    "alpha": "a alfa lr rate taxa",
    "distance": "d r dist distância distancia",
    "sigma": "s sig radius raio",
}
_SYMBOLS = {"distance": "d"}
# Whatever names the result: p =, p' =, sh(d) :=, W_ij =, p ←
_HEADING = re.compile(r"[^\W\d][\w{},]*['′]? ?(?:\([^()]*\))? ?(?:(?P<step>[-+])=|:?=|←|<- )")
_SUBSCRIPT = re.compile(rf"(?<=[{LETTER}])(?:_\{{?(?:ij|i|j|k|share)\b\}}?|\[[ijk]\]|[ᵢⱼ]+)")


class RuleFormula(Parsed):
    """Called with an array for each variable, by position or name. Unused ones may be left out.

    Attributes:
        used: the variables that the text mentions.
    """

    def __init__(self, text: str, variables: tuple[str, ...]) -> None:
        super().__init__(text, variables)
        self.variables = variables
        meanings = {
            spelling: name
            for name in variables
            for spelling in _OTHER_SPELLINGS.get(name, "").split()
        } | {name: name for name in variables}
        body = self._body(tidy(_SUBSCRIPT.sub("", text)), meanings)
        try:
            tokens = [
                token._replace(value=meanings.get(token.value, token.value))
                for token in self._tokens(body, meanings)
            ]
        except InputError as error:
            if error.code != "formula_unknown_name":
                raise
            raise self._stranger(error.facts["word"]) from None
        for token in tokens:
            if token.kind in ("variable", "word") and token.value not in variables:
                raise self._stranger(token.value)
        self._tree = Parser(body, tokens, variables).parse()
        self.used = tuple(name for name in variables if name in variables_in(self._tree))
        self.latex = self.typeset()
        self.__signature__ = Signature(  # the engine reads it to see if a rule takes `loser`
            [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=None) for name in variables]
        )
        self._evaluate = evaluator(self._tree, self.used)

    def _body(self, text: str, meanings: Mapping[str, str]) -> str:
        if heading := _HEADING.match(text):
            body = text[heading.end() :]
            text = f"{self.variables[0]} {heading['step']} ({body})" if heading["step"] else body
        return re.sub(
            rf"[{LETTER}]+",
            lambda word: word[0].lower() if word[0].lower() in meanings else word[0],
            text,
        )

    def _stranger(self, word: object) -> InputError:
        return InputError(
            "rule_unknown_name",
            "This rule has no variable {word}. It can use {variables}, and numbers.",
            word=word,
            variables=", ".join(self.variables),
        )

    @np.errstate(all="ignore")
    def __call__(self, *values: ArrayLike, **named: ArrayLike) -> Floats:
        """A new array in the arguments' common shape, with NaN where the rule is undefined."""
        given = dict(zip(self.variables, values, strict=False)) | named
        arrays = {name: np.asarray(value, dtype=np.float64) for name, value in given.items()}
        shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
        return np.full(shape, self._evaluate([arrays[name] for name in self.used]))

    def typeset(
        self,
        values: Mapping[str, float | str] = frozendict(),
        *,
        symbols: Mapping[str, str] = frozendict(),
        paint: Callable[[str, str], str] = lambda _, latex: latex,
    ) -> str:
        """LaTeX with `values` put in, as numbers or as digits that are already rounded.

        `symbols` changes how other variables are written; `paint(name, latex)` may colour each.
        """
        shown = {}
        for name in self.used:
            if name in values:
                value = values[name]
                latex = value if isinstance(value, str) else f"{value:.6g}"
                latex = re.sub(r"e\+?(-?)0*([0-9]+)$", r" \\times 10^{\1\2}", latex)
                if latex.startswith(("-", "−")) or r"\times" in latex:
                    latex = rf"\left({latex}\right)"
            else:
                latex = symbols.get(name) or variable_latex(_SYMBOLS.get(name, name))
            shown[name] = Typeset(name, paint(name, latex), name in values)
        return to_latex(substitute(self._tree, shown))


def parse_rule(text: str, variables: Sequence[str]) -> RuleFormula:
    """Read a formula that may mention only `variables`, in any of their usual spellings.

    >>> update = parse_rule("p + α(best − p)", ["p", "winner", "alpha", "loser"])
    >>> update.used, update([0.5, 0.5], [1, 0], 0.5).tolist()
    (('p', 'winner', 'alpha'), [0.75, 0.25])
    """
    return RuleFormula(text, tuple(map(standard_name, variables)))
